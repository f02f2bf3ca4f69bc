import type { Completion, CompletionContext, CompletionResult, CompletionSource } from "@codemirror/autocomplete";
import { keysOf, schemasAt, wordsOf } from "./schema";
import { names, schema } from "./vocabulary";
import { placeAtEnd } from "./yaml-place";

const WORD = /[A-Za-z_][\w.]*/;
const WHOLE_WORD = /^[\w.]*$/;

/** Keys whose values are prose or new names, where suggestions would only be in the way. */
const PROSE_KEYS = ["description", "name", "area", "unit", "message", "title", "notify", "log", "refuse", "reason"];

/** Where the word at the cursor starts; null if there is none and no completion was asked for. */
function wordStart(context: CompletionContext): number | null {
  const from = context.matchBefore(WORD)?.from ?? (context.explicit ? context.pos : null);
  // The `m` of `2m` is a unit.
  return from !== null && /\d/.test(context.state.sliceDoc(Math.max(0, from - 1), from)) ? null : from;
}

export async function completeExpression(context: CompletionContext): Promise<CompletionResult | null> {
  const from = wordStart(context);
  return from === null ? null : { from, options: await names.get(), validFor: WHOLE_WORD };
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
    const options = [...keys, ...words.map((label) => ({ label })), ...(takesName ? await names.get() : [])];
    return { from, options, validFor: WHOLE_WORD };
  };
}
