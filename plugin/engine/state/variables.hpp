#pragma once

#include <optional>

#include "engine/schedule/scheduler.hpp"
#include "engine/state/memories.hpp"
#include "engine/step/counters.hpp"

namespace lamplighter::engine {

struct VariableState {
  Facts facts;
  Memories memories;
  /// Of a statistic. Copies of an engine share it.
  std::shared_ptr<const config::ValueHistory> history = {};
};

struct VariablesUses {
  const House& house_;
  const Clock& clock_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Counters& counters_;
  Step& step_;
  Scheduler& scheduler_;
};

/// The values of all that config::Variable describes: stored and derived values, named conditions, and lists.
class Variables : Uses<VariablesUses> {
 public:
  explicit Variables(const VariablesUses& uses);

  [[nodiscard]] VariableId size() const { return rows_.size(); }
  const VariableState& operator[](VariableId id) const { return rows_[id]; }
  [[nodiscard]] const expr::Items& members_of(VariableId list) const { return rows_[list].facts.value.items(); }
  /// An entity's place in a list, or the one that it had if it has just left.
  [[nodiscard]] std::optional<std::size_t> position_in(VariableId list, EntityId entity) const;

  /// Stores a value, and wakes its readers if it differs. `change` says who made it, and is filled in. Returns
  /// whether it is to be published.
  bool set(VariableId id, const Value& value, Occurrence& change);
  void remember(VariableId id, Memories memories);
  void remember(VariableId id, config::ValueHistory history);
  /// Before the start.
  void preset(VariableId id, const Value& value);

  void restore(VariableId id, VariableState state) { rows_.edit(id) = std::move(state); }
  /// No value has been watched since `last_seen`.
  void begin_after_outage(Millis last_seen);
  void age(const Ageing& ageing);
  void digest(Digest& digest, VariableId id) const;
  void check() const;

 private:
  VariableState& edit_value(VariableId id);

  Table<VariableState> rows_{undo_, 0, &unsaved_.variables};
};

}  // namespace lamplighter::engine
