/**
 * What may follow some half-typed text of the expression language. It reads the last definition as far as it goes,
 * keeps track of the locals and their types, and skips whatever makes no sense.
 */

import { type Declarations, elementOf, type Field, fieldsOf, type Type } from "./declarations";
import { beginsDeclaration, KEYWORDS, startOfLine, type Token, tokensOf } from "./tokens";

export type Place =
  | { expects: "nothing" | "declaration" | "extends" | "record" | "type" }
  | { expects: "value"; locals: Field[] }
  /** After a dot. `owner` is the type of what stands before it. */
  | { expects: "member"; owner: Type };

const CLOSERS = ") ] } done endif end".split(" ");
/** They part the expressions of a list, a block, an `if` or a `case`. */
const SEPARATORS = "; , : then elif elsif elseif else when".split(" ");
const PREFIXES = "! not ~ - + return".split(" ");
/** These give one of their operands. */
const CHOICES = "?? || or".split(" ");
const OPERATORS = "** * / % + - << >> >>> .. < <= > >= in == != <> === !== & ^ | && and ?# = += -= *= /= %=".split(" ");

/** The list functions that give a list like their first argument, and those that give one of its elements. */
const KEEP_THE_LIST = [
  ..."clone concat slice sort sortBy reverse shuffle push unshift insert remove merge".split(" "),
  ..."arrayConcat arrayIntersection arrayDifference arrayUnion arrayExclusive".split(" "),
];
const GIVE_AN_ELEMENT = ["pop", "shift", "delete"];

const listOf = (type: Type): Type => type && `[${type}]`;

/** Thrown where the text ends, which leaves all the expressions that are open there at once. */
class End {
  constructor(readonly place: Place) {}
}

class Reader {
  #at = 0;
  #locals: Field[] = [];

  constructor(
    private readonly tokens: Token[],
    private readonly known: Declarations,
  ) {}

  /** Ends only by throwing an `End`. */
  read(): never {
    if (this.tokens[0]?.text === "record" && this.tokens[1]?.kind !== "sign") this.#record();
    for (;;) {
      this.#sequence();
      this.#at += 1;
    }
  }

  /** The next token. If there is none, the text ends at `place`, or else where a value may follow. */
  #peek(place?: Place): Token {
    const token = this.tokens[this.#at];
    if (!token) throw new End(place ?? { expects: "value", locals: this.#locals });
    return token;
  }

  #take(texts: string[], place?: Place): boolean {
    const isOne = texts.includes(this.#peek(place).text);
    if (isOne) this.#at += 1;
    return isOne;
  }

  /** Empty if no word is next. */
  #word(place: Place = { expects: "nothing" }): string {
    return this.#peek(place).kind === "word" ? this.tokens[this.#at++].text : "";
  }

  #declare(name: string, type: Type): void {
    this.#locals = [{ name, type }, ...this.#locals.filter((each) => each.name !== name)];
  }

