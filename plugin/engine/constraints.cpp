#include "engine/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "engine/intent.hpp"
#include "engine/keep.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using config::Group;

Value switch_setting(bool on) { return expr::freeze(Value::object({{"state", on}})); }

bool is_member(const Core& core, const Group& group, EntityId entity) {
  const expr::Items& members = core.members_of(group.members);
  return std::ranges::find(members, entity, &Value::as_entity) != members.end();
}

/// A bound switch is only as available as its device.
bool is_reachable(const Core& core, EntityId entity) {
  const config::Entity& spec = core.spec(entity);
  return core.facts(spec.is_virtual() && spec.partner != kNone ? spec.partner : entity).available;
}

/// 0 if a group's `never` would be false, 1 if unknown, and 2 if true. One that fails is unknown, and sets
/// `has_failed`.
int severity(Core& core, const Group& group, std::span<const Write> writes, bool optimistic = true,
             bool* has_failed = nullptr) {
  if (group.never == kNone) return 0;
  Hypothesis hypothesis{writes, optimistic};
  Evaluation evaluation{core};
  evaluation.hypothesis = &hypothesis;
  try {
    const Truth verdict = evaluation.truth(evaluation.run(group.never));
    return verdict == Truth::unknown ? 1 : verdict == Truth::yes ? 2 : 0;
  } catch (const expr::Error& error) {
    core.fault(group.place, group.name, error);
    if (has_failed != nullptr) *has_failed = true;
    return 1;
  }
}

/// What another member of a `same` group needs in order to match a setting.
Value matching(const Core& core, EntityId entity, const Value& setting) {
  Value result = Value::object({{"state", setting["state"]}});
  if (!setting["brightness"].is_null() && !core.facts(entity).attributes["brightness"].is_null()) {
    result.as_object().set("brightness", setting["brightness"]);
  }
  return expr::freeze(std::move(result));
}

/// Works out the further writes for one batch. Each entity is written at most once, so it ends.
class Planner {
 public:
  Planner(Core& core, std::vector<Write>& writes) : core_{core}, writes_{writes} { index_new_writes(); }

  /// An entity that gives way only if nothing else will do.
  EntityId spared = kNone;

  void make_room() {
    for (std::size_t before = SIZE_MAX; before != writes_.size();) {
      before = writes_.size();
      for (const GroupId id : std::set{groups_}) {
        const Group& group = core_.house->groups[id];
        if (group.same && group.spreads) spread(group);
        if (group.replaces) replace(group, false);
      }
    }
  }

  /// With `wholly`, it also mends what was broken before these writes.
  void replace(const Group& group, bool wholly) {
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
    const int allowed = wholly ? 1 : severity(core_, group, {});
    if (severity(core_, group, writes_) > allowed) satisfy_never(group, allowed);
  }

  Verdict check() {
    for (const GroupId id : groups_) {
      const Group& group = core_.house->groups[id];
      if (std::string reason = objection(group); !reason.empty()) {
        return {Verdict::Status::refused, fmt::format("refused by the group {}: {}", group.name, reason)};
      }
    }
    return {};
  }

  struct Tally {
    std::size_t on = 0;
    std::size_t unknown = 0;
    /// One of the writes turns on a member that was not heading there.
    bool gained = false;
    EntityId unavailable = kNone;
  };

  [[nodiscard]] Tally tally(const Group& group, bool with_writes) const {
    Tally tally;
    for (const Value& member : core_.members_of(group.members)) {
      const EntityId entity = member.as_entity();
      const bool was_on = expr::to_truth(intended_state(core_, entity));
      const bool is_on = with_writes ? expr::to_truth(state_after(entity)) : was_on;
      tally.on += is_on ? 1 : 0;
      tally.gained |= is_on && !was_on;
      if (is_on || is_reachable(core_, entity)) continue;
      ++tally.unknown;
      tally.unavailable = entity;
    }
    return tally;
  }

 private:
  void index_new_writes() {
    for (; indexed_ < writes_.size(); ++indexed_) {
      const Write& write = writes_[indexed_];
      if (write.entity != kNone) positions_[write.entity] = indexed_;
      for (const GroupId id : groups_concerned(core_, write.entity, write.variable)) groups_.insert(id);
    }
  }

