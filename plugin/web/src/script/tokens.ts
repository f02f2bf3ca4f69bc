/** The words and signs of the expression language. The text may be half typed, so nothing is an error. */

export interface Token {
  kind: "space" | "comment" | "string" | "number" | "word" | "sign";
  text: string;
  from: number;
  /** A string or comment that whatever is typed next would be part of. */
  isOpen: boolean;
}

export const KEYWORDS = [
  ..."and or not in if then elif elsif elseif else endif case when end".split(" "),
  ..."each first with do done define local global while break continue return".split(" "),
];
export const CONSTANTS = "true false null unknown NaN Infinity pi MAXINT MININT MAXFLOAT MINFLOAT".split(" ");

/** The first that matches wins. */
const FORMS: [kind: Token["kind"], pattern: RegExp, isOpen?: boolean][] = [
  ["space", /\s+/y],
  ["comment", /#.*(?=\n)|\/\*[\s\S]*?\*\//y],
  ["comment", /#.*|\/\*[\s\S]*/y, true],
  ["string", /(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1/y],
  ["string", /["'`][\s\S]*/y, true],
  // In `zones.0.state`, the digit is a member.
  ["word", /[\p{L}_$][\p{L}\p{M}\p{N}_$]*|(?<=[\p{L}_$)\]]\d*\.)\d+/uy],
  ["number", /(?:\d+(?:\.(?!\.)\d*)?|(?<![\p{L}\d_$)\]])\.\d+)(?:[eE][+-]\d)?\w*/uy],
  ["sign", /[=!]==|>>>|\*\*|<<|>>|\.\.|[<>=!+*/%-]=|<>|&&|\|\||\?[?#.[]|->|[\s\S]/uy],
];

export function tokenAt(text: string, from: number): Token {
  for (const [kind, pattern, isOpen = false] of FORMS) {
    pattern.lastIndex = from;
    const found = pattern.exec(text);
    if (found) return { kind, text: found[0], from, isOpen };
  }
  throw new RangeError("There is no token past the end of the text.");
}

/** All but the spaces. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const token = tokenAt(text, at);
    if (token.kind !== "space") tokens.push(token);
    at += token.text.length;
  }
  return tokens;
}

export function startOfLine(text: string, position: number): number {
  return position === 0 ? 0 : text.lastIndexOf("\n", position - 1) + 1;
}

/**
 * Whether a definition or a record begins at `tokens[at]`. It goes by the margin and not by the brackets, so that one
 * that is unfinished does not swallow the next.
 */
export function beginsDeclaration(text: string, tokens: Token[], at: number): boolean {
  const { text: word, from } = tokens[at];
  // `record` is not reserved.
  const isRecord = word === "record" && (tokens[at + 1]?.kind ?? "word") === "word";
  return (word === "define" || isRecord) && startOfLine(text, from) === from;
}
