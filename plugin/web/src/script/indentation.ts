/** How far in a line of a script file starts. */

import { beginsDeclaration, startOfLine, type Token, tokensOf } from "./tokens";

const STEP = 2;

/** For each opener, what closes it, and after that the other words that line up with it. */
const BLOCKS = new Map([
  ["(", [")"]],
  ["[", ["]"]],
  ["?[", ["]"]],
  ["{", ["}"]],
  ["do", ["done"]],
  ["if", ["endif", "else", "elif", "elsif", "elseif"]],
  ["case", ["end"]],
]);

/** A definition's head with no body yet. */
const HEAD = /^define \S+ \([^)]*\)( ->( [[{])*( \S+ \.)* \S+( [\]}?])*)?$/;
const OPERATOR = /^([-+*/%<>=!&|^?.]+|and|or|in|with)$/;

/** The blocks that are still open, outermost first. */
function openers(tokens: Token[]): Token[] {
  const open: Token[] = [];
  tokens.forEach((token, at) => {
    // A member or a key may have any name.
    if (token.kind === "word" && (tokens[at - 1]?.text === "." || tokens[at + 1]?.text === ":")) return;
    if (BLOCKS.has(token.text)) open.push(token);
    else if (BLOCKS.get(open.at(-1)?.text ?? "")?.[0] === token.text) open.pop();
  });
  return open;
}

/** What goes on in a bracket lines up with its first item, if that is on the bracket's own line. */
function columnInside(text: string, opener: Token): number | null {
  const after = opener.from + opener.text.length;
  const gap = /^ *(?=[^\s#])/.exec(text.slice(after))?.[0];
  return opener.kind === "sign" && gap !== undefined ? after + gap.length - startOfLine(text, opener.from) : null;
}

/** In spaces, for a line that has `before` above it and begins with `line`. Null inside a string or a comment. */
export function indentationOf(before: string, line: string): number | null {
  const all = tokensOf(`${before}\n`);
  if (all.at(-1)?.isOpen) return null;
  const code = all.filter(({ kind }) => kind !== "comment");
  const tokens = code.slice(code.reduce((latest, _, at) => (beginsDeclaration(before, code, at) ? at : latest), 0));
  const last = tokens.at(-1);
  if (!last) return 0;
  const marginOf = ({ from }: Token): number => before.slice(startOfLine(before, from)).search(/\S/);
  const first = tokensOf(line)[0]?.text ?? "";
  const opener = openers(tokens).at(-1);
  if (opener && BLOCKS.get(opener.text)?.includes(first)) return marginOf(opener);
  if (!opener && (first === "define" || first === "record")) return 0;
  const inner = opener ? (columnInside(before, opener) ?? marginOf(opener) + STEP) : 0;
  if (last.text === ":" || last.text === "=") return marginOf(last) + STEP;
  if (!opener && HEAD.test(tokens.map(({ text }) => text).join(" "))) return STEP;
  // In a record, `?` ends a type.
  const goesOn = tokens[0].text !== "record" && (OPERATOR.test(last.text) || OPERATOR.test(first));
  const followsOpener = opener !== undefined && startOfLine(before, last.from) <= opener.from;
  if (!goesOn || followsOpener) return inner;
  return Math.max((opener ? inner : Math.min(STEP, marginOf(last))) + STEP, marginOf(last));
}
