#pragma once

#include <optional>
#include <span>

#include "engine/conditions/events.hpp"

namespace lamplighter::engine {

/// Evaluates the conditions and events of one owner, and keeps its memories up to date. An `inbox` lists the
/// occurrences of this round that its events may match.
class Conditions {
 public:
  /// An expression that fails is unknown, and raises an alert that names `owner`. With no owner, it is thrown.
  Conditions(Evaluation& evaluation, Memories& memories, std::optional<std::string_view> owner, Sequence after = 0)
      : evaluation_{evaluation},
        in_{evaluation.in},
        memories_{memories},
        events_{evaluation, memories, owner, after},
        owner_{owner} {}

  Truth evaluate(const config::Condition& condition, std::span<const std::uint32_t> inbox = {});

  /// Listens for an event, and returns a trigger for each time that it happened in this round.
  /// The triggers are null unless `describe`.
  std::vector<Match> matches(const config::Event& event, std::span<const std::uint32_t> inbox, bool describe);

  [[nodiscard]] Memories& memories() const { return memories_; }
  /// What was evaluated on stale values is evaluated again, so it must leave no mark; but an event comes once.
  [[nodiscard]] bool should_remember() const { return !evaluation_.stale || saw_event_ || events_.has_noted(); }

 private:
  class Stopwatch;

  Truth verdict(const config::Condition& condition);
  Truth by_kind(const config::Condition& condition);
  Truth combination(const config::Condition& condition);
  Truth window(const config::Condition& condition);
  Truth happening(const config::Event& event);
  Truth timed(const config::Condition& condition);

  Evaluation& evaluation_;
  const Evaluator& in_;
  Memories& memories_;
  Events events_;
  std::optional<std::string_view> owner_;
  /// The occurrence that events see in this pass over a condition, and whether one of them matched.
  const Occurrence* current_ = nullptr;
  bool pulsed_ = false;
  bool saw_event_ = false;
};

/// For a condition that is read once, where it is reached.
inline Truth evaluate_once(Evaluation& evaluation, const config::Condition& condition) {
  Memories none;
  return Conditions{evaluation, none, evaluation.in.instances.rule_of(evaluation.instance).name}.evaluate(condition);
}

}  // namespace lamplighter::engine