  void add(EntityId entity, Value setting) {
    writes_.push_back({.entity = entity, .value = std::move(setting)});
    index_new_writes();
  }

  /// The setting that the batch gives an entity's state, or nullptr.
  [[nodiscard]] const Value* written(EntityId entity) const {
    const auto found = positions_.find(entity);
    return found == positions_.end() || writes_[found->second].value["state"].is_null() ? nullptr
                                                                                        : &writes_[found->second].value;
  }

  [[nodiscard]] Value state_after(EntityId entity) const {
    const Value* setting = written(entity);
    return setting != nullptr ? (*setting)["state"] : intended_state(core_, entity);
  }

  [[nodiscard]] bool may_set(EntityId entity, const Value& setting) const {
    if (positions_.contains(entity) || !core_.facts(entity).available ||
        !keep_objection(core_, entity, setting).empty())
      return false;
    try {
      return same_data(config::to_setting(domain_for_writes(core_, entity), core_.spec(entity).is_virtual(), setting),
                       setting);
    } catch (const expr::Error&) {
      return false;
    }
  }

  /// The members that are `on` (or off) and can be switched, those that have been so longest first.
  [[nodiscard]] std::vector<EntityId> candidates(const Group& group, bool on) const {
    std::vector<EntityId> found;
    const Value opposite = switch_setting(!on);
    for (const Value& member : core_.members_of(group.members)) {
      const Value state = intended_state(core_, member.as_entity());
      if (state.is_bool() && state.as_bool() == on && may_set(member.as_entity(), opposite))
        found.push_back(member.as_entity());
    }
    std::ranges::stable_sort(found, {}, [&](EntityId entity) {
      // One that is still on its way is newer than any that has arrived.
      return std::tuple{entity == spared, core_.facts(entity).is_on() != on, core_.facts(entity).switched};
    });
    return found;
  }

  void spread(const Group& group) {
    const expr::Items& members = core_.members_of(group.members);
    const auto leader =
        std::ranges::find_if(members, [&](const Value& member) { return written(member.as_entity()) != nullptr; });
    if (leader == members.end()) return;
    const Value setting = *written(leader->as_entity());
    for (const Value& member : members) {
      Value wanted = matching(core_, member.as_entity(), setting);
      if (!is_heading_for(core_, member.as_entity(), wanted) && may_set(member.as_entity(), wanted))
        add(member.as_entity(), std::move(wanted));
    }
  }

  /// Turns members off, oldest first, until `never` is met; then spares those that did not matter.
  void satisfy_never(const Group& group, int allowed) {
    std::vector<Write> trial = writes_;
    for (const EntityId entity : candidates(group, true)) {
      if (severity(core_, group, trial) <= allowed) break;
      trial.push_back({.entity = entity, .value = switch_setting(false)});
    }
    if (severity(core_, group, trial) > allowed) return;
    for (std::size_t at = trial.size(); at-- > writes_.size();) {
      std::vector<Write> without = trial;
      without.erase(without.begin() + static_cast<std::ptrdiff_t>(at));
      if (severity(core_, group, without) <= allowed) trial = std::move(without);
    }
    writes_ = std::move(trial);
    index_new_writes();
  }

  [[nodiscard]] bool would_differ(const Group& group) const {
    std::optional<Value> common;
    bool touched = false;
    bool differs = false;
    for (const Value& member : core_.members_of(group.members)) {
      const Value state = state_after(member.as_entity());
      touched |= written(member.as_entity()) != nullptr && !same_data(state, intended_state(core_, member.as_entity()));
      if (state.is_unknown()) continue;
      if (!common) common = state;
      differs |= !same_data(*common, state);
    }
    return touched && differs;
  }

  /// Whether a write turns on or raises a member, or an entity that the group's `never` names.
  [[nodiscard]] bool turns_up(const Group& group, const Write& write) const {
    if (write.entity == kNone) return false;
    const auto is_it = [&](GroupId id) { return &core_.house->groups[id] == &group; };
    if (!is_member(core_, group, write.entity) && std::ranges::none_of(core_.spec(write.entity).groups, is_it))
      return false;
    const Value& state = write.value["state"];
    if (state.is_string()) return state.as_text() != "off";
    const Value before = intended_state(core_, write.entity);
    return state.is_number() && before.is_number() ? state.as_number() > before.as_number() : expr::to_truth(state);
  }

