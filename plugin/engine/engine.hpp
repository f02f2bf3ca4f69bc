#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/view.hpp"
#include "expr/limits.hpp"

namespace lamplighter::engine {

class Records;

/// What one rule may do in one step before it is stopped as a runaway.
struct Limits {
  std::uint32_t rounds = 100;
  std::uint32_t actions = 100'000;
  /// Past this many, the writes that a rule might refuse are refused unseen.
  std::uint32_t refusals = 100;
  std::int64_t instructions = expr::limits::kInstructions;
};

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
    /// For tests: after each call, every part checks its own invariants, and throws std::logic_error if one is broken.
    bool checks_itself = false;
    /// For scenarios and `verify`, which ask what a rule would do if it were live.
    bool lifts_shadow = false;
  };

  Engine(std::shared_ptr<const House> house, Options options);
  Engine(const Engine& other);
  Engine(Engine&& other) noexcept;
  Engine& operator=(const Engine& other);
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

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

  /// Whether something that is worth at least this may have changed.
  [[nodiscard]] bool has_unsaved(Worth least = Worth::reading) const;
  /// What has to be stored to bring the store up to date.
  std::vector<Record> take_unsaved();
  /// The same, but nothing unless a change is worth at least this. Otherwise the readings come too, so that the store
  /// holds whole steps. Unused devices come only if they are asked for.
  void take_unsaved(Worth least, const RecordSink& sink);
  /// The store has lost what it had, so everything is unsaved.
  void forget_saved();
  /// The whole state, for `resume`: also what is never stored, but nothing of a pack with `journal: false`.
  [[nodiscard]] std::vector<Record> snapshot() const;
  void snapshot(const RecordSink& sink) const;

  /// Whether Outcomes have notes.
  void set_tracing(bool on);
  /// For a replay: what the random generator's state was.
  void set_random(std::uint64_t state);

  [[nodiscard]] const House& house() const { return view_.house(); }
  /// The read-only view of the state. It lasts as long as the engine, across reloads too.
  [[nodiscard]] const HouseView& core() const { return view_; }

  /// Evaluates an expression of the house's on the present state, changing nothing. Entities in
  /// the result become their states. Throws expr::Error.
  Value evaluate(const expr::Program& program);

  struct Evaluated {
    Value value;
    /// What it read. Nothing if that is not all that it depends on.
    std::optional<std::vector<Dependency>> basis;
    /// It read a private variable, or asked about a private rule.
    bool is_private = false;
  };
  /// The same for a program with parameters, at the place of a pack with this prefix.
  Evaluated evaluate(const expr::Program& program, std::span<const Value> arguments, std::string_view prefix);
  /// How the parts of a rule's instance stand, labelled `when`, `on` and `if`; for a `keep`, `line 1` and on. It
  /// changes nothing.
  std::vector<std::pair<std::string, ConditionStatus>> inspect(InstanceId instance);

 private:
  class Running;
  friend class Probe;

  void adopt(std::unique_ptr<Running> running);
  Parts& parts();
  [[nodiscard]] const Records& records() const;

  std::unique_ptr<Running> running_;
  HouseView view_;
};

}  // namespace lamplighter::engine
