#include "engine/derived.hpp"

#include <algorithm>

#include "engine/judge.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using VariableKind = config::Variable::Kind;

/// How often one variable may be worked out in one go. Ranks make once enough, unless groups that
/// select by `matchEntities` chase each other.
constexpr std::size_t kMostPasses = 20;

/// Judges the entities that changed, or all of them. An unknown verdict keeps the last.
Value select(Evaluation& evaluation, VariableId id, Attention attention) {
  Core& core = evaluation.core;
  const config::Variable& variable = core.house->variables[id];
  std::vector<EntityId>& candidates = attention.inbox;
  for (EntityId entity = 0; attention.whole && entity < core.state.entities.size(); ++entity)
    candidates.push_back(entity);
  const auto id_of = [&](const Value& member) -> const std::string& {
    return core.state.entities[member.as_entity()].id;
  };
  Value members = expr::working_copy(core.state.variables[id].facts.value);
  for (const EntityId entity : candidates) {
    evaluation.item = Value::entity(entity);
    evaluation.unwatched = entity;
    Truth verdict = Truth::no;
    try {
      if (core.state.entities[entity].exists) verdict = evaluation.truth(evaluation.field(variable.source));
    } catch (const expr::Error& error) {
      if (!evaluation.stale) core.fault(variable.place, variable.name, error);
    }
    const expr::Items& known = members.as_array().unfilled ? members.as_array().original.items() : members.items();
    const auto at = std::ranges::lower_bound(known, core.state.entities[entity].id, {}, id_of) - known.begin();
    const bool is_member = at < std::ssize(known) && known[static_cast<std::size_t>(at)].as_entity() == entity;
    if (verdict == Truth::unknown || is_member == (verdict == Truth::yes)) continue;
    expr::Items& items = members.as_array().edit();
    if (is_member) {
      items.erase(items.begin() + at);
    } else {
      items.insert(items.begin() + at, evaluation.item);
    }
  }
  return expr::freeze(std::move(members));
}

Value judge_condition(Evaluation& evaluation, VariableId id, const Attention& attention) {
  Core& core = evaluation.core;
  Memories memories = core.state.variables[id].memories;
  Judge judge{evaluation, memories};
  judge.owner = core.house->variables[id].name;
  const Truth verdict = judge.follow(*core.house->variables[id].test, attention.inbox);
  if (judge.should_remember() && memories != core.state.variables[id].memories)
    core.state.variables.edit(id).memories = std::move(memories);
  return verdict == Truth::unknown ? Value::unknown() : Value{verdict == Truth::yes};
}

void refresh(Core& core, VariableId id) {
  const config::Variable& variable = core.house->variables[id];
  Attention attention = std::exchange(core.variable_attention[id], {.whole = false});
  Evaluation evaluation{core};
  evaluation.watcher = {Watcher::Kind::variable, id};
  evaluation.prefix = std::string_view{variable.name}.substr(0, variable.name.rfind('.') + 1);
  evaluation.may_read_clock = variable.uses_alarm;
  if (variable.kind != VariableKind::selection || attention.whole) {
    core.watchers.begin(evaluation.watcher);
  } else {
    evaluation.wake = core.timers.of(evaluation.watcher);
  }
  Trail trail;
  const bool traces = core.is_tracing && variable.is_journaled;
  if (traces) evaluation.trail = &trail;
  Value value = Value::unknown();
  try {
    if (variable.kind == VariableKind::derived)
      value = config::to_variable(variable.type, evaluation.data(variable.source));
    if (variable.kind == VariableKind::roster) value = evaluation.field(variable.source);
    if (variable.kind == VariableKind::condition) value = judge_condition(evaluation, id, attention);
    if (variable.kind == VariableKind::selection) value = select(evaluation, id, std::exchange(attention, {}));
  } catch (const expr::Error& error) {
    if (!evaluation.stale) core.fault(variable.place, variable.name, error);
  }
  if (core.stale[id] != evaluation.stale) core.notify({Cell::Kind::variable, id});
  core.stale[id] = evaluation.stale;
  core.set_timer(evaluation.watcher, evaluation.wake);
  const std::size_t occurrences = core.agenda.occurrences.size();
  NoteId cause =
      traces ? latest_cause(core, trail,
                            variable.kind == VariableKind::condition ? attention.inbox : std::vector<std::uint32_t>{})
             : kNone;
  if (traces && variable.is_value()) {
    trace_counts(core, speaker_of(variable), trail, cause);
    if (!same_data(value, core.state.variables[id].facts.current(), true))
      cause = trace_finding(core, speaker_of(variable), Note::Kind::link, "was worked out", trail, cause);
  }
  const Because because{core, cause};
  set_variable(core, id, value, {.by = core.latest_actor, .quiet = core.latest_is_quiet});
  if (variable.kind == VariableKind::roster && core.agenda.occurrences.size() > occurrences)
    core.agenda.rosters.push_back(variable.rule);
}

}  // namespace

void refresh_variables(Core& core) {
  for (std::size_t left = kMostPasses * core.house->variables.size(); !core.agenda.variables.empty();) {
    const VariableId id = core.agenda.variables.top().second;
    core.agenda.variables.pop();
    if (left > 0) {
      --left;
      refresh(core, id);
    } else {
      core.variable_attention[id].queued = false;
      core.fault(core.house->variables[id].place, core.house->variables[id].name, "its value never settles");
    }
  }
}

}  // namespace lamplighter::engine
