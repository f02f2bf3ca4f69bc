/** A test that compares one thing with one value, as a sentence. Any other expression stays an expression. */

import { html, nothing, type TemplateResult } from "lit";
import { titleOf } from "../widgets/format";
import { textOf } from "../yaml/value";
import { field, keyOf } from "./fields";
import { select, textInput } from "./inputs";
import type { Command } from "./picker";
import type { Slot } from "./slot";
import type { Subject } from "./subjects";
import { subjectButton } from "./targets";

const NAME = String.raw`[\p{L}\p{N}_$.]+(?:>[\w.]+)?`;
const TRUTH = new RegExp(`^(?:not )?(${NAME})$`, "u");
const COMPARISON = new RegExp(String.raw`^(${NAME}) (==|!=|<=|>=|<|>) ?(-?\d*\.?\d*|"(?:[^"\\]|\\["\\])*")$`, "u");

/** For the states that are no adjectives. */
const VERBS: Record<string, string> = { motion: "sees motion", smoke: "detects smoke", alarm: "sounds the alarm" };

const EQUALITY: [string, string][] = [
  ["==", "is"],
  ["!=", "is not"],
];
const ORDER: [string, string][] = [
  ["<", "is below"],
  [">", "is above"],
  ["<=", "is at most"],
  [">=", "is at least"],
  ...EQUALITY,
];

/** `operator` is empty for a bare name, and so is `name` for anything but such a name or one comparison. */
function parse(text: string): { name: string; operator: string; operand: string } {
  const [, name = "", operator = "", operand = ""] = text.includes("\n")
    ? []
    : (COMPARISON.exec(text) ?? TRUTH.exec(text) ?? []);
  return { name, operator, operand };
}

/** The test with which the form begins for a subject. */
function firstTest({ name, domain, value }: Subject): string {
  if (domain.type === "truth") return name;
  return domain.type === "number"
    ? `${name} < ${typeof value === "number" ? Math.round(value) : ""}`
    : `${name} == ${JSON.stringify(typeof value === "string" ? value : "")}`;
}

/** The attributes by which the subject of a comparison could be compared instead. */
export function attributeCommands(slot: Slot): Command[] {
  const { subjects } = slot.form;
  const { owner } = subjects.member(parse(textOf(slot.value) ?? "").name) ?? {};
  const keys = Object.entries(owner?.entity?.attributes ?? {}).filter(
    ([key, value]) => typeof value !== "object" && !/^(min|max|step)$|_(min|max)$/.test(key),
  );
  return keys.flatMap(([key]) => {
    const member = subjects.member(`${owner?.name}.${key}`);
    return member
      ? {
          title: titleOf(key),
          reading: member.reading,
          group: "Compare an attribute",
          run: () => slot.write(firstTest(member)),
        }
      : [];
  });
}

function operandControl(subject: Subject, operand: string, write: (operand: string) => void): TemplateResult {
  const { domain } = subject;
  if (operand.startsWith('"')) {
    const text: string = JSON.parse(operand);
    const commit = (typed: string) => write(`"${typed.replace(/["\\]/g, "\\$&")}"`);
    return domain.type === "choice"
      ? select(
          "Value",
          text,
          domain.options.map((each) => [each, each]),
          commit,
        )
      : textInput("Value", text, commit);
  }
  const commit = (typed: string): void => {
    if (!/^-?\d*\.?\d*$/.test(typed.trim())) throw new Error("This takes a number, such as 20.5.");
    write(typed.trim());
  };
  return html`${textInput("Value", operand, commit, { kind: "number" })}
  ${domain.type === "number" && domain.unit ? html`<span class="muted">${domain.unit}</span>` : nothing}`;
}

/** Null if the expression is more than a comparison of something that the house has. */
function sentence(slot: Slot): TemplateResult | null {
  const text = textOf(slot.value) ?? "";
  const { subjects } = slot.form;
  const choose = (name: string): void => {
    const chosen = subjects.member(name);
    slot.write(chosen ? firstTest(chosen) : name);
  };
  if (text === "") return subjectButton("What to test", "", subjects, {}, choose);
  const { operator, operand, ...parsed } = parse(text);
  const subject = subjects.member(parsed.name);
  if (!subject) return null;
  const { name, domain } = subject;
  const start = subjectButton("What to test", name, subjects, {}, choose);
  if (domain.type === "truth") {
    const away = `${name} == "unavailable"`;
    if (operator && text !== away) return null;
    const options: [string, string][] = [
      [name, VERBS[domain.words[0]] ?? `is ${domain.words[0]}`],
      [`not ${name}`, `is ${domain.words[1]}`],
    ];
    if (subject.entity) options.push([away, "is unavailable"]);
    return html`${start}${select("State", text, options, slot.write)}`;
  }
  if (!operator) return null;
  return html`${start}
  ${select("Comparison", operator, operand.startsWith('"') ? EQUALITY : ORDER, (to) => slot.write(`${name} ${to} ${operand}`))}
  ${operandControl(subject, operand, (to) => slot.write(`${name} ${operator} ${to}`))}`;
}

/** `owner` is the slot whose card it is in, which stays the same when options are added. */
export function comparison(slot: Slot, owner: Slot): TemplateResult {
  const { form } = slot;
  const words = form.viewOf(owner.path) === "expression" ? null : sentence(slot);
  // Or it would turn into a sentence as soon as the text happened to be one.
  const typing = slot.seenAs(slot.value, (value) => {
    form.setView(owner.path, "expression");
    slot.write(value);
  });
  return html`<div class="row ${words ? "" : "whole"}">${words ?? field(keyOf("expression", "expression"), typing)}</div>`;
}
