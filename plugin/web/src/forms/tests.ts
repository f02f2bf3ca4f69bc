/** Conditions, nested to any depth, each with its verdict at this moment. */

import { html, nothing, type TemplateResult } from "lit";
import type { Key } from "../house/catalogue";
import { hiddenVerdict, veil } from "../widgets/veil";
import { print } from "../yaml/printing";
import { isList, isMapping, mapping, textOf, type Value, Verbatim, withKeyRenamed } from "../yaml/value";
import { type Card, cards } from "./cards";
import { attributeCommands, comparison } from "./comparison";
import { eventRows, leadsOf, optionsBeside } from "./events";
import { blankOf, field, keyOf } from "./fields";
import { addButton, select } from "./inputs";
import { type Command, menu } from "./picker";
import { keyRow, missingKeys, row, rows } from "./rows";
import type { Slot } from "./slot";
import { TIMED_KEYS, WINDOW_KEYS } from "./verdicts";
import { labelOf } from "./wording";

const GROUPS = ["all", "any", "one"];
const MARKS = { true: "Yes", false: "No", unknown: "?", later: "…" };

const TIMING_NOTE = html`<small class="timing">* At this moment, leaving the timing aside.</small>`;

function isTimed(test: Value | undefined): boolean {
  if (isMapping(test)) return [...test].some(([key, value]) => TIMED_KEYS.includes(key) || isTimed(value));
  return isList(test) && test.some(isTimed);
}

function verdictMark(slot: Slot): TemplateResult {
  const { verdicts, subjects } = slot.form;
  const { verdict, isPrivate } = verdicts.of(slot.value, (expression) => subjects.withValues(expression));
  const words =
    verdict === "later" ? "not known yet" : `${verdict} now${isTimed(slot.value) ? ", leaving its timing aside" : ""}`;
  const mark = html`<span class="verdict is-${verdict}" role="img" aria-label=${words} title=${words}>${MARKS[verdict]}${verdict !== "later" && isTimed(slot.value) ? "*" : ""}</span>`;
  if (!isPrivate) return mark;
  return veil(
    `verdict ${print(slot.value)}`,
    "how this private condition stands",
    (isShown, button) =>
      html`<span class="veiled-verdict">${isShown ? mark : hiddenVerdict}<small>Private</small>${button}</span>`,
  );
}

function addCondition(list: Slot): TemplateResult {
  const { shapes } = list.form.table;
  const add = (test: Value) => list.writeList([...list.list, test]);
  const isEvent = (key: Key) => leadsOf(shapes.event.keys).some(({ name }) => name === key.name);
  const kinds = leadsOf(shapes.test.keys).filter(({ name }) => name !== "request");
  const commands = kinds.map((key): Command => {
    // An event is over at once, so as a test it must linger.
    const test =
      key.name === "test" ? "" : mapping({ [key.name]: blankOf(key, shapes), linger: isEvent(key) ? "5m" : undefined });
    const note = key.name === "test" ? "Compares it with a value, or takes an expression." : key.meaning;
    return { title: labelOf(key.name), note, group: isEvent(key) ? "For a while after" : "", run: () => add(test) };
  });
  return addButton("Add condition", () => menu("Add a condition", commands));
}

function group(kind: string, list: Slot, setKind: (kind: string) => void, mark: unknown = nothing): TemplateResult {
  const kinds = GROUPS.map((each): [string, string] => [each, labelOf(each)]);
  return html`<div class="block">
    <div class="row">${mark}${select("How many must hold", kind, kinds, setKind)}</div>
    ${cards("condition", list, testCard)}${addCondition(list)}
  </div>`;
}