  std::string objection(const Group& group) {
    const Tally before = tally(group, false);
    const Tally after = tally(group, true);
    const char* word = group.at_least == group.at_most ? "exactly" : nullptr;
    if (after.on > group.at_most && after.gained)
      return fmt::format("{} {} may be on", word != nullptr ? word : "at most", group.at_most);
    if (after.gained && after.unknown > 0 && (after.on + after.unknown > group.at_most || group.gap > 0)) {
      return core_.name_of(after.unavailable) + " is unavailable, and may be on";
    }
    if (after.on < std::min(group.at_least, before.on))
      return fmt::format("{} {} must be on", word != nullptr ? word : "at least", group.at_least);
    if (group.same && would_differ(group)) return "its members must have the same state";
    bool has_failed = false;
    const int level = severity(core_, group, writes_, true, &has_failed);
    // An interlock that is out of order must not let everything through.
    if (has_failed && std::ranges::any_of(writes_, [&](const Write& write) { return turns_up(group, write); }))
      return "its `never` has failed; see the alerts";
    if (level == 0) return {};
    // A budget that is exceeded already, or cannot be known, must not let further loads on.
    const auto adds_load = [&](const Write& write) {
      return write.entity != kNone && is_member(core_, group, write.entity) && turns_up(group, write) &&
             !is_heading_for(core_, write.entity, write.value);
    };
    if (level <= severity(core_, group, {}) && std::ranges::none_of(writes_, adds_load)) return {};
    return fmt::format("never {}{}", core_.house->programs[group.never].source,
                       level == 1 ? " (and that would be unknown)" : "");
  }

  Core& core_;
  std::vector<Write>& writes_;
  std::size_t indexed_ = 0;
  std::unordered_map<EntityId, std::size_t> positions_;
  std::set<GroupId> groups_;
};

/// Whether an entity is on, or may be until a command or its bound device is confirmed.
bool may_be_on(const Core& core, EntityId entity) {
  const auto asks_on = [](const Pending& pending) { return expr::to_truth(pending.setting["state"]); };
  return core.facts(entity).is_on() || std::ranges::any_of(core.state.entities[entity].unconfirmed, asks_on);
}

void hold_for_members(const Core& core, const Group& group, EntityId entity, Hold& hold, Millis& ready) {
  std::size_t on = 0;
  bool leaving = false;
  for (const Value& member : core.members_of(group.members)) {
    if (member.as_entity() == entity) continue;
    const config::Entity& spec = core.spec(member.as_entity());
    const EntityId real = spec.is_virtual() && spec.partner != kNone ? spec.partner : member.as_entity();
    const bool is_on = may_be_on(core, real) || may_be_on(core, member.as_entity());
    on += is_on ? 1 : 0;
    leaving |= is_on && !expr::to_truth(intended_state(core, member.as_entity()));
    if (!is_on && group.gap > 0) ready = std::max(ready, core.facts(real).switched_at + group.gap);
    hold.patience = std::max(hold.patience, core.spec(real).confirm_within * (core.spec(real).retries + 1));
  }
  if (on >= group.at_most || (leaving && group.gap > 0)) ready = kNever;
}

}  // namespace

std::vector<GroupId> groups_concerned(const Core& core, EntityId entity, VariableId variable) {
  std::vector<GroupId> groups = entity != kNone ? core.spec(entity).groups : core.house->variables[variable].groups;
  for (const GroupId id : core.house->open_groups) {
    const Group& group = core.house->groups[id];
    const bool concerns =
        group.never != kNone || (entity != kNone ? is_member(core, group, entity) : variable == group.members);
    if (concerns && std::ranges::find(groups, id) == groups.end()) groups.push_back(id);
  }
  return groups;
}

