// Holds `why` against the truth: on random houses, changing the cause that it names must change the outcome.

#include "store/why/why.hpp"

#include <fmt/core.h>

#include <numeric>
#include <regex>

#include "store/format.hpp"
#include "store/journal/writer.hpp"
#include "support/catch.hpp"
#include "support/houses.hpp"
#include "support/property.hpp"
#include "support/recording.hpp"

namespace lamplighter::rehearse {
namespace {

using Sensors = std::map<std::string, bool>;

/// Those that begin with `n` give numbers, and count as true below 30. `go` only sets rules off.
constexpr std::array kSensors{"s0", "s1", "s2", "s3", "n0", "n1", "go"};
/// Long enough for every count and every echo.
constexpr Millis kSettling = 60'000;

/// Writes a house in which one rule or `keep` drives the lamp. No sensor is read twice, so each has a say of its own.
class HouseMaker {
 public:
  explicit HouseMaker(expr::Random& random) : random_{random} {
    for (const char* name : std::span{kSensors}.first(kSensors.size() - 1))
      unused_.insert(unused_.begin() + below(unused_.size() + 1), name);
    const std::string test = condition(2 + below(4));
    const std::string acts = "then: [turn_on: lamp]";
    const std::array bodies{
        fmt::format("rules: {{r: {{when: {}, {}, reset: [turn_off: lamp]}}}}", test, acts),
        fmt::format("rules: {{r: {{when: {{test: {}, for: 10s}}, {}, reset: [turn_off: lamp]}}}}", test, acts),
        fmt::format("rules: {{r: {{when: {{test: {}, linger: 10s}}, {}, reset: [turn_off: lamp]}}}}", test, acts),
        fmt::format("keep: {{lamp: [{{when: {}, state: on}}, {{state: off}}]}}", test),
        fmt::format("rules: {{r: {{when: go, if: {}, {}, reset: [turn_off: lamp]}}}}", test, acts),
        fmt::format("rules: {{r: {{on: {{changed: go, to: on}}, if: {}, then: [delay: 2s, turn_on: lamp]}},\n"
                    "  q: {{on: {{changed: go, to: off}}, then: [delay: 2s, turn_off: lamp]}}}}",
                    test, acts)};
    const auto shape = static_cast<std::size_t>(below(bodies.size()));
    needs_go = shape >= 4;
    text = "adapters: {hub: {type: simulated}}\ndevices:\n  lamp: hub>lamp\n";
    for (const char* name : kSensors) text += fmt::format("  {0}: hub>{0}\n", name);
    text += fmt::format("conditions: {{{}}}\n{}\n", named_, bodies[shape]);
  }

  std::string text;
  bool needs_go = false;

 private:
  std::ptrdiff_t below(std::size_t count) { return static_cast<std::ptrdiff_t>(random_.next() % count); }

  // NOLINTNEXTLINE(misc-no-recursion)
  std::string expression(std::ptrdiff_t leaves) {
    const std::string negation = below(4) == 0 ? "not " : "";
    if (leaves == 1) {
      const std::string name = unused_.back();
      unused_.pop_back();
      return negation + (name.front() == 's' ? name : '(' + name + (below(2) == 0 ? " < 30)" : " >= 30)"));
    }
    const std::ptrdiff_t left = 1 + below(static_cast<std::size_t>(leaves) - 1);
    const std::string first = expression(left);
    const std::string second = expression(leaves - left);
    std::string whole = fmt::format("{}({} {} {})", negation, first, below(3) == 0 ? "or" : "and", second);
    if (below(4) != 0) return whole;
    named_ += fmt::format("c{}: \"{}\", ", ++names_, whole);
    return fmt::format("c{}", names_);
  }

  std::string condition(std::ptrdiff_t leaves) {
    std::string first = '"' + expression(leaves) + '"';
    if (below(2) == 0) return first;
    const std::string second = expression(1);
    return fmt::format("{{{}: [{}, \"{}\"]}}", below(2) == 0 ? "all" : "any", first, second);
  }

  expr::Random& random_;
  std::vector<std::string> unused_;
  std::string named_;
  int names_ = 0;
};

struct Change {
  Millis at = 0;
  std::string sensor;
  bool is_true = false;
};

/// One run of a house, with its journal.
class World {
 public:
  World(const std::shared_ptr<const config::House>& house, const std::vector<Change>& changes)
      : house_{house}, recording_{house, 1} {
    store::migrate(database_);
    for (const char* name : kSensors) set(name, false);
    for (const Change& each : changes) {
      recording_.advance(each.at - recording_.wall());
      set(each.sensor, each.is_true);
    }
  }

  void set(const std::string& sensor, bool is_true) {
    sensors[sensor] = is_true;
    recording_.report(sensor, sensor.front() == 'n' ? expr::Value{is_true ? 10 : 50} : expr::Value{is_true});
  }
  void wait(Millis duration) { recording_.advance(duration); }

