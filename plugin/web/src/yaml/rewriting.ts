/** Works out the least change of a text that gives one of its nodes a new value. */

import { type CST, isMap, isNode, isScalar, isSeq, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { nodeFor, printNode } from "./printing";
import { isList, isMapping, isSame, keyText, origins, readsAsText, type Value, Verbatim, valueIn } from "./value";

export interface Span {
  from: number;
  to: number;
}

export interface Splice extends Span {
  insert: string;
}

type Collection = YAMLMap | YAMLSeq;

/** One item of a list, or one key of a map with its value. */
interface Member {
  key: Node | null;
  node: Node | null;
  /** Where its key or its dash is. */
  start: number;
  /** Where its value may begin, which is after the colon or the dash. */
  opening: number;
  end: number;
}

/** A member's text, and the comments, blank lines or comma before it. A null `lead` is the usual one. */
interface Piece {
  lead: string | null;
  body: string;
}

function tokenIn(tokens: CST.SourceToken[] | undefined, ...types: string[]): CST.SourceToken | undefined {
  return tokens?.find(({ type }) => types.includes(type));
}

function isBlock(node: unknown): node is Collection {
  return (isMap(node) || isSeq(node)) && !node.flow;
}

export function spliced(text: string, { from, to, insert }: Splice, offset = 0): string {
  return text.slice(0, from - offset) + insert + text.slice(to - offset);
}

export class Rewriter {
  /** The parts of the text that it has replaced by YAML that somebody typed. */
  readonly retyped: Span[] = [];
  constructor(private readonly text: string) {}

  /** `value` is a list or a map as `node` is, and neither is empty. */
  collection(node: Collection, value: Value): Splice {
    const members = this.#membersOf(node);
    const wanted: [string | null, Value][] = isList(value)
      ? value.map((each) => [null, each])
      : [...(value as ReadonlyMap<string, Value>)];
    const partners = isMap(node) ? pairByKey(members, wanted) : pairByValue(members, wanted);
    const indent = " ".repeat(this.#columnOf(members[0].start));
    const from = node.flow ? members[0].start : this.#startOfLead(members[0].start);
    const leadOf = (index: number): string =>
      this.text.slice(index === 0 ? from : members[index - 1].end + (node.flow ? 0 : 1), members[index].start);
    const startsLine = !node.flow && this.#columnOf(from) === 0;

    const pieces = wanted.map(([key, each], at): Piece => {
      const index = partners[at];
      if (index === undefined) return { lead: null, body: printMember(node, key, nodeFor(each), indent) };
      return {
        lead: index > 0 || startsLine ? leadOf(index) : null,
        body: this.#member(node, members[index], key, each),
      };
    });
    const to = members[members.length - 1].end;
    if (!node.flow) {
      const remarks = members.map((_, index) => (partners.includes(index) ? "" : standingApart(leadOf(index))));
      return { from, to, insert: joinLines(pieces, partners, remarks, indent, startsLine) };
    }
    const inner = pieces.map(({ lead, body }, at) => (at === 0 ? "" : (lead ?? ", ")) + body).join("");
    // In `[turn_on: lamp]`, the map has no braces, and can have only one key.
    const needsBraces = isMap(node) && node.srcToken?.type !== "flow-collection" && pieces.length > 1;
    return { from, to, insert: needsBraces ? `{${inner}}` : inner };
  }

  #member(owner: Collection, member: Member, key: string | null, value: Value): string {
    let body = this.text.slice(member.start, member.end);
    const change = this.#value(owner, member, value);
    if (change) body = spliced(body, change, member.start);
    if (key === null || key === keyText(member.key)) return body;
    const printed = printMember(owner, key, new Scalar("x"), "").replace(/: x$/, "");
    return printed + body.slice((member.key?.range?.[1] ?? 0) - member.start);
  }

  #value(owner: Collection, member: Member, value: Value): Splice | null {
    const { node } = member;
    if (isList(value) || isMapping(value)) {
      if (origins.get(value) === node) return null;
      const fits = (isList(value) ? isSeq(node) && value.length > 0 : isMap(node) && value.size > 0) && !node?.tag;
      if (fits && (node as Collection).items.length > 0) return this.collection(node as Collection, value);
    }
    const isTyped = value instanceof Verbatim && value.isTyped;
    if (isTyped) this.retyped.push({ from: member.opening, to: member.end });
    return !isTyped && isSame(valueIn(node), value) ? null : this.#replacement(owner, member, value);
  }

  #replacement(owner: Collection, member: Member, value: Value): Splice {
    const { node, opening, end } = member;
    const fresh = nodeFor(value);
    if (
      isScalar(node) &&
      typeof value === "string" &&
      readsAsText(value) &&
      !node.tag &&
      node.value &&
      node.type !== "PLAIN"
    )
      (fresh as Scalar).type = node.type;
    if (!(value instanceof Verbatim) && node && "anchor" in node) Object.assign(fresh, { anchor: node.anchor });
    const indent = " ".repeat(this.#columnOf(member.start));
    const key = isMap(owner) ? "k" : null;
    const printed = printMember(owner, key, fresh, indent).replace(owner.flow && !key ? /^/ : /^(k:|-)/, "");
    const hasColon = !key || this.text[opening - 1] === ":";
    if (owner.flow) return { from: opening, to: end, insert: (hasColon ? "" : ":") + printed };

    // The comments round the old value move to the end of the new one's first line.
    const valueEnd = isBlock(node) ? end : Math.max(this.#endOf(node), opening);
    const before = this.text.slice(opening, Math.min(Math.max(node?.range?.[0] ?? 0, opening), valueEnd));
    const comments = (before.includes("#") ? before.trimEnd() : "") + this.text.slice(valueEnd, end);
    return { from: opening, to: end, insert: printed.replace(/\n|$/, (ending) => comments + ending) };
  }

  #membersOf(node: Collection): Member[] {
    const source = (node.srcToken as CST.BlockSequence | CST.FlowCollection | undefined)?.items ?? [];
    const items = source.filter((item) =>
      node.flow ? item.value || item.sep || item.key : tokenIn(item.start, "seq-item-ind"),
    );
    return node.items.map((item, index) => {
      const pair = isMap(node) ? (item as Pair) : null;
      const inner = pair ? pair.value : item;
      const value = isNode(inner) ? inner : null;
      const key = (pair?.key ?? null) as Node | null;
      const tokens = (pair ? pair.srcToken : items[index])?.start;
      const start = tokenIn(tokens, "seq-item-ind", "anchor", "tag")?.offset ?? (key ?? value)?.range?.[0] ?? 0;
      const colon = tokenIn(pair?.srcToken?.sep, "map-value-ind");
      let opening = node.flow ? start : start + 1;
      if (key) opening = colon ? colon.offset + 1 : (key.range?.[1] ?? start);
      const end = Math.max(this.#endOf(value), opening);
      return { key, node: value, start, opening, end: node.flow ? end : this.#endOfLine(end) };
    });
  }

  /** Of its own text, without the comments and blank lines that follow. It is 0 if there is no text. */
  #endOf(node: Node | null): number {
    if (isBlock(node) || (isMap(node) && node.srcToken?.type !== "flow-collection")) {
      const last = node.items[node.items.length - 1];
      const isPair = last instanceof Pair;
      const colon = isPair ? (tokenIn(last.srcToken?.sep, "map-value-ind")?.offset ?? -1) + 1 : 0;
      const end = Math.max(this.#endOf((isPair ? last.value : last) as Node | null), colon);
      return end > 0 ? end : this.#membersOf(node)[node.items.length - 1].end;
    }
    const [start, end] = node?.range ?? [0, 0];
    if (start === end) return node?.tag || (isScalar(node) && node.anchor) ? end : 0;
    return start + this.text.slice(start, end).replace(/(\n *)+$/, "").length;
  }

  #columnOf(offset: number): number {
    return offset === 0 ? 0 : offset - this.text.lastIndexOf("\n", offset - 1) - 1;
  }

  #endOfLine(offset: number): number {
    const found = this.text.indexOf("\n", offset);
    return found < 0 ? this.text.length : found;
  }

  /** Of the first member of a block: with the comments straight above it, if it is the first thing on its line. */
  #startOfLead(start: number): number {
    let from = start - this.#columnOf(start);
    if (this.text.slice(from, start).trim() !== "") return start;
    while (from > 0) {
      const above = from - 1 - this.#columnOf(from - 1);
      if (!this.text.slice(above, from).trimStart().startsWith("#")) break;
      from = above;
    }
    return from;
  }
}

