#pragma once

#include <functional>

#include "engine/rules/for_each.hpp"
#include "engine/rules/handovers.hpp"
#include "engine/rules/rules.hpp"

namespace lamplighter::engine {

struct RoundsUses {
  const House& house_;
  const Evaluator& evaluator_;
  UndoLog& undo_;
  Step& step_;
  Scheduler& scheduler_;
  Entities& entities_;
  Tracer& tracer_;
  Alerts& alerts_;
  Derived& derived_;
  Constraints& constraints_;
  Pipeline& pipeline_;
  Upkeep& upkeep_;
  Runs& runs_;
  ForEach& for_each_;
  Handovers& handovers_;
  Rules& rules_;
};

/// Plays steps. A step is the unit that budgets are counted in and that clients see whole.
class Rounds : Uses<RoundsUses> {
 public:
  using Uses::Uses;

  /// `begin` makes the step's first change, and rounds follow until the house is at rest.
  ///
  /// If a rule refuses a write, the step is undone and played again with that write turned down where it is made. So
  /// its writer gets the reason, and nothing else ever sees it.
  void play_step(const std::function<void()>& begin);

 private:
  void settle();
  /// Brings everything but the rules up to date.
  void prepare();
  /// Returns the position of the first.
  std::uint32_t deliver_upcoming();
  /// A button is on for the one round in which its press is evaluated.
  void release_buttons();
  void pass_on(Refusal& refusal);

  bool may_refuse_ = std::ranges::any_of(house_.rules, &config::Rule::can_refuse);
};

}  // namespace lamplighter::engine
