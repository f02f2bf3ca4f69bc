/** Script files for CodeMirror: their colours, comments and indentation. */

import { indentOnInput, indentService, StreamLanguage, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { indentationOf } from "./indentation";
import { CONSTANTS, KEYWORDS, type Token, tokenAt } from "./tokens";

interface State {
  /** What opened a string or comment that goes on from an earlier line. */
  opener: string;
  /** The text of the token before. */
  previous: string;
  /** Where a colon is followed by a type. */
  within: "record" | "parameters" | null;
  expectsType: boolean;
  /** The braces that are open in a record. */
  depth: number;
}

/** `rest` is what follows the word on its line. */
function styleOfWord({ text, from }: Token, rest: string, state: State): string {
  if (from === 0 && (text === "define" || (text === "record" && /^\s+[\p{L}_]/u.test(rest)))) {
    Object.assign(state, {
      within: text === "record" ? "record" : "parameters",
      expectsType: text === "record",
      depth: 0,
    });
    return "keyword";
  }
  if (state.expectsType) {
    state.expectsType = rest.startsWith(".");
    return "className";
  }
  if (state.within === "record") {
    state.expectsType = text === "extends" && state.depth === 0;
    return state.expectsType ? "keyword" : "propertyName";
  }
  if (state.previous === "." || state.previous === "?.") return "propertyName";
  if (state.previous === "define") return "definition";
  if (KEYWORDS.includes(text)) return "keyword";
  if (CONSTANTS.includes(text)) return "number";
  const isKey = !state.within && ["{", ","].includes(state.previous) && rest.startsWith(":");
  return isKey ? "propertyName" : "variableName";
}

function followSign(sign: string, state: State): void {
  if (sign === "->" || (sign === ":" && state.within)) state.expectsType = true;
  if (state.within === "parameters" && sign === ")") state.within = null;
  if (state.within === "record" && sign === "{") state.depth += 1;
  if (state.within === "record" && sign === "}" && --state.depth === 0) state.within = null;
}

function readToken(stream: StringStream, state: State): string | null {
  const { opener } = state;
  // The space keeps a `/` at the start of the line from closing the comment.
  const lead = opener && `${opener} `;
  const token = tokenAt(lead + stream.string, stream.pos);
  stream.pos += token.text.length - lead.length;
  state.opener = token.isOpen ? (/^(["'`]|\/\*)/.exec(token.text)?.[0] ?? "") : "";
  if (token.kind === "space") return null;
  if (token.kind === "comment") return "comment";
  if (token.kind === "sign") followSign(token.text, state);
  const style = token.kind === "word" ? styleOfWord(token, stream.string.slice(stream.pos), state) : token.kind;
  state.previous = token.text;
  return style;
}

const language = StreamLanguage.define<State>({
  name: "lamp",
  startState: () => ({ opener: "", previous: "", within: null, expectsType: false, depth: 0 }),
  token: readToken,
  tokenTable: {
    definition: tags.function(tags.definition(tags.variableName)),
    sign: tags.punctuation,
  },
  // Brackets are matched token by token.
  mergeTokens: false,
  languageData: {
    commentTokens: { line: "#" },
    // One letter more, and it is a name such as `ends`, which goes back in.
    indentOnInput: /^\s*([)\]}]|(done|end|endif|else|elif|elsif|elseif)\w?)$/,
  },
});

export const scriptLanguage: Extension = [
  language,
  indentOnInput(),
  indentService.of((context, position) =>
    indentationOf(context.state.sliceDoc(0, position), context.textAfterPos(position)),
  ),
];
