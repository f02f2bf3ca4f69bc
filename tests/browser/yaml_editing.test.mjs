/** How the forms change a file's text. It needs no browser. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { importFromPages } from "./bundle.mjs";
import { ROOT } from "./harness.mjs";

const { Quoted, YamlSource, asText, isList, isMapping, mapping, parseTyped, print, withKey, withKeyRenamed } =
  await importFromPages(["yaml/value", "yaml/source", "yaml/printing"]);

const HOUSE = `# The hall.
rules:
  # Light for visitors.
  hall:   # since May
    when: motion  # the new sensor
    then:
      # First the lamp.
      - turn_on: 'lamp'
      - notify: "Hello"   # friendly
    reset: [turn_off: lamp]

  # Outside

  porch: {on: {at: 22:00},   then: [turn_on: porch]}

switches: {}
`;

function edited(path, change, text = HOUSE) {
  const source = new YamlSource(text);
  return source.with(path, change(source.get(path))).text;
}

const HALL = ["rules", "hall"];
const CHANGES = {
  "a scalar": [[...HALL, "when"], () => "door", "when: motion  #", "when: door  #"],
  "a scalar in its quotes": [
    [...HALL, "then"],
    ([first, second]) => [withKey(first, "turn_on", "fan"), second],
    "'lamp'",
    "'fan'",
  ],
  "text that needs quotes": [[...HALL, "when"], () => "a ? b : c", "when: motion", 'when: "a ? b : c"'],
  "a scalar that becomes a map": [
    [...HALL, "when"],
    (test) => mapping({ test, for: "5m" }),
    "when: motion  # the new sensor\n",
    "when:  # the new sensor\n      test: motion\n      for: 5m\n",
  ],
  "a new key": [[...HALL, "mode"], () => "queue", "[turn_off: lamp]\n", "[turn_off: lamp]\n    mode: queue\n"],
  "a key that goes": [[...HALL, "reset"], () => undefined, "    reset: [turn_off: lamp]\n", ""],
  "a key in a map without braces": [
    [...HALL, "reset"],
    ([only]) => [withKey(only, "force", "true")],
    "[turn_off: lamp]",
    "[{turn_off: lamp, force: true}]",
  ],
  "a key in braces": [["rules", "porch", "on", "days"], () => "mon?", "{at: 22:00}", '{at: 22:00, days: "mon?"}'],
  "a move, with the comments": [
    [...HALL, "then"],
    ([first, second]) => [second, first],
    `      # First the lamp.\n      - turn_on: 'lamp'\n      - notify: "Hello"   # friendly\n`,
    `      - notify: "Hello"   # friendly\n      # First the lamp.\n      - turn_on: 'lamp'\n`,
  ],
  "a new name": [["rules"], (rules) => withKeyRenamed(rules, "hall", "entry"), "  hall: ", "  entry: "],
  "a rule that goes leaves a heading": [
    ["rules", "porch"],
    () => undefined,
    "\n  porch: {on: {at: 22:00},   then: [turn_on: porch]}\n",
    "",
  ],
  "a first entry": [["switches", "guests"], () => new Map(), "switches: {}", "switches:\n  guests: {}"],
  "a new section, spaced like the others": [
    ["variables", "count", "initial"],
    () => new Quoted("5"),
    "switches: {}\n",
    'switches: {}\n\nvariables:\n  count:\n    initial: "5"\n',
  ],
  "typed YAML, with its comment": [
    [...HALL, "reset"],
    () => parseTyped("- http: !secret hook  # tells the neighbours"),
    " [turn_off: lamp]",
    "\n      - http: !secret hook # tells the neighbours",
  ],
};

for (const [name, [path, change, before, after]] of Object.entries(CHANGES)) {
  test(`nothing else changes: ${name}`, () => {
    assert.ok(HOUSE.includes(before));
    assert.equal(edited(path, change), HOUSE.replace(before, after));
  });
}

test("an empty file, one of comments, and one of several documents take an entry", () => {
  const add = (text) => edited(["switches", "fan"], () => new Map(), text);
  assert.equal(add(""), "switches:\n  fan: {}\n");
  assert.equal(add("# mine"), "# mine\nswitches:\n  fan: {}\n");
  assert.equal(add("rules: {}\n---\nswitches:\n  a:\n"), "rules: {}\n---\nswitches:\n  a:\n  fan: {}\n");
});

test("anchors and aliases stay", () => {
  const text = "rules:\n  a: &base\n    when: &test motion\n  b:\n    <<: *base\n    if: *test\n";
  assert.equal(
    edited(["rules", "a", "when"], () => "door", text),
    text.replace("motion", "door"),
  );
  assert.equal(
    edited(["rules", "b", "mode"], () => "queue", text),
    `${text}    mode: queue\n`,
  );
});

test("a place leads to the part that it is in", () => {
  assert.deepEqual(new YamlSource(HOUSE).pathTo(9, 17), [...HALL, "then", 1, "notify"]);
});

const AWKWARD = [
  "on",
  "5",
  "null",
  "a: b",
  "a #b",
  "[x]",
  "x, y",
  "why?",
  "!x",
  "*x",
  " x ",
  "a\"b'c",
  "- x",
  "a\\b",
].concat(["two\nlines", "end\n", "é💡", "", "%", "@x", "a:", "{", "|", "22:30"]);

test("the loader reads any text as it was typed, in a block and in brackets", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lamplighter-"));
  for (const text of ["constants:\n  all:\n    - x\n", "constants: {all: [x]}\n"]) {
    fs.writeFileSync(
      path.join(folder, "house.yaml"),
      edited(["constants", "all"], () => AWKWARD.map(asText), text),
    );
    const done = spawnSync(process.env.LAMPLIGHTER, ["eval", "all", "--house", folder], { encoding: "utf8" });
    assert.deepEqual(JSON.parse(done.stdout || JSON.stringify(done.stderr)), AWKWARD);
  }
  fs.rmSync(folder, { recursive: true });
});

function shippedFiles() {
  return ["examples", "rules"].flatMap((top) =>
    fs
      .readdirSync(path.join(ROOT, top), { recursive: true })
      .filter((name) => name.endsWith(".yaml") && !name.endsWith(".test.yaml"))
      .map((name) => [name, fs.readFileSync(path.join(ROOT, top, name), "utf8")]),
  );
}

/** The same value, of which no part is known to come from the file. */
function rebuilt(value) {
  if (isMapping(value)) return new Map([...value].map(([key, each]) => [key, rebuilt(each)]));
  return isList(value) ? value.map(rebuilt) : value;
}

