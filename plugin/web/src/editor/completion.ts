import type { Completion, CompletionContext, CompletionResult, CompletionSource } from "@codemirror/autocomplete";
import { keysOf, schemasAt, wordsOf } from "./schema";
import { attributesAfter, hubEntities, namedBy, names, schema } from "./vocabulary";
import { placeAtEnd } from "./yaml-place";

const WORD = /[A-Za-z_][\w./]*(>[\w.]*)?/;
/** After a dot or a `>`, other things are on offer. */
const WHOLE_WORD = /^\w*$/;
const STATES = ["on", "off", "true", "false"].map((label) => ({ label, boost: 4 }));

/** Keys whose values are prose or new names, where suggestions would only be in the way. */
const PROSE_KEYS = ["description", "name", "area", "unit", "message", "title", "notify", "log", "refuse", "reason"];

/** Where the word at the cursor starts; null if there is none and no completion was asked for. */
function wordStart(context: CompletionContext): number | null {
  const word = context.matchBefore(WORD);
  let from = word?.from ?? (context.explicit ? context.pos : null);
  // In `lux>limit`, the sign compares.
  const [hub, id] = word?.text.split(">") ?? [];
  if (word && id !== undefined && !hubEntities().some(({ label }) => label.startsWith(`${hub}>`)))
    from = word.to - id.length;
  // The `m` of `2m` is a unit.
  return from !== null && /\d/.test(context.state.sliceDoc(Math.max(0, from - 1), from)) ? null : from;
}

export async function completeExpression(context: CompletionContext): Promise<CompletionResult | null> {
  const from = wordStart(context);
  return from === null
    ? null
    : { from, options: await namesFor(context.state.sliceDoc(from, context.pos)), validFor: WHOLE_WORD };
}

async function namesFor(word: string): Promise<Completion[]> {
  return [...(await names.get()), ...hubEntities(), ...attributesAfter(word)];
}

/** Completes keys, fixed words and names, in a file whose top is the schema's definition `kind`. */
export function completeYaml(kind: string): CompletionSource {
  return async (context) => {
    const from = wordStart(context);
    if (from === null) return null;
    const before = context.state.sliceDoc(0, from);
    if (/\$\{\{(?!.*\}\}).*$/.test(before.slice(before.lastIndexOf("\n") + 1))) return completeExpression(context);

    const { path, expects, siblings } = placeAtEnd(before);
    if (expects === "nothing" || PROSE_KEYS.includes(path.at(-1) ?? "")) return null;
    const named = await namedBy(path, expects, before);
    if (named) return { from, options: named, validFor: WHOLE_WORD };
    const schemas = schemasAt(await schema.get(), kind, path);
    const words = expects === "key" ? [] : wordsOf(schemas);
    const hasColon = /^[\w.]*:/.test(context.state.sliceDoc(context.pos, context.pos + 80));
    const keys: Completion[] = [...(expects === "value" ? [] : keysOf(schemas, siblings))].map(([label, info]) => ({
      label,
      info,
      apply: hasColon ? label : `${label}: `,
      detail: "key",
      boost: 3,
    }));
    const declaresName = expects !== "value" && path.length <= 1 && path[0] !== "keep";
    const takesName = !declaresName && (keys.length > 0 ? expects === "item" : words.length === 0);
    const options = [
      ...keys,
      ...words.map((label) => ({ label })),
      ...(takesName
        ? [...(expects === "value" ? STATES : []), ...(await namesFor(context.state.sliceDoc(from, context.pos)))]
        : []),
    ];
    return { from, options, validFor: WHOLE_WORD };
  };
}
