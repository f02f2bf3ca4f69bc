#include "engine/persist/reload.hpp"

#include <algorithm>

#include "engine/persist/restore.hpp"

namespace lamplighter::engine {
namespace {

template <class Named>
Renumbering::Map by_name(const std::vector<Named>& before, const std::vector<Named>& after) {
  return [&before, &after](std::uint32_t id) {
    const auto found = std::ranges::find(after, before[id].name, &Named::name);
    return found == after.end() ? kNone : static_cast<std::uint32_t>(found - after.begin());
  };
}

}  // namespace

std::vector<InstanceId> losing_their_finally(const Parts& parts, const House& next) {
  std::vector<InstanceId> found;
  const std::vector<RuleId> now_is = successors(signatures_of(parts.house()), signatures_of(next));
  for (InstanceId id = 0; id < parts.instances.size(); ++id) {
    if (parts.runs[id].runs.empty() || parts.instances.rule_of(id).finally == kNone) continue;
    const RuleId rule = now_is[parts.instances[id].rule];
    if (rule == kNone || next.rules[rule].finally == kNone ||
        (next.rules[rule].for_each == kNone) != (parts.instances.rule_of(id).for_each == kNone))
      found.push_back(id);
  }
  return found;
}

void end_removed_runs(Parts& parts, const House& next) {
  parts.step.begin_reload();
  for (const InstanceId id : losing_their_finally(parts, next)) {
    report_cancelled(parts.alerts, parts.instances.rule_of(id).name);
    parts.runs.stop_all(id);
    parts.runs.finish_at_once(id);
    if (!parts.instances[id].is_set) parts.changes.mark(id, Change::Fate::abandoned);
  }
}

std::vector<Occurrence> carry_over(const Parts& old, Parts& next) {
  const House& before = old.house();
  const House& after = next.house();
  const std::vector<RuleId> rules = successors(signatures_of(before), signatures_of(after));
  const auto variable = [&](VariableId id) {
    const VariableId same =
        before.variables[id].is_value() ? id_in(after.variable_ids, before.variables[id].name) : kNone;
    return same != kNone && after.variables[same].is_value() ? same : kNone;
  };
  const auto instance = [&](InstanceId id) {
    const RuleId rule = rules[old.instances[id].rule];
    if (rule == kNone || after.rules[rule].when_hash != old.instances.rule_of(id).when_hash) return kNone;
    const std::vector<InstanceId>& all = next.instances.of(rule);
    const auto same =
        std::ranges::find(all, old.instances[id].key, [&](InstanceId each) { return next.instances[each].key; });
    return same == all.end() ? kNone : *same;
  };
  const auto value = [&](const Value& given) {
    return expr::replace_entities(given, [&](EntityId id) {
      const EntityId same = next.reports.add_device(old.entities[id].id);
      return same == kNone ? Value{} : Value::entity(same);
    });
  };
  const Renumbering renumbering{.adapter = by_name(before.adapters, after.adapters),
                                .entity = [&](EntityId id) { return next.entities.find(old.entities[id].id); },
                                .variable = variable,
                                .rule = [&](RuleId id) { return rules[id]; },
                                .instance = instance,
                                .group = by_name(before.groups, after.groups),
                                .invariant = by_name(before.invariants, after.invariants),
                                .value = value};
  next.step.carry_over(old.step, renumbering);
  next.startup.carry_over(old.startup, renumbering);
  next.constraints.carry_over(old.constraints, renumbering);
  next.runs.carry_over(old.runs, renumbering);
  next.tracer.set_on(old.tracer.is_on());
  return Scheduler::carried_over(old.scheduler, renumbering);
}

}  // namespace lamplighter::engine