function leadRow(key: Key, map: Slot, owner: Slot): unknown {
  const slot = map.key(key.name);
  const { value } = slot;
  if (key.name === "test" && textOf(value) !== undefined) return comparison(slot, owner);
  if (GROUPS.includes(key.name) && isMapping(map.value)) {
    const whole = map.value;
    // A group that has been emptied stays, to be filled again.
    const list = slot.seenAs(value, (written) => slot.write(written ?? []));
    return group(key.name, list, (kind) => whole.has(kind) || map.write(withKeyRenamed(whole, key.name, kind)));
  }
  if (key.name === "test" || key.name === "not") {
    const inner = conditions(slot.seenAs(value, (written) => slot.write(written ?? "")));
    return key.name === "not" ? row("Not", inner, { isWide: true }) : inner;
  }
  if (key.name === "between" && isList(value) && value.length === 2) {
    const [from, to] = slot.items.map((end, at) => field(keyOf("", "time"), end, at === 0 ? "From" : "Until"));
    return row("Between", html`${from}<span class="caption">and</span>${to}`);
  }
  return keyRow({ ...key, required: map.keys.length === 1 }, slot);
}

function testCard(slot: Slot): Card {
  const { value, form } = slot;
  if (value instanceof Verbatim) return { title: "Condition", body: null };
  const { keys } = form.table.shapes.test;
  const map = slot.spelledOut(isList(value) ? "all" : "test");
  const slotOf = (name: string) => map.key(name);
  const leads = leadsOf(keys).filter(({ name }) => map.keys.includes(name));
  const event = leads.find((key) => leadsOf(form.table.shapes.event.keys).some(({ name }) => name === key.name));
  const own = event ? eventRows(event, map) : { rows: nothing, keys: [] };
  const others = map.keys.filter((name) => !leads.some((key) => key.name === name) && !own.keys.includes(name));
  const isWindow = leads.some(({ name }) => WINDOW_KEYS.includes(name));
  const options = [
    ...keys.filter(({ name }) => isWindow && WINDOW_KEYS.includes(name)),
    ...optionsBeside(keys, leads, map.keys).filter(({ name }) => event || (name !== "if" && name !== "id")),
  ];
  const isExpression = form.viewOf(slot.path) === "expression";
  const wrap = (key: string, inner: Value) => (): void => {
    form.forgetViews();
    slot.write(mapping({ [key]: inner }));
  };
  const reshaping: Command[] = [
    { title: "Put in a group", note: "To have it with others, of which any will do.", run: wrap("any", [value ?? ""]) },
    { title: "Turn into its opposite", run: wrap("not", value ?? "") },
  ];
  if (typeof slotOf("test").value === "string") {
    reshaping.unshift({
      title: isExpression ? "Edit as a comparison" : "Edit as an expression",
      run: () => form.setView(slot.path, isExpression ? undefined : "expression"),
    });
  }
  return {
    title: "Condition",
    mark: verdictMark(slot),
    body: [
      leads.map((key) => (key === event ? own.rows : leadRow(key, map, slot))),
      rows(keys, others, slotOf),
      others.some((name) => TIMED_KEYS.includes(name)) ? TIMING_NOTE : nothing,
    ],
    commands: [
      ...missingKeys(options, slotOf),
      ...attributeCommands(slotOf("test")),
      ...reshaping.map((each) => ({ ...each, group: "This condition" })),
    ],
  };
}

/** A place that takes a test. Several conditions are a list, or a map of `any` or `one`. */
export function conditions(slot: Slot): TemplateResult {
  const [kind] = slot.keys;
  if (slot.keys.length === 1 && GROUPS.includes(kind) && slot.form.viewOf(slot.path) !== "yaml") {
    const inner = slot.key(kind);
    const list = inner.seenAs(inner.value, (written) =>
      written === undefined ? slot.write(undefined) : inner.write(written),
    );
    return group(
      kind,
      list,
      (to) => slot.write(to === "all" ? list.list : mapping({ [to]: list.list })),
      verdictMark(slot),
    );
  }
  if (slot.list.length > 1)
    return group("all", slot, (to) => slot.write(mapping({ [to]: slot.list })), verdictMark(slot));
  return html`<div class="block">${cards("condition", slot, testCard)}${addCondition(slot)}</div>`;
}
