/** Sees to it that a comment stays, once, for as long as anything stays of the line that it is about. */

import { CST, Lexer } from "yaml";
import { print } from "./printing";
import { type Span, type Splice, spliced } from "./rewriting";
import { isList, isMapping, type Value, Verbatim } from "./value";

interface Token extends Span {
  text: string;
}

/** The comments of a text, and its words, which are its keys and scalars. */
class Tokens {
  readonly comments: Token[] = [];
  readonly words: Token[] = [];

  constructor(readonly text: string) {
    let from = 0;
    let isScalar = false;
    for (const source of new Lexer().lex(text)) {
      const type: string | null = isScalar ? "word" : CST.tokenType(source);
      isScalar = type === "scalar";
      // These are signs of the lexer's, and no part of the text.
      if (isScalar || type === "doc-mode" || type === "flow-error-end") continue;
      const span = { from, to: from + source.length };
      if (type === "comment") this.comments.push({ ...span, text: source.trimEnd() });
      else if (type === "word" || type === "alias" || type?.endsWith("quoted-scalar"))
        this.words.push({ ...span, text: source.replace(/["'\s]/g, "") });
      from = span.to;
    }
  }

  /** Of the line that has this offset, or of an earlier one if a scalar runs on into it. */
  startOfLine(offset: number): number {
    const start = this.text.slice(0, offset).lastIndexOf("\n") + 1;
    const running = this.words.find(({ from, to }) => from < start && start < to);
    return running ? this.startOfLine(running.from) : start;
  }

  /** The words before a comment on its line, or else those of the next line that has any. */
  subjectOf(comment: Token): Token[] {
    const onLineOf = (offset: number): Token[] => {
      const start = this.startOfLine(offset);
      const end = `${this.text}\n`.indexOf("\n", offset);
      return this.words.filter(({ from }) => start <= from && from < end);
    };
    const beside = onLineOf(comment.from);
    const next = this.words.find(({ from }) => from > comment.from);
    return beside.length > 0 || !next ? beside : onLineOf(next.from);
  }
}

function alike(tokens: Token[], { text }: Token): Token[] {
  return tokens.filter((each) => each.text === text);
}

function typedIn(value: Value): string[] {
  if (value instanceof Verbatim) return value.isTyped ? [print(value)] : [];
  return isList(value) || isMapping(value) ? [...value.values()].flatMap(typedIn) : [];
}

/** Puts a comment that has gone above the rarest word that is left of its subject. */
function restoration(comment: Token, before: Tokens, after: Tokens): Splice[] {
  const [place] = before
    .subjectOf(comment)
    .map((word) => ({ word, was: alike(before.words, word), is: alike(after.words, word) }))
    .filter(({ was, is }) => is.length >= was.length)
    .sort((one, other) => one.is.length - other.is.length);
  if (!place) return [];
  const from = after.startOfLine(place.is[place.was.indexOf(place.word)].from);
  const indent = " ".repeat(after.text.slice(from).search(/[^ ]/));
  return [{ from, to: from, insert: `${indent}${comment.text}\n` }];
}

function removal({ from, to }: Token, { text }: Tokens): Splice {
  return { from: text.slice(0, from).replace(/\n? *$/, "").length, to, insert: "" };
}

/**
 * `newText` is `oldText` rewritten to hold `wanted`. What was regrouped has been printed afresh, which can drop a
 * comment or repeat it. The comments within `retyped`, spans of `oldText`, were the user's to delete.
 */
export function withCommentsKept(oldText: string, newText: string, wanted: Value, retyped: Span[]): string {
  if (newText === oldText) return newText;
  const [before, after] = [new Tokens(oldText), new Tokens(newText)];
  const typed = typedIn(wanted).join("\n");
  // Of several comments with one text, those in the part that has changed are the ones that have gone or come.
  let firstChange = 0;
  while (firstChange < oldText.length && oldText[firstChange] === newText[firstChange]) firstChange++;
  const surplus = (more: Token[], fewer: Token[]): Token[] => {
    const count = Math.max(0, more.length - fewer.length);
    const changed = more.filter(({ to }) => to >= firstChange);
    return changed.slice(0, count);
  };
  const isRetyped = (comment: Token): boolean =>
    retyped.some(({ from, to }) => from <= comment.from && comment.from < to);
  const isCopied = (comment: Token): boolean =>
    before.subjectOf(comment).every((word) => alike(after.words, word).length > alike(before.words, word).length);

  const distinct = new Map(before.comments.map((comment) => [comment.text, comment]));
  const splices = [...distinct.values()].flatMap((comment): Splice[] => {
    const [was, is] = [alike(before.comments, comment), alike(after.comments, comment)];
    if (is.length > was.length && !typed.includes(comment.text) && !was.some(isCopied))
      return surplus(is, was).map((extra) => removal(extra, after));
    return surplus(was, is).flatMap((gone) => (isRetyped(gone) ? [] : restoration(gone, before, after)));
  });
  return splices
    .sort((one, other) => one.from - other.from)
    .reduceRight((text, splice) => spliced(text, splice), newText);
}
