#include "engine/state/variables.hpp"

#include <algorithm>

#include "expr/freeze.hpp"

namespace lamplighter::engine {

Variables::Variables(const VariablesUses& uses) : Uses{uses} {
  for (const config::Variable& variable : house_.variables) {
    const bool has_value = !variable.is_computed() || variable.kind == config::Variable::Kind::selection;
    rows_.add({has_value ? Facts{.value = variable.initial, .available = true} : Facts{}, Memories(variable.memories)});
  }
}

std::optional<std::size_t> Variables::position_in(VariableId list, EntityId entity) const {
  const auto position = [&](const expr::Items& members) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(members, entity, &Value::as_entity);
    return found == members.end() ? std::nullopt : std::optional{static_cast<std::size_t>(found - members.begin())};
  };
  std::optional<std::size_t> found = position(members_of(list));
  for (const std::vector<Occurrence>* occurrences : {&scheduler_.happened(), &scheduler_.upcoming()}) {
    for (std::size_t at = 0; !found && at < occurrences->size(); ++at) {
      const Occurrence& change = (*occurrences)[at];
      if (change.kind == Occurrence::Kind::variable && change.subject == list)
        found = position(change.before.value.items());
    }
  }
  return found;
}

VariableState& Variables::edit_value(VariableId id) {
  const bool is_derived = house_.variables[id].kind == config::Variable::Kind::derived;
  return rows_.edit(id, is_derived ? &unsaved_.derived : &unsaved_.variables);
}

bool Variables::set(VariableId id, const Value& value, Occurrence& change) {
  const Facts& before = rows_[id].facts;
  const bool differs = value.is_unknown() ? before.available
                                          : !before.available || !same_data(before.value, value, true) ||
                                                before.value.is_missing() != value.is_missing();
  if (!differs && !change.written) return false;
  change.kind = Occurrence::Kind::variable;
  change.subject = id;
  // From its first write on, it no longer follows its `initial`.
  if (!differs && before.touched == 0) rows_.edit(id).facts.touched = counters_.next();
  change.before = change.after = before;
  if (!differs) return true;
  change.after.available = !value.is_unknown();
  if (change.after.available) change.after.value = value;
  change.after.changed_at = clock_.wall();
  change.after.touched = counters_.next();
  edit_value(id).facts = change.after;
  scheduler_.changed({Cell::Kind::variable, id});
  step_.outcome().variables.push_back(id);
  return true;
}

void Variables::remember(VariableId id, Memories memories) {
  if (memories != rows_[id].memories) rows_.edit(id).memories = std::move(memories);
}

void Variables::remember(VariableId id, config::ValueHistory history) {
  if (!rows_[id].history || history != *rows_[id].history)
    edit_value(id).history = std::make_shared<const config::ValueHistory>(std::move(history));
}

void Variables::preset(VariableId id, const Value& value) {
  rows_.edit(id).facts = {.value = value, .available = true, .touched = counters_.next()};
}

void Variables::begin_after_outage(Millis last_seen) {
  // No rule could have put right what nobody was watching.
  for (const config::Invariant& each : house_.invariants)
    restart_counts(*house_.variables[each.condition].test, clock_.now(), rows_.edit(each.condition).memories);
  for (VariableId id = 0; id < size(); ++id) {
    if (!rows_[id].history) continue;
    config::ValueHistory history = *rows_[id].history;
    history.watched_until = std::min(history.watched_until, last_seen);
    remember(id, std::move(history));
  }
}

void Variables::age(const Ageing& ageing) {
  for (VariableId id = 0; id < size(); ++id) {
    if (const auto& condition = house_.variables[id].test) ageing.age(*condition, rows_.edit(id).memories);
    if (!rows_[id].memories.empty()) ageing.age_holds(rows_.edit(id).memories);
    if (!rows_[id].history) continue;
    config::ValueHistory history = *rows_[id].history;
    history.age(ageing.by, ageing.startup.started_at());
    remember(id, std::move(history));
  }
}

void Variables::digest(Digest& digest, VariableId id) const {
  // `verify` claims no proof of a house whose statistics matter.
  const auto& [facts, memories, history] = rows_[id];
  // No expression can read when a variable changed.
  digest.add(facts.available);
  if (facts.available || digest.scope.remembered_variables.contains(id)) digest.timeless(facts.value);
  if (const auto& condition = house_.variables[id].test) digest_memories(digest, *condition, memories);
}

void Variables::check() const {
  for (VariableId id = 0; id < size(); ++id) {
    ensure(rows_[id].memories.size() == house_.variables[id].memories, "a condition has all its memories");
    ensure(!house_.variables[id].is_entity_list() || std::ranges::all_of(members_of(id), &Value::is_entity),
           "a group holds only entities");
  }
}

}  // namespace lamplighter::engine
