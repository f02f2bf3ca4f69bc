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
  return calendar.is_complete() &&
         std::ranges::all_of(std::array{Weather::calm, Weather::fickle, Weather::outages}, [&](Weather weather) {
           const Stage stage{cone, weather};
           Automaton automaton{stage, calendar,
                               [rule](const World& world) { return world.view().rule(rule).last_fired != 0; }};
           const HasTime has_room = [&] { return automaton.size() < kMostStatesForFiring && has_time(); };
           return reach(automaton, calendar, watched, has_room, [](const Path& /*path*/) { return true; }).kind ==
                  Reach::Kind::unreachable;
         });
}

Finding never_firing(const config::Rule& rule) {
  const char* why = rule.constraint ? "Whenever it is triggered, its `if` is not met."
                    : rule.when     ? "Its `when` can never become true."
                                    : "Nothing that it waits for can happen.";
  return {Finding::Kind::never_fires, rule.name + " can never fire", why, rule.place};
}

}  // namespace

Findings look_for_trouble(const House& house, const Options& options) {
  std::vector<Part> subjects;
  for (EntityId id = 0; id < house.entities.size(); ++id) {
    if (!house.entities[id].is_virtual()) subjects.push_back({Part::Kind::entity, id});
  }
  for (RuleId id = 0; id < house.rules.size(); ++id) {
    const config::Rule& rule = house.rules[id];
    // A pack has rules for parameters that this house may not give.
    if (rule.enabled && (rule.when || !rule.on.empty()) &&
        (house.is_pack || !house.pack_files.contains(rule.place.file)))
      subjects.push_back({Part::Kind::rule, id});
  }
  Findings findings{.skipped = subjects.size()};
  if (subjects.empty()) return findings;
  try {
    const HasTime has_any_time = [&] { return options.spent() < 1; };
    const Survey survey{house, {}, has_any_time};
    // A variable that rules write could still be set by hand, to make a rule fire.
    const Survey with_all_variables{house, {.frees_variables = true}, has_any_time};
    findings.skipped -= std::erase_if(subjects, [&](const Part& each) {
      return each.kind == Part::Kind::entity &&
             std::ranges::none_of(survey.conducts, [&](const auto& own) { return own.second.writes.contains(each); });
    });
    for (const Part& part : subjects) {
      const double began = options.spent();
      if (began >= 1) break;
      const double end = began + ((1 - began) / static_cast<double>(findings.skipped--));
      const HasTime has_time = [&] { return options.spent() < end; };
      if (options.progress)
        options.progress(part.kind == Part::Kind::rule ? house.rules[part.index].name
                                                       : house.entities[part.index].name);
      if (part.kind == Part::Kind::entity) {
        std::ranges::move(trouble_with(cone_of(house, survey, {part}), part.index, has_time, options),
                          std::back_inserter(findings.found));
      } else if (never_fires(cone_of(house, with_all_variables, {part}), part.index, has_time)) {
        findings.found.push_back(never_firing(house.rules[part.index]));
      }
    }
  } catch (const Survey::OutOfTime&) {
    return findings;
  }
  return findings;
}

}  // namespace lamplighter::verify
