/** What a house can be made of: the table of keys, and the shipped packs. */

import { api } from "../link/rest";
import { print } from "../yaml/printing";
import { YamlSource } from "../yaml/source";
import { isList, textOf, type Value, valueAt } from "../yaml/value";

/** A row of the program's table of keys. plugin/model/keys.hpp says what the members mean. */
export interface Key {
  name: string;
  is: string;
  meaning: string;
  detail: string;
  required: boolean;
  beside: string;
  /** Its label, if that is not made from its name. */
  title?: string;
  /** For a pack's parameter: what it is if it is left out. */
  default?: string;
  /** For one whose choices may have spaces in them. */
  options?: string[];
}

export interface Shape {
  keys: Key[];
  shorthand: string;
}

export interface KeyTable {
  shapes: Record<string, Shape>;
  actions: Record<string, Shape>;
  adapters: Record<string, { keys: Key[]; device_keys: Key[] }>;
}

export interface PackOffer {
  use: string;
  description: string;
  parameters: Key[];
}

/** Remembers a request's answer. One that fails gives `fallback`, and is tried again when next asked for. */
export function cached<Answer>(
  request: () => Promise<Answer>,
  fallback: Answer,
): { get(): Promise<Answer>; forget(): void } {
  let answer: Promise<Answer> | null = null;
  const forget = (): void => {
    answer = null;
  };
  const get = (): Promise<Answer> => {
    answer ??= request().catch(() => {
      forget();
      return fallback;
    });
    return answer;
  };
  return { get, forget };
}

const PARAMETER_TYPES: Record<string, string> = {
  any: "value",
  list: "value",
  object: "value",
  entity: "target",
  entities: "targets",
};

function parameterOf(name: string, given: Value | undefined): Key {
  const member = (key: string) => valueAt(given, [key]);
  const type = textOf(given) || textOf(member("type")) || "any";
  const options = member("options");
  const fallback = member("default");
  return {
    name,
    is: PARAMETER_TYPES[type] ?? type,
    meaning: textOf(member("description")) ?? "",
    detail: "",
    required: fallback === undefined,
    beside: "",
    default: fallback === "null" ? "" : (textOf(fallback) ?? print(fallback)),
    options: isList(options) ? options.map((each) => textOf(each) ?? "") : undefined,
  };
}

/** `text` is that of its pack.yaml. */
export function packOffer(use: string, text: string): PackOffer {
  const source = new YamlSource(text);
  return {
    use,
    description: textOf(source.get(["description"])) ?? "",
    parameters: source.namesAt(["parameters"]).map((name) => parameterOf(name, source.get(["parameters", name]))),
  };
}

export const keyTable = cached<KeyTable | null>(() => api("GET", "keys"), null);

export const shippedPacks = cached(async () => {
  const texts = await api<Record<string, string>>("GET", "packs");
  return Object.entries(texts).map(([use, text]) => packOffer(use, text));
}, []);
