#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "config/expressions.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "support/catch.hpp"
#include "support/houses.hpp"
#include "support/property.hpp"

namespace lamplighter::engine {
namespace {

using test::Choices;

/// Reads one choice as several small ones.
class Digits {
 public:
  explicit Digits(std::uint16_t choice) : random_{choice} {}
  std::size_t below(std::size_t count) { return random_.next() % count; }
  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

 private:
  expr::Random random_;
};

constexpr const char* kConstrained = R"(
switches:
  s: {count: 8, initial: [on, off, off, on, off, off, off, off]}
variables:
  limit: {initial: 0}
  order: {}
  busy: {expr: s.6 and limit > 1}
groups:
  most:  {members: [s.0, s.1, s.2], at_most: 2, conflict: MODE}
  exact: {members: [s.2, s.3, s.4], exactly: 1, conflict: MODE}
  least: {members: [s.0, s.4, s.7], at_least: 1, conflict: MODE}
  twins: {members: [s.1, s.5], same: true}
  apart: {members: [s.6, s.7], never: busy and s.7 or s.5 and s.6, conflict: MODE}
rules:
  by_action:
    on: {written: order}
    if: order.how == 0
    then: [set: {s: "${{ order.states }}"}]
  by_script:
    on: {written: order}
    if: order.how == 1
    then:
      - script: |
          limit = order.limit;
          each state, i in order.states: if state != null then performAction(s[i], "power_switch.set", {state: state}) endif
  chained:
    on: {changed: s.3}
    then: [toggle: [s.2, s.6]]
  # Rules must never see a broken constraint either, not even for a round.
  witness:
    on: {changed: s}
    if: not (HOLDS)
    then: [log: broken]
)";

constexpr const char* kHolds =
    "s.0 + s.1 + s.2 <= 2 and s.2 + s.3 + s.4 == 1 and s.0 + s.4 + s.7 >= 1 and s.1 == s.5 and "
    "not (s.6 and limit > 1 and s.7) and not (s.5 and s.6)";

std::string constrained_house(std::size_t modes) {
  std::string text = kConstrained;
  for (std::size_t at = text.find("MODE"); at != std::string::npos; at = text.find("MODE"), modes /= 2) {
    text.replace(at, 4, modes % 2 == 0 ? "refuse" : "replace");
  }
  return text.replace(text.find("HOLDS"), 5, kHolds);
}

Input any_write(Digits digits) {
  expr::Items states(8);
  for (std::size_t left = 1 + digits.below(3); left > 0; --left) states[digits.below(8)] = digits.below(2) == 0;
  const Value list = expr::freeze(Value::array(std::move(states)));
  switch (digits.below(4)) {
    case 0: return input::Write{{{"s", list}}};
    case 1: return input::Perform{fmt::format("s.{}", digits.below(8)), "toggle"};
    case 2: return input::Write{{{"limit", digits.below(3)}}};
    default:
      return input::Write{{{"order", expr::freeze(Value::object(
                                         {{"how", digits.below(2)}, {"limit", digits.below(3)}, {"states", list}}))}}};
  }
}

TEST_CASE("no sequence of writes breaks a group constraint") {
  std::vector<std::shared_ptr<const House>> houses;
  houses.reserve(16);
  for (std::size_t modes = 0; modes < 16; ++modes) houses.push_back(test::house_from(constrained_house(modes)));
  std::set<std::string> reached;
  std::size_t refusals = 0;
  test::check_property(150, [&](const Choices& choices) -> std::string {
    if (choices.empty()) return {};
    Engine engine{houses[choices[0] % houses.size()], {.checks_itself = true}};
    const expr::Program holds = config::compile_question(engine.house(), kHolds);
    engine.start({test::kEvening, 0});
    for (const std::uint16_t choice : choices) {
      const std::string before = test::values_of(engine);
      const Outcome outcome = engine.step({test::kEvening, 0}, any_write(Digits{choice}));
      const std::string after = test::values_of(engine);
      const auto is_witness = [](const Effect& effect) { return std::get<Log>(effect).text == "witness: broken"; };
      if (!expr::to_truth(engine.evaluate(holds)) || std::ranges::any_of(outcome.effects, is_witness))
        return "broken in " + after;
      if (!outcome.verdict.ok() && before != after) return "a refused write changed " + after;
      refusals += outcome.verdict.ok() ? 0U : 1U;
      reached.insert(after.substr(0, after.find("\"busy")));
    }
    return {};
  });
  // An engine that refused everything would keep the constraints too.
  CHECK(reached.size() > 20);
  CHECK(refusals > 100);
}

TEST_CASE("interlocked relays are never on together, however slowly they obey") {
  const auto house = test::house_from(R"(
adapters: {hub: {type: simulated}}
devices: {a: {initial: off}, b: {initial: off}, c: {initial: off}}
groups:
  motor: {members: [a, b, c], at_most: 1, conflict: replace, gap: 1s}
variables:
  overlaps: {initial: 0}
  starts: {initial: 0}
rules:
  overlap: {when: sum(motor) > 1, then: [script: overlaps += 1]}
  started: {on: {changed: motor, to: on}, then: [script: starts += 1]}
)");
  double starts = 0;
  test::check_property(100, [&](const Choices& choices) -> std::string {
    rehearse::Simulation world{house, test::kEvening, {}};
    world.start();
    for (std::size_t at = 0; at < std::min<std::size_t>(3, choices.size()); ++at) {
      world.hub("hub")->set_habits(std::string(1, "abc"[at]), {.delay = Millis{choices[at] % 4} * 700});
    }
    for (const std::uint16_t choice : choices) {
      Digits digits{choice};
      world.apply(input::Write{{{digits.among({"a", "b", "c"}), digits.below(3) > 0}}});
      world.advance(digits.among<Millis>({0, 0, 300, 1'100, 4'000}));
    }
    world.advance(expr::kMinute);
    starts += world.evaluate("starts").as_number();
    return world.evaluate("overlaps").as_number() == 0 ? "" : "two relays were on together";
  });
  CHECK(starts > 500);
}

/// A definition: its section, its name, and its keys.
struct Definition {
  const char* section;
  const char* name;
  std::vector<const char*> keys;
};

/// A house that uses most of the language, with rules that race for the same things.
const std::vector<Definition>& busy_house() {
  static const std::vector<Definition> definitions{
      {"adapters", "hub", {"type: simulated"}},
      {"devices", "lamp", {"adapter: hub", "retry: 1"}},
      {"devices", "fan", {"adapter: hub", "off_after: 40s"}},
      {"devices", "valve", {"adapter: hub"}},
      {"devices", "motion", {"adapter: hub"}},
      {"devices", "lux", {"adapter: hub"}},
      {"switches", "a", {"initial: on", "name: A"}},
      {"switches", "b", {"off_after: 25s"}},
      {"switches", "bell", {"kind: button"}},
      {"switches", "zones", {"count: 3", "area: garden"}},
      {"variables", "trail", {"initial: []"}},
      {"variables", "n", {"initial: 0", "type: number"}},
      {"variables", "odd", {"initial: {$: 1, list: []}"}},
      {"variables", "dark", {"expr: lux < 30"}},
      {"variables", "mix", {"expr: 'n * 2 + (dark ? 1 : 0)'"}},
      {"variables", "usual", {"mean: lux", "over: 2m"}},
      {"variables", "trend", {"rate: n", "over: 20s"}},
      {"variables", "busy", {"time_in: motion", "since: 18:01", "per: 1s"}},
      {"conditions", "lasting", {"test: motion", "for: 4s", "linger: 9s"}},
      {"groups", "water", {"members: [zones, valve]", "at_most: 1", "conflict: replace", "gap: 2s"}},
      {"groups", "lit", {"select: entity.state === true"}},
      {"keep",
       "fan",
       {"- {when: {between: [18:02, 18:03]}, state: off}\n    - {manual: 20s}\n    - {when: lasting, state: on}"}},
      {"functions", "note", {"parameters: [what]", "expr: push(trail, what, 12)"}},
      {"routines",
       "blink",
       {"parameters: {times: 2}", "then: [repeat: {times: '${{ times }}', every: 3s, then: [toggle: b]}]"}},
      {"rules", "first", {"on: {reported: bell}", "if: a", "then: [turn_off: a, script: note('first')]"}},
      {"rules",
       "second",
       {"on: {reported: bell}", "if: not a",
        "then: [{set: {a: on, n: '${{ randomInt(0, 9) }}'}}, script: note('second')]"}},
      {"rules", "guard", {"on: {written: n}", "if: n == 7", "then: [refuse: not seven]"}},
      {"rules",
       "hall",
       {"when: {test: motion, linger: 6s}", "if: dark", "then: [fade: {entity: lamp, to: 90, over: 9s, every: 3s}]",
        "reset: [turn_off: lamp]"}},
      {"rules",
       "thrice",
       {"when: {changed: a, count: {times: 3, within: 30s}, pulse: 2s}", "then: [{run: blink}, notify: thrice]",
        "mode: queue"}},
      {"rules",
       "each_lit",
       {"for_each: lit", "when: {test: item, for: 5s}", "variables: {seen: {initial: 0}}",
        "then: [script: seen += 1; note(item.name + seen), delay: 7s]", "finally: [script: note('left')]"}},
      {"rules",
       "water",
       {"on: {changed: mix}", "mode: parallel",
        "then: [{let: {was: trigger.from}}, {parallel: [[{turn_on: 'zones[n % 3]', result: r}, script: note(r.ok)],"
        " [{wait: {test: lamp, for: 2s, timeout: 8s}, else: [script: note(was)]}]]}, toggle: valve]"}},
      {"rules",
       "beat",
       {"on: {every: 15s}",
        "then: [{script: 'odd.list = [0 / 0, -1 / 0, unknown]; note(str(odd.list) + odd.$)'}, snapshot: lamp, delay: "
        "5s, restore: lamp]"}},
      {"rules",
       "held",
       {"on: [{changed: zones, to: on, for: 4s, id: zone}, {changed: usual, above: 20, id: bright}, {changed: motion, "
        "to: unavailable, for: 2s, id: lost}, {becomes: busy > 5 and a, for: 3s, id: long}]",
        "then: [notify: '${{ trigger.id }}']"}},
      {"rules", "pause", {"when: {test: n > 7, until: n < 2}", "then: [disable: hall]", "reset: [enable: hall]"}},
  };
  return definitions;
}

/// The busy house with its definitions dealt into files, and its keys in any order.
std::shared_ptr<const House> dealt_house(std::uint64_t seed) {
  expr::Random random{seed};
  const auto shuffled = [&](auto list) {
    for (std::size_t left = list.size(); left > 1 && seed != 0; --left)
      std::swap(list[left - 1], list[random.next() % left]);
    return list;
  };
  std::map<std::string, std::map<std::uint64_t, std::string>> sections;
  for (const Definition& definition : shuffled(busy_house())) {
    const std::string file = seed == 0 ? "house.yaml" : fmt::format("{}/{}.yml", random.next() % 2, random.next() % 3);
    std::string& text = sections[file][std::hash<std::string>{}(definition.section + std::to_string(seed))];
    if (text.empty()) text = fmt::format("{}:\n", definition.section);
    text += fmt::format("  {}:\n", definition.name);
    for (const char* key : shuffled(definition.keys)) text += fmt::format("    {}\n", key);
  }
  std::map<std::string, std::string> files;
  for (const auto& [file, texts] : sections) {
    for (const auto& [order, text] : texts) files[file] += text;
  }
  const config::Loaded loaded = test::load_files(files);
  if (!loaded.house) throw std::runtime_error{loaded.report};
  return loaded.house;
}

/// An engine whose devices say only what the choices make them say.
class Trial {
 public:
  explicit Trial(const std::shared_ptr<const House>& house) : engine_{house, {.seed = 5, .checks_itself = true}} {
    engine_.start(now_);
    catch_up();
  }

