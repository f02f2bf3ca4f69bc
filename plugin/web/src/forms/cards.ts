/** The frame round one test, event, action or branch, and lists of those. */

import { html, nothing, type TemplateResult } from "lit";
import { parseTyped, print } from "../yaml/printing";
import type { Value } from "../yaml/value";
import { iconButton, textInput } from "./inputs";
import { type Command, menu } from "./picker";
import type { Slot } from "./slot";

export interface Card {
  title: string;
  /** Null if the value has no form. */
  body: unknown;
  /** What can be added to it. */
  commands?: Command[];
  mark?: unknown;
}

export function yamlField(label: string, slot: Slot): TemplateResult {
  const commit = (text: string): void => {
    const typed = parseTyped(text);
    // Or it would turn into a form as soon as the text happened to fit one.
    slot.form.setView(slot.path, "yaml");
    slot.write(typed);
  };
  return textInput(`${label} as YAML`, print(slot.value), commit, { kind: "yaml" });
}

/** Call it after all that is inside the slot has been drawn. */
export function problemsIn(slot: Slot): unknown {
  return slot.form
    .takeProblems(slot.path)
    .map(
      ({ severity, message, hint }) =>
        html`<p class="problem ${severity}" role="alert">${message}${hint ? html`<small>${hint}</small>` : nothing}</p>`,
    );
}

export function yamlCommand(slot: Slot): Command {
  const isYaml = slot.form.viewOf(slot.path) === "yaml";
  return {
    title: isYaml ? "Edit in the form" : "Edit as YAML",
    run: () => slot.form.setView(slot.path, isYaml ? undefined : "yaml"),
  };
}

/** `draw` is not called while the slot is shown as YAML. */
export function card(noun: string, slot: Slot, draw: (slot: Slot) => Card, arranging: Command[] = []): TemplateResult {
  const drawn = slot.form.viewOf(slot.path) === "yaml" ? null : draw(slot);
  const title = drawn?.title ?? noun;
  const remove = (): void => {
    slot.form.forgetViews();
    slot.write(undefined);
  };
  const commands = [
    ...(drawn?.commands ?? []),
    ...[...arranging, yamlCommand(slot), { title: "Remove", run: remove }].map((each) => ({
      ...each,
      group: `This ${noun}`,
    })),
  ];
  return html`<div class="step" role="group" aria-label=${title}>
    ${drawn?.mark}
    <div class="words">${drawn?.body ?? yamlField(title, slot)}${problemsIn(slot)}</div>
    ${iconButton(`Options of this ${noun}`, "more", () => menu(title, commands))}
  </div>`;
}

export function cards(noun: string, slot: Slot, draw: (item: Slot) => Card): TemplateResult[] {
  const { list } = slot;
  const swap = (one: number, other: number): void => {
    slot.form.forgetViews();
    slot.writeList(Object.assign([...list], { [one]: list[other], [other]: list[one] }) as Value[]);
  };
  return slot.items.map((item, at) =>
    card(noun, item, draw, [
      ...(at > 0 ? [{ title: "Move up", run: () => swap(at, at - 1) }] : []),
      ...(at < list.length - 1 ? [{ title: "Move down", run: () => swap(at, at + 1) }] : []),
    ]),
  );
}
