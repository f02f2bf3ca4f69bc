#pragma once

#include <utility>
#include <vector>

#include "engine/step/clock.hpp"
#include "engine/step/undo.hpp"

namespace lamplighter::engine {

struct StartupUses {
  const House& house_;
  const Clock& clock_;
  UndoLog& undo_;
};

/// The time from a start until the hubs have caught up: what has not been heard from, and what waits for it.
class Startup : Uses<StartupUses> {
 public:
  using Uses::Uses;
  using HeldFirings = std::vector<std::pair<InstanceId, Value>>;

  /// `latest` is the last sequence number from before the start.
  void begin(Sequence latest);
  /// Once the saved state is there.
  void await_all(std::size_t entities);
  /// When it ends though some hubs have not caught up; kNever once it has.
  [[nodiscard]] Millis deadline() const;
  [[nodiscard]] bool is_ready() const;
  /// For `verify`: makes this moment its deadline.
  void run_out() { phase_.started_at -= deadline() - clock_.now(); }
  /// Returns, for each adapter, whether it has not caught up.
  std::vector<bool> finish();

  [[nodiscard]] bool is_starting() const { return phase_.is_starting; }
  [[nodiscard]] Millis started_at() const { return phase_.started_at; }
  [[nodiscard]] bool is_before_start(Sequence sequence) const { return sequence <= phase_.started_after; }
  /// Whether what began at this sequence number may be far older than it seems.
  [[nodiscard]] bool spans_unknown_outage(Sequence begun) const {
    return is_before_start(begun) && !clock_.knows_outage();
  }
  /// What fell due in an outage waits until the hubs have caught up.
  [[nodiscard]] bool has_reached(Millis deadline) const {
    return deadline <= clock_.now() && (!phase_.is_starting || deadline > phase_.started_at);
  }

  [[nodiscard]] bool awaits(AdapterId adapter) const { return adapter != kNone && (*awaited_)[adapter]; }
  void note_caught_up(AdapterId adapter) { awaited_.edit()[adapter] = false; }
  /// Whether a device has not been heard from since the start.
  [[nodiscard]] bool is_unheard(EntityId entity) const { return entity < unheard_->size() && (*unheard_)[entity]; }
  void note_heard(EntityId entity) {
    if (is_unheard(entity)) unheard_.edit()[entity] = false;
  }
  /// Whether a variable was worked out from something that is out of date.
  [[nodiscard]] bool is_stale(VariableId variable) const { return (*stale_)[variable]; }
  void set_stale(VariableId variable, bool is_stale) { stale_.edit()[variable] = is_stale; }

  /// How often rules have been loaded or enabled. They have yet to see the devices that were away then.
  [[nodiscard]] std::uint64_t loads() const { return *loads_; }
  void note_load() { ++loads_.edit(); }

  /// Keeps a firing whose `if` read something out of date. Returns false if too many are waiting already.
  bool hold(InstanceId instance, const Value& trigger);
  [[nodiscard]] const HeldFirings& held() const { return *held_; }
  /// Takes the triggers of an instance's held firings.
  std::vector<Value> release(InstanceId instance);
  void drop_held() { held_.edit().clear(); }

  void carry_over(const Startup& old, const Renumbering& renumbering);
  void check() const;

 private:
  /// It changes only between steps.
  struct Phase {
    bool is_starting = false;
    Millis started_at = 0;
    Sequence started_after = 0;
  };

  Phase phase_;
  Undoable<std::vector<bool>> awaited_{undo_, std::vector<bool>(house_.adapters.size())};
  Undoable<std::vector<bool>> unheard_{undo_};
  Undoable<std::vector<bool>> stale_{undo_, std::vector<bool>(house_.variables.size())};
  Undoable<std::uint64_t> loads_{undo_};
  Undoable<HeldFirings> held_{undo_};
};

}  // namespace lamplighter::engine
