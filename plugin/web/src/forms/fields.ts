/** The control for a key, by its type in the table of keys. */

import { html, nothing, type TemplateResult } from "lit";
import { isOnOff } from "../home/controls";
import { isButton } from "../home/describe";
import type { Key, Shape } from "../house/catalogue";
import { topic } from "../link/topics";
import { asText, isList, isMapping, mapping, Quoted, textOf, type Value, withKey, withKeyRenamed } from "../yaml/value";
import { actionList } from "./actions";
import { cards, yamlField } from "./cards";
import { eventList } from "./events";
import { addButton, iconButton, select, type TextOptions, textInput } from "./inputs";
import { menu, pick } from "./picker";
import { missingKeys, rows } from "./rows";
import type { Slot } from "./slot";
import { houseNames } from "./subjects";
import { targets } from "./targets";
import { conditions } from "./tests";
import { labelOf } from "./wording";

const HINTS: Record<string, TextOptions> = {
  number: { kind: "number" },
  integer: { kind: "number" },
  duration: { kind: "number", placeholder: "5m", suggestions: ["30s", "5m", "1h"] },
  time: { placeholder: "22:30", suggestions: ["sunrise", "sunset", "sunset - 20m", "dawn", "dusk"] },
  expression: { kind: "code" },
};

/** A key of this type, for what the table does not describe. */
export function keyOf(name: string, is: string, more: Partial<Key> = {}): Key {
  return { name, is, meaning: "", detail: "", required: false, beside: "", ...more };
}

/** What a key has when it has just been added. */
export function blankOf(key: Key, shapes: Record<string, Shape>): Value {
  if (key.name === "between") return ["22:00", "06:00"];
  if (key.is === "boolean") return key.default === "true" ? "false" : "true";
  if (key.is === "duration") return "5m";
  if (key.is === "choice") return (key.options ?? key.detail.split(" "))[0];
  if (key.is === "actions" || key.is === "tests" || key.is === "events") return [];
  if (key.is === "named" || key.is === "named_lists") return new Map();
  if (key.is !== "shape" && key.is !== "shapes") return "";
  const { keys, shorthand } = shapes[key.detail];
  const main = keys.find(({ name }) => name === shorthand);
  const first = key.detail === "branch" ? keys.slice(0, 2) : keys.filter(({ required }) => required);
  const blank = main
    ? blankOf(main, shapes)
    : mapping(Object.fromEntries(first.map((each) => [each.name, blankOf(each, shapes)])));
  return key.is === "shapes" ? [blank] : blank;
}

/** Where any type may stand, quotes tell text from a number, as they do in the file. */
function anyValue(label: string, slot: Slot, placeholder?: string): TemplateResult {
  const { value } = slot;
  const text = textOf(value) ?? "";
  const commit = (typed: string) => slot.write(/^".*"$/s.test(typed) ? asText(typed.slice(1, -1)) : typed);
  return textInput(label, value instanceof Quoted || /^".*"$/s.test(text) ? `"${text}"` : text, commit, {
    placeholder,
  });
}

function canBeSwitched(id: string): boolean {
  const entity = topic("entities").values.get(id);
  return (
    entity !== undefined &&
    (isOnOff(entity) || isButton(entity) || entity.class === "climate" || entity.class === "media_player")
  );
}

async function namesOf(kind: string): Promise<string[]> {
  const entities = topic("entities").values;
  if (kind === "rule") return [...topic("rules").values.keys()].filter((name) => !name.startsWith("keep:"));
  if (kind === "routine") return (await houseNames.get()).routines ?? [];
  if (kind === "area") return [...entities.values()].flatMap(({ area }) => area ?? []);
  return kind === "adapter"
    ? [...entities.keys()].map((id) => id.split(">")[0]).filter((name) => name !== "virtual")
    : [];
}