  #inScope(read: () => Type): Type {
    const outer = this.#locals;
    const type = read();
    this.#locals = outer;
    return type;
  }

  #type(): Type {
    const opener = this.#peek({ expects: "type" }).text;
    let type: Type;
    if (this.#take(["[", "{"])) {
      type = opener + this.#type() + (opener === "[" ? "]" : "}");
      this.#take(["]", "}"], { expects: "nothing" });
    } else {
      type = this.#word();
      for (; this.tokens[this.#at]?.text === "."; type += `.${this.#word({ expects: "type" })}`) this.#at += 1;
    }
    if (this.tokens[this.#at]?.text === "?") this.#at += 1;
    return type;
  }

  /** Those of a record, or the parameters of a definition. */
  #fields(closer: string): void {
    while (!this.#take([closer], { expects: "nothing" })) {
      const name = this.#word();
      if (name) this.#declare(name, this.#take([":"], { expects: "nothing" }) ? this.#type() : "");
      else this.#at += 1;
    }
  }

  #record(): void {
    this.#at += 1;
    this.#word();
    if (this.#take(["extends"], { expects: "extends" })) this.#peek({ expects: "record" });
    this.#fields("}");
    throw new End({ expects: "declaration" });
  }

  #definition(): Type {
    this.#word();
    if (this.#take(["("], { expects: "nothing" })) this.#fields(")");
    if (this.#take(["->"])) this.#type();
    this.#expression();
    // The parameters hold for as long as the body may go on.
    this.#peek();
    return "";
  }

  /** The types of the expressions before the next closer. */
  #sequence(): Type[] {
    const types: Type[] = [];
    while (!CLOSERS.includes(this.#peek().text)) {
      if (!this.#take(SEPARATORS)) types.push(this.#expression());
    }
    return types;
  }

  #until(closer: string): Type[] {
    const types = this.#sequence();
    this.#take([closer]);
    return types;
  }

  #expression(): Type {
    let type = this.#operand();
    for (;;) {
      if (this.#take(CHOICES)) {
        const other = this.#operand();
        type ||= other;
      } else if (this.#take(OPERATORS)) {
        this.#operand();
        type = "";
      } else if (this.#take(["?"])) {
        const chosen = this.#expression();
        const other = this.#take([":"]) ? this.#expression() : "";
        type = chosen || other;
      } else {
        return type;
      }
    }
  }

  #operand(): Type {
    if (this.#take(PREFIXES)) {
      this.#operand();
      return "";
    }
    let type = this.#primary();
    for (;;) {
      if (this.#take([".", "?."])) {
        const name = this.#word({ expects: "member", owner: type });
        type = fieldsOf(type, this.known.records).find((field) => field.name === name)?.type ?? elementOf(type);
      } else if (this.#take(["[", "?["])) {
        this.#until("]");
        type = elementOf(type);
      } else {
        return type;
      }
    }
  }

  #primary(): Type {
    const { kind, text } = this.#peek();
    if (CLOSERS.includes(text) || SEPARATORS.includes(text)) return "";
    this.#at += 1;
    switch (text) {
      case "(":
        return this.#until(")").at(-1) ?? "";
      case "[":
        return listOf(this.#until("]")[0] ?? "");
      case "{":
        this.#until("}");
        return "";
      case "do":
        return this.#inScope(() => this.#until("done").at(-1) ?? "");
      case "if":
      case "case":
        return this.#until(text === "if" ? "endif" : "end").at(-1) ?? "";
      case "each":
        return listOf(this.#inScope(() => this.#loop()));
      case "first":
        return this.#inScope(() => this.#loop());
      case "define":
        return this.#inScope(() => this.#definition());
      case "local":
      case "global":
        return this.#local();
      default:
        return kind === "word" && !KEYWORDS.includes(text) ? this.#nameOrCall(text) : "";
    }
  }

  #local(): Type {
    const name = this.#word();
    const type = this.#take(["="], { expects: "nothing" }) ? this.#expression() : "";
    this.#declare(name, type);
    return type;
  }

  /** Gives the type of one result. */
  #loop(): Type {
    const name = this.#word();
    const key = this.#take([","], { expects: "nothing" }) ? this.#word() : "";
    this.#take(["in"], { expects: "nothing" });
    const element = elementOf(this.#expression());
    this.#declare(name, element);
    if (key) this.#declare(key, "");
    if (this.#take(["with"])) this.#expression();
    return this.#take([":"]) ? this.#expression() : element;
  }

  #nameOrCall(first: string): Type {
    const local = this.#locals.find(({ name }) => name === first);
    const name = local ? first : this.#withInstance(first);
    if (!this.#take(["("])) return local?.type ?? (Object.hasOwn(this.known.holds, name) ? this.known.holds[name] : "");
    const given = this.#until(")");
    const definition = this.known.definitions.find((each) => each.name === name);
    if (definition) return definition.result ?? "";
    if (KEEP_THE_LIST.includes(name)) return given[0] || (name === "concat" && given[1]) || "";
    if (GIVE_AN_ELEMENT.includes(name)) return elementOf(given[0] ?? "");
    return name === "values" ? listOf(elementOf(given[0] ?? "")) : "";
  }

  /** Reads on to the end of a name such as `game.seats`, if that is known. */
  #withInstance(first: string): string {
    let name = first;
    for (let at = this.#at; this.tokens[at]?.text === "." && this.tokens[at + 1]; at += 2) {
      name += `.${this.tokens[at + 1].text}`;
      if (Object.hasOwn(this.known.holds, name) || this.known.definitions.some((each) => each.name === name)) {
        this.#at = at + 2;
        return name;
      }
    }
    return first;
  }
}

/** `text` is an expression, or with `isFile` a script file, up to the start of the word that is being typed. */
export function placeAfter(text: string, known: Declarations, isFile: boolean): Place {
  const all = tokensOf(text);
  const last = all.at(-1);
  if (last?.isOpen || (last?.kind === "number" && text.endsWith(last.text))) return { expects: "nothing" };
  if (isFile && startOfLine(text, text.length) === text.length) return { expects: "declaration" };
  const tokens = all.filter(({ kind }) => kind !== "comment");
  const start = tokens.reduce((latest, _, at) => (beginsDeclaration(text, tokens, at) ? at : latest), 0);
  try {
    return new Reader(tokens.slice(start), known).read();
  } catch (end) {
    if (end instanceof End) return end.place;
    // Thousands of open brackets overflow the stack, for which browsers have different errors.
    return { expects: "nothing" };
  }
}