  /// Returns all that came of it, as text.
  std::string take(std::uint16_t choice) {
    Digits digits{choice};
    const Millis end = now_.steady + digits.among<Millis>({0, 0, 500, 2'000, 3'000, 11'000});
    std::string out;
    for (std::optional<Millis> wake = engine_.wake_at(); wake && *wake <= end; wake = engine_.wake_at()) {
      now_ = {now_.wall + *wake - now_.steady, *wake};
      out += describe(engine_.step(now_, input::Tick{}));
    }
    now_ = {now_.wall + end - now_.steady, end};
    out += describe(engine_.step(now_, any_input(digits)));
    return out + test::values_of(engine_);
  }

  /// Goes on in a new engine that knows only what the store would hold.
  void restart() {
    for (const Record& record : engine_.take_unsaved()) disk_[record.key] = record.json;
    std::vector<Record> records;
    for (const auto& [key, json] : disk_) {
      if (!json.empty()) records.push_back({key, json});
    }
    Engine next{engine_.core().shared_house(), {.seed = 99, .checks_itself = true}};
    next.resume(now_, records);
    engine_ = std::move(next);
  }

  void reload(std::shared_ptr<const House> house) { engine_.reload(now_, std::move(house)); }

 private:
  void catch_up() {
    engine_.step(now_, input::Report{{{"hub>lamp", Reading::Kind::sync, false},
                                      {"hub>fan", Reading::Kind::sync, false},
                                      {"hub>valve", Reading::Kind::sync, false},
                                      {"hub>motion", Reading::Kind::sync, false},
                                      {"hub>lux", Reading::Kind::sync, 10}}});
    engine_.step(now_, input::Link{"hub"});
  }

  Input any_input(Digits& digits) const {
    const Value state = digits.among<Value>({true, true, false, false, Value::unknown()});
    switch (digits.below(8)) {
      case 0: return input::Perform{"bell", "press"};
      case 1: return input::Write{{{"n", digits.below(10)}}};
      case 2: return input::Perform{digits.among({"a", "b", "fan", "zones.0", "zones.2", "valve"}), "toggle"};
      case 3: return input::Report{{{"hub>lux", Reading::Kind::live, digits.among<Value>({5, 50, Value::unknown()})}}};
      case 4:
        return input::Report{
            {{digits.among({"hub>lamp", "hub>fan", "hub>valve", "hub>new"}), Reading::Kind::live, state}}};
      case 5: return input::Report{{{"hub>motion", Reading::Kind::live, state}}};
      default: return echo();
    }
  }

  /// The devices obey their oldest unconfirmed commands.
  [[nodiscard]] Input echo() const {
    input::Report report;
    for (const char* id : {"hub>lamp", "hub>fan", "hub>valve"}) {
      const std::vector<Value> sent = engine_.core().unconfirmed(engine_.core().find_entity(id));
      if (!sent.empty())
        report.readings.push_back({id, Reading::Kind::live, sent[0]["state"],
                                   expr::freeze(Value::object({{"brightness", sent[0]["brightness"]}}))});
    }
    return report;
  }

  [[nodiscard]] std::string describe(const Outcome& outcome) const {
    // A refusal by `keep` cites its line, which moves with the files.
    std::string out = outcome.verdict.ok() ? "" : fmt::format("{}\n", static_cast<int>(outcome.verdict.status));
    for (const Effect& effect : outcome.effects) {
      if (const auto* command = std::get_if<Command>(&effect)) {
        out += fmt::format("{} {} {}\n", now_.wall, engine_.core().name_of(command->entity),
                           expr::to_json(command->setting));
      } else if (const auto* outgoing = std::get_if<Outgoing>(&effect)) {
        out += fmt::format("{} {}\n", now_.wall, expr::to_json(outgoing->fields));
      }
    }
    return out;
  }

  Engine engine_;
  Now now_{test::kEvening, 0};
  std::map<std::string, std::string> disk_;
};

/// Feeds both the same inputs; `disturb` may do anything to the second that should not matter.
std::string first_difference(Trial plain, Trial other, const Choices& choices,
                             const std::function<void(Trial&, std::uint16_t)>& disturb) {
  for (const std::uint16_t choice : choices) {
    disturb(other, choice);
    const std::string expected = plain.take(choice);
    if (const std::string actual = other.take(choice); actual != expected)
      return fmt::format("expected\n{}\nbut got\n{}", expected, actual);
  }
  return {};
}

TEST_CASE("the order of files and keys changes no result") {
  const Trial plain{dealt_house(0)};
  test::check_property(40, [&](const Choices& choices) {
    return first_difference(plain, Trial{dealt_house(choices.empty() ? 1U : choices[0] + 1U)}, choices,
                            [](Trial&, std::uint16_t) {});
  });
}

TEST_CASE("saving and loading between any two inputs changes no later output") {
  const Trial plain{dealt_house(0)};
  test::check_property(30, [&](const Choices& choices) {
    return first_difference(plain, plain, choices, [](Trial& trial, std::uint16_t choice) {
      if (choice % 3 != 0) trial.restart();
    });
  });
}

TEST_CASE("reloading the same rules from rearranged files changes no later output") {
  const Trial plain{dealt_house(0)};
  const std::array houses{dealt_house(1), dealt_house(2)};
  test::check_property(30, [&](const Choices& choices) {
    return first_difference(plain, plain, choices, [&](Trial& trial, std::uint16_t choice) {
      if (choice % 4 < 2) trial.reload(houses[choice % 2]);
    });
  });
}

TEST_CASE("a copy of an engine goes its own way") {
  const Trial plain{dealt_house(0)};
  test::check_property(20, [&](const Choices& choices) {
    return first_difference(plain, plain, choices,
                            [](Trial& trial, std::uint16_t choice) { Trial{trial}.take(choice ^ 0x5555U); });
  });
}

}  // namespace
}  // namespace lamplighter::engine
