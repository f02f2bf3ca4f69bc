/** Lists of actions. */

import { html, nothing, type TemplateResult } from "lit";
import type { Key, Shape } from "../house/catalogue";
import { isMapping, mapping, type Value } from "../yaml/value";
import { callControls } from "./calls";
import { type Card, cards } from "./cards";
import { eventList, leadsOf } from "./events";
import { blankOf, field, keyOf } from "./fields";
import { addButton } from "./inputs";
import { menu } from "./picker";
import { keyRow, missingKeys, row, type SlotOf } from "./rows";
import { settingsForm } from "./settings";
import type { Slot } from "./slot";
import { conditions } from "./tests";
import { TIMED_KEYS } from "./verdicts";
import { labelOf } from "./wording";

/** They lead the menu, and the rest follow in the table's order. */
const COMMON = ["turn_on", "turn_off", "set", "delay", "notify", "call", "if", "choose", "wait", "repeat"];
const DESCRIPTION = keyOf("description", "text", { meaning: "A note for people." });

/** The key whose control follows the action's own name. */
function mainKeyOf(verb: string, { keys, shorthand }: Shape): Key {
  return keys.find(({ name }) => name === (shorthand || verb)) ?? keys[0];
}

function blankAction(verb: string, shape: Shape, shapes: Record<string, Shape>): Value {
  if (verb === "stop") return "stop";
  if (verb === "parallel") return mapping({ parallel: [] });
  const main = mainKeyOf(verb, shape);
  const others = shape.keys.filter((key) => key !== main && (key.required || (verb === "if" && key.name === "then")));
  const blanks = Object.fromEntries(others.map((key) => [key.name, blankOf(key, shapes)]));
  const first = blankOf(main, shapes);
  if (shape.shorthand && others.length > 0) return mapping({ [verb]: mapping({ [main.name]: first, ...blanks }) });
  return mapping({ [verb]: first, ...blanks });
}

/** An action's keys may stand inside its value or beside it. Each is written where it is. */
function keysOfAction(action: Slot, verb: string, { shorthand }: Shape): { present: string[]; slotOf: SlotOf } {
  const inner = action.key(verb);
  const beside = action.keys.filter((name) => name !== verb);
  if (!shorthand) return { present: action.keys, slotOf: (name) => action.key(name) };
  if (isMapping(inner.value))
    return {
      present: [...inner.keys, ...beside],
      slotOf: (name) => (beside.includes(name) ? action : inner).key(name),
    };
  // Without its value, the key still names the action.
  const bare = inner.seenAs(inner.value ?? undefined, (value) => inner.write(value ?? null));
  return {
    present: inner.value === null ? beside : [shorthand, ...beside],
    slotOf: (name) => (name === shorthand && !beside.includes(name) ? bare : action.key(name)),
  };
}

/** Bare events are waited for, whichever comes first. Anything else is a test. */
function waitGoal(goal: Slot): unknown {
  const leads = leadsOf(goal.form.table.shapes.event.keys).map(({ name }) => name);
  const isEvent = ({ keys }: Slot) =>
    keys.some((name) => leads.includes(name)) && !keys.some((name) => name !== "for" && TIMED_KEYS.includes(name));
  const kept = goal.seenAs(goal.value, (value) => goal.write(value ?? ""));
  if (goal.items.some(isEvent)) return eventList(kept);
  const instead = addButton("Wait for an event instead", () => goal.write(mapping({ changed: "" })));
  return [conditions(kept), goal.value === "" ? instead : nothing];
}

function actionCard(action: Slot): Card {
  if (action.value === "stop") return { title: "Stop", body: row("Stop this run", "") };
  const { actions } = action.form.table;
  const verbs = action.keys.filter((name) => Object.hasOwn(actions, name));
  if (verbs.length !== 1) return { title: "Action", body: null };
  const [verb] = verbs;
  const { present, slotOf } = keysOfAction(action, verb, actions[verb]);
  const main = mainKeyOf(verb, actions[verb]);
  const keys = [...actions[verb].keys, DESCRIPTION].map((key) => {
    if (key.name === "parallel") return { ...key, is: "actions", required: true };
    return { ...key, required: key.required || key.name === verb || (key.name === "then" && verb === "if") };
  });
  const controls: Record<string, unknown> = verb === "call" ? callControls(slotOf) : {};
  if (verb === "set" && isMapping(slotOf("set").value)) controls.set = settingsForm(slotOf("set"));
  if (verb === "wait") controls.wait = waitGoal(slotOf("wait"));
  const shown = keys.filter(({ name, required }) => required || present.includes(name) || name in controls);
  const strangers = present
    .filter((name) => !keys.some((key) => key.name === name))
    .map((name) => keyOf(name, "value"));
  const draw = (key: Key): TemplateResult => {
    const own = slotOf(key.name);
    // What is emptied stays, if it is what makes this the action that it is.
    const slot = key.required
      ? own.seenAs(own.value, (value) => own.write(value ?? blankOf(key, action.form.table.shapes)))
      : own;
    const label =
      key.name === main.name
        ? labelOf(verb)
        : key.name === "else" && !["if", "choose", "wait"].includes(verb)
          ? "If that fails"
          : labelOf(key.name);
    // A control of its own also has its own ways of being emptied.
    return keyRow(
      key.name in controls ? { ...key, required: true } : key,
      slot,
      controls[key.name] ?? field(key, slot, label),
      label,
    );
  };
  const hasMain = shown.some(({ name }) => name === main.name);
  return {
    title: labelOf(verb),
    body: [hasMain ? "" : row(labelOf(verb), ""), [...shown, ...strangers].map(draw)],
    commands: missingKeys(keys, slotOf),
  };
}

export function actionList(slot: Slot): TemplateResult {
  const { actions, shapes } = slot.form.table;
  const verbs = [...new Set([...COMMON.filter((verb) => verb in actions), ...Object.keys(actions)])];
  const commands = verbs.map((verb) => ({
    title: labelOf(verb),
    note: mainKeyOf(verb, actions[verb]).meaning,
    searchText: verb,
    group: COMMON.includes(verb) ? "" : "Others",
    run: () => slot.writeList([...slot.list, blankAction(verb, actions[verb], shapes)], true),
  }));
  return html`<div class="block">${cards("action", slot, actionCard)}${addButton("Add action", () => menu("Add an action", commands))}</div>`;
}
