/** The action `call`, with the services and fields that Home Assistant describes. */

import { html, nothing } from "lit";
import type { Key } from "../house/catalogue";
import { ask } from "../link/rest";
import { titleOf } from "../widgets/format";
import { Task } from "../widgets/task";
import { asText, isList, isMapping, textOf } from "../yaml/value";
import { blankOf, field, keyOf } from "./fields";
import { addButton, iconButton, textInput } from "./inputs";
import { menu, pick } from "./picker";
import { row, type SlotOf } from "./rows";
import type { Slot } from "./slot";
import { targets, valueControl } from "./targets";

interface HubField {
  name?: string;
  description?: string;
  required?: boolean;
  default?: unknown;
  selector?: Record<string, Record<string, unknown> | null>;
  /** A section has fields of its own. */
  fields?: Record<string, HubField>;
}

interface HubService extends HubField {
  target?: { entity?: { domain?: string[] }[] };
}

interface Service {
  title: string;
  description: string;
  /** Of the entities that it acts on. Empty for any, and null if it takes none. */
  domains: string[] | null;
  fields: (Key & { title: string; range?: Record<string, unknown> })[];
}

function flattened(fields: Record<string, HubField> = {}): [string, HubField][] {
  return Object.entries(fields).flatMap(([name, each]): [string, HubField][] =>
    each.fields ? flattened(each.fields) : [[name, each]],
  );
}

function serviceOf(name: string, given: HubService, words: Record<string, string>): Service {
  const word = (path: string): string | undefined => words[`component.${name.replace(".", ".services.")}.${path}`];
  const fields = flattened(given.fields).map(([key, each]) => {
    const [[selector, details] = ["", null]] = Object.entries(each.selector ?? {});
    const options = details?.multiple ? undefined : (details?.options as (string | { value: string })[] | undefined);
    const is = options
      ? "choice"
      : ({ boolean: "boolean", text: "text", number: "number", color_temp: "number" }[selector] ?? "value");
    return {
      ...keyOf(key, is, { meaning: each.description || word(`fields.${key}.description`) || "" }),
      required: each.required === true && each.default === undefined,
      options: options?.map((option) => (typeof option === "string" ? option : option.value)),
      title: each.name || word(`fields.${key}.name`) || titleOf(key),
      range: details ?? undefined,
    };
  });
  return {
    title: given.name || word("name") || titleOf(name.split(".")[1]),
    description: given.description || word("description") || "",
    domains: given.target ? (given.target.entity ?? []).flatMap((filter) => filter.domain ?? []) : null,
    fields,
  };
}

/** It fails in a house without Home Assistant, where a service is then typed in. */
export const hubServices = new Task(async () => {
  const { services, words } = await ask<{
    services: Record<string, Record<string, HubService>>;
    words: Record<string, string>;
  }>("hub/services");
  const all = Object.entries(services).flatMap(([domain, own]) =>
    Object.entries(own).map(([name, given]): [string, Service] => [
      `${domain}.${name}`,
      serviceOf(`${domain}.${name}`, given, words),
    ]),
  );
  return new Map(all.sort(([one], [other]) => one.localeCompare(other)));
});

function fieldControl(key: Service["fields"][number], slot: Slot): unknown {
  if (textOf(slot.value) === undefined) return field(key, slot, key.title);
  if (key.is === "number") {
    const {
      min,
      max,
      step,
      unit_of_measurement: unit,
    } = key.range as Record<string, number> & { unit_of_measurement?: string };
    return valueControl(key.title, { type: "number", min, max, step: Number(step) || undefined, unit }, slot);
  }
  // Among a service's data, `5` would be a number.
  const isText = key.is === "text" || key.is === "choice";
  return field(
    key,
    isText ? slot.seenAs(slot.value, (value) => slot.write(asText(textOf(value) ?? ""))) : slot,
    key.title,
  );
}

function dataForm(service: Service, data: Slot): unknown {
  const shown = service.fields.filter(({ name, required }) => required || data.keys.includes(name));
  const strangers = data.keys.filter((name) => !service.fields.some((each) => each.name === name));
  const remove = (name: string) => () =>
    data.keys.length > 1 ? data.key(name).write(undefined) : data.write(undefined);
  const commands = service.fields
    .filter((each) => !shown.includes(each))
    .map((each) => ({
      title: each.title,
      note: each.meaning,
      searchText: each.name,
      run: () => data.key(each.name).write(blankOf(each, {})),
    }));
  return html`<div class="block">
    ${shown.map((each) => row(each.title, fieldControl(each, data.key(each.name)), { remove: each.required ? undefined : remove(each.name) }))}
    ${strangers.map((name) => row(name, field(keyOf(name, "value"), data.key(name)), { remove: remove(name) }))}
    ${commands.length > 0 ? addButton("Add field", () => menu(service.title, commands)) : nothing}
  </div>`;
}

/** Controls for those keys of a `call` that the hub knows more about than the table does. */
export function callControls(slotOf: SlotOf): Record<string, unknown> {
  if (!hubServices.answer && !hubServices.failure) queueMicrotask(() => hubServices.run());
  const [slot, entity, data] = ["service", "entity", "data"].map(slotOf);
  const name = textOf(slot.value);
  const services = hubServices.answer;
  if (name === undefined || !services) return {};
  const choose = async (): Promise<void> => {
    const choices = [...services].map(([value, { title, description }]) => ({
      value,
      title,
      note: `\`${value}\` ${description}`,
      group: titleOf(value.split(".")[0]),
    }));
    const chosen = await pick("Service", () => choices, { takesOther: true });
    if (chosen !== null) slot.write(chosen);
  };
  const controls: Record<string, unknown> = {
    service: html`${textInput("Service", name, slot.write, { kind: "code", placeholder: "light.turn_on" })}${iconButton("Choose a service", "search", choose)}`,
  };
  const service = services.get(name);
  if (!service) return controls;
  const { domains } = service;
  if (domains && (textOf(entity.value) !== undefined || isList(entity.value))) {
    const fits = (id: string) => domains.length === 0 || domains.some((domain) => id.includes(`>${domain}.`));
    controls.entity = targets(
      "Entity",
      entity.seenAs(entity.value, (value) => entity.write(value || undefined)),
      { fits, withVariables: false },
    );
  }
  if (service.fields.length > 0 && (isMapping(data.value) || data.value === undefined))
    controls.data = dataForm(service, data);
  return controls;
}
