/** What the editor makes of half-typed script files. It needs no browser. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { importFromPages } from "./bundle.mjs";
import { ROOT } from "./harness.mjs";

const { NO_NAMES, declarationsIn, fieldsOf, indentationOf, insidePack, placeAfter, signatureOf, withScripts } =
  await importFromPages(["script/declarations", "script/indentation", "script/place", "script/scope"]);

const SCRIPT = `# Not about Point.

record Point { x: number, y: number }

# A line of light.
# It has an end.
record Ray {
  from: Point, to: Point?,   # Its ends.
  # What it has met.
  hits: [Point],
  owners: {Point},
}

record Beam extends Ray { colour: text }

# The rays of a beam.
define rays_of(beam: Beam, count) -> [Ray] do
  define inner(a) a;
  "define quoted(a) a"
done
`;
const KNOWN = { ...withScripts(NO_NAMES, [SCRIPT]), holds: { rays: "[Ray]", "game.beams": "{Beam}" } };
const HEAD = "define other(z: Point) z\n\ndefine f(ray: Ray, list: [Ray], loose) -> Ray do\n  ";

test("definitions and records are read with their doc comments", () => {
  const { definitions, records } = declarationsIn(`${SCRIPT}\nrecord Half { a: [\ndefine last() 1`);
  assert.deepEqual(
    definitions.map((each) => [each.name + signatureOf(each), each.doc]),
    [
      ["rays_of(beam: Beam, count) -> [Ray]", "The rays of a beam."],
      ["last()", ""],
    ],
  );
  assert.deepEqual(
    records.map(({ doc }) => doc),
    ["", "A line of light.\nIt has an end.", "", ""],
  );
  assert.deepEqual(
    fieldsOf("Beam?", records).map(({ name, type, doc }) => `${name} ${type} ${doc}`.trim()),
    ["colour text", "from Point Its ends.", "to Point? Its ends.", "hits [Point] What it has met.", "owners {Point}"],
  );
  const circle = declarationsIn("record A extends B { a: any }\nrecord B extends A { b: any }").records;
  assert.equal(fieldsOf("A", circle).length, 2);
});

test("the type before a dot", () => {
  for (const [text, owner] of [
    ["ray.", "Ray"],
    ["ray.to?.", "Point?"],
    ["1 + abs(ray.hits[len(list) - 1].", "Point"],
    ["ray.owners.anybody.", "Point"],
    ["list.0.from.", "Point"],
    ["rays[0].", "Ray"],
    ["game.beams[loose].", "Beam"],
    ["rays_of(null, 2)[0].", "Ray"],
    ["local near = ray.to ?? ray.from; near.", "Point?"],
    ["local one = loose ? null : ray; one.", "Ray"],
    ["each one, at in list with one.", "Ray"],
    ["each one in list: each hit in one.hits: do local a = 1; {x: hit.", "Point"],
    ["local starts = each one in list: one.from; starts[0].", "Point"],
    ["(first one in sortBy(list, 'x') with one.to).", "Ray"],
    ["each beam in values(game.beams): if loose then 1 else beam.", "Beam"],
    ["do local ray = 3; ray.", ""],
    ["do local ray = 3 done; ray.", "Ray"],
    ["local rays = 1; rays[0].", ""],
    ["loose.", ""],
    ["z.", ""],
    ["constructor.", ""],
  ]) {
    assert.deepEqual(placeAfter(HEAD + text, KNOWN, true), { expects: "member", owner }, text);
  }
});

test("the locals at the cursor are those in scope", () => {
  for (const [text, locals] of [
    ["", "loose list ray"],
    ["local a = 1; local b = ", "a loose list ray"],
    ["each v, k in list: v.x + ", "k v loose list ray"],
    ["each v in list: v; do local gone = 1 done; ", "loose list ray"],
    ["define inner(p) p + ", "p loose list ray"],
    ["define inner(p) p; while ", "loose list ray"],
  ]) {
    const names = placeAfter(HEAD + text, KNOWN, true).locals.map(({ name }) => name);
    assert.equal(names.join(" "), locals, text);
  }
});

test("where a type goes, and where nothing is to be offered", () => {
  for (const [expects, texts] of Object.entries({
    type: [
      "record A { a: ",
      "record A {\n  a: {B}?, b: [{",
      "define f(a, b: ",
      "define f(a: B) -> [",
      "define f(a: game.",
    ],
    record: ["record A extends "],
    extends: ["record A "],
    declaration: ["", "define f() 1\n\n"],
    value: ["define f() -> [A] ", "define f() {a: ", "define f() /* a */ "],
    nothing: ["define ", "record ", "define f(a: A, ", "record A { a: B, ", `${HEAD}local `, `${HEAD}each a, `],
  })) {
    for (const text of texts) assert.equal(placeAfter(text, KNOWN, true).expects, expects, text);
  }
  for (const text of ["# ray.", '"a\\" ray.', "/* a\n ray.", "1.", "(".repeat(100_000)])
    assert.equal(placeAfter(HEAD + text, KNOWN, true).expects, "nothing", text.slice(0, 20));
});