/** For each wanted member, the index of the present one that it continues. */
type Partners = (number | undefined)[];

/** A key that has gone, with a new one in its place, has been renamed. */
function pairByKey(members: Member[], wanted: [string | null, Value][]): Partners {
  const present = new Map(members.map(({ key }, index) => [keyText(key), index]));
  const names = new Set(wanted.map(([key]) => key));
  const isGone = (index: number): boolean => index < members.length && !names.has(keyText(members[index].key));
  return wanted.map(([key], at) => present.get(key ?? "") ?? (isGone(at) ? at : undefined));
}

/** Items that are the same have moved, if anything. The rest have been edited, in their order. */
function pairByValue(members: Member[], wanted: [string | null, Value][]): Partners {
  const free = new Set(members.keys());
  const partners: Partners = wanted.map(() => undefined);
  const tests = [
    (index: number, value: Value) => origins.get(value as object) === members[index].node,
    (index: number, value: Value, at: number) => index === at && isSame(valueIn(members[index].node), value),
    (index: number, value: Value) => isSame(valueIn(members[index].node), value),
    () => true,
  ];
  for (const fits of tests) {
    wanted.forEach(([, value], at) => {
      partners[at] ??= [...free].find((index) => fits(index, value, at));
      free.delete(partners[at] ?? -1);
    });
  }
  return partners;
}

