/** The keys of a map, each with its label and its control. */

import { html, nothing, type TemplateResult } from "lit";
import type { Key } from "../house/catalogue";
import { withCode } from "../widgets/parts";
import { textOf } from "../yaml/value";
import { problemsIn } from "./cards";
import { blankOf, field, keyOf } from "./fields";
import { iconButton } from "./inputs";
import type { Command } from "./picker";
import type { Slot } from "./slot";
import { labelOf } from "./wording";

export type SlotOf = (key: string) => Slot;

const WIDE_TYPES = ["test", "tests", "events", "actions", "shapes", "named"];

/** A piece of a sentence. With `remove`, it can be taken out. */
export function row(
  label: string,
  control: unknown,
  { isWide = false, remove }: { isWide?: boolean; remove?: () => void } = {},
): TemplateResult {
  const caption = html`<span class="caption">${label}</span>`;
  const button = remove ? iconButton(`Remove ${label}`, "close", remove) : nothing;
  return html`<div class="row ${isWide ? "wide" : ""}" role=${isWide ? "group" : nothing} aria-label=${isWide ? label : nothing}>
    ${isWide ? [caption, button, control] : [caption, control, button]}
  </div>`;
}

export function keyRow(key: Key, slot: Slot, control = field(key, slot), label = labelOf(key.name)): TemplateResult {
  // Each entity has a button of its own for that.
  const hasEntities = key.is === "targets" && slot.list.some((each) => textOf(each));
  return row(label, control, {
    isWide: WIDE_TYPES.includes(key.is),
    remove: key.required || hasEntities ? undefined : () => slot.write(undefined),
  });
}

/** Those that are `present` or required. One that the table lacks is shown all the same. */
export function rows(keys: Key[], present: string[], slotOf: SlotOf): TemplateResult[] {
  const known = keys.filter(({ name, required }) => required || present.includes(name));
  const strangers = present
    .filter((name) => !keys.some((key) => key.name === name))
    .map((name) => keyOf(name, "value"));
  return [...known, ...strangers].map((key) => keyRow(key, slotOf(key.name)));
}

export function missingKeys(keys: Key[], slotOf: SlotOf): Command[] {
  return keys
    .filter(({ name, required }) => !required && slotOf(name).value === undefined)
    .map((key) => {
      const slot = slotOf(key.name);
      return {
        title: key.title ?? labelOf(key.name),
        note: key.meaning,
        group: "Add",
        run: () => slot.write(blankOf(key, slot.form.table.shapes)),
      };
    });
}

/** A key that is always shown, with its meaning. Emptying it takes it out. */
export function question(key: Key, slot: Slot): TemplateResult {
  const label = key.title ?? labelOf(key.name);
  const emptied = slot.seenAs(slot.value, (value) => slot.write(value === "" ? undefined : value));
  return explained(
    label,
    `${key.required ? "Required. " : ""}${key.meaning}`,
    field({ default: "", ...key }, emptied, label),
    problemsIn(slot),
  );
}

export function explained(
  label: string,
  meaning: unknown,
  control: unknown,
  problems: unknown = nothing,
): TemplateResult {
  return html`<div class="question" role="group" aria-label=${label}>
    <div><b>${label}</b><small>${typeof meaning === "string" ? withCode(meaning) : meaning}</small></div>
    <div class="row">${control}${problems}</div>
  </div>`;
}
