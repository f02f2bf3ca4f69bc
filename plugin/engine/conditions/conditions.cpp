#include "engine/conditions/conditions.hpp"

#include <algorithm>

#include "engine/conditions/schedules.hpp"

namespace lamplighter::engine {

using config::Condition;
using expr::truth_from;

class Conditions::Stopwatch final : public config::Stopwatch {
 public:
  Stopwatch(Conditions& conditions, const Condition& condition, Memory& memory)
      : conditions_{conditions},
        evaluation_{conditions.evaluation_},
        in_{conditions.in_},
        condition_{condition},
        memory_{memory} {}

  [[nodiscard]] Millis now() const override { return in_.clock.now(); }
  Millis length_of(const config::Field& duration) override { return evaluation_.duration(duration); }
  Truth second() override { return conditions_.verdict(condition_.parts[1]); }
  void wake_after(const config::Field& duration) override {
    evaluation_.wake_at(now() + std::max<Millis>(length_of(duration), 1));
  }

  void restart() override {
    memory_.since = now();
    memory_.begun = in_.counters.latest();
    memory_.origin = in_.step.origin();
  }

  bool has_elapsed(const config::Field& duration) override {
    const Millis deadline = memory_.since + length_of(duration);
    const bool is_over = deadline == memory_.since || evaluation_.is_due(deadline);
    if (is_over) in_.step.stem_from(memory_.origin);
    if (is_over && in_.startup.spans_unknown_outage(memory_.begun)) in_.step.stem_from(Origin::late);
    evaluation_.stale |= !is_over && deadline <= now();
    return is_over;
  }

 private:
  Conditions& conditions_;
  Evaluation& evaluation_;
  const Evaluator& in_;
  const Condition& condition_;
  Memory& memory_;
};

Truth Conditions::evaluate(const Condition& condition, std::span<const std::uint32_t> inbox) {
  // An event is true for an instant: one pass with it, and one without.
  for (const std::uint32_t position : inbox) {
    if (memories_.empty()) break;
    current_ = &in_.scheduler.happened()[position];
    pulsed_ = false;
    verdict(condition);
    current_ = nullptr;
    if (pulsed_) verdict(condition);
  }
  pulsed_ = false;
  const Truth result = verdict(condition);
  return pulsed_ ? verdict(condition) : result;
}

std::vector<Match> Conditions::matches(const config::Event& event, std::span<const std::uint32_t> inbox,
                                       bool describe) {
  std::vector<Match> found;
  try {
    events_.listen(event);
    found = events_.match_state(event, describe);
    for (const std::uint32_t position : inbox) {
      const Occurrence& occurrence = in_.scheduler.happened()[position];
      if (std::optional<Value> trigger = events_.match(event, occurrence, describe))
        found.push_back({std::move(*trigger), &occurrence});
    }
  } catch (const expr::Error& error) {
    if (!owner_) throw;
    in_.alerts.fault(event.place, *owner_, error);
  }
  return found;
}

Truth Conditions::verdict(const Condition& condition) {
  try {
    Evidence* evidence = evaluation_.evidence;
    if (evidence == nullptr) return by_kind(condition);

    const Truth result = by_kind(condition);
    // An event makes two passes, and the second is how things stand.
    std::erase_if(evidence->verdicts,
                  [&](const Evidence::Verdict& earlier) { return earlier.condition == &condition; });
    evidence->verdicts.push_back({&condition, result});
    return result;
  } catch (const expr::Error& error) {
    if (!owner_) throw;
    if (!evaluation_.stale) in_.alerts.fault(condition.place, *owner_, error);
    return Truth::unknown;
  }
}

Truth Conditions::by_kind(const Condition& condition) {
  switch (condition.kind) {
    case Condition::Kind::expression: return evaluation_.truth(evaluation_.run(condition.index));
    case Condition::Kind::all:
    case Condition::Kind::any:
    case Condition::Kind::one: return combination(condition);
    case Condition::Kind::negation: {
      const Truth inner = verdict(condition.parts[0]);
      return inner == Truth::unknown ? inner : truth_from(inner == Truth::no);
    }
    case Condition::Kind::rule: return truth_from(evaluation_.is_rule_set(condition.index));
    case Condition::Kind::tracked: {
      const std::uint32_t memory = in_.instances.rule_of(evaluation_.instance).tracked[condition.index].memory;
      return in_.instances[evaluation_.instance].memories[memory].output;
    }
    case Condition::Kind::assumed: {
      const Truth inner = verdict(condition.parts[0]);
      return inner == Truth::unknown ? truth_from(condition.index == 1) : inner;
    }
    case Condition::Kind::window: return window(condition);
    case Condition::Kind::event: return happening(*condition.event);
    case Condition::Kind::timed: return timed(condition);
  }
  return Truth::unknown;
}

/// Every part is evaluated, so that the timed ones never miss a change.
Truth Conditions::combination(const Condition& condition) {
  std::size_t yes = 0;
  std::size_t unknown = 0;
  for (const Condition& part : condition.parts) {
    const Truth result = verdict(part);
    yes += result == Truth::yes ? 1 : 0;
    unknown += result == Truth::unknown ? 1 : 0;
    const bool decided =
        result == truth_from(condition.kind == Condition::Kind::any) && condition.kind != Condition::Kind::one;
    if (decided && memories_.empty()) return result;
  }
  const std::size_t least = condition.kind == Condition::Kind::all ? condition.parts.size() : 1;
  const std::size_t most = condition.kind == Condition::Kind::one ? 1 : condition.parts.size();
  if (yes + unknown < least || yes > most) return Truth::no;
  return yes >= least && yes + unknown <= most ? Truth::yes : Truth::unknown;
}

Truth Conditions::window(const Condition& condition) {
  const std::optional<config::Schedule> schedule = schedule_of(evaluation_, *condition.timing, Timed::window);
  if (!schedule || !in_.clock.is_set()) return Truth::unknown;
  const auto [is_open, changes] = schedule->window_at(in_.clock.wall());
  const Truth result = truth_from(is_open);
  evaluation_.wake_at(in_.clock.elapsed_at(changes));
  // A window that opened or shut in an outage fell due then, like any timer.
  if (condition.memory != kNone && std::exchange(memories_[condition.memory].output, result) != result)
    evaluation_.stale |= in_.startup.is_starting();
  return result;
}

Truth Conditions::happening(const config::Event& event) {
  events_.listen(event);
  const bool now =
      !events_.match_state(event, false).empty() || (current_ != nullptr && events_.match(event, *current_, false));
  pulsed_ |= now;
  saw_event_ |= now;
  return truth_from(now);
}

Truth Conditions::timed(const Condition& condition) {
  using CountEvent = config::TimedOption::CountEvent;
  const config::TimedOption& option = *condition.option;
  Memory& memory = memories_[condition.memory];
  const Truth before = config::hold(memory.input, verdict(condition.parts[0]));
  const config::Edge edge{.is_true = memory.input == Truth::yes,
                          .rose = memory.input == Truth::yes && before != Truth::yes,
                          .fell = memory.input == Truth::no && before == Truth::yes,
                          .is_first = before == Truth::unknown};
  const CountEvent event = evaluation_.evidence != nullptr ? option.count_event(memory, edge) : CountEvent::none;
  if (event != CountEvent::none) {
    evaluation_.evidence->counts.push_back({&condition, evaluation_.duration(option.duration),
                                            event == CountEvent::broke ? in_.clock.now() - memory.since : -1});
  }
  Stopwatch watch{*this, condition, memory};
  return memory.output = option.update(memory, edge, watch);
}

}  // namespace lamplighter::engine
