/**
 * Where in a YAML document some text ends. It is used on half-typed text, where a parser's tree is mostly errors, so it
 * only follows indentation and brackets.
 */

export interface Place {
  /** The keys that lead here from the top. Lists add nothing. */
  path: string[];
  /** `item` is the start of a list's item, or of a block below a key: either a key or a value may follow. */
  expects: "key" | "item" | "value" | "nothing";
  /** The keys that came earlier in the same mapping. */
  siblings: string[];
}

interface Level {
  /** The column of a block mapping's keys, or the bracket that opened it. */
  opener: number | "{" | "[";
  keys: string[];
  isInValue: boolean;
}

const KEY = /^("[^"]*"|'[^']*'|[^\s"'{}[\],#|>][^"'{}[\],#]*?):(?=\s|$)/;
const QUOTED = /^("(\\.|[^"\\])*"?|'[^']*'?)/;
const PLAIN_IN_BRACKETS = /^[^{}[\],]+/;

class Scanner {
  readonly levels: Level[] = [];
  /** While in a `|` or `>` block: the column that its lines must be right of. */
  #textBlockColumn: number | null = null;
  /** What the latest line ended in. */
  ending: "structure" | "text" | "comment" = "structure";

  get top(): Level {
    return this.levels[this.levels.length - 1];
  }

  get #isInBrackets(): boolean {
    return typeof this.top?.opener === "string";
  }

  readLine(line: string): void {
    const indent = line.search(/[^ ]|$/);
    this.ending = "text";
    if (this.#textBlockColumn !== null && indent > this.#textBlockColumn) return;
    this.#textBlockColumn = null;
    this.ending = "structure";
    let rest = line.trimStart();
    if (!this.#isInBrackets && !rest.startsWith("#")) rest = line.slice(this.#enterBlock(line, indent));
    while (rest !== "") rest = rest.slice(this.#readToken(rest)).trimStart();
  }

  /** Gives the column at which the line's content starts, after any dashes. */
  #enterBlock(line: string, indent: number): number {
    const column = /^ *(- +)*/.exec(line)?.[0].length ?? 0;
    while (this.top && Number(this.top.opener) > indent) this.levels.pop();
    if (this.top?.opener !== column) this.levels.push({ opener: column, keys: [], isInValue: false });
    this.top.isInValue = false;
    return column;
  }

  /** Gives the token's length. */
  #readToken(rest: string): number {
    const first = rest[0];
    this.ending = first === "#" ? "comment" : "structure";
    if (first === "#") return rest.length;
    if (first === "{" || first === "[") {
      this.levels.push({ opener: first, keys: [], isInValue: false });
      return 1;
    }
    if (this.#isInBrackets && "}],".includes(first)) {
      if (first === ",") this.top.isInValue = false;
      else this.levels.pop();
      if (first === "," && this.top.opener === "[") this.top.keys = [];
      return 1;
    }
    const key = this.top.isInValue ? null : KEY.exec(rest);
    if (key) {
      this.top.keys.push(key[1].replace(/^["']|["']$/g, ""));
      this.top.isInValue = true;
      return key[0].length;
    }
    this.ending = "text";
    const scalar = QUOTED.exec(rest) ?? (this.#isInBrackets ? PLAIN_IN_BRACKETS.exec(rest) : null);
    if (scalar) return scalar[0].length;
    if (first === "|" || first === ">") this.#textBlockColumn = Number(this.top.opener) - (this.top.isInValue ? 0 : 1);
    return rest.search(/ #|$/);
  }
}

export function placeAtEnd(text: string): Place {
  const scanner = new Scanner();
  const lines = text.split("\n");
  lines.forEach((line, index) => {
    if (line.trim() !== "" || index === lines.length - 1) scanner.readLine(line);
  });
  if (scanner.ending === "comment") return { path: [], expects: "nothing", siblings: [] };
  const { opener, keys, isInValue } = scanner.top;
  const path = scanner.levels.filter((level) => level.isInValue).map((level) => level.keys[level.keys.length - 1]);
  if (isInValue || scanner.ending === "text") return { path, expects: "value", siblings: keys };
  return { path, expects: opener === "{" || keys.length > 0 ? "key" : "item", siblings: keys };
}
