#include "engine/writes/planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/conditions/hypothesis.hpp"

namespace lamplighter::engine {
namespace {

using config::Group;

Value switch_setting(bool on) { return expr::freeze(Value::object({{"state", on}})); }

}  // namespace

bool is_member(const Evaluator& in, const Group& group, EntityId entity) {
  const expr::Items& members = in.variables.members_of(group.members);
  return std::ranges::find(members, entity, &Value::as_entity) != members.end();
}

std::vector<GroupId> groups_concerned(const Evaluator& in, EntityId entity, VariableId variable) {
  std::vector<GroupId> groups = entity != kNone ? in.entities.spec(entity).groups : in.house.variables[variable].groups;
  for (const GroupId id : in.house.open_groups) {
    const Group& group = in.house.groups[id];
    const bool concerns =
        group.never != kNone || (entity != kNone ? is_member(in, group, entity) : variable == group.members);
    if (concerns && std::ranges::find(groups, id) == groups.end()) groups.push_back(id);
  }
  return groups;
}

int severity(const Evaluator& in, const Group& group, std::span<const Write> writes, bool is_optimistic,
             bool* has_failed) {
  if (group.never == kNone) return 0;
  Hypothesis hypothesis{in, writes, is_optimistic};
  try {
    const Truth verdict = hypothesis.truth(hypothesis.run(group.never));
    return verdict == Truth::unknown ? 1 : verdict == Truth::yes ? 2 : 0;
  } catch (const expr::Error& error) {
    in.alerts.fault(group.place, group.name, error);
    if (has_failed != nullptr) *has_failed = true;
    return 1;
  }
}

Value matching(const Evaluator& in, EntityId entity, const Value& setting) {
  Value result = Value::object({{"state", setting["state"]}});
  if (!setting["brightness"].is_null() && !in.entities.facts(entity).attributes["brightness"].is_null()) {
    result.as_object().set("brightness", setting["brightness"]);
  }
  return expr::freeze(std::move(result));
}

void Planner::make_room() {
  for (std::size_t before = SIZE_MAX; before != writes_.size();) {
    before = writes_.size();
    for (const GroupId id : std::set{groups_}) {
      const Group& group = in_.house.groups[id];
      if (group.same && group.spreads) spread(group);
      if (group.replaces) replace(group, false);
    }
  }
}

void Planner::replace(const Group& group, bool wholly) {
  const Tally before = tally(group, false);
  Tally after = tally(group, true);
  for (const EntityId entity : candidates(group, true)) {
    if (after.on + (wholly ? 0 : after.unknown) <= group.at_most || !(wholly || after.gained)) break;
    add(entity, switch_setting(false));
    --after.on;
  }
  for (const EntityId entity : candidates(group, false)) {
    if (after.on >= (wholly ? group.at_least : std::min(group.at_least, before.on))) break;
    add(entity, switch_setting(true));
    ++after.on;
  }
  const int allowed = wholly ? 1 : severity(in_, group, {});
  if (severity(in_, group, writes_) > allowed) satisfy_never(group, allowed);
}

Verdict Planner::check() {
  for (const GroupId id : groups_) {
    const Group& group = in_.house.groups[id];
    if (std::string reason = objection(group); !reason.empty()) {
      return {Verdict::Status::refused, fmt::format("refused by the group {}: {}", group.name, reason)};
    }
  }
  return {};
}

Planner::Tally Planner::tally(const Group& group, bool with_writes) const {
  Tally tally;
  for (const Value& member : in_.variables.members_of(group.members)) {
    const EntityId entity = member.as_entity();
    const bool was_on = expr::to_truth(in_.commands.intended(entity));
    const bool is_on = with_writes ? expr::to_truth(state_after(entity)) : was_on;
    tally.on += is_on ? 1 : 0;
    tally.gained |= is_on && !was_on;
    // A bound switch is only as available as its device.
    if (is_on || in_.entities.facts(in_.entities.device_behind(entity)).available) continue;
    ++tally.unknown;
    tally.unavailable = entity;
  }
  return tally;
}

void Planner::index_new_writes() {
  for (; indexed_ < writes_.size(); ++indexed_) {
    const Write& write = writes_[indexed_];
    if (write.entity != kNone) positions_[write.entity] = indexed_;
    for (const GroupId id : groups_concerned(in_, write.entity, write.variable)) groups_.insert(id);
  }
}

void Planner::add(EntityId entity, Value setting) {
  writes_.push_back({.entity = entity, .value = std::move(setting)});
  index_new_writes();
}

const Value* Planner::written(EntityId entity) const {
  const auto found = positions_.find(entity);
  return found == positions_.end() || writes_[found->second].value["state"].is_null() ? nullptr
                                                                                      : &writes_[found->second].value;
}

Value Planner::state_after(EntityId entity) const {
  const Value* setting = written(entity);
  return setting != nullptr ? (*setting)["state"] : in_.commands.intended(entity);
}

bool Planner::may_set(EntityId entity, const Value& setting) const {
  if (positions_.contains(entity) || !in_.entities.facts(entity).available ||
      !keeps_.objection(entity, setting).empty())
    return false;
  try {
    return same_data(
        config::to_setting(in_.entities.domain_for_writes(entity), in_.entities.spec(entity).is_virtual(), setting),
        setting);
  } catch (const expr::Error&) {
    return false;
  }
}

std::vector<EntityId> Planner::candidates(const Group& group, bool on) const {
  std::vector<EntityId> found;
  const Value opposite = switch_setting(!on);
  for (const Value& member : in_.variables.members_of(group.members)) {
    const Value state = in_.commands.intended(member.as_entity());
    if (state.is_bool() && state.as_bool() == on && may_set(member.as_entity(), opposite))
      found.push_back(member.as_entity());
  }
  std::ranges::stable_sort(found, {}, [&](EntityId entity) {
    // One that is still on its way is newer than any that has arrived.
    return std::tuple{entity == spared_, in_.entities.facts(entity).is_on() != on, in_.entities.facts(entity).switched};
  });
  return found;
}

void Planner::spread(const Group& group) {
  const expr::Items& members = in_.variables.members_of(group.members);
  const auto leader =
      std::ranges::find_if(members, [&](const Value& member) { return written(member.as_entity()) != nullptr; });
  if (leader == members.end()) return;
  const Value setting = *written(leader->as_entity());
  for (const Value& member : members) {
    Value wanted = matching(in_, member.as_entity(), setting);
    if (!in_.commands.is_heading_for(member.as_entity(), wanted) && may_set(member.as_entity(), wanted))
      add(member.as_entity(), std::move(wanted));
  }
}

void Planner::satisfy_never(const Group& group, int allowed) {
  std::vector<Write> trial = writes_;
  for (const EntityId entity : candidates(group, true)) {
    if (severity(in_, group, trial) <= allowed) break;
    trial.push_back({.entity = entity, .value = switch_setting(false)});
  }
  if (severity(in_, group, trial) > allowed) return;
  for (std::size_t at = trial.size(); at-- > writes_.size();) {
    std::vector<Write> without = trial;
    without.erase(without.begin() + static_cast<std::ptrdiff_t>(at));
    if (severity(in_, group, without) <= allowed) trial = std::move(without);
  }
  writes_ = std::move(trial);
  index_new_writes();
}

bool Planner::would_differ(const Group& group) const {
  std::optional<Value> common;
  bool touched = false;
  bool differs = false;
  for (const Value& member : in_.variables.members_of(group.members)) {
    const Value state = state_after(member.as_entity());
    touched |= written(member.as_entity()) != nullptr && !same_data(state, in_.commands.intended(member.as_entity()));
    if (state.is_unknown()) continue;
    if (!common) common = state;
    differs |= !same_data(*common, state);
  }
  return touched && differs;
}

bool Planner::turns_up(const Group& group, const Write& write) const {
  if (write.entity == kNone) return false;
  const auto is_it = [&](GroupId id) { return &in_.house.groups[id] == &group; };
  if (!is_member(in_, group, write.entity) && std::ranges::none_of(in_.entities.spec(write.entity).groups, is_it))
    return false;
  const Value& state = write.value["state"];
  if (state.is_string()) return state.as_text() != "off";
  const Value before = in_.commands.intended(write.entity);
  return state.is_number() && before.is_number() ? state.as_number() > before.as_number() : expr::to_truth(state);
}

std::string Planner::objection(const Group& group) {
  const Tally before = tally(group, false);
  const Tally after = tally(group, true);
  const char* word = group.at_least == group.at_most ? "exactly" : nullptr;
  if (after.on > group.at_most && after.gained)
    return fmt::format("{} {} may be on", word != nullptr ? word : "at most", group.at_most);
  if (after.gained && after.unknown > 0 && (after.on + after.unknown > group.at_most || group.gap > 0)) {
    return in_.entities.name_of(after.unavailable) + " is unavailable, and may be on";
  }
  if (after.on < std::min(group.at_least, before.on))
    return fmt::format("{} {} must be on", word != nullptr ? word : "at least", group.at_least);
  if (group.same && would_differ(group)) return "its members must have the same state";
  bool has_failed = false;
  const int level = severity(in_, group, writes_, true, &has_failed);
  // An interlock that is out of order must not let everything through.
  if (has_failed && std::ranges::any_of(writes_, [&](const Write& write) { return turns_up(group, write); }))
    return "its `never` has failed; see the alerts";
  if (level == 0) return {};
  // A budget that is exceeded already, or cannot be known, must not let further loads on.
  const auto adds_load = [&](const Write& write) {
    return write.entity != kNone && is_member(in_, group, write.entity) && turns_up(group, write) &&
           !in_.commands.is_heading_for(write.entity, write.value);
  };
  if (level <= severity(in_, group, {}) && std::ranges::none_of(writes_, adds_load)) return {};
  return fmt::format("never {}{}", in_.house.programs[group.never].source,
                     level == 1 ? " (and that would be unknown)" : "");
}

}  // namespace lamplighter::engine