/** A member as it is written in `owner`. Its further lines begin with `indent`. */
function printMember(owner: Collection, key: string | null, node: Node, indent: string): string {
  const items = [key === null ? node : new Pair(new Scalar(key), node)];
  const printed = printNode(Object.assign(key === null ? new YAMLSeq() : new YAMLMap(), { items, flow: owner.flow }));
  const text = owner.flow ? printed.slice(1, -1).trimStart() : printed;
  return text.replace(/\n(?=.|$)/g, `\n${indent}`);
}

/** Of the lines before a member that goes: the comments that a blank line parts from it, which are not about it. */
function standingApart(lead: string): string {
  const apart = /^[\s\S]*\n *\n/.exec(lead)?.[0] ?? "";
  return apart.includes("#") ? apart.replace(/ *\n$/, "") : "";
}

function joinLines(
  pieces: Piece[],
  partners: Partners,
  remarks: string[],
  indent: string,
  startsLine: boolean,
): string {
  const isSpaced = pieces.slice(1).some(({ lead }) => lead?.startsWith("\n"));
  let told = 0;
  const lines = pieces.map(({ lead, body }, at) => {
    const upTo = Math.max(told, partners[at] ?? 0);
    const full = remarks.slice(told, upTo).join("") + (lead ?? (isSpaced && at > 0 ? "\n" : "") + indent);
    told = upTo;
    if (at > 0) return full + body;
    if (startsLine) return full.replace(/^\n+/, "") + body;
    return (full.includes("#") ? `\n${full}` : "") + body;
  });
  const rest = remarks.slice(told).join("").replace(/\n$/, "");
  return [...lines, ...(rest ? [rest] : [])].join("\n");
}