function scalar(label: string, key: Key, slot: Slot): TemplateResult {
  const text = textOf(slot.value) ?? "";
  const unset: [string, string][] =
    key.required || key.default === undefined ? [] : [["", `Default${key.default ? `: ${key.default}` : ""}`]];
  if (key.is === "boolean") return select(label, text, [...unset, ["true", "Yes"], ["false", "No"]], slot.write);
  if (key.is === "choice") {
    const words = key.options ?? key.detail.split(" ");
    return select(label, text, [...unset, ...words.map((word): [string, string] => [word, word])], slot.write);
  }
  if (key.is === "value") return anyValue(label, slot, key.default);
  const examples = key.is === "texts" ? [...key.meaning.matchAll(/`([^`]+)`/g)].map((match) => match[1]) : [];
  const hints = HINTS[key.is === "times" ? "time" : key.is] ?? { suggestions: examples };
  // Where text is wanted, only `null` needs its quotes.
  const commit = (typed: string) =>
    slot.write(/^(null|~)$/i.test(typed) && key.is.startsWith("text") ? new Quoted(typed) : typed);
  const input = textInput(label, text, commit, { ...hints, placeholder: key.default ?? hints.placeholder });
  if (key.is === "expression") {
    const insert = async (): Promise<void> => {
      const name = await slot.form.subjects.choose("Insert a name");
      if (name !== null) slot.write(`${text}${/(^|[\s(])$/.test(text) ? "" : " "}${name}`);
    };
    return html`${input}${iconButton(`Insert a name into ${label}`, "search", insert)}`;
  }
  if (key.is !== "text" || !key.detail) return input;
  const choose = async (): Promise<void> => {
    const names = [...new Set((await Promise.all(key.detail.split(" ").map(namesOf))).flat())].sort();
    const name = await pick(label, () => names.map((value) => ({ value, title: value })));
    if (name !== null) slot.write(name);
  };
  return html`${input}${iconButton(`Choose for ${label}`, "search", choose)}`;
}

function scalars(label: string, key: Key, slot: Slot): TemplateResult {
  const items = slot.list.length > 0 ? slot.items : [slot.seenAs("", slot.write)];
  const one = (item: Slot, at: number) =>
    html`${scalar(at === 0 ? label : `${label} ${at + 1}`, key, item)}
    ${items.length > 1 ? iconButton(`Remove ${label} ${at + 1}`, "close", () => item.write(undefined)) : nothing}`;
  return html`${items.map(one)}${iconButton(`Add to ${label}`, "plus", () => slot.writeList([...items.map((each) => each.value ?? ""), ""]))}`;
}

/** A map whose keys are the person's own. */
function namedValues(label: string, key: Key, slot: Slot): TemplateResult {
  const map = isMapping(slot.value) ? slot.value : new Map<string, Value>();
  const entry = (name: string) => {
    const rename = (to: string): void => {
      if (to !== name && map.has(to)) throw new Error("That name is taken.");
      slot.write(withKeyRenamed(map, name, to));
    };
    const inner = keyOf(name, key.detail ? "shape" : key.name === "let" ? "expression" : "value", {
      detail: key.detail,
    });
    return html`<div class="row">
      ${textInput(`A name in ${label}`, name, rename, { required: true })}${field(inner, slot.key(name), name || label)}
      ${iconButton(`Remove ${name}`, "close", () => slot.key(name).write(undefined))}
    </div>`;
  };
  const add = () => slot.write(withKey(map, "", map.get("") ?? (key.detail ? new Map() : "")));
  return html`<div class="block">${slot.keys.map(entry)}${addButton("Add a name and value", add)}</div>`;
}

function shapeForm(label: string, shape: Shape, slot: Slot): TemplateResult {
  const map = shape.shorthand ? slot.spelledOut(shape.shorthand) : slot;
  const slotOf = (name: string) => map.key(name);
  const main = shape.keys.find(({ name }) => name === shape.shorthand);
  const isBare = main !== undefined && !isMapping(slot.value);
  const more = () => menu(label, missingKeys(shape.keys, slotOf));
  return html`${isBare ? field(main, slotOf(main.name), label) : html`<div class="block">${rows(shape.keys, map.keys, slotOf)}</div>`}
  ${iconButton(`More of ${label}`, "plus", more)}`;
}

function shapeList(key: Key, slot: Slot): TemplateResult {
  const { keys } = slot.form.table.shapes[key.detail];
  const draw = (item: Slot) => ({
    title: labelOf(key.detail),
    body: isMapping(item.value) ? rows(keys, item.keys, (name) => item.key(name)) : null,
    commands: missingKeys(keys, (name) => item.key(name)),
  });
  const add = () => slot.writeList([...slot.list, ...(blankOf(key, slot.form.table.shapes) as Value[])], true);
  return html`<div class="block">${cards(key.detail, slot, draw)}${addButton(`Add ${key.detail}`, add)}</div>`;
}

/** Whatever does not fit its key's form is shown as YAML, so that nothing is hidden or lost. */
export function field(key: Key, slot: Slot, label = labelOf(key.name)): unknown {
  const { value } = slot;
  const isScalar = textOf(value) !== undefined;
  const isFlat = isScalar || (isList(value) && value.every((each) => textOf(each) !== undefined));
  const isMap = isMapping(value) || value === undefined || value === null;
  const { shapes } = slot.form.table;
  if (key.is === "test" || key.is === "tests") return conditions(slot);
  if (key.is === "events") return eventList(slot);
  if (key.is === "actions") return actionList(slot);
  if (key.is === "shapes") return shapeList(key, slot);
  if (slot.form.viewOf(slot.path) === "yaml") return yamlField(label, slot);
  if (key.is === "targets" || key.is === "target") {
    const isTarget = /^(turn_|toggle)/.test(key.name);
    if (isMapping(value)) return shapeForm(label, shapes["hub target"], slot);
    if (isFlat)
      return targets(label, slot, {
        isSingle: key.is === "target",
        isTarget,
        fits: isTarget ? canBeSwitched : undefined,
      });
  } else if (key.is === "shape") {
    if (isMap || (isScalar && shapes[key.detail].shorthand)) return shapeForm(label, shapes[key.detail], slot);
  } else if (key.is === "named") {
    if (isMap) return namedValues(label, key, slot);
  } else if (key.is === "texts" || key.is === "times" || key.is === "names") {
    if (isFlat) return scalars(label, key, slot);
  } else if (isScalar && key.is !== "named_lists") {
    return scalar(label, key, slot);
  }
  return yamlField(label, slot);
}
