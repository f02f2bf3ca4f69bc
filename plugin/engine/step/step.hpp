#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/step/uses.hpp"

namespace lamplighter::engine {

/// What a step, or anything that follows from it, goes back to. Guarded commands follow only from `live`.
enum class Origin : std::uint8_t {
  live,  ///< Something that has just happened.
  late,  ///< Something that happened, or fell due, in an outage.
  load,  ///< Rules were loaded, edited or enabled.
};

/// What one rule has used up in this step.
struct Budget {
  std::uint64_t step = 0;
  std::uint64_t last_round = 0;
  std::uint32_t rounds = 0;
  std::uint32_t actions = 0;
  std::int64_t instructions = 0;
  bool stopped = false;
};

/// A rule's `refuse`.
struct Refusal {
  RuleId rule = kNone;
  /// The write's number in the step.
  Sequence write = 0;
  std::string reason;
  /// The run's `log` and `notify` before it, which are sent all the same.
  std::vector<Effect> messages;
  /// It also stands for every later write of the step that a rule might refuse.
  bool is_sweeping = false;
};

/// Empties a list that lasts for one step. Its memory is kept for the next, unless a step that touched the whole
/// house has made it large.
template <class Item>
void recycle(std::vector<Item>& list) {
  constexpr std::size_t kUsual = 256;
  list.clear();
  if (list.capacity() > kUsual) list.shrink_to_fit();
}

struct StepUses {
  const House& house_;
};

/// What lasts for one call of the engine, one step of that call, or one attempt at that step.
class Step : Uses<StepUses> {
 public:
  /// Why a step is played, if not for an input.
  struct Turn {
    /// When several deadlines are overdue, each gets its own step, oldest first. This is that step's.
    Millis due = kNever;
    /// Everything is evaluated afresh: the clock or the zone may have moved.
    bool replans = false;
  };
  /// Who made the latest change. Derived values inherit it.
  struct Source {
    Actor by = Actor::person;
    bool is_quiet = false;
  };

  Step(const StepUses& uses, Limits limits) : Uses{uses}, limits_{limits} {}

  void begin_call();
  Outcome& outcome() { return outcome_; }
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  void emit(Effect effect) { outcome_.effects.push_back(std::move(effect)); }
  void log(Severity severity, std::string text) { emit(Log{severity, house_.unloggable.redact(std::move(text))}); }
  /// The request of this call is open until a rule takes it.
  void open_request() { has_open_request_ = true; }
  bool take_request() { return std::exchange(has_open_request_, false); }

  [[nodiscard]] const Turn& turn() const { return turn_; }
  void set_turn(Turn turn) { turn_ = turn; }
  [[nodiscard]] bool is_timer() const { return turn_.due != kNever && !turn_.replans; }
  /// The house is about to be replaced, so its runs cannot wait for anything.
  [[nodiscard]] bool is_reloading() const { return is_reloading_; }
  void begin_reload();

  void begin_attempt();
  void begin_round();
  [[nodiscard]] std::uint64_t round() const { return round_; }
  [[nodiscard]] Origin origin() const { return attempt_.origin; }
  void set_origin(Origin origin) { attempt_.origin = origin; }
  /// Once anything in a step goes back to an outage or a load, so does all that comes after.
  void stem_from(Origin cause) { attempt_.origin = std::max(attempt_.origin, cause); }
  /// A rule has been enabled, so the next round is a load.
  void note_enabling() { attempt_.has_enabled = true; }
  [[nodiscard]] Source source() const { return attempt_.source; }
  void set_source(Source source) { attempt_.source = source; }

  [[nodiscard]] const Limits& limits() const { return limits_; }
  Budget& budget_of(RuleId rule) {
    Budget& budget = budgets_[rule];
    if (budget.step != number_) budget = {.step = number_};
    return budget;
  }
  void renew_budgets() { ++number_; }
  [[nodiscard]] std::size_t rules_evaluated() const;

  /// Writes are numbered from 1 in each attempt.
  Sequence next_write() { return ++attempt_.writes; }
  /// Ends this attempt.
  void refuse(Refusal refusal);
  [[nodiscard]] bool is_refused() const { return attempt_.refusal.has_value(); }
  /// Drops the effects and notes of a refused attempt, and keeps its refusal for the next.
  void roll_back();
  /// Of the earlier attempts.
  [[nodiscard]] const std::vector<Refusal>& refusals() const { return refusals_; }
  std::vector<Refusal> take_refusals();

  /// The effects of `old` come before this engine's own.
  void carry_over(const Step& old, const Renumbering& renumbering);

 private:
  struct Attempt {
    /// How many the Outcome had before it.
    std::size_t effects = 0;
    std::size_t notes = 0;
    Origin origin = Origin::live;
    Source source;
    Sequence writes = 0;
    bool has_enabled = false;
    std::optional<Refusal> refusal;
  };

  Limits limits_;
  Outcome outcome_;
  bool has_open_request_ = false;
  bool is_reloading_ = false;
  Turn turn_;
  Attempt attempt_;
  std::uint64_t number_ = 0;
  std::uint64_t round_ = 0;
  std::vector<Budget> budgets_{house_.rules.size()};
  std::vector<Refusal> refusals_;
  std::uint32_t retries_ = 0;
};

}  // namespace lamplighter::engine
