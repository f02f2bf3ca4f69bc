/** The sections of a house that have a form. */

import { html, nothing, type TemplateResult } from "lit";
import { problemsIn, yamlField } from "../forms/cards";
import { field, keyOf } from "../forms/fields";
import { addButton, iconButton, select } from "../forms/inputs";
import { menu } from "../forms/picker";
import { explained, missingKeys, question } from "../forms/rows";
import type { Slot } from "../forms/slot";
import { labelOf } from "../forms/wording";
import type { Key, PackOffer } from "../house/catalogue";
import { withCode } from "../widgets/parts";
import { isMapping, type Mapping, mapping, textOf, type Value, withKey, withKeyRenamed } from "../yaml/value";

export interface Section {
  noun: string;
  plural: string;
  /** `argument` is what follows the section in the address. */
  blank(argument: string): Value;
  /** A name to begin with, where there is an obvious one. */
  nameFor?(argument: string): string;
  /** The house saves a value under the entry's name, which a new name would leave behind. */
  hasSavedValue?: boolean;
  form(entry: Slot, packs: PackOffer[]): unknown;
}

/** Asks for the `first` keys, and for whichever others the entry has. A button adds more. */
export function questions(keys: Key[], entry: Slot, first: string[], leftOut: string[] = []): TemplateResult {
  const offered = keys.filter(({ name }) => !leftOut.includes(name));
  const strangers = entry.keys
    .filter((name) => !keys.some((key) => key.name === name))
    .map((name) => keyOf(name, "value"));
  const isFirst = ({ name, required }: Key) => required || first.includes(name);
  const extra = (key: Key) => {
    const slot = entry.key(key.name);
    const label = key.title ?? labelOf(key.name);
    const control = [field(key, slot, label), iconButton(`Remove ${label}`, "close", () => slot.write(undefined))];
    return explained(label, key.meaning, control, problemsIn(slot));
  };
  const more = missingKeys(
    offered.filter((key) => !isFirst(key)),
    (name) => entry.key(name),
  );
  return html`${offered.filter(isFirst).map((key) => question(key, entry.key(key.name)))}
  ${[...offered.filter((key) => !isFirst(key) && entry.keys.includes(key.name)), ...strangers].map(extra)}
  ${more.length > 0 ? addButton("More settings", () => menu("More settings", more)) : nothing}`;
}

export function panel(title: string, head: unknown, content: unknown): TemplateResult {
  return html`<section class="card clause" aria-label=${title}><header><h2>${title}</h2>${head}</header>${content}</section>`;
}

function ruleForm(entry: Slot): TemplateResult {
  const { keys } = entry.form.table.shapes.rule;
  const rule = entry.inOrder(["description", ...keys.map(({ name }) => name)]);
  const kind = rule.keys.includes("on") && !rule.keys.includes("when") ? "on" : "when";
  const clause = (title: string, name: string, head: unknown): TemplateResult => {
    const slot = rule.key(name);
    // It holds the choice between `when` and `on` while it is empty.
    const kept = name === kind ? slot.seenAs(slot.value, (value) => slot.write(value ?? [])) : slot;
    return panel(title, head, [field(keys.find((key) => key.name === name) as Key, kept), problemsIn(slot)]);
  };
  const setKind = (to: string): void => {
    rule.form.forgetViews();
    rule.write(
      withKey(withKeyRenamed(rule.value as Mapping, kind, to), to, to === "on" ? mapping({ changed: "" }) : ""),
    );
  };
  const kinds = select(
    "What fires the rule",
    kind,
    [
      ["when", "something becomes true"],
      ["on", "an event happens"],
    ],
    setKind,
  );
  const about = (text: string) => html`<span class="muted">${text}</span>`;
  return html`${clause("When", kind, kinds)}${clause("Only if", "if", about("at that moment"))}${clause("Then", "then", nothing)}
  ${kind === "when" || rule.keys.includes("reset") ? clause("Afterwards", "reset", about("when it is no longer true")) : nothing}
  ${panel("About", nothing, questions(keys, rule, ["description"], [kind, "if", "then", "reset", ...(kind === "when" && !rule.keys.includes("on") ? ["on"] : []), ...(kind === "on" ? ["when"] : [])]))}`;
}

