#include "verify/findings.hpp"

#include <fmt/core.h>

#include "verify/search/reach.hpp"
#include "verify/trouble.hpp"

namespace lamplighter::verify {
namespace {

/// A rule that can fire mostly does so within a few moves.
constexpr std::size_t kMostStatesForFiring = 3'000;

/// Only with a proof.
bool never_fires(const Cone& cone, RuleId rule, const HasTime& has_time) {
  if (!cone.doubts.empty()) return false;
  const Calendar calendar{*cone.house, cone.timetables};
  std::set<std::uint64_t> watched;
  return calendar.is_complete() && std::ranges::all_of(std::array{Weather::calm, Weather::fickle, Weather::outages}, [&](Weather weather) {
    const Stage stage{cone, weather};
    Automaton automaton{stage, calendar, [rule](const World& world) { return world.view().rule(rule).last_fired != 0; }};
    const HasTime has_room = [&] { return automaton.size() < kMostStatesForFiring && has_time(); };
    return reach(automaton, calendar, watched, has_room, [](const Path& /*path*/) { return true; }).kind == Reach::Kind::unreachable;
  });
}

}  // namespace

Findings look_for_trouble(const House& house, const Options& options) {
  // A variable that only rules write could still be set by hand, to make a rule fire.
  const Survey survey{house, {}};
  const Survey with_all_variables{house, {.frees_variables = true}};
  std::set<Part> subjects;
  for (const auto& [part, conduct] : survey.conducts) {
    if (part.kind != Part::Kind::rule) continue;
    const config::Rule& rule = house.rules[part.index];
    if (rule.enabled && rule.keeps == kNone && (rule.when || !rule.on.empty()) && !house.pack_files.contains(rule.place.file)) subjects.insert(part);
    for (const Part& each : conduct.writes) {
      if (each.kind == Part::Kind::entity && !house.entities[each.index].is_virtual()) subjects.insert(each);
    }
  }
  Findings findings{.subjects = subjects.size()};
  for (std::size_t left = subjects.size(); const Part& part : subjects) {
    const double began = options.spent();
    const double end = began + ((1 - began) / static_cast<double>(left--));
    findings.skipped += began < 1 ? 0 : 1;
    if (began >= 1) continue;
    const HasTime has_time = [&] { return options.spent() < end; };
    if (options.progress) options.progress(part.kind == Part::Kind::rule ? house.rules[part.index].name : house.entities[part.index].name);
    if (part.kind == Part::Kind::entity) {
      std::ranges::move(trouble_with(cone_of(house, survey, {part}), part.index, has_time, options), std::back_inserter(findings.found));
    } else if (const config::Rule& rule = house.rules[part.index]; never_fires(cone_of(house, with_all_variables, {part}), part.index, has_time)) {
      findings.found.push_back({Finding::Kind::never_fires, rule.name + " can never fire",
                                fmt::format("No inputs, at any times, meet {} of {}.", rule.constraint ? (rule.when ? "both the `when` and the `if`" : "both the `on` and the `if`") : rule.when ? "the `when`" : "the `on`", rule.name),
                                rule.place});
    }
  }
  return findings;
}

}  // namespace lamplighter::verify
