#include "config/analysis/linker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/analysis/undoings.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::Use;

bool asks(const Use& use, expr::Query query) {
  return use.kind == Use::Kind::query && use.index == static_cast<std::uint32_t>(query);
}

/// The variable that a use reads, or kNone.
VariableId variable_read(const Use& use) {
  const Slot slot = Slot::unpack(use.index);
  return use.kind == Use::Kind::read && slot.kind == Slot::Kind::variable ? slot.index : kNone;
}

template <class T>
void sort_unique(std::vector<T>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

ProgramId Linker::reserve_program() {
  house_.programs.emplace_back();
  house_.origins.emplace_back();
  usages_.emplace_back();
  return static_cast<ProgramId>(house_.programs.size() - 1);
}

void Linker::drop_last_program() {
  house_.programs.pop_back();
  house_.origins.pop_back();
  usages_.pop_back();
}

void Linker::link() {
  inputs_.resize(house_.variables.size());
  spread_need_for_copies();
  for (ProgramId id = 0; id < house_.programs.size(); ++id) link_program(id);
  rank_variables();
  for (GroupId id = 0; id < house_.groups.size(); ++id) index_never(id);
  for (Entity& entity : house_.entities) sort_unique(entity.groups);
  sort_unique(house_.open_groups);
  for (RuleId id = 0; id < house_.rules.size(); ++id) link_rule(id);
  for (Rule& rule : house_.rules) find_undoings(house_, rule);
}

/// The uses of a program and of the functions that it calls, each at the place in the program
/// itself that leads to it.
std::vector<Use> Linker::reach(ProgramId id) const {
  std::vector<Use> all = usages_[id].uses;
  std::set<ProgramId> seen;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Use call = all[at];
    if (call.kind != Use::Kind::call || !seen.insert(call.index).second) continue;
    for (const Use& inner : usages_[call.index].uses) all.push_back({inner.kind, inner.index, call.offset});
  }
  return all;
}

/// From each function that needs working copies to all who call it, however indirectly.
void Linker::spread_need_for_copies() {
  std::multimap<ProgramId, ProgramId> callers;
  std::vector<ProgramId> needy;
  for (ProgramId id = 0; id < usages_.size(); ++id) {
    if (house_.programs[id].needs_working_copies) needy.push_back(id);
    for (const Use& use : usages_[id].uses) {
      if (use.kind == Use::Kind::call) callers.emplace(use.index, id);
    }
  }
  for (std::size_t at = 0; at < needy.size(); ++at) {
    for (auto [each, end] = callers.equal_range(needy[at]); each != end; ++each) {
      if (!std::exchange(house_.programs[each->second].needs_working_copies, true)) needy.push_back(each->second);
    }
  }
}

void Linker::link_program(ProgramId id) {
  const Usage& usage = usages_[id];
  // What a function does is checked where it is called.
  if (usage.purity == Purity::script && usage.variable == kNone && usage.rule == kNone && usage.routine == kNone)
    return;
  const std::vector<Use> uses = reach(id);
  const bool uses_alarm = std::ranges::any_of(uses, [](const Use& use) { return asks(use, expr::Query::alarm); });
  for (const Use& use : uses) {
    if (usage.variable != kNone) inputs_[usage.variable].push_back(use);
    if (usage.rule != kNone && asks(use, expr::Query::refuse)) rule_calls_[usage.rule].refuses_in_script = true;
    if (usage.routine != kNone && asks(use, expr::Query::refuse))
      routine_calls_[usage.routine].refuses_in_script = true;
    if (usage.rule != kNone && use.kind == Use::Kind::read && Slot::unpack(use.index).kind == Slot::Kind::trigger) {
      house_.rules[usage.rule].uses_trigger = true;
    }
    check_use(id, use, uses_alarm);
  }
  if (uses_alarm && usage.variable != kNone) house_.variables[usage.variable].uses_alarm = true;
  if (uses_alarm && usage.rule != kNone) house_.rules[usage.rule].uses_alarm = true;
}

