/** Between values and the text of YAML that stands by itself. */

import {
  Document,
  isCollection,
  isScalar,
  type Node,
  Pair,
  parseDocument,
  Scalar,
  visit,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { isList, origins, Quoted, type Value, Verbatim } from "./value";

export const READING = { schema: "failsafe", keepSourceTokens: true, merge: false, logLevel: "error" } as const;

const WRITING = {
  lineWidth: 0,
  flowCollectionPadding: false,
  verifyAliasOrder: false,
  doubleQuotedMinMultiLineLength: Number.MAX_SAFE_INTEGER,
};

/** A copy, without the comments that stand outside it in its file. */
function copyOf(node: Node): Node {
  return Object.assign(node.clone() as Node, { comment: null, commentBefore: null, spaceBefore: false });
}

/** What was read keeps its comments and its style. */
export function nodeFor(value: Value): Node {
  if (value === null) return new Scalar(null);
  if (typeof value === "string") return new Scalar(value);
  if (value instanceof Quoted) return Object.assign(new Scalar(value.text), { type: Scalar.QUOTE_DOUBLE });
  if (value instanceof Verbatim) return value.isTyped ? (value.node.clone() as Node) : copyOf(value.node);
  const origin = origins.get(value);
  if (origin) return copyOf(origin);
  if (isList(value)) return Object.assign(new YAMLSeq(), { items: value.map(nodeFor) });
  return Object.assign(new YAMLMap(), {
    items: [...value].map(([key, each]) => new Pair(new Scalar(key), nodeFor(each))),
  });
}

/** With no line break at its end. */
export function printNode(node: Node): string {
  const document = new Document(null, { schema: "failsafe", customTags: ["null"] });
  // The schema must know null in order to write one, but must not take the word for it.
  document.schema.tags = document.schema.tags.map((tag) =>
    tag.tag.endsWith(":null") ? { ...tag, test: undefined, stringify: () => "" } : tag,
  ) as typeof document.schema.tags;
  document.contents = node as typeof document.contents;
  visit(document, {
    Scalar(_key, scalar, above) {
      const isInBrackets = above.some((each) => isCollection(each) && each.flow);
      const text = String(scalar.value);
      const isPlain = scalar.type === undefined || scalar.type === Scalar.PLAIN;
      // Inside brackets, the loader ends a plain scalar at a question mark.
      if (isInBrackets && (text.includes("\n") || (isPlain && text.includes("?")))) scalar.type = Scalar.QUOTE_DOUBLE;
      if (text === "" && scalar.type === Scalar.PLAIN) scalar.value = null;
      else if (text === "") scalar.type ??= Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString(WRITING).replace(/\n$/, "");
}

export function print(value: Value | undefined): string {
  return value === undefined ? "" : printNode(nodeFor(value));
}

/** Keeps the text's comments and quotes. Throws an Error that says what is wrong with it. */
export function parseTyped(text: string): Verbatim {
  const document = parseDocument(text, { ...READING, prettyErrors: false });
  if (document.errors.length > 0) throw new Error(`This is not YAML yet: ${document.errors[0].message}`);
  const node = document.contents ?? new Scalar(null);
  const joined = (...comments: (string | null | undefined)[]) => comments.filter(Boolean).join("\n") || null;
  node.commentBefore = joined(document.commentBefore, node.commentBefore);
  node.comment = joined(node.comment, document.comment);
  if (isScalar(node) && node.type === Scalar.PLAIN && !node.value) node.value = null;
  return new Verbatim(node, true);
}

export function tagged(tag: string, name: string): Verbatim {
  return new Verbatim(Object.assign(new Scalar(name), { tag }));
}