test("writing any entry of any example or pack as it is changes no byte", () => {
  let count = 0;
  for (const [name, text] of shippedFiles()) {
    const source = new YamlSource(text);
    for (const section of source.namesAt([])) {
      for (const entry of source.namesAt([section])) {
        const value = source.get([section, entry]);
        assert.equal(source.with([section, entry], rebuilt(value)).text, text, `${name}: ${entry}`);
        count += 1;
      }
    }
  }
  assert.ok(count > 500, `only ${count} entries`);
});

/** Gives a function that draws a whole number below its argument. */
function seeded(start) {
  let seed = start;
  return (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
}

test("seeded edits of every shipped rule are all carried out, and touch no line outside it", () => {
  const below = seeded(20);
  const pick = (list) => list[below(list.length)];
  const fresh = () =>
    pick([
      asText(pick(AWKWARD)),
      mapping({ all: ["a", mapping({ test: "b", for: "5m" })] }),
      ["x", "y"],
      [],
      new Map(),
    ]);
  const mutated = (value) => {
    const members = isMapping(value) || isList(value) ? [...value.entries()] : [];
    if (members.length === 0) return pick([fresh(), mapping({ test: value ?? "x" })]);
    const at = below(members.length);
    pick([
      () => members.splice(at, 1),
      () => members.splice(below(members.length + 1), 0, [`added${below(1e6)}`, fresh()]),
      () => members.push(...members.splice(at, 1)),
      () => members.splice(at, 1, [members[at][0], parseTyped(print(members[at][1]))]),
      () => members.splice(at, 1, [members[at][0], [members[at][1], "more"]]),
      ...Array(8).fill(() => members.splice(at, 1, [members[at][0], mutated(members[at][1])])),
    ])();
    return isList(value) ? members.map(([, each]) => each) : new Map(members);
  };
  for (const [name, text] of shippedFiles()) {
    const start = new YamlSource(text);
    const names = start.namesAt(["rules"]);
    for (const [index, rule] of names.entries()) {
      const head = text.slice(0, text.indexOf(`\n  ${rule}:`, text.search(/^rules:/m)));
      const tail = index + 1 < names.length ? text.slice(text.lastIndexOf(`\n  ${names[index + 1]}:`)) : "";
      let source = start;
      for (let step = 0; step < 4; step++) {
        const value = mutated(source.get(["rules", rule]));
        assert.doesNotThrow(
          () => {
            source = source.with(["rules", rule], value);
          },
          `${name}: from\n${source.text.slice(head.length, source.text.length - tail.length)}\nto\n${print(value)}`,
        );
        assert.ok(source.text.startsWith(head) && source.text.endsWith(tail), `${name}: ${rule}`);
      }
    }
  }
});

const COMMENTED = `rules:
  hall:  # 1
    # 2
    when:
      all: [  # 3
        motion,  # 4
        # 5
        {test: dark,  # 6
         for: 5m},  # 7
        'guests'  # 8
        ]  # 9
    then:  # 10
      # 11
      - turn_on: lamp  # 12
      - script: |  # 13
          count += 1 # not a comment
      # 14
      - if: late  # 15
        then: [notify: "Late",  # 16
          log: later]
        # 17
        else:
          - delay: 2m  # 18
      # 19
    reset: {turn_off: fan}  # 20
  # 21
  porch: {when: door}  # 22
`;
const commentsIn = (text) => text.match(/# \d+/g).sort();

test("seeded moves, regroupings and additions keep each comment, once", () => {
  const below = seeded(21);
  const changed = (value) => {
    const members = isMapping(value) || isList(value) ? [...value.entries()] : [];
    if (members.length === 0) return [mapping({ wrapped: value }), [value, "more"]][below(2)];
    const at = below(members.length);
    const [key, inner] = members[at];
    const changes = [
      () => members.splice(below(members.length + 1), 0, [`added${below(1e6)}`, "new"]),
      () => members.splice(below(members.length), 0, ...members.splice(at, 1)),
      () => members.splice(at, 1, [key, mapping({ any: [inner, "other"] })]),
      () => members.splice(at, 1, [key, [inner]]),
      ...Array(4).fill(() => members.splice(at, 1, [key, changed(inner)])),
    ];
    changes[below(changes.length)]();
    return isList(value) ? members.map(([, each]) => each) : new Map(members);
  };
  for (let round = 0; round < 1000; round++) {
    const text = edited(HALL, (rule) => Array.from({ length: 1 + below(4) }).reduce(changed, rule), COMMENTED);
    assert.deepEqual(commentsIn(text), commentsIn(COMMENTED), text);
  }
});

test("a comment goes with what is removed, and when it is typed away", () => {
  const gone = (change) => {
    const left = commentsIn(edited([...HALL, "then"], change, COMMENTED));
    return commentsIn(COMMENTED).filter((comment) => !left.includes(comment));
  };
  assert.deepEqual(
    gone(([, ...rest]) => rest),
    ["# 11", "# 12"],
  );
  assert.deepEqual(
    gone(([first, second, third]) => [first, second, parseTyped(print(third).replace("# 17", ""))]),
    ["# 17"],
  );
});

test("a move that would make a comment part of a script is refused", () => {
  const text = "then:\n  - script: |\n      count += 1\n  - delay: 2m\n      # deep\nreset: []\n";
  assert.throws(() => edited(["then"], ([first, second]) => [second, first], text), /cannot change safely/);
});