test("the shipped script files are read to their ends", () => {
  const folders = fs
    .readdirSync(path.join(ROOT, "rules"), { withFileTypes: true })
    .filter((each) => each.isDirectory());
  const files = folders
    .flatMap(({ name }) => fs.readdirSync(path.join(ROOT, "rules", name)).map((file) => path.join(name, file)))
    .filter((file) => file.endsWith(".lamp"));
  for (const text of [SCRIPT, ...files.map((file) => fs.readFileSync(path.join(ROOT, "rules", file), "utf8"))]) {
    const { definitions, records } = declarationsIn(text);
    assert.equal(definitions.length + records.length, text.match(/^(define|record) /gm).length);
    // At the end of each definition, the reader must still be in step, and so know its parameters.
    for (const part of text.split(/^(?=define |record )/m).filter((each) => each.startsWith("define "))) {
      const { locals } = placeAfter(`${part}\n `, KNOWN, true);
      const parameters = declarationsIn(part).definitions[0].parameters.map(({ name }) => name);
      assert.deepEqual(
        parameters.filter((name) => !locals.some((local) => local.name === name)),
        [],
        part,
      );
    }
  }
});

test("inside a pack, names and types have no prefix, and the house is not seen", () => {
  const names = {
    ...NO_NAMES,
    variables: ["game.rays", "gamer", "other.rays"],
    definitions: [{ name: "game.f", parameters: [{ name: "a", type: "[game.Ray]?" }], result: "{game.Ray}" }],
    records: [{ name: "game.Ray", fields: [{ name: "next", type: "game.Ray?" }] }, { name: "Own" }],
    holds: { "game.rays": "[game.Ray]", gamer: "Own" },
  };
  const { variables, definitions, records, holds } = insidePack(names, "game");
  assert.deepEqual(
    [variables, definitions.map(signatureOf), records, holds],
    [
      ["rays"],
      ["(a: [Ray]?) -> {Ray}"],
      [{ name: "Ray", fields: [{ name: "next", type: "Ray?" }] }],
      { rays: "[Ray]" },
    ],
  );
  assert.deepEqual(insidePack(names, null).variables, []);
});

test("each line of a well laid out file is indented as it stands", () => {
  const text = `record Ray {
  to: Point?,
  end: number,
}

define short(a: [Ray]) -> {Ray}?
  a[0] ??
    {x: 1,
     y: 2}

define long(a) do
  # A ( in a comment, and "do" in a string, open nothing.
  local b = max(
    a.end,
    "do"
  );
  each x in a:
    each y in x:
      y;
  if a and
    b then
    1
  elif b then
    case
      when a: 1
      else 2
    end
  else
    a
      + b
  endif
done
define next() 1`;
  for (const { 0: line, index } of text.matchAll(/^.+$/gm))
    assert.equal(indentationOf(text.slice(0, index), line), line.search(/\S/), line);
  assert.equal(indentationOf("define f() 'one", "two'"), null);
});
