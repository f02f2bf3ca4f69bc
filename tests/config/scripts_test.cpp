#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/houses.hpp"

namespace lamplighter::config {
namespace {

/// What `result` is in a house with this script file, or the errors.
std::string result_with(const std::string& script, const std::string& expression) {
  const Loaded loaded = test::load_files(
      {{"house.yaml",
        fmt::format("adapters: {{hub: {{type: simulated}}}}\nvariables:\n  result:\n    expr: |\n      {}\n",
                    expression)},
       {"deep/a.lamp", script}});
  if (!loaded.house) return loaded.report;
  engine::Engine engine{loaded.house, {}};
  engine.start({test::kEvening, 0});
  return test::values_of(engine);
}

TEST_CASE("a script file reads the same however it was saved") {
  for (const char* saved :
       {"define größe(x) x * 2\ndefine four() größe(2)\n",
        "\uFEFFdefine four() größe(2);\r\n\t\r\ndefine größe(x) x * 2;\r\n",
        "define größe(x: number) -> number do\r\n\tx * 2\r\ndone\r\ndefine four() größe(2)",
        "define four()\n  local two = 2;\n  gro\u0308ße(two);\n\n/*\ndefine x\n*/\ndefine größe(x,) x * 2 # twice"}) {
    CHECK(result_with(saved, "four()") == R"({"result":4})");
  }
  CHECK(result_with("", "1") == R"({"result":1})");
  CHECK(result_with("# Nothing yet.\n", "1") == R"({"result":1})");
}

TEST_CASE("only the start of a line begins a definition") {
  CHECK(result_with(R"script(
define sum_of(record) do
  define twice(x) x * 2;
  record + twice(len("
define no()"))
done
define is_warm() (hub>room ?? 0) > 5
)script",
                    "[sum_of(1), is_warm()]")
            .find(R"("result":[25,false])") != std::string::npos);
}

TEST_CASE("what fits its declared types, or has none, is let be") {
  CHECK(result_with(R"(
record Point { x: number, y: number }
record Body extends Point { next: Body?, tags: [text]?, extra }
record Link { x: number, y: number, next: Link? }
define far(point: Point, scale: number?) -> number point.x * (scale ?? 1)
define length(link: Link?) -> number link == null ? 0 : 1 + length(link.next)
define body() -> Body do
  local made = {x: 3};
  made.y = 0;
  merge(made, {next: {x: 1, y: 1}})
done
define moved(point: Point, changes: {number}) -> Point merge(point, changes)
define wider(point: Point) do local more = merge(point, {z: 1}); far(more) + more.z done
define fill(point) do point.x = 1; point.y = 2 done
define filled_in() -> Point do local point = {}; fill(point); point done
define from_map(numbers: {number}) -> Point numbers
define listed(points: [Point], body: Body) do local all = slice(points, 0); push(all, body); all[0].extra done
define loose(thing) thing.anything
define by_name(points: [Point]) -> {Point} do
  local table = {};
  each point, at in points with point.x > 0: table["p" + at] = point;
  table
done
define changing(point: Point) do
  local held = point;
  held = {z: 2};
  local mixed = [];
  push(mixed, 1);
  push(mixed, "two");
  each point in [{z: 1}]: held.z + point.z
done
)",
                    "[far(body()), length(body()), loose({}), by_name([body()]).p0.x, changing(body())]") ==
        R"({"result":[3,2,null,3,[3]]})");
}

TEST_CASE("a type is followed through the built-ins for lists, and through actions") {
  const auto report = [](const std::string& actions) {
    return test::load_files({{"house.yaml",
                              "variables: {one: {holds: P}, all: {holds: [P]}, named: {holds: {P}}}\n"
                              "rules: {r: {on: start, then: [" +
                                  actions + "]}}"},
                             {"a.lamp", "record P { x: number, tags: [text]? }"}})
        .report;
  };
  for (const auto& [actions, error] : std::initializer_list<std::pair<const char*, const char*>>{
           {"script: 'push(one.tags, 1)'", "expected text, but this is number"},
           {"script: 'one.tags[0] = 1'", "expected text, but this is number"},
           {"script: 'push(all, {}, 10)'", R"(lacks "x")"},
           {"script: 'insert(all, 0, {})'", R"(lacks "x")"},
           {"script: 'all = concat(all, [{x: 1, y: 2}])'", R"(P has no field "y")"},
           {R"(script: 'one = merge(one, {x: "a"})')", "expected number, but this is text"},
           {"script: 'named = merge(named, {a: {y: 1}})'", R"(P has no field "y")"},
           {"script: 'all = sort(all, $1.y - $2.x)'", R"(P has no field "y")"},
           {"script: 'one.x = one.tags.length'", "write len()"},
           {"script: 'one.x = one.x.y'", R"(a number has no "y")"},
           {"let: {p: 'all[0]'}, log: '${{ p.y }}'", R"(P has no field "y")"},
           {"repeat: {for_each: all, as: p, then: [{if: p.y, then: [stop: ]}]}", R"(P has no field "y")"}}) {
    INFO(actions);
    CHECK_CONTAINS(report(actions), error);
  }
  CHECK(report("let: {p: one}, script: 'p = {y: 1}', log: '${{ p.y }}'").empty());
}

TEST_CASE("a comment above a definition or beside a field is its doc") {
  const Loaded loaded = test::load_files({{"house.yaml", "packs: {game: ./game}"},
                                          {"game/pack.yaml", "variables: {seats: {holds: '{[Seat?]}'}}"},
                                          {"game/a.lamp", R"(# About the file.

# A place
# at the table.
record Seat { id: number,
  # Shown to all.
  name: text,
  ready: boolean,  # Done with the turn.
}
# Counts them.
define count_of(all: [Seat]) -> number len(all)
)"}});
  REQUIRE(loaded.house);
  const Declarations& declared = loaded.house->declarations;
  const RecordType& seat = declared.records.at(0);
  CHECK(seat.doc == "A place\nat the table.");
  CHECK(seat.fields.at(0).doc.empty());
  CHECK(seat.fields.at(1).doc == "Shown to all.");
  CHECK(seat.fields.at(2).doc == "Done with the turn.");
  CHECK(declared.signatures.begin()->second.doc == "Counts them.");
  CHECK(declared.spell(declared.holds.begin()->second) == "{[game.Seat?]}");
}

TEST_CASE("a script file that is not UTF-8 is refused at the place") {
  CHECK_CONTAINS(result_with("# caf\xE9", "1"), "a.lamp:1:6: error: this is not UTF-8");
}

TEST_CASE("two families of records that branch at each level are compared pair by pair") {
  std::string script = "record A60 { x: number }\nrecord B60 { x: text }\ndefine f(a: A0) -> B0 a\n";
  for (int at = 0; at < 60; ++at) {
    for (const char family : {'A', 'B'})
      script += fmt::format("record {0}{1} {{ l: {0}{2}, r: {0}{2} }}\n", family, at, at + 1);
  }
  CHECK_CONTAINS(result_with(script, "1"), "expected text, but this is number");
}

TEST_CASE("a type that a program builds up is followed only so deep") {
  std::string body = "define f() -> [number] do local a0 = [1];\n";
  for (int at = 0; at < 30'000; ++at) body += fmt::format("local a{} = [a{}];\n", at + 1, at);
  CHECK_CONTAINS(result_with(body + " a30000 done", "1"), "expected number, but this is [");
}

}  // namespace
}  // namespace lamplighter::config
