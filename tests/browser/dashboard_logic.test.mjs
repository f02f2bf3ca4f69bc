/** The parts of the pages that need no browser. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { importFromPages } from "./bundle.mjs";

const { ChangeSet, Text, decode, editorText, encode, keysOf, placeAtEnd, plot, schemasAt, withChanges, wordsOf } =
  await importFromPages(["house/file-text", "editor/yaml-place", "editor/schema", "home/plot"], ["@codemirror/state"]);

function edit(raw, change) {
  const before = Text.of(editorText(raw).split("\n"));
  const changes = ChangeSet.of(change, before.length);
  const after = changes.apply(before);
  return { saved: withChanges(decode(Buffer.from(raw)), changes, after).raw, shown: after.toString() };
}

test("every encoding that the loader reads comes back as it was", () => {
  for (const text of ["", "a: é💡\r\n", "\ufeffa\n\ufeffb\r"]) {
    for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
      const file = decode(bytes);
      assert.deepEqual([file.isFaithful, file.raw], [true, text.replace(/^\ufeff/, "")]);
      assert.deepEqual(Buffer.from(encode(file)), bytes);
    }
  }
  assert.equal(decode(Buffer.from("K\xfcche", "latin1")).isFaithful, false);
});

test("an edit leaves the line ends round it alone", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const some = (pieces, most) => Array.from({ length: below(most) }, () => pieces[below(pieces.length)]);
  for (let round = 0; round < 2000; round++) {
    // Each piece is one character to the editor.
    const pieces = some(["a", "é", "\n", "\r\n"], 12);
    const from = below(pieces.length + 1);
    const to = from + below(pieces.length - from + 1);
    const { saved, shown } = edit(pieces.join(""), { from, to, insert: some(["x", "\n"], 4).join("") });
    assert.equal(editorText(saved), shown);
    assert.ok(saved.startsWith(pieces.slice(0, from).join("")) && saved.endsWith(pieces.slice(to).join("")), saved);
  }
  assert.equal(edit("a\r\nb\nc\r\n", { from: 0, insert: "x\n" }).saved, "x\r\na\r\nb\nc\r\n");
  assert.equal(editorText(edit("a\rb\nc", { from: 2, to: 3 }).saved), "a\n\nc");
});

test("the place at the end of half-typed YAML", () => {
  const rule = "rules:\n  a:\n";
  for (const [text, path, expects, siblings = []] of [
    ["", "", "item"],
    [`${rule}    when: x\n\n# note\n    `, "rules a", "key", ["when"]],
    [`${rule}    when: x < 3 and `, "rules a when", "value", ["when"]],
    [`${rule}    when: {test: "a, b}", `, "rules a when", "key", ["test"]],
    [`${rule}    when: {all: [a,\n      {`, "rules a when all", "key"],
    [`${rule}    on: {at: 22:30}\n    then:\n      - delay: 1m\n      - `, "rules a then", "item"],
    [`${rule}    then:\n    - turn_on: x\n      `, "rules a then", "key", ["turn_on"]],
    [`${rule}    then:\n    - turn_on: x\n    `, "rules a", "key", ["then"]],
    [`${rule}    then: [turn_on: x, `, "rules a then", "item"],
    [
      `${rule}    then:\n      - script: |\n          a = {b: 1;\n\n          `,
      "rules a then script",
      "value",
      ["script"],
    ],
    [`${rule}    then:\n      - script: |\n          a = {\n`, "", "key", ["rules"]],
    [`${rule}    when: x # `, "", "nothing"],
  ]) {
    assert.deepEqual(placeAtEnd(text), { path: path.split(" ").filter(Boolean), expects, siblings }, text);
  }
});

test("the program's schema gives the keys and words for a place", () => {
  const schema = JSON.parse(execFileSync(process.env.LAMPLIGHTER, ["schema"], { maxBuffer: 1 << 24 }));
  const at = (path) => schemasAt(schema, "house", path.split(" "));
  const offers = (path, siblings, keys) => keys.filter((key) => keysOf(at(path), siblings).has(key));
  assert.deepEqual(offers("rules a", ["when"], ["when", "then", "turn_on"]), ["then"]);
  assert.deepEqual(offers("rules a then", [], ["turn_on", "delay", "force"]), ["turn_on", "delay"]);
  assert.deepEqual(offers("rules a then", ["turn_on"], ["turn_on", "delay", "force"]), ["force"]);
  assert.deepEqual(offers("keep lamp when any", [], ["linger", "state"]), ["linger"]);
  assert.deepEqual(wordsOf(at("groups a conflict")), ["refuse", "replace"]);
  assert.deepEqual(at("rules a constructor"), []);
});

test("a graph is steps, with a gap where the value was unknown", () => {
  // biome-ignore format: a table
  const samples = [[-5, 10], [2, 20], [4, null], [8, 15]];
  const { line, lowest, highest } = plot(samples, 0, 10);
  assert.deepEqual([line.replaceAll(".00", ""), lowest, highest], ["M0 92H20L20 8H40M80 50H100", 10, 20]);
  assert.equal(plot([[1, null]], 0, 10), null);
});
