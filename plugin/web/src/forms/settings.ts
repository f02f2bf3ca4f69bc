/** The action `set`: for each entity or variable, the controls that fit it. */

import { html, nothing, type TemplateResult } from "lit";
import { type Setting, settingsOf } from "../home/controls";
import { unitOf } from "../home/describe";
import { asText, isMapping, type Mapping, mapping, textOf, type Value, withKey, withKeyRenamed } from "../yaml/value";
import { field, keyOf } from "./fields";
import { addButton, iconButton } from "./inputs";
import { menu } from "./picker";
import { row } from "./rows";
import type { Slot } from "./slot";
import type { Domain, Subject } from "./subjects";
import { subjectButton, valueControl } from "./targets";
import { labelOf } from "./wording";

function attributesOf({ entity }: Subject): Setting[] {
  return entity ? settingsOf(entity).filter(({ key }) => key !== "value") : [];
}

/** Its present value, so that the person starts from what they can see. */
function presentValue({ key, value, type }: Setting): Value {
  return type === "color" ? String(value ?? "#ffffff") : String(key === "brightness" ? value || 100 : (value ?? ""));
}

function firstValue(subject: Subject | null): Value {
  if (!subject) return "";
  const [first] = attributesOf(subject);
  if (first) return mapping({ [first.key]: presentValue(first) });
  if (subject.domain.type === "truth") return "on";
  return typeof subject.value === "string"
    ? asText(subject.value)
    : String(typeof subject.value === "number" ? subject.value : "");
}

function attributeControl(subject: Subject, key: string, slot: Slot): unknown {
  const setting = attributesOf(subject).find((each) => each.key === key);
  const label = `${setting?.title ?? labelOf(key)} of ${subject.title}`;
  const text = textOf(slot.value);
  if (text === undefined || !subject.entity || (!setting && key !== "state"))
    return field(keyOf(key, "value"), slot, label);
  if (!setting) return valueControl(label, subject.domain, slot);
  if (setting.type === "color" && /^#[\da-f]{6}$/i.test(text)) {
    return html`<input type="color" aria-label=${label} .value=${text} @input=${(event: Event) => slot.write((event.target as HTMLInputElement).value)} />`;
  }
  const domain: Domain =
    setting.type === "color"
      ? { type: "text" }
      : { type: "number", unit: unitOf(subject.entity, key), ...setting.limits };
  return valueControl(label, domain, slot);
}

function valueRows(subject: Subject | null, name: string, slot: Slot): unknown {
  const isTyped = subject && (subject.entity || subject.domain.type !== "text");
  if (subject?.entity && isMapping(slot.value)) {
    const title = (key: string) => attributesOf(subject).find((each) => each.key === key)?.title ?? labelOf(key);
    const remove = (key: string) => (slot.keys.length > 1 ? () => slot.key(key).write(undefined) : undefined);
    return slot.keys.map((key) =>
      row(title(key), attributeControl(subject, key, slot.key(key)), { remove: remove(key) }),
    );
  }
  const label = `Value of ${subject?.title ?? name}`;
  return row(
    "To",
    isTyped && textOf(slot.value) !== undefined
      ? valueControl(label, subject.domain, slot)
      : field(keyOf(name, "value"), slot, label),
  );
}

function moreSettings(subject: Subject, slot: Slot): unknown {
  const map = slot.spelledOut("state");
  const state = subject.domain.type === "truth" ? "on" : asText(String(subject.value ?? ""));
  const commands = [
    ...attributesOf(subject).map((each) => ({ title: each.title, key: each.key, value: presentValue(each) })),
    { title: "State", key: "state", value: state },
  ]
    .filter(({ key }) => !map.keys.includes(key))
    .map(({ title, key, value }) => ({ title, run: () => map.key(key).write(value) }));
  return commands.length === 0
    ? nothing
    : iconButton(`Set more of ${subject.title}`, "plus", () => menu(subject.title, commands));
}

export function settingsForm(slot: Slot): TemplateResult {
  const { subjects } = slot.form;
  const map = slot.value as Mapping;
  const entry = (name: string): TemplateResult => {
    const subject = subjects.named(name);
    const replace = (to: string) =>
      map.has(to) || slot.write(withKey(withKeyRenamed(map, name, to), to, firstValue(subjects.named(to))));
    return html`<div class="row">
      ${subjectButton("What to set", name, subjects, { isTarget: true }, replace)}
      ${valueRows(subject, name, slot.key(name))}${subject?.entity ? moreSettings(subject, slot.key(name)) : nothing}
      ${iconButton(`Remove ${subject?.title ?? name}`, "bin", () => slot.key(name).write(undefined))}
    </div>`;
  };
  const add = async (): Promise<void> => {
    const name = await subjects.choose("What to set", { isTarget: true });
    if (name !== null && !map.has(name)) slot.key(name).write(firstValue(subjects.named(name)));
  };
  return html`<div class="block">${slot.keys.map(entry)}${addButton(map.size === 0 ? "Choose what to set" : "Set another", add)}</div>`;
}
