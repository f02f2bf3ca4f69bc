import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { completeCode, completeField, nameOffers, typeOffers, WHOLE_WORD, wordStart } from "./expression-completion";
import { keysOf, schemasAt, wordsOf } from "./schema";
import { namedBy, namesIn, type Surroundings, schema } from "./vocabulary";
import { placeAtEnd } from "./yaml-place";

const STATES = ["on", "off", "true", "false"].map((label) => ({ label, boost: 4 }));

/** Keys whose values are prose or new names, where suggestions would only be in the way. */
const PROSE_KEYS = ["description", "name", "area", "unit", "message", "title", "notify", "log", "refuse", "reason"];

/** A line's keys, dashes and brackets, and the quote that opens its value. */
const BEFORE_VALUE = /^(?:[\s{[-]*[\w.]+: +)*[\s-]*["']?/;

/** Completes keys, fixed words and names, in a file whose top is the schema's definition `kind`. */
export function completeYaml(kind: string, surroundings: Surroundings): CompletionSource {
  return async (context) => {
    const line = context.state.doc.lineAt(context.pos);
    const typed = context.state.sliceDoc(line.from, context.pos);
    const substitution = /\$\{\{(?!.*\}\})(.*)$/.exec(typed);
    if (substitution) return completeCode(context, surroundings, { start: context.pos - substitution[1].length });

    const from = wordStart(context) ?? (typed.endsWith(".") ? context.pos : null);
    if (from === null) return null;
    const before = context.state.sliceDoc(0, from);
    const { path, expects, siblings } = placeAtEnd(before);
    if (expects === "nothing" || PROSE_KEYS.includes(path.at(-1) ?? "")) return null;
    if (path[0] === "variables" && path[2] === "holds")
      return { from, options: typeOffers(await namesIn(surroundings)), validFor: WHOLE_WORD };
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
    const options = [...keys, ...words.map((label) => ({ label }))];
    if (!takesName) return { from, options, validFor: WHOLE_WORD };
    const names = await namesIn(surroundings);
    const field = completeField(context, names, line.from + (BEFORE_VALUE.exec(typed)?.[0].length ?? 0));
    const word = context.state.sliceDoc(from, context.pos);
    if (field || (word === "" && !context.explicit)) return field;
    const offers = [...options, ...(expects === "value" ? STATES : []), ...nameOffers(names, word, surroundings)];
    return { from, options: offers, validFor: WHOLE_WORD };
  };
}
