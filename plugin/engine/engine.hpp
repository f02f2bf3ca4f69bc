#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/core.hpp"
#include "engine/inspect.hpp"
#include "engine/records.hpp"

namespace lamplighter::engine {

/// A house that runs. It does no I/O and reads no clock: the same inputs at the same times give
/// the same outcomes. A copy is an independent engine in the same state.
///
/// Each call returns an Outcome that is valid until the next.
class Engine {
 public:
  struct Options {
    /// For the random generator, if no saved one takes over.
    std::uint64_t seed = 0;
    Limits limits;
  };

  Engine(std::shared_ptr<const House> house, Options options);

  /// Before `start`: gives a switch, a bank or a stored variable another first value. Throws expr::Error.
  void preset(const std::string& name, const Value& value);

  /// Begins, from the records of an earlier run if there are any. What fell due since then waits
  /// until every adapter has caught up, or for 30 seconds.
  const Outcome& start(Now now, const std::vector<Record>& saved = {});

  /// Instead of `start`: goes on from records as if the engine had never stopped, for a driver whose
  /// adapters never did. There is no catching up and no `start` event.
  const Outcome& resume(Now now, const std::vector<Record>& saved);

  /// Handles the timers that are due, each as its own step, and then the input.
  const Outcome& step(Now now, const Input& input);

  /// Whether a reload to `next` would end a run for good, as opposed to keeping it in case its rule comes back.
  [[nodiscard]] bool would_end_runs(const House& next) const;
  /// Switches to an edited house. Rules run on, as edited or renamed. The effects of both houses come back
  /// numbered for the new one.
  const Outcome& reload(Now now, std::shared_ptr<const House> house);

  /// When `step` must be called again, on the steady clock.
  [[nodiscard]] std::optional<Millis> wake_at() const;

  [[nodiscard]] bool has_unsaved() const { return records_.has_changes(core_); }
  /// What has to be stored to bring the store up to date.
  std::vector<Record> take_unsaved();
  /// The same. If `sparing`, it is without devices that no rule reads: a large hub would otherwise keep the disk busy.
  void take_unsaved(bool sparing, const RecordSink& sink) { records_.take_changes(core_, sparing, sink); }

  /// The store has lost what it had, so everything is unsaved.
  void forget_saved() { records_.forget_stored(core_); }

  [[nodiscard]] const House& house() const { return *core_.house; }
  /// The whole state, for `resume`: also what is never stored, but nothing of a pack with `journal: false`.
  [[nodiscard]] std::vector<Record> snapshot() const;
  void snapshot(const RecordSink& sink) const { records_.all(core_, true, sink); }
  /// Whether Outcomes have notes.
  void set_tracing(bool on) { core_.is_tracing = on; }
  /// For a replay: what the random generator's state was.
  void set_random(std::uint64_t state) { core_.state.counters.random.state = state; }
  /// For reading the state.
  [[nodiscard]] const Core& core() const { return core_; }

  /// Evaluates an expression of the house's on the present state, changing nothing. Entities in
  /// the result become their states. Throws expr::Error.
  Value evaluate(const expr::Program& program);

  struct Evaluated {
    Value value;
    /// What it read. Nothing if that is not all that it depends on.
    std::optional<std::vector<Glimpse>> basis;
  };
  /// The same for a program with parameters, at the place of a pack with this prefix.
  Evaluated evaluate(const expr::Program& program, std::span<const Value> arguments, std::string_view prefix);
  /// How the tests and events of a rule's instance stand. It changes nothing.
  std::vector<std::pair<std::string, Finding>> inspect(InstanceId instance) {
    return inspect_instance(core_, instance);
  }

 private:
  void begin_call();
  void catch_up(Now now, Origin origin = Origin::live);
  void review_everything(Origin origin, const std::function<void()>& first = {});
  void finish_starting();
  [[nodiscard]] Millis next_deadline() const;
  void end_removed_runs(const House& next);
  void renumber_effects(const Core& old);

  Core core_;
  Records records_;
};

}  // namespace lamplighter::engine
