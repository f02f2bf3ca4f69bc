/** Completion in the expression language: in a script file, in the scratchpad, and in the expressions of YAML. */

import type { Completion, CompletionContext, CompletionResult, CompletionSource } from "@codemirror/autocomplete";
import { type Field, fieldsOf, PLAIN_TYPES, signatureOf } from "../script/declarations";
import { type Place, placeAfter } from "../script/place";
import type { Names } from "../script/scope";
import { CONSTANTS, KEYWORDS } from "../script/tokens";
import { attributesAfter, hubEntities, namesIn, type Surroundings, type Vocabulary, WHOLE_HOUSE } from "./vocabulary";

const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_./]*(>[\w.]*)?/u;
const WORD_IN_CODE = /[\p{L}_][\p{L}\p{M}\p{N}_.]*(>[\w.]*)?/u;
const MEMBER = /\.[\p{L}\p{M}\p{N}_]*/u;
/** After a dot or a `>`, other things are on offer. */
export const WHOLE_WORD = /^[\p{L}\p{M}\p{N}_]*$/u;

/** Where the word at the cursor starts; null if there is none and no completion was asked for. */
export function wordStart(context: CompletionContext, pattern = WORD): number | null {
  const word = wordBefore(context, pattern);
  let from = word ? context.pos - word.length : context.explicit ? context.pos : null;
  // In `lux>limit`, the sign compares.
  const [hub, id] = word.split(">");
  if (id !== undefined && !hubEntities().some(({ label }) => label.startsWith(`${hub}>`)))
    from = context.pos - id.length;
  // The `m` of `2m` is a unit.
  return from !== null && /\d/.test(context.state.sliceDoc(Math.max(0, from - 1), from)) ? null : from;
}

/** Like `context.matchBefore`, which drops the flag that `\p` needs. */
function wordBefore({ state, pos }: CompletionContext, pattern: RegExp): string {
  const text = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 250), pos);
  return new RegExp(`(?:${pattern.source})$`, "u").exec(text)?.[0] ?? "";
}

const plain = (detail: string, boost: number) => (label: string) => ({ label, detail, boost });

function typed(otherwise: string): (field: Field) => Completion {
  return ({ name, type, doc }) => ({ label: name, detail: type || otherwise, info: doc || undefined, boost: 3 });
}

function recordOffers(names: Names): Completion[] {
  return names.records.map(({ name, doc }) => ({ label: name, detail: "record", info: doc || undefined, boost: 1 }));
}

export function typeOffers(names: Names): Completion[] {
  return [...recordOffers(names), ...PLAIN_TYPES.map(plain("type", 0))];
}

/** The house's or the pack's names, and the built-ins. `word` is what has been typed of one. */
export function nameOffers(names: Vocabulary, word: string, { instance }: Surroundings): Completion[] {
  const defined = new Set(names.definitions.map(({ name }) => name));
  const holds = new Map(Object.entries(names.holds));
  return [
    ...names.parameters.map(({ name, meaning }) => ({
      label: name,
      detail: "parameter",
      info: meaning || undefined,
      boost: 2,
    })),
    ...names.entities.map(plain("entity", 2)),
    ...names.variables.map((label) => ({ label, detail: holds.get(label) ?? "variable", boost: 2 })),
    ...names.definitions.map((each) => ({
      label: each.name,
      detail: signatureOf(each),
      info: each.doc || undefined,
      boost: 1,
    })),
    ...names.functions.filter((name) => !defined.has(name)).map(plain("function", 1)),
    ...names.builtins.filter((name) => !defined.has(name)).map(plain("built-in", 0)),
    ...(instance() === "" ? hubEntities() : []),
    ...attributesAfter(word, instance()),
  ];
}

/** The fields of the record before the dot, if its type is known. The expression starts at `start`. */
export function completeField(context: CompletionContext, names: Names, start: number): CompletionResult | null {
  const member = wordBefore(context, MEMBER);
  if (!member) return null;
  const from = context.pos - member.length + 1;
  const place = placeAfter(context.state.sliceDoc(start, from), names, false);
  const fields = place.expects === "member" ? fieldsOf(place.owner, names.records) : [];
  return fields.length > 0 ? { from, options: fields.map(typed("field")), validFor: WHOLE_WORD } : null;
}

function offersAt(place: Place, names: Vocabulary, word: string, surroundings: Surroundings): Completion[] {
  switch (place.expects) {
    case "declaration":
      return ["define", "record"].map(plain("keyword", 0));
    case "extends":
      return ["extends"].map(plain("keyword", 0));
    case "record":
      return recordOffers(names);
    case "type":
      return typeOffers(names);
    case "value":
      return [
        ...place.locals.map(typed("local")),
        ...nameOffers(names, word, surroundings),
        ...[...KEYWORDS, ...CONSTANTS].map(plain("keyword", 0)),
      ];
    default:
      return [];
  }
}

/** Completes code that starts at `start`, and is one expression or, with `isFile`, a script file. */
export async function completeCode(
  context: CompletionContext,
  surroundings: Surroundings,
  { start = 0, isFile = false } = {},
): Promise<CompletionResult | null> {
  const from = wordStart(context, WORD_IN_CODE);
  if (from === null && !wordBefore(context, MEMBER)) return null;
  const names = await namesIn(surroundings);
  const field = completeField(context, names, start);
  if (field || from === null) return field;
  const place = placeAfter(context.state.sliceDoc(start, from), names, isFile);
  const word = context.state.sliceDoc(from, context.pos);
  // Of all the names, only those with that very start can be meant after a dot.
  const owner = word.slice(0, word.lastIndexOf(".") + 1);
  const options = offersAt(place, names, word, surroundings).filter(({ label }) => label.startsWith(owner));
  return { from, options, validFor: WHOLE_WORD };
}

export const completeExpression: CompletionSource = (context) => completeCode(context, WHOLE_HOUSE);

export function completeScript(surroundings: Surroundings): CompletionSource {
  return (context) => completeCode(context, surroundings, { isFile: true });
}
