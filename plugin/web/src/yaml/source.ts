/** The text of a YAML file, which can be given new values with all else left byte for byte. */

import { type Document, isMap, isNode, isSeq, type Node, parseAllDocuments } from "yaml";
import { withCommentsKept } from "./comments";
import { print, READING } from "./printing";
import { Rewriter, spliced } from "./rewriting";
import {
  isMapping,
  isSame,
  keyText,
  type Mapping,
  type Path,
  type Value,
  valueAt,
  valueIn,
  withValueAt,
} from "./value";

export class YamlSource {
  readonly #documents: Document.Parsed[];
  readonly #values: Value[];

  /** `text` has LF line ends. Throws an Error if it is not YAML. */
  constructor(readonly text: string) {
    this.#documents = [...parseAllDocuments(text, { ...READING, prettyErrors: false })];
    const [error] = this.#documents.flatMap((each) => each.errors);
    if (error) throw new Error(`line ${text.slice(0, error.pos[0]).split("\n").length}: ${error.message}`);
    this.#values = this.#documents.map((each) => valueIn(each.contents));
  }

  /** In the first document that has the path. */
  get(path: readonly string[]): Value | undefined {
    return valueAt(this.#values[this.#documentFor(path)], path);
  }

  /** The keys at that path, in all documents. */
  namesAt(path: readonly string[]): string[] {
    return this.#values.map((each) => valueAt(each, path)).flatMap((map) => (isMapping(map) ? [...map.keys()] : []));
  }

  /** Undefined takes the key out. Throws an Error if that cannot be done without touching anything else. */
  with(path: readonly string[], value: Value | undefined): YamlSource {
    return this.changed(path, (top) => withValueAt(top, path, value));
  }

  /** The same for any change to the document that has `path`. */
  changed(path: readonly string[], change: (top: Value | undefined) => Mapping): YamlSource {
    const index = this.#documentFor(path);
    const wanted = change(this.#values[index]);
    const text = this.#textWith(this.#documents[index]?.contents, wanted);
    if (text === this.text) return this;
    const expected = Object.assign([...this.#values], { [index]: wanted });
    try {
      const result = new YamlSource(text);
      if (isSame(result.#values, expected)) return result;
    } catch {
      // The error would be about text that nobody has seen.
    }
    throw new Error("This part of the file is written in a way that the form cannot change safely. Use the editor.");
  }

  /** The keys and indexes that lead to a line and column, both from 1. */
  pathTo(line: number, column: number): Path {
    const lines = this.text.split("\n", line);
    const offset =
      lines.slice(0, -1).join("\n").length +
      (line > 1 ? 1 : 0) +
      [...(lines.at(-1) ?? "")].slice(0, column - 1).join("").length;
    const startOf = (node: unknown): number => (isNode(node) && node.range ? node.range[0] : Number.POSITIVE_INFINITY);
    const path: (string | number)[] = [];
    let node: unknown = this.#documents.filter((each) => each.range[0] <= offset).at(-1)?.contents;
    while (isMap(node) || isSeq(node)) {
      const members: [string | number, unknown, unknown][] = isMap(node)
        ? node.items.map((pair) => [keyText(pair.key), pair.key, pair.value])
        : node.items.map((item, index) => [index, item, item]);
      const found = members.filter(([, start]) => startOf(start) <= offset).at(-1);
      if (!found) break;
      path.push(found[0]);
      node = found[2];
    }
    return path;
  }

  /** The first that has the most of the path. */
  #documentFor(path: readonly string[]): number {
    for (let length = path.length; length >= 0; length--) {
      const found = this.#values.findIndex((each) =>
        length === 0 ? isMapping(each) : valueAt(each, path.slice(0, length)) !== undefined,
      );
      if (found >= 0) return found;
    }
    return Math.max(0, this.#values.length - 1);
  }

  #textWith(top: Node | null | undefined, wanted: Mapping): string {
    const { text } = this;
    if (isMap(top) && top.items.length > 0 && wanted.size > 0) {
      const rewriter = new Rewriter(text);
      return withCommentsKept(text, spliced(text, rewriter.collection(top, wanted)), wanted, rewriter.retyped);
    }
    if (isMap(top) && top.range) {
      const [from, to] = top.range;
      return spliced(text, { from, to, insert: print(wanted) + (top.flow ? "" : "\n") });
    }
    return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${print(wanted)}\n`;
  }
}
