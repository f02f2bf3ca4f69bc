/** The definitions and records of script files, in the form in which the server lists those that it has loaded. */

import { beginsDeclaration, startOfLine, type Token, tokensOf } from "./tokens";

/** As it is written: `Ray`, `[Ray]`, `{Ray}` or `Ray?`. It is empty or `any` where none is declared. */
export type Type = string;

export interface Field {
  name: string;
  type: Type;
  doc?: string | null;
}

export interface Definition {
  name: string;
  doc: string | null;
  parameters: Field[];
  result: Type | null;
}

export interface RecordType {
  name: string;
  doc: string | null;
  fields: Field[];
  /** The record that it extends, unless that one's fields are among its own already. */
  base?: string;
}

export interface Declarations {
  definitions: Definition[];
  records: RecordType[];
  /** The types of the variables. */
  holds: Record<string, Type>;
}

export const PLAIN_TYPES = ["number", "text", "boolean", "any"];

const NAME = String.raw`[\p{L}\p{M}\p{N}_$]+`;
const TYPE = String.raw`[\[{\s]*${NAME}(?:\.${NAME})*(?:\s*[\]}?])*`;
const FIELD = new RegExp(String.raw`(${NAME})(?:\s*:\s*(${TYPE}))?`, "gu");
const DEFINITION = new RegExp(String.raw`^define\s+(${NAME})\s*\(([^)]*)\)(?:\s*->\s*(${TYPE}))?`, "u");
const RECORD = new RegExp(String.raw`^record\s+(${NAME})(?:\s+extends\s+([^\s{]+))?\s*\{`, "u");

/** The type of an element of a list, or of a value of an object with any keys. */
export function elementOf(type: Type): Type {
  return /^[[{](.*)[\]}]\??$/.exec(type)?.[1] ?? "";
}

/** None for what is no record. */
export function fieldsOf(type: Type, records: RecordType[]): Field[] {
  const named = (name?: string) => records.find((each) => each.name === name);
  // A set, since half-typed records may extend each other.
  const lineage = new Set([named(type.replace(/\?$/, ""))]);
  for (const record of lineage) lineage.add(named(record?.base));
  return [...lineage].flatMap((record) => record?.fields ?? []);
}

export function signatureOf({ parameters, result }: Definition): string {
  const isDeclared = (type: Type | null) => type && type !== "any";
  const list = parameters.map(({ name, type }) => (isDeclared(type) ? `${name}: ${type}` : name));
  return `(${list.join(", ")})${isDeclared(result) ? ` -> ${result}` : ""}`;
}

/** The comment lines directly above the line that starts at `position`. */
function docAbove(text: string, position: number): string {
  const lines: string[] = [];
  for (let end = position - 1; end > 0; end = startOfLine(text, end) - 1) {
    const words = /^\s*# ?(.*)/.exec(text.slice(startOfLine(text, end), end))?.[1];
    if (words === undefined) break;
    lines.unshift(words);
  }
  return lines.join("\n");
}

/** Drops the spaces of a type, and the brace that closes its record. */
function tidy(written: string): Type {
  const type = written.replace(/\s/g, "");
  return type.split("}").length > type.split("{").length ? type.slice(0, type.lastIndexOf("}")) : type;
}

/** `code` is `text` with spaces in place of its comments. */
function fieldsIn(text: string, code: string, from: number, to: number): Field[] {
  return [...code.slice(from, to).matchAll(FIELD)].map(({ 1: name, 2: type = "", index }) => {
    const line = startOfLine(text, from + index);
    const beside = /^[^#\n]*# ?(.*)/.exec(text.slice(line))?.[1];
    return { name, type: tidy(type), doc: beside ?? (line > from ? docAbove(text, line) : "") };
  });
}

function withoutComments(text: string, tokens: Token[]): string {
  let code = "";
  for (const token of tokens) if (token.kind !== "comment") code = code.padEnd(token.from) + token.text;
  return code.padEnd(text.length);
}

export function declarationsIn(text: string): Omit<Declarations, "holds"> {
  const tokens = tokensOf(text);
  const code = withoutComments(text, tokens);
  const starts = tokens.filter((_, at) => beginsDeclaration(text, tokens, at)).map(({ from }) => from);
  const definitions: Definition[] = [];
  const records: RecordType[] = [];
  starts.forEach((from, at) => {
    const to = starts[at + 1] ?? text.length;
    const doc = docAbove(text, from);
    const definition = DEFINITION.exec(code.slice(from, to));
    const record = RECORD.exec(code.slice(from, to));
    if (definition) {
      const [, name, list, result = ""] = definition;
      const parameters = fieldsIn(list, list, 0, list.length);
      definitions.push({ name, doc, parameters, result: tidy(result) });
    } else if (record) {
      const [head, name, base] = record;
      records.push({ name, doc, base, fields: fieldsIn(text, code, from + head.length, to) });
    }
  });
  return { definitions, records };
}