void Linker::check_use(ProgramId id, const Use& use, bool uses_alarm) {
  const Usage& usage = usages_[id];
  const auto report = [&](std::string problem, std::string hint) {
    diagnostics_.error(house_.sources.within(house_.origins[id], house_.programs[id].source, use.offset),
                       std::move(problem), std::move(hint));
  };
  if (use.kind == Use::Kind::call && use.index == id && !usage.computes.empty()) {
    report(expr::in_quotes(usage.computes) + " is derived from itself", "");
  }
  if (usage.purity == Purity::script) return;
  if (use.kind == Use::Kind::write || asks(use, expr::Query::perform_action) || asks(use, expr::Query::refuse)) {
    report("only a script can change anything", use.kind == Use::Kind::write || asks(use, expr::Query::perform_action)
                                                    ? "to compare, write ==; for a temporary value, use `local`"
                                                    : "");
  }
  if (usage.purity != Purity::watched) return;
  if (use.kind == Use::Kind::clock && !uses_alarm) {
    report("this reads the clock, and nothing would wake it as time passes",
           "use `between`, `for` or an `at` event; or put the test under the rule's `if`");
  }
  if (use.kind == Use::Kind::random) {
    report("this would give another result each time it is looked at",
           "draw the value in a script, and keep it in a variable");
  }
}

/// Orders the computed variables, inputs first, and reports those that are left in a cycle.
void Linker::rank_variables() {
  std::vector<std::vector<VariableId>> readers(house_.variables.size());
  std::vector<std::size_t> waiting(house_.variables.size());
  std::vector<VariableId> order;
  for (VariableId id = 0; id < house_.variables.size(); ++id) {
    for (const Use& use : inputs_[id]) {
      if (variable_read(use) == kNone) continue;
      readers[variable_read(use)].push_back(id);
      ++waiting[id];
    }
    if (waiting[id] == 0) order.push_back(id);
  }
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    house_.variables[order[rank]].rank = rank;
    for (const VariableId reader : readers[order[rank]]) {
      Variable& derived = house_.variables[reader];
      derived.is_private |= house_.variables[order[rank]].is_private &&
                            (derived.is_value() || derived.kind == Variable::Kind::for_each) &&
                            !public_variables_.contains(reader);
      if (--waiting[reader] == 0) order.push_back(reader);
    }
  }
  std::vector<bool> visited(house_.variables.size());
  for (VariableId id = 0; id < house_.variables.size(); ++id) {
    std::vector<VariableId> path;
    VariableId at = id;
    for (; waiting[at] > 0 && !visited[at];) {
      visited[at] = true;
      path.push_back(at);
      at = variable_read(*std::ranges::find_if(
          inputs_[at], [&](const Use& use) { return variable_read(use) != kNone && waiting[variable_read(use)] > 0; }));
    }
    std::string cycle;
    for (auto step = std::ranges::find(path, at); step != path.end(); ++step)
      cycle += house_.variables[*step].name + " -> ";
    if (cycle.empty()) continue;
    const Variable& variable = house_.variables[at];
    diagnostics_.error(variable.place, fmt::format("{} is derived from itself: {}{}", expr::in_quotes(variable.name),
                                                   cycle, variable.name));
  }
}

/// Tells everything that a `never` reads, however indirectly, that a write to it must be checked.
void Linker::index_never(GroupId id) {
  if (house_.groups[id].never == kNone) return;
  std::vector<Use> uses = reach(house_.groups[id].never);
  std::set<VariableId> seen;
  for (std::size_t at = 0; at < uses.size(); ++at) {
    const Use use = uses[at];
    if (use.kind == Use::Kind::entity) house_.entities[use.index].groups.push_back(id);
    if (use.kind == Use::Kind::query) house_.open_groups.push_back(id);
    if (variable_read(use) == kNone || !seen.insert(variable_read(use)).second) continue;
    Variable& variable = house_.variables[variable_read(use)];
    variable.groups.push_back(id);
    if (variable.kind == Variable::Kind::selection) house_.open_groups.push_back(id);
    if (variable.kind == Variable::Kind::list) {
      for (const Value& member : variable.initial.items()) house_.entities[member.as_entity()].groups.push_back(id);
    }
    uses.insert(uses.end(), inputs_[variable_read(use)].begin(), inputs_[variable_read(use)].end());
  }
}

void Linker::link_rule(RuleId id) {
  Rule& rule = house_.rules[id];
  Calls& own = rule_calls_[id];
  rule.hash = own.hash;
  rule.can_refuse = own.refuses || own.refuses_in_script;
  std::set<RoutineId> seen = own.routines;
  for (std::vector<RoutineId> open{seen.begin(), seen.end()}; !open.empty();) {
    const Calls& called = routine_calls_[open.back()];
    open.pop_back();
    rule.hash += called.hash;
    rule.can_refuse |= called.refuses || called.refuses_in_script;
    own.refuses_in_script |= called.refuses_in_script;
    rule.uses_trigger = true;
    for (const RoutineId next : called.routines) {
      if (seen.insert(next).second) open.push_back(next);
    }
  }
}

}  // namespace lamplighter::config
