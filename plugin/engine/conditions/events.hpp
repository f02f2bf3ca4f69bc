#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/conditions/evaluation.hpp"
#include "model/time/schedule.hpp"

namespace lamplighter::engine {

/// That an event has happened.
struct Match {
  Value trigger;
  /// Null if the clock or an expression has brought it.
  const Occurrence* occurrence = nullptr;
  /// The key of the Hold that it ends, if any.
  std::string hold = {};
};

/// Matches events with this round's occurrences and with the clock. It tells the evaluation what to watch and when to
/// wake, and throws expr::Error.
class Events {
 public:
  /// Occurrences up to `after` are too early to count. An `if` that fails raises an alert that names `owner`.
  Events(Evaluation& evaluation, Memories& memories, std::optional<std::string_view> owner, Sequence after)
      : evaluation_{evaluation}, in_{evaluation.in}, memories_{memories}, owner_{owner}, after_{after} {}

  void listen(const config::Event& event);
  /// The trigger, if the occurrence matches. It may be null unless `describe`.
  std::optional<Value> match(const config::Event& event, const Occurrence& occurrence, bool describe);
  /// The same for what no occurrence brings: a schedule that has fallen due, a change that has lasted, or a `becomes`.
  std::vector<Match> match_state(const config::Event& event, bool describe);
  /// Whether an occurrence has left a mark in the memories.
  [[nodiscard]] bool has_noted() const { return has_noted_; }

 private:
  /// What the trigger says besides its kind, time and id. It may be null unless `describe`.
  std::optional<Value> details_of(const config::Event& event, const Occurrence& occurrence, bool describe);
  std::optional<Value> match_subject(const config::Event& event, std::uint32_t index, const Occurrence& occurrence,
                                     bool describe);
  std::optional<Value> match_literally(const config::Event& event, std::uint32_t index, std::size_t position,
                                       const Occurrence& occurrence);
  std::optional<std::size_t> position_in(const config::Subject& subject, const Occurrence& occurrence);
  /// Returns whether the test has just become true, with no `for` to wait for.
  bool follow_test(const config::Event& event);
  void begin_hold(const config::Event& event, std::uint32_t subject, std::string_view entity, const Value& change,
                  NoteId cause = kNone);
  Truth has_lasted(const config::Event& event, const Hold& hold);
  void end_holds(const config::Event& event, std::vector<Match>& matches);
  /// Nothing if the event's `if` does not let it pass.
  std::optional<Value> trigger_for(const config::Event& event, Value details);

  Evaluation& evaluation_;
  const Evaluator& in_;
  Memories& memories_;
  std::optional<std::string_view> owner_;
  Sequence after_;
  bool has_noted_ = false;
};

/// Puts an occurrence of this round in the inbox of everything that listens for it, except through a selection.
void deliver(const Evaluator& in, std::uint32_t position);
/// A selection's members are known only once it has been refreshed, so its listeners hear later.
void deliver_to_selections(const Evaluator& in, std::uint32_t position);

}  // namespace lamplighter::engine
