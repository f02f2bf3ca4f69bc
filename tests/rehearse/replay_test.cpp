#include "rehearse/replay.hpp"

#include <fmt/core.h>

#include <array>

#include "expr/json.hpp"
#include "rehearse/export.hpp"
#include "rehearse/scenarios.hpp"
#include "support/catch.hpp"
#include "support/houses.hpp"
#include "support/property.hpp"
#include "support/recording.hpp"

namespace lamplighter::rehearse {
namespace {

using HousePointer = std::shared_ptr<const config::House>;
namespace input = engine::input;

/// It has a little of everything that remembers, waits or draws.
std::string busy_text(int linger_seconds) {
  return fmt::format(R"(
adapters: {{hub: {{type: simulated}}}}
devices:
  motion: hub>motion
  lux: hub>lux
  lamp: {{id: hub>lamp, retry: 1, confirm_within: 5s}}
  fan: {{id: hub>fan, off_after: 90s}}
  up: hub>up
  down: hub>down
  plug: hub>plug
switches: {{boost: {{bind: plug}}, bell: {{kind: button}}}}
variables: {{rings: {{initial: 0}}, scratch: {{initial: 0, persist: false}}, dark: {{expr: lux < 30}}}}
groups:
  blind: {{members: [up, down], at_most: 1, conflict: replace, gap: 500ms}}
  lit: {{select: 'entity.state == true and entity.id == "stranger"'}}
rules:
  hall: {{when: {{test: motion, linger: {}s}}, if: dark, then: [turn_on: lamp], reset: [turn_off: lamp]}}
  stranger: {{when: len(lit) > 0, then: [notify: somebody]}}
  ring:
    on: {{reported: bell}}
    mode: queue
    then:
      - script: rings += 1; scratch += 1
      - http: {{url: "http://example.test/${{{{ rings }}}}/${{{{ scratch }}}}", result: reply}}
      - if: reply.ok
        then: [turn_on: up]
        else: [turn_on: down]
      - delay: ${{{{ 1 + floor(random() * 20) }}}}s
      - notify: ${{{{ reply.value }}}}
  beat: {{on: {{every: 7m}}, if: random() < 0.5, then: [toggle: boost]}}
keep:
  fan:
    - {{manual: 1m}}
    - {{when: {{test: boost, for: 10s}}, state: on}}
    - {{state: off}}
)",
                     linger_seconds);
}

HousePointer busy_house(int linger_seconds) { return test::house_from(busy_text(linger_seconds)); }

/// Plays choices as inputs, waits, restarts and reloads, and gives the journal's lines.
std::string record(const test::Choices& choices, const std::vector<HousePointer>& houses, std::uint64_t& outputs) {
  test::Recording world{houses.front(), choices.size()};
  world.deafness = 6;
  std::string lines;
  const auto save = [&] {
    for (const store::Page& page : world.take_batch().pages) lines += page.lines;
  };
  for (const std::uint16_t choice : choices) {
    expr::Random random{choice};
    const auto below = [&](std::uint64_t count) { return static_cast<std::int64_t>(random.next() % count); };
    switch (below(12)) {
      case 0: world.report("lux", below(5) == 0 ? expr::Value::unknown() : expr::Value{below(60)}); break;
      case 1:
      case 2: world.report("motion", below(2) == 0); break;
      case 3:
        world.report(std::array{"lamp", "fan", "plug", "stranger"}[static_cast<std::size_t>(below(4))], below(2) == 0);
        break;
      case 4: world.apply(input::Perform{"bell", "press"}); break;
      case 5: world.apply(input::Write{{{"boost", below(2) == 0}}}); break;
      case 6:
        save();
        world.restart(below(100'000));
        break;
      case 7: world.reload(houses[static_cast<std::size_t>(below(houses.size()))]); break;
      case 8: world.advance(below(8) == 0 ? 7 * expr::kHour : below(600'000)); break;
      default: world.advance(below(12'000));
    }
  }
  save();
  outputs = world.outputs();
  return lines;
}

void feed_lines(const std::string& lines, const config::House& house, const Period::Visit& visit) {
  for (std::size_t start = 0, end = 0; (end = lines.find('\n', start)) != std::string::npos; start = end + 1)
    visit(store::decode(house, std::string_view{lines}.substr(start, end - start)));
}

Replay replayed(const std::string& lines, const HousePointer& any, const Replay::HouseFor& house_for) {
  Replay replay{house_for, 0};
  feed_lines(lines, *any, [&](const store::Entry& entry) { replay.feed(entry); });
  return replay;
}

TEST_CASE("replaying a random journal reproduces its outputs exactly, across restarts and reloads") {
  const std::vector<HousePointer> houses{busy_house(20), busy_house(45)};
  const auto house_for = [&](std::uint64_t print) {
    return houses[print == store::fingerprint_of(*houses[0]) ? 0 : 1];
  };
  std::uint64_t all_outputs = 0;
  test::check_property(40, [&](const test::Choices& choices) -> std::string {
    std::uint64_t outputs = 0;
    Replay replay = replayed(record(choices, houses, outputs), houses[0], house_for);
    all_outputs += outputs;
    const std::vector<Replay::Difference> differences = replay.finish();
    if (!differences.empty())
      return fmt::format("{} {} at {}", differences[0].what, expr::to_json(differences[0].value), differences[0].at);
    if (!replay.is_exact()) return "an output came in another step";
    return replay.summary().outputs == outputs
               ? ""
               : fmt::format("{} of {} outputs were recorded", replay.summary().outputs, outputs);
  });
  CHECK(all_outputs > 200);
}

TEST_CASE("the export of any part of a random journal passes") {
  const HousePointer house = busy_house(20);
  TestOptions options{.load = test::load_options()};
  options.load.files.overlay("/house.yaml", busy_text(20));
  const auto failure_of = [&](const std::string& text) {
    return run_scenario_text("/house.yaml", text, options).front().failure;
  };
  int exports = 0;
  test::check_property(30, [&](const test::Choices& choices) -> std::string {
    std::uint64_t outputs = 0;
    const std::string lines = record(choices, {house}, outputs);
    const auto read = [&](Millis /*since*/, const Period::Visit& visit) {
      feed_lines(lines, *house, visit);
      return Millis{0};
    };
    const std::optional<Export> made =
        export_period(house, {test::kEvening + (choices.empty() ? 0 : choices.back()), read}, failure_of);
    if (!made) return "";
    exports += made->scenario.find("sent: [{") != std::string::npos ? 1 : 0;
    return made->remark.empty() ? failure_of(made->scenario) : made->remark + made->scenario;
  });
  CHECK(exports > 10);
}

TEST_CASE("beside a baseline, an edit has only its own differences") {
  test::Recording world{busy_house(20), 1};
  world.report("lux", 10);
  world.report("motion", true);
  world.report("motion", false);
  const Millis fell = world.wall();
  world.advance(30'000);
  std::string lines;
  for (const store::Page& page : world.take_batch().pages) lines += page.lines;

  HousePointer saved = busy_house(45);
  Replay baseline{[&](std::uint64_t) { return saved; }, 0};
  Replay replay{[draft = busy_house(60)](std::uint64_t) { return draft; }, 0};
  replay.compare_with(baseline);
  feed_lines(lines, *saved, [&](const store::Entry& entry) {
    baseline.feed(entry);
    replay.feed(entry);
  });
  baseline.run_until(fell + 70'000);
  replay.run_until(fell + 70'000);
  const std::vector<Replay::Difference> differences = replay.finish();
  REQUIRE(differences.size() == 2);
  CHECK((!differences[0].is_new && differences[0].at == fell + 45'000));
  CHECK((differences[1].is_new && differences[1].at == fell + 60'000));
}

TEST_CASE("a longer linger moves the lamp's off, and the old echo does not switch it") {
  const HousePointer before = busy_house(20);
  test::Recording world{before, 1};
  world.report("lux", 10);
  world.report("motion", true);
  world.advance(5'000);
  world.report("motion", false);
  const Millis fell = world.wall();
  world.advance(100'000);
  world.report("lux", 11);
  std::string lines;
  for (const store::Page& page : world.take_batch().pages) lines += page.lines;

  const std::vector<Replay::Difference> differences =
      replayed(lines, before, [after = busy_house(45)](std::uint64_t) { return after; }).finish();
  REQUIRE(differences.size() == 2);
  CHECK((!differences[0].is_new && differences[0].what == "lamp" && differences[0].at - fell < 20'005));
  CHECK((differences[1].is_new && differences[1].what == "lamp" && differences[1].at == fell + 45'000));
  REQUIRE(differences[1].why.size() == 1);
  CHECK(differences[1].why[0].chain.back().text == "motion went off, as hub reported");
}

TEST_CASE("after a full second of stories the next holds 400, until the flood is over") {
  test::Recording world{test::house_from("switches: {dials: {kind: number, initial: 0, count: 2100}}"), 1};
  world.take_batch();
  int turn = 0;
  const auto stories_of = [&](int changes) {
    ++turn;
    world.advance(1'000);
    for (int dial = 0; dial < changes; ++dial) world.apply(input::Write{{{fmt::format("dials.{}", dial), turn}}});
    return world.take_batch().stories.size();
  };
  CHECK(stories_of(2'001) == 2'000);
  CHECK(stories_of(401) == 400);
  CHECK(stories_of(400) == 400);
  CHECK(stories_of(399) == 399);
  CHECK(stories_of(401) == 401);
}

}  // namespace
}  // namespace lamplighter::rehearse
