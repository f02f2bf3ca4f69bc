/** YAML as the forms see it. As in the loader, a scalar stays text, since its key decides what it means. */

import { isAlias, isMap, isScalar, isSeq, type Node } from "yaml";

/** Text that would be read as a number, a truth or null without its quotes. */
export class Quoted {
  constructor(readonly text: string) {}
}

/** What no form takes apart: an alias, a value with a tag such as `!secret`, or YAML that somebody has just typed. */
export class Verbatim {
  constructor(
    readonly node: Node,
    readonly isTyped = false,
  ) {}
}

export type Mapping = ReadonlyMap<string, Value>;
/** Never changed in place. Null is a key with nothing after it. */
export type Value = null | string | Quoted | Verbatim | readonly Value[] | Mapping;
export type Path = readonly (string | number)[];

const NOT_TEXT = /^(true|false|on|off|yes|no|null|~|[-+]?\.?\d[\d_.]*(e[-+]?\d+)?|0[xob][\da-f]+)$/i;

/** The node that a list or map was read from, with its comments and its style. */
export const origins = new WeakMap<object, Node>();

export function isList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}

export function isMapping(value: unknown): value is Mapping {
  return value instanceof Map;
}

export function readsAsText(text: string): boolean {
  return !NOT_TEXT.test(text);
}

/** A value that is this text wherever it stands. */
export function asText(text: string): Value {
  return readsAsText(text) ? text : new Quoted(text);
}

/** A scalar's text, which is empty for no value; undefined for anything else. */
export function textOf(value: Value | undefined): string | undefined {
  if (value === null || value === undefined) return "";
  if (value instanceof Quoted) return value.text;
  return typeof value === "string" ? value : undefined;
}

export function mapping(entries: Record<string, Value | undefined>): Mapping {
  return new Map(Object.entries(entries).filter((entry): entry is [string, Value] => entry[1] !== undefined));
}

export function keyText(key: unknown): string {
  return isScalar(key) ? String(key.value ?? "") : String(key);
}

function untagged(node: unknown): Value {
  if (isScalar(node)) {
    const text = String(node.value ?? "");
    return node.type !== "PLAIN" && node.type !== undefined ? asText(text) : text || null;
  }
  if (!isMap(node) && !isSeq(node)) return null;
  const value = isMap(node)
    ? new Map(node.items.map((pair) => [keyText(pair.key), valueIn(pair.value)]))
    : node.items.map(valueIn);
  origins.set(value, node);
  return value;
}

export function valueIn(node: unknown): Value {
  return isAlias(node) || (node as Node | null)?.tag ? new Verbatim(node as Node) : untagged(node);
}

function outline(value: Value): unknown {
  if (value instanceof Verbatim) {
    const { node } = value;
    if (isAlias(node)) return { alias: node.source };
    return node.tag ? { tag: node.tag, of: outline(untagged(node)) } : outline(untagged(node));
  }
  if (isMapping(value)) return { map: [...value].map(([key, each]) => [key, outline(each)]) };
  return isList(value) ? value.map(outline) : value;
}

/** Whether two values mean the same, however they are written. */
export function isSame(one: Value | undefined, other: Value | undefined): boolean {
  if (one === other || one === undefined || other === undefined) return one === other;
  return JSON.stringify(outline(one)) === JSON.stringify(outline(other));
}

export function valueAt(value: Value | undefined, path: readonly string[]): Value | undefined {
  return path.reduce((outer: Value | undefined, key) => (isMapping(outer) ? outer.get(key) : undefined), value);
}

/** A new key comes last, and undefined takes the key out. */
export function withKey(outer: Value | undefined, key: string, value: Value | undefined): Mapping {
  const map = new Map(isMapping(outer) ? outer : []);
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return map;
}

/** The key keeps its place. */
export function withKeyRenamed(outer: Mapping, key: string, to: string): Mapping {
  return new Map([...outer].map(([each, value]) => [each === key ? to : each, value]));
}

export function withValueAt(
  outer: Value | undefined,
  [key, ...rest]: readonly string[],
  value: Value | undefined,
): Mapping {
  return withKey(outer, key, rest.length === 0 ? value : withValueAt(valueAt(outer, [key]), rest, value));
}
