#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/houses.hpp"

namespace lamplighter::engine {
namespace {

constexpr Now kStart{test::kEvening, 0};

TEST_CASE("the engine's scenarios pass", "[files]") {
  test::check_scenarios(test::source_path("tests/engine/scenarios"));
}

TEST_CASE("an input evaluates only what depends on it") {
  std::string text = "switches: {s: {count: 200}, out: {}}\nrules:\n";
  for (int index = 0; index < 200; ++index)
    text += fmt::format("  r{0}: {{when: s.{0} and s.0, then: [toggle: out]}}\n", index);
  Engine engine{test::house_from(text), {}};
  engine.start(kStart);
  const auto rules_evaluated = [&](const char* name) {
    engine.step(kStart, input::Perform{name, "toggle"});
    return engine.core().rules_evaluated();
  };
  CHECK(rules_evaluated("s.7") == 1);
  // Only the rule that got past its first test has read s.0, besides its own.
  CHECK(rules_evaluated("s.0") == 2);
  CHECK(rules_evaluated("out") == 0);
}

TEST_CASE("a write that a rule refuses leaves no trace in the rules that it fired first") {
  Engine engine{test::house_from(R"(
switches: {door: {}, lamp: {}}
rules:
  light: {when: door, then: [turn_on: lamp]}
  veto: {on: {written: door}, then: [refuse: not now]}
)"),
                {.checks_itself = true}};
  engine.start(kStart);
  CHECK(engine.step(kStart, input::Write{{{"door", true}}}).verdict.reason == "not now");
  CHECK(test::values_of(engine) == R"({"door":false,"lamp":false})");
  CHECK_FALSE(engine.core().rule(engine.core().house().rule_ids.at("light")).last_fired);
}

TEST_CASE("an idle house asks for no wake-up and has nothing to save") {
  Engine engine{test::house_from("packs: {game: lights_out}\nswitches: {pump: {off_after: 1m}}"), {}};
  engine.start(kStart);
  CHECK_FALSE(engine.wake_at());
  engine.step(kStart, input::Perform{"pump", "turn_on"});
  CHECK(engine.wake_at() == expr::kMinute);
  engine.step({kStart.wall + expr::kMinute, expr::kMinute}, input::Tick{});
  CHECK_FALSE(engine.wake_at());
  CHECK_FALSE(engine.take_unsaved().empty());
  engine.step({kStart.wall + expr::kDay, expr::kDay}, input::Tick{});
  CHECK_FALSE(engine.has_unsaved());
}

TEST_CASE("saved device values stand until the adapter has caught up, or for 30 seconds") {
  const auto house = test::house_from("adapters: {hub: {type: simulated}}\ndevices: {lux: hub>lux}");
  Engine first{house, {}};
  first.start(kStart);
  first.step(kStart, input::Report{{{"hub>lux", Reading::Kind::live, 12}}});
  const std::vector<Record> saved = first.take_unsaved();

  Engine silent{house, {}};
  silent.start(kStart, saved);
  Engine empty = silent;
  silent.step({kStart.wall + 29'999, 29'999}, input::Link{"hub", false});
  CHECK(test::values_of(silent) == R"({"lux":12})");
  CHECK(silent.wake_at() == 30'000);
  silent.step({kStart.wall + 30'000, 30'000}, input::Tick{});
  CHECK(test::values_of(silent) == R"({"lux":null})");
  empty.step(kStart, input::Link{"hub", true});
  CHECK(test::values_of(empty) == R"({"lux":null})");
}

TEST_CASE("a reading whose handle is another device's goes by its id") {
  Engine engine{test::house_from("adapters: {hub: {type: simulated}}\ndevices: {a: hub>a, b: hub>b}"), {}};
  engine.start(kStart);
  const EntityId a = engine.core().find_entity("a");
  engine.step(kStart,
              input::Report{{{.id = "hub>a", .state = 1, .handle = a}, {.id = "hub>b", .state = 2, .handle = a}}});
  CHECK(test::values_of(engine) == R"({"a":1,"b":2})");
}

TEST_CASE(
    "a select group and a for_each over it have its members as they come and go, and a list that is kept stays as it "
    "was") {
  Engine engine{test::house_from("adapters: {hub: {type: simulated}}\ngroups: {lit: {select: entity.state == true}}\n"
                                 "rules: {each: {for_each: lit, when: item, then: [log: on]}}"),
                {}};
  engine.start(kStart);
  engine.step(kStart, input::Link{"hub"});
  const auto ids_in = [&](const Value& list) {
    std::vector<std::string> ids;
    for (const Value& member : list.items()) ids.push_back(engine.core().id_of(member.as_entity()));
    return ids;
  };
  expr::Random random{1};
  std::set<std::string> lit;
  Value kept;
  std::vector<std::string> was;
  for (int step = 0; step < 500; ++step) {
    input::Report report;
    for (std::uint64_t left = 1 + (random.next() % 4 == 0 ? random.next() % 8 : 0); left > 0; --left) {
      const std::string id = "hub>lamp" + std::to_string(random.next() % 12);
      if (lit.erase(id) == 0) lit.insert(id);
      report.readings.push_back({id, Reading::Kind::live, lit.contains(id)});
    }
    engine.step(kStart, report);
    const Value& members = engine.core().variable(0).value;
    REQUIRE(ids_in(members) == std::vector<std::string>{lit.begin(), lit.end()});
    REQUIRE(ids_in(kept) == was);
    std::set<std::string> followed;
    for (const InstanceId each : engine.core().instances_of(0)) followed.insert(engine.core().instance(each).name);
    REQUIRE(followed == lit);
    if (random.next() % 6 == 0) was = ids_in(kept = members);
  }
}

TEST_CASE("what is not to be saved never reaches the store") {
  Engine engine{test::house_from("variables: {v: {persist: false}}\nswitches: {s: {persist: false}}"), {}};
  engine.start(kStart);
  engine.take_unsaved();
  CHECK(engine.step(kStart, input::Write{{{"v", 1}, {"s", true}}}).verdict.ok());
  CHECK(engine.take_unsaved().empty());
}

}  // namespace
}  // namespace lamplighter::engine