Verdict plan(Core& core, std::vector<Write>& writes, Planning planning) {
  if (std::ranges::all_of(
          writes, [&](const Write& write) { return groups_concerned(core, write.entity, write.variable).empty(); }))
    return {};
  Planner planner{core, writes};
  if (planning == Planning::write) planner.make_room();
  return planner.check();
}

Hold hold_on(Core& core, const Write& write) {
  Hold hold;
  if (may_be_on(core, write.entity) && expr::to_truth(intended_state(core, write.entity))) return hold;
  Millis latest = core.now();
  // A device waits for as long as its switch must.
  const config::Entity& spec = core.spec(write.entity);
  for (const EntityId entity : {write.entity, spec.is_virtual() ? kNone : spec.partner}) {
    if (entity == kNone) continue;
    const Write own{.entity = entity, .value = write.value};
    for (const GroupId id : groups_concerned(core, entity, kNone)) {
      const Group& group = core.house->groups[id];
      Millis ready = core.now();
      hold.patience = std::max(hold.patience, config::kConfirmWithin);
      if (is_member(core, group, entity)) hold_for_members(core, group, entity, hold, ready);
      if (severity(core, group, {&own, 1}, false) > severity(core, group, {&own, 1})) ready = kNever;
      if (ready <= latest) continue;
      latest = ready;
      hold = {true, ready, hold.patience, group.name};
    }
  }
  return hold;
}

void mend(Core& core, GroupId id, EntityId cause) {
  const Group& group = core.house->groups[id];
  std::vector<Write> writes;
  const auto breach = [&]() -> std::string {
    std::vector<Write> none;
    const Planner::Tally tally = Planner{core, none}.tally(group, false);
    if (tally.on > group.at_most) return fmt::format("{} are on, and at most {} may be", tally.on, group.at_most);
    if (tally.on + tally.unknown < group.at_least)
      return fmt::format("{} are on, and at least {} must be", tally.on, group.at_least);
    return severity(core, group, {}) == 2 ? "never " + core.house->programs[group.never].source : "";
  };
  if (group.replaces && !breach().empty()) {
    Planner planner{core, writes};
    planner.spared = cause;
    planner.replace(group, true);
    const Because because{core,
                          trace_link(core, group.place, [&] { return "the group " + group.name + " was put right"; })};
    write(core, writes, {});
  }
  const std::string key = "group " + group.name;
  if (const std::string reason = breach(); reason.empty()) {
    if (core.breached.erase(id) > 0 || core.replan) core.clear_alert(key);
  } else if (core.breached.insert(id).second && !core.has_alert(key)) {
    core.alert(key, fmt::format("the group {} is broken: {}", group.name, reason));
  }
}

void align(Core& core, GroupId id, EntityId leader, bool came_back) {
  const Group& group = core.house->groups[id];
  if (leader != kNone && !is_member(core, group, leader)) return;
  if (leader == kNone || came_back) {
    const EntityId follower = std::exchange(leader, kNone);
    for (const Value& member : core.members_of(group.members)) {
      const EntityId entity = member.as_entity();
      if (entity == follower || !core.facts(entity).available) continue;
      if (leader == kNone || core.facts(entity).touched > core.facts(leader).touched) leader = entity;
    }
    if (leader == kNone) return;
  }
  const Value state = intended_state(core, leader);
  const Value setting =
      Value::object({{"state", state},
                     {"brightness", expr::to_truth(state) ? intended_attribute(core, leader, "brightness") : Value{}}});
  std::vector<Write> writes;
  for (const Value& member : core.members_of(group.members)) {
    const EntityId entity = member.as_entity();
    Value wanted = matching(core, entity, setting);
    if (core.facts(entity).available && !is_heading_for(core, entity, wanted))
      writes.push_back({.entity = entity, .value = std::move(wanted)});
  }
  if (writes.empty()) return;
  const Because because{core, trace_link(core, group.place, [&] {
                          return fmt::format("the group {} follows {}", group.name, core.name_of(leader));
                        })};
  if (const Written written = write(core, std::move(writes), {}); !written.verdict.ok() && !written.is_told)
    core.alert("same " + group.name, fmt::format("the members of {} differ: {}", group.name, written.verdict.reason));
}

}  // namespace lamplighter::engine
