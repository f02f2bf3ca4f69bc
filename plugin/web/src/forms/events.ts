/** The events that fire a rule. */

import { html, type TemplateResult } from "lit";
import type { Key } from "../house/catalogue";
import { isMapping, mapping, textOf } from "../yaml/value";
import { type Card, cards } from "./cards";
import { blankOf, field } from "./fields";
import { addButton } from "./inputs";
import { menu } from "./picker";
import { keyRow, missingKeys, row, rows } from "./rows";
import type { Slot } from "./slot";
import { valueControl } from "./targets";
import { labelOf } from "./wording";

/** The keys that say what an event or a test is, as opposed to its options. */
export function leadsOf(keys: Key[]): Key[] {
  return keys.filter(({ beside }) => beside === "");
}

export function optionsBeside(keys: Key[], leads: Key[], present: string[] = []): Key[] {
  const names = [...leads.map(({ name }) => name), ...present, "*"];
  return keys.filter(({ beside }) => beside.split(" ").some((name) => names.includes(name)));
}

/** The lead, and `from` and `to` in the words of its subject. `keys` are the options that this has shown. */
export function eventRows(lead: Key, event: Slot): { rows: unknown; keys: string[] } {
  const slot = event.key(lead.name);
  const subject = lead.is === "targets" ? event.form.subjects.member(textOf(slot.list[0]) ?? "") : null;
  const first = keyRow({ ...lead, required: true }, slot, field(lead, slot));
  if (!subject) return { rows: first, keys: [] };
  const { domain } = subject;
  const isListed = domain.type === "truth" || domain.type === "choice";
  const keys = ["from", "to"].filter((name) => {
    const { value } = event.key(name);
    return value === undefined ? name === "to" && isListed : textOf(value) !== undefined;
  });
  const end = (name: string): TemplateResult => {
    const own = event.key(name);
    const emptied = own.seenAs(own.value, (value) => own.write(value === "" && isListed ? undefined : value));
    const control = valueControl(labelOf(name), domain, emptied, [
      ["", "anything"],
      ["unavailable", "unavailable"],
    ]);
    return row(labelOf(name), control, { remove: isListed ? undefined : () => own.write(undefined) });
  };
  return { rows: [first, keys.map(end)], keys };
}

function eventCard(slot: Slot): Card {
  if (slot.value === "start") return { title: labelOf("start"), body: row(labelOf("start"), "") };
  const { keys } = slot.form.table.shapes.event;
  const lead = leadsOf(keys).find(({ name }) => slot.keys.includes(name));
  if (!lead || !isMapping(slot.value)) return { title: "Event", body: null };
  const own = eventRows(lead, slot);
  const slotOf = (name: string) => slot.key(name);
  return {
    title: labelOf(lead.name),
    body: [
      own.rows,
      rows(
        keys,
        slot.keys.filter((name) => name !== lead.name && !own.keys.includes(name)),
        slotOf,
      ),
    ],
    commands: missingKeys(optionsBeside(keys, [lead]), slotOf),
  };
}

export function eventList(slot: Slot): TemplateResult {
  const { shapes } = slot.form.table;
  const commands = leadsOf(shapes.event.keys).map((key) => ({
    title: labelOf(key.name),
    note: key.meaning,
    run: () =>
      slot.writeList(
        [...slot.list, key.name === "start" ? "start" : mapping({ [key.name]: blankOf(key, shapes) })],
        slot.list.length > 0,
      ),
  }));
  return html`<div class="block">${cards("event", slot, eventCard)}${addButton("Add event", () => menu("Add an event", commands))}</div>`;
}
