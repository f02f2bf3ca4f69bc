/** Controls that name entities, and that give them values. */

import { html, nothing, type TemplateResult } from "lit";
import { asText, textOf } from "../yaml/value";
import { iconButton, select, textInput } from "./inputs";
import type { Slot } from "./slot";
import type { Domain, Subjects, Wanted } from "./subjects";

/** Shows an entity or variable with its live value, and opens the picker. */
export function subjectButton(
  label: string,
  name: string,
  subjects: Subjects,
  wanted: Wanted,
  commit: (name: string) => void,
): TemplateResult {
  const subject = subjects.member(name);
  const choose = async (): Promise<void> => {
    const chosen = await subjects.choose(label, wanted);
    if (chosen !== null) commit(chosen);
  };
  const title = subject ? `${subject.title}${subject.attribute ? ` ${subject.attribute}` : ""}` : name;
  return html`<button type="button" class="subject ${name ? "" : "blank"}" title=${name} aria-haspopup="dialog" @click=${choose}>
    <span>${title || "Choose…"}</span>${subject ? html`<small>${subject.reading}</small>` : nothing}
  </button>`;
}

export function targets(
  label: string,
  slot: Slot,
  { isSingle = false, ...wanted }: Wanted & { isSingle?: boolean } = {},
): TemplateResult {
  const { subjects } = slot.form;
  const choices = { withVariables: !wanted.isTarget, ...wanted };
  const items = slot.items.filter((item) => textOf(item.value));
  if (items.length === 0) return subjectButton(label, "", subjects, choices, slot.write);
  const one = (item: Slot) => {
    const name = textOf(item.value) ?? "";
    // The last one leaves its place empty, since the key may be the action itself.
    const remove = () => (items.length > 1 ? item.write(undefined) : slot.write(""));
    const control = name.includes("${{")
      ? textInput(label, name, item.write, { kind: "code" })
      : subjectButton(label, name, subjects, choices, item.write);
    return html`${control}${iconButton(`Remove ${subjects.named(name)?.title ?? name}`, "close", remove)}`;
  };
  const add = async (): Promise<void> => {
    const name = await subjects.choose(label, choices);
    if (name !== null && !slot.list.includes(name)) slot.writeList([...slot.list, name]);
  };
  return html`${items.map(one)}${isSingle ? nothing : iconButton(`Add to ${label}`, "plus", add)}`;
}

/** The control that fits a value of this domain. `more` are further choices. */
export function valueControl(label: string, domain: Domain, slot: Slot, more: [string, string][] = []): TemplateResult {
  const text = textOf(slot.value) ?? "";
  if (text.includes("${{")) return textInput(label, text, slot.write, { kind: "code" });
  if (domain.type === "truth") {
    const state = { true: "on", false: "off" }[text] ?? text;
    return select(label, state, [...more, ["on", domain.words[0]], ["off", domain.words[1]]], slot.write);
  }
  if (domain.type === "choice") {
    const options = domain.options.map((each): [string, string] => [each, each]);
    return select(label, text, [...more, ...options], (chosen) => slot.write(asText(chosen)));
  }
  if (domain.type === "text") return textInput(label, text, (typed) => slot.write(asText(typed)));
  const { min, max, step, unit } = domain;
  const slider = html`<input
    type="range" aria-label="${label}, as a slider" min=${min ?? 0} max=${max ?? 0} step=${step ?? 1} .value=${text}
    @input=${(event: Event) => slot.write((event.target as HTMLInputElement).value)}
  />`;
  return html`${min !== undefined && max !== undefined ? slider : nothing}${textInput(label, text, slot.write, { kind: "number" })}
  ${unit ? html`<span class="muted">${unit}</span>` : nothing}`;
}
