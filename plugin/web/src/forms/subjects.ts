/** The entities, variables and lists that a form can name. */

import { isOnOff } from "../home/controls";
import { isAdapterHealth, searchTextOf, stateText, wordFor } from "../home/describe";
import { cached } from "../house/catalogue";
import type { Entity, Variable } from "../link/protocol";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import { compareNames, formatValue, slugOf, titleOf } from "../widgets/format";
import { type Choice, pick } from "./picker";

/** What sort of value something has, which decides its control. */
export type Domain =
  | { type: "truth"; words: [on: string, off: string] }
  | { type: "number"; unit?: string | null; min?: number; max?: number; step?: number }
  | { type: "choice"; options: string[] }
  | { type: "text" };

export interface Subject {
  name: string;
  title: string;
  /** Its present value, in words and as it is. That of a private variable is left out, or it would be filled into the form. */
  reading: string;
  value: unknown;
  domain: Domain;
  entity?: Entity;
}

export const houseNames = cached(() => api<Record<string, string[]>>("GET", "names"), {});
topic("packs").listen(houseNames.forget);

const TRUTH: Domain = { type: "truth", words: ["on", "off"] };

export function domainOfValue(value: unknown): Domain {
  if (typeof value === "boolean") return TRUTH;
  return { type: typeof value === "number" ? "number" : "text" };
}

function domainOf(entity: Entity): Domain {
  const { options, min, max, step } = entity.attributes as Record<string, number | undefined>;
  if (isOnOff(entity))
    return { type: "truth", words: [wordFor(entity, true).toLowerCase(), wordFor(entity, false).toLowerCase()] };
  if (Array.isArray(options)) return { type: "choice", options: options.map(String) };
  const isNumber = entity.kind === "number" || typeof entity.state === "number" || entity.unit !== null;
  return isNumber ? { type: "number", unit: entity.unit, min, max, step } : { type: "text" };
}

function readingOf(variable: Variable): string {
  return variable.private ? "private" : formatValue(variable.value, 40);
}

export interface Wanted {
  /** It is to be written. */
  isTarget?: boolean;
  withVariables?: boolean;
  fits?: (id: string) => boolean;
}

export class Subjects {
  /** The ids that cannot stand in an expression, by the names that they have been given here. */
  readonly newNames = new Map<string, string>();

  /** Null if the running house has no such entity or variable. */
  named(name: string): Subject | null {
    const entities = topic("entities").values;
    const entity =
      entities.get(this.newNames.get(name) ?? name) ?? [...entities.values()].find(({ ref }) => ref === name);
    if (entity)
      return {
        name,
        title: entity.name,
        reading: stateText(entity),
        value: entity.state,
        domain: domainOf(entity),
        entity,
      };
    const variable = topic("variables").values.get(name);
    if (!variable) return null;
    const value = variable.private ? null : variable.value;
    const domain = domainOfValue(value ?? { number: 0, boolean: false }[variable.type as string]);
    return { name, title: name, reading: readingOf(variable), value, domain };
  }

  /** Also for `lamp.brightness`, which gives the lamp as `owner`. */
  member(text: string): (Subject & { owner: Subject; attribute: string }) | null {
    const whole = this.named(text);
    if (whole) return { ...whole, owner: whole, attribute: "" };
    const [, name = "", attribute = ""] = /^(.+)\.(\w+)$/.exec(text) ?? [];
    const owner = this.named(name);
    if (!owner?.entity || !(attribute in owner.entity.attributes)) return null;
    const value = owner.entity.attributes[attribute];
    return {
      name: text,
      title: owner.title,
      reading: formatValue(value, 40),
      value,
      domain: domainOfValue(value ?? 0),
      owner,
      attribute,
    };
  }

  /** An expression with present values in place of the new names, which the running house does not have yet. */
  withValues(expression: string): string {
    return expression.replace(/"[^"]*"|([\p{L}\p{N}_]+)(?:\.(\w+))?/gu, (whole, name: string, attribute?: string) => {
      const id = this.newNames.get(name);
      if (id === undefined) return whole;
      const value = attribute
        ? topic("entities").values.get(id)?.attributes[attribute]
        : topic("entities").values.get(id)?.state;
      return value === null || value === undefined ? "unknown" : `(${JSON.stringify(value)})`;
    });
  }

  /** Asks the person for one, and gives the name by which the house can use it. */
  async choose(
    title: string,
    { isTarget = false, withVariables = true, fits = () => true }: Wanted = {},
  ): Promise<string | null> {
    const variables = topic("variables").values;
    const lists = ((await houseNames.get()).variables ?? []).filter((name) => !variables.has(name));
    const choices = (): Choice[] => [
      ...[...topic("entities").values]
        .filter(([id, entity]) => !isAdapterHealth(id, entity) && (entity.writable || !isTarget) && fits(id))
        .map(([id, entity]) => ({
          value: entity.ref,
          title: entity.name,
          note: entity.ref === entity.name ? "" : entity.ref,
          reading: stateText(entity),
          group: entity.area ? titleOf(entity.area) : "",
          searchText: searchTextOf(id, entity),
        }))
        .sort(
          (a, b) =>
            Number(!a.group) - Number(!b.group) || compareNames(a.group, b.group) || compareNames(a.title, b.title),
        )
        .map((each) => ({ ...each, group: each.group || "Devices and switches" })),
      ...[...variables.values()]
        .filter(({ writable }) => withVariables && (writable || !isTarget))
        .map((each) => ({ value: each.name, title: each.name, reading: readingOf(each), group: "Variables" })),
      ...lists.map((name) => ({ value: name, title: name, group: "Groups and constants" })),
    ];
    const name = await pick(title, choices, { takesOther: true });
    return name !== null && topic("entities").values.has(name) && !/^\w+>[\w.]+$/.test(name)
      ? this.#nameFor(name)
      : name;
  }

  #nameFor(id: string): string {
    const known = [...this.newNames].find(([, each]) => each === id)?.[0];
    if (known) return known;
    const stem = slugOf(id.slice(id.indexOf(">") + 1)) || "device";
    let name = stem;
    for (let number = 2; this.named(name); number++) name = `${stem}_${number}`;
    this.newNames.set(name, id);
    return name;
  }
}
