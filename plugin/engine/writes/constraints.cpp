#include "engine/writes/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/conditions/hypothesis.hpp"

namespace lamplighter::engine {

using config::Group;

void Constraints::include_partners(std::vector<Write>& writes) const {
  for (std::size_t at = 0, count = writes.size(); at < count; ++at) {
    const EntityId partner = writes[at].entity == kNone ? kNone : entities_.spec(writes[at].entity).partner;
    if (partner == kNone || concerning(partner).empty()) continue;
    const Value& state = writes[at].value["state"];
    if (state.is_null() || !entities_.facts(partner).is_reachable() || same_data(commands_.intended(partner), state))
      continue;
    if (std::ranges::find(writes, partner, &Write::entity) != writes.end()) continue;
    Value setting =
        entities_.spec(partner).is_virtual() ? expr::freeze(Value::object({{"state", state}})) : writes[at].value;
    writes.push_back({.entity = partner, .value = std::move(setting)});
  }
}

Verdict Constraints::plan(std::vector<Write>& writes, Planning planning) const {
  if (std::ranges::all_of(writes, [&](const Write& write) { return concerning(write.entity, write.variable).empty(); }))
    return {};
  Planner planner{evaluator_, keeps_, writes};
  if (planning == Planning::write) planner.make_room();
  return planner.check();
}

void Constraints::hold_for_members(const Group& group, EntityId entity, Hold& hold, Millis& ready) const {
  std::size_t on = 0;
  bool leaving = false;
  for (const Value& member : variables_.members_of(group.members)) {
    if (member.as_entity() == entity) continue;
    const EntityId real = entities_.device_behind(member.as_entity());
    const bool is_on = commands_.may_be_on(real) || commands_.may_be_on(member.as_entity());
    on += is_on ? 1 : 0;
    leaving |= is_on && !expr::to_truth(commands_.intended(member.as_entity()));
    if (!is_on && group.gap > 0) ready = std::max(ready, entities_.facts(real).switched_at + group.gap);
    hold.patience = std::max(hold.patience, entities_.spec(real).confirm_within * (entities_.spec(real).retries + 1));
  }
  if (on >= group.at_most || (leaving && group.gap > 0)) ready = kNever;
}

Constraints::Hold Constraints::hold_on(const Write& write) const {
  Hold hold;
  if (!expr::to_truth(write.value["state"]) ||
      (commands_.may_be_on(write.entity) && expr::to_truth(commands_.intended(write.entity))))
    return hold;
  Millis latest = clock_.now();
  // A device waits for as long as its switch must.
  const config::Entity& spec = entities_.spec(write.entity);
  for (const EntityId entity : {write.entity, spec.is_virtual() ? kNone : spec.partner}) {
    if (entity == kNone) continue;
    const Write own{.entity = entity, .value = write.value};
    for (const GroupId id : concerning(entity)) {
      const Group& group = house_.groups[id];
      Millis ready = clock_.now();
      hold.patience = std::max(hold.patience, config::kConfirmWithin);
      if (is_member(evaluator_, group, entity)) hold_for_members(group, entity, hold, ready);
      if (severity(evaluator_, group, {&own, 1}, false) > severity(evaluator_, group, {&own, 1})) ready = kNever;
      if (ready <= latest) continue;
      latest = ready;
      hold = {true, ready, hold.patience, group.name};
    }
  }
  return hold;
}

bool Constraints::has_room(Evaluation& evaluation, const Write& write) const {
  std::vector<Write> writes{write};
  include_partners(writes);
  std::set<GroupId> groups;
  for (const Write& each : writes) {
    for (const GroupId id : concerning(each.entity)) groups.insert(id);
  }
  for (const GroupId id : groups) {
    const Group& group = house_.groups[id];
    for (const Value& member : variables_.members_of(group.members)) evaluation.state_of(member.as_entity());
    if (group.never == kNone) continue;
    Hypothesis hypothesis{evaluator_, writes};
    hypothesis.watcher = evaluation.watcher;
    try {
      hypothesis.run(group.never);
    } catch (const expr::Error&) {
      return false;  // The group reports its own faults.
    }
  }
  return plan(writes, Planning::write).ok();
}

std::string Constraints::breach_of(const Group& group) const {
  std::vector<Write> none;
  const Planner::Tally tally = Planner{evaluator_, keeps_, none}.tally(group, false);
  if (tally.on > group.at_most) return fmt::format("{} are on, and at most {} may be", tally.on, group.at_most);
  if (tally.on + tally.unknown < group.at_least)
    return fmt::format("{} are on, and at least {} must be", tally.on, group.at_least);
  return severity(evaluator_, group, {}) == 2 ? "never " + house_.programs[group.never].source : "";
}

std::optional<std::vector<Write>> Constraints::repair(GroupId id, EntityId cause) const {
  const Group& group = house_.groups[id];
  if (!group.replaces || breach_of(group).empty()) return std::nullopt;
  std::vector<Write> writes;
  Planner{evaluator_, keeps_, writes, cause}.replace(group, true);
  return writes;
}

EntityId Constraints::leader_of(GroupId id, EntityId changed, bool came_back) const {
  const Group& group = house_.groups[id];
  if (changed != kNone && !is_member(evaluator_, group, changed)) return kNone;
  if (changed != kNone && !came_back) return changed;
  EntityId leader = kNone;
  for (const Value& member : variables_.members_of(group.members)) {
    const EntityId entity = member.as_entity();
    if (entity == changed || !entities_.facts(entity).available) continue;
    if (leader == kNone || entities_.facts(entity).touched > entities_.facts(leader).touched) leader = entity;
  }
  return leader;
}

std::vector<Write> Constraints::follow(GroupId id, EntityId leader) const {
  const Value state = commands_.intended(leader);
  const Value setting = Value::object(
      {{"state", state}, {"brightness", expr::to_truth(state) ? commands_.intended(leader, "brightness") : Value{}}});
  std::vector<Write> writes;
  for (const Value& member : variables_.members_of(house_.groups[id].members)) {
    const EntityId entity = member.as_entity();
    Value wanted = matching(evaluator_, entity, setting);
    if (entities_.facts(entity).is_reachable() && !commands_.is_heading_for(entity, wanted))
      writes.push_back({.entity = entity, .value = std::move(wanted)});
  }
  return writes;
}

void Constraints::review_group(GroupId id) {
  const Group& group = house_.groups[id];
  const std::string key = "group " + group.name;
  if (const std::string reason = breach_of(group); reason.empty()) {
    if ((is_breached(id) && breached_.edit().erase(id) > 0) || step_.turn().replans) alerts_.clear(key);
  } else if (breached_.edit().insert(id).second && !alerts_.has(key)) {
    alerts_.raise(key, fmt::format("the group {} is broken: {}", group.name, reason));
  }
}

void Constraints::review_invariants() {
  has_been_loaded_ |= step_.turn().replans;
  // What a timer puts right at this same instant is no breach.
  if (startup_.is_starting() || scheduler_.timers().next() <= clock_.now()) return;
  const bool replans = std::exchange(has_been_loaded_, false);
  const auto key_of = [](const config::Invariant& each) { return "invariant " + each.name; };
  // The house may have lost an invariant whose alert stands.
  for (const Alert& alert : replans ? alerts_.all() : std::vector<Alert>{}) {
    if (alert.key.starts_with("invariant ") && std::ranges::count(house_.invariants, alert.key, key_of) == 0)
      alerts_.clear(alert.key);
  }
  for (std::uint32_t id = 0; id < house_.invariants.size(); ++id) {
    const config::Invariant& invariant = house_.invariants[id];
    const auto is_moving = [&](EntityId entity) { return commands_[entity].is_moving(); };
    if (!variables_[invariant.condition].facts.is_on()) {
      if ((is_broken(id) && broken_.edit().erase(id) > 0) || replans) alerts_.clear(key_of(invariant));
    } else if (!is_broken(id) && std::ranges::none_of(invariant.entities, is_moving)) {
      broken_.edit().insert(id);
      // One that was broken before a restart has its alert still.
      if (!alerts_.has(key_of(invariant)))
        alerts_.raise(key_of(invariant), fmt::format("the invariant {} is broken: {}", invariant.name, invariant.text));
    }
  }
}

void Constraints::carry_over(const Constraints& old, const Renumbering& renumbering) {
  for (const GroupId id : *old.breached_) breached_.edit().insert(renumbering.group(id));
  for (const std::uint32_t id : *old.broken_) broken_.edit().insert(renumbering.invariant(id));
  breached_.edit().erase(kNone);
  broken_.edit().erase(kNone);
}

/// A search ends where its invariant breaks, and the other invariants affect nothing.
void Constraints::digest(Digest& digest) const {
  for (const GroupId id : *breached_) digest.add(id);
}

void Constraints::check() const {
  ensure((breached_->empty() || *breached_->rbegin() < house_.groups.size()) &&
             (broken_->empty() || *broken_->rbegin() < house_.invariants.size()),
         "what is broken belongs to this house");
}

}  // namespace lamplighter::engine