function packForm(instance: Slot, packs: PackOffer[]): TemplateResult {
  const entry = instance.spelledOut("use");
  const { keys } = entry.form.table.shapes["pack instance"];
  const pack = packs.find(({ use }) => use === textOf(entry.key("use").value)?.replace(/^\.\/|\/$/g, ""));
  const given = entry.key("with");
  if (!pack || (given.value !== undefined && !isMapping(given.value)))
    return panel("Settings", nothing, questions(keys, entry, []));
  const values = given.seenAs(given.value, (value) =>
    given.write(isMapping(value) && value.size === 0 ? undefined : value),
  );
  const parameters = questions(
    pack.parameters,
    values,
    pack.parameters.map(({ name }) => name),
  );
  return panel("Settings", nothing, [
    html`<p class="about">${withCode(pack.description)}</p>`,
    parameters,
    questions(keys, entry, ["description"], ["use", "with"]),
  ]);
}

/** `first` gives the keys to ask for at once. */
function plainForm(
  shape: string,
  first: (entry: Slot) => string[],
  more: (entry: Slot) => Key[] = () => [],
): Section["form"] {
  return (slot) => {
    const { keys, shorthand } = slot.form.table.shapes[shape];
    const entry = shorthand ? slot.spelledOut(shorthand) : slot;
    if (!isMapping(entry.value) && entry.value !== null) return panel("Settings", nothing, yamlField("It", slot));
    const all = [...keys, ...more(entry).filter((key) => !keys.some(({ name }) => name === key.name))];
    return panel(
      "Settings",
      nothing,
      questions(
        all.map((key) => (key.name === "name" ? { ...key, title: "Shown as" } : key)),
        entry,
        first(entry),
      ),
    );
  };
}

const KEYS_OF_KIND: Record<string, string[]> = { select: ["options"], number: ["min", "max", "step", "unit"] };

export const SECTIONS: Record<string, Section> = {
  rules: {
    noun: "rule",
    plural: "Rules",
    blank: () => withKey(mapping({ when: "" }), "then", []),
    form: (rule) => (isMapping(rule.value) ? ruleForm(rule) : panel("The rule", nothing, yamlField("The rule", rule))),
  },
  packs: {
    noun: "pack",
    plural: "Packs",
    blank: (use) => mapping({ use }),
    nameFor: (use) => use.split("/").at(-1) ?? use,
    form: packForm,
  },
  switches: {
    noun: "switch",
    plural: "Switches",
    hasSavedValue: true,
    blank: () => new Map(),
    form: plainForm("switch", (entry) => [
      "kind",
      "area",
      "initial",
      ...(KEYS_OF_KIND[textOf(entry.key("kind").value) ?? ""] ?? []),
    ]),
  },
  variables: {
    noun: "variable",
    plural: "Variables",
    hasSavedValue: true,
    blank: () => new Map(),
    form: plainForm("variable", () => ["initial", "expr", "type", "description"]),
  },
  groups: {
    noun: "group",
    plural: "Groups",
    blank: () => new Map(),
    form: plainForm("group", () => ["members", "at_most", "conflict", "description"]),
  },
  devices: {
    noun: "device",
    plural: "Named devices",
    blank: () => new Map(),
    form: plainForm(
      "device",
      () => ["id", "adapter", "area"],
      (entry) =>
        Object.values(entry.form.table.adapters)
          .flatMap((type) => type.device_keys)
          .filter((key, at, all) => all.findIndex(({ name }) => name === key.name) === at),
    ),
  },
};
