#include "config/analysis/device_uses.hpp"

#include <algorithm>

#include "model/footprint.hpp"
#include "model/time/timed_options.hpp"

namespace lamplighter::config {
namespace {

ReadingType type_of(Mention::Use use) {
  switch (use) {
    case Mention::Use::truth: return ReadingType::truth;
    case Mention::Use::beside_number: return ReadingType::number;
    case Mention::Use::beside_word: return ReadingType::text;
    case Mention::Use::other: break;
  }
  return ReadingType::any;
}

/// The shortest fixed duration of an option that is on, or is restarted by, a `reported`.
Millis shortest_silence_in(const Condition& condition) {
  const auto is_report = [](const Condition& part) { return part.event && part.event->kind == Event::Kind::reported; };
  Millis shortest = kNever;
  if (condition.option && condition.option->duration.value.is_number() &&
      std::ranges::any_of(condition.parts, is_report))
    shortest = expr::to_integer(condition.option->duration.value.as_number());
  for (const Condition& part : condition.parts) shortest = std::min(shortest, shortest_silence_in(part));
  return shortest;
}

void note_uses(House& house, const Footprint& footprint, std::set<EntityId>& reporters, Millis& silence) {
  for (const Mention& each : footprint.mentions) {
    if (each.thing.kind != Thing::Kind::entity) continue;
    if (each.member == "reported_at") reporters.insert(each.thing.index);
    if (each.is_only_named || (!each.member.empty() && each.member != "state")) continue;
    ReadingType& used_as = house.entities[each.thing.index].used_as;
    used_as = std::max(used_as, type_of(each.use));
  }
  const bool hears_reports = std::ranges::count(footprint.events, Event::Kind::reported, &Event::kind) > 0;
  if (!hears_reports && !footprint.loose_members.contains("reported_at")) return;
  // Its subject may be the member of a `for_each`, so all that it reads counts.
  for (const Thing& each : footprint.reads) {
    if (each.kind == Thing::Kind::entity) reporters.insert(each.index);
  }
  for (const Condition* test : footprint.tests) silence = std::min(silence, shortest_silence_in(*test));
}

}  // namespace

void link_device_uses(House& house) {
  if (house.adapters.empty()) return;
  std::set<EntityId> reporters;
  Millis silence = kNever;
  for (RuleId id = 0; id < house.rules.size(); ++id) note_uses(house, footprint_of_rule(house, id), reporters, silence);
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    if (house.variables[id].is_computed()) note_uses(house, footprint_of_variable(house, id), reporters, silence);
  }
  for (const EntityId id : reporters) {
    const Entity& entity = house.entities[id];
    if (entity.is_virtual()) continue;
    house.adapters[entity.adapter].reporters.emplace_back(entity.native_id());
    house.adapters[entity.adapter].shortest_silence = silence;
  }
}

}  // namespace lamplighter::config
