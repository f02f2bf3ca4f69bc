// Which changes call for a save, and which can wait for one.

#include "engine/engine.hpp"
#include "expr/freeze.hpp"
#include "support/catch.hpp"
#include "support/houses.hpp"

namespace lamplighter::engine {
namespace {

using Keys = std::set<std::string>;

struct SavedHouse {
  SavedHouse() {
    engine.start(now);
    const Value sensor = expr::freeze(Value::object({{"read_only", true}}));
    report("meter", 50, sensor);
    report("door", false, sensor);
    for (const char* name : {"plug", "pump"}) report(name, false);
    engine.step(now, input::Link{"hub"});
    engine.take_unsaved();
  }

  void report(const std::string& name, const Value& state, const Value& attributes = {}) {
    now = {now.wall + expr::kSecond, now.steady + expr::kSecond};
    engine.step(now, input::Report{{{"hub>" + name, Reading::Kind::live, state, attributes}}});
  }
  Keys take(Worth least) {
    Keys keys;
    engine.take_unsaved(least, [&](std::string_view key, std::string_view /*json*/, bool) { keys.emplace(key); });
    return keys;
  }

  Now now{test::kEvening, 0};
  Engine engine{test::house_from(R"(
    adapters: {hub: {type: simulated}}
    devices: {meter: hub>meter, door: hub>door, plug: hub>plug, pump: {adapter: hub, off_after: 1h}}
    switches: {guests: {}}
    variables:
      kilowatts: {expr: meter / 1000}
      mean: {mean: meter, over: 10m}
    rules:
      high: {when: {test: meter > 3000, for: 2m}, then: [notify: high]}
  )"),
                {}};
};

TEST_CASE_METHOD(SavedHouse, "readings, and what is derived from them, call for no save") {
  for (const int watts : {60, 70}) report("meter", watts);
  report("plug", false, expr::freeze(Value::object({{"power", 3}})));
  report("unnamed", true);
  CHECK(take(Worth::state).empty());
  CHECK(take(Worth::switching).empty());
  CHECK_FALSE(engine.has_unsaved(Worth::switching));
  CHECK(take(Worth::reading) ==
        Keys{"counters", "entity/hub>meter", "entity/hub>plug", "variable/kilowatts", "variable/mean"});
  CHECK(take(Worth::unused) == Keys{"counters", "entity/hub>unnamed"});
}

TEST_CASE_METHOD(SavedHouse, "a reading that starts a timer is saved with it") {
  report("meter", 3500);
  CHECK(take(Worth::state) ==
        Keys{"counters", "entity/hub>meter", "instance/high/", "variable/kilowatts", "variable/mean"});
  report("meter", 3600);
  CHECK(take(Worth::state).empty());
}

TEST_CASE_METHOD(SavedHouse, "a sensor that switches or drops out is worth more than a reading") {
  for (const Value& state : {Value{true}, Value::unknown(), Value{true}}) {
    report("door", state);
    CHECK(take(Worth::state).empty());
    CHECK(take(Worth::switching) == Keys{"counters", "entity/hub>door"});
  }
}

TEST_CASE_METHOD(SavedHouse, "writes, commands, a person's decisions and an `off_after` take the readings with them") {
  const auto saved_at_once = [&](const std::string& key, const std::function<void()>& happen) {
    report("meter", now.steady / 1'000);
    happen();
    const Keys keys = take(Worth::state);
    CHECK(keys.contains(key));
    CHECK(keys.contains("entity/hub>meter"));
  };
  saved_at_once("entity/virtual>guests", [&] { engine.step(now, input::Perform{"guests", "turn_on"}); });
  saved_at_once("entity/hub>plug", [&] { engine.step(now, input::Perform{"plug", "turn_on"}); });
  saved_at_once("entity/hub>plug", [&] { report("plug", true); });
  saved_at_once("entity/hub>plug", [&] { report("plug", false); });
  saved_at_once("entity/hub>pump", [&] { engine.step(now, input::Report{{{"hub>pump", Reading::Kind::sync, true}}}); });
}

}  // namespace
}  // namespace lamplighter::engine