  std::vector<store::Story> why(std::size_t count = 0) {
    writer_.append(database_, recording_.take_batch());
    store::Question question = store::make_question(*house_, "lamp", "", recording_.wall(), true);
    question.count = count;
    return store::answer(database_, question);
  }

  /// Whether the lamp was told this at that time.
  bool was_told(const store::Story::Line& command) {
    return std::ranges::any_of(why(1'000), [&](const store::Story& story) {
      return std::ranges::any_of(story.chain, [&](const auto& line) {
        return line.text == command.text && std::abs(line.at - command.at) < 5;
      });
    });
  }

  Sensors sensors;

 private:
  std::shared_ptr<const config::House> house_;
  test::Recording recording_;
  store::JournalWriter writer_;
  store::Database database_{":memory:", store::Database::Mode::write};
};

Sensors facts_in(const std::string& text) {
  static const std::regex fact{R"(\b([sn]\d|go) (on|off|10|50)\b)"};
  Sensors facts;
  for (std::sregex_iterator at{text.begin(), text.end(), fact}; at != std::sregex_iterator{}; ++at)
    facts[(*at)[1]] = (*at)[2] == "on" || (*at)[2] == "10";
  return facts;
}

std::vector<Change> up_to(std::vector<Change> changes, Millis time) {
  std::erase_if(changes, [&](const Change& each) { return each.at > time; });
  return changes;
}

struct Trial {
  std::shared_ptr<const config::House> house;
  bool needs_go = false;
  std::vector<Change> changes;

  /// Without the report at which its chain ends, the lamp must not have been told so then.
  [[nodiscard]] std::string check_change(const store::Story& story) const {
    const store::Story::Line& command = story.chain[1];
    const store::Story::Line& root = story.chain.back();
    std::vector<Change> others = up_to(changes, command.at);
    const auto is_it = [&](const Change& each) {
      return each.at >= root.at && root.text.starts_with(each.sensor + ' ');
    };
    if (std::erase_if(others, is_it) == 0) return "it names no report";
    World world{house, others};
    world.wait(kSettling);
    return world.was_told(command) ? "the lamp changes all the same without the report that it names" : "";
  }

  /// Its facts must be true; the lamp must stay off while they hold, and come on if they are all otherwise.
  [[nodiscard]] std::string check_miss(const store::Story& story) const {
    const Sensors facts = facts_in(story.chain.front().text);
    if (facts.empty()) return "it names no fact";
    for (const bool flips_named : {false, true}) {
      World world{house, up_to(changes, story.at())};
      if (!std::ranges::includes(world.sensors, facts)) return "a fact is not true";
      for (const auto& [name, is_true] : Sensors{world.sensors}) {
        if (facts.contains(name) == flips_named && name != "go") world.set(name, !is_true);
      }
      if (needs_go) world.set("go", false);
      world.wait(kSettling);
      if (needs_go) world.set("go", true);
      world.wait(kSettling);
      const auto is_lit = [](const store::Story& each) { return each.chain.front().text == "lamp went on"; };
      if (std::ranges::any_of(world.why(), is_lit) != flips_named)
        return flips_named ? "mending what it names does not help" : "something that it does not name mends it";
    }
    return {};
  }
};

std::vector<Change> random_changes(expr::Random& random) {
  std::vector<Change> changes;
  Sensors sensors;
  Millis at = test::kEvening + kSettling;
  for (std::uint64_t left = 5 + (random.next() % 25); left > 0; --left) {
    const std::string name =
        kSensors[std::min<std::size_t>(random.next() % (kSensors.size() + 2), kSensors.size() - 1)];
    // No two at once, and none at the end of a count.
    at += 4'100 + static_cast<Millis>(random.next() % 4) * 3'000;
    changes.push_back({at, name, sensors[name] = !sensors[name]});
  }
  return changes;
}

TEST_CASE("changing the cause that why names changes the outcome") {
  std::map<std::string, int> checked;
  test::check_property(150, [&](const test::Choices& choices) -> std::string {
    expr::Random random{std::accumulate(choices.begin(), choices.end(), std::uint64_t{1}, config::combine)};
    const HouseMaker made{random};
    const Trial trial{test::house_from(made.text), made.needs_go, random_changes(random)};
    World world{trial.house, trial.changes};
    world.wait(kSettling);
    ++checked["houses"];
    for (const store::Story& story : world.why()) {
      const std::string& text = story.chain.front().text;
      const bool is_change = text.starts_with("lamp went") && story.at() > test::kEvening + kSettling;
      const bool is_miss = text.find("did not fire") != std::string::npos && story.at() > test::kEvening + kSettling;
      if (!is_change && !is_miss) continue;
      ++checked[is_change ? "changes" : "misses"];
      if (const std::string problem = is_change ? trial.check_change(story) : trial.check_miss(story); !problem.empty())
        return problem + '\n' + made.text + store::story_as_text(story, trial.house->zone);
    }
    return "";
  });
  CAPTURE(checked["houses"], checked["changes"], checked["misses"]);
  CHECK((checked["changes"] > 50 && checked["misses"] > 50));
}

}  // namespace
}  // namespace lamplighter::rehearse
