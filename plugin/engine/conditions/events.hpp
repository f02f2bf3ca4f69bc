#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/conditions/evaluation.hpp"
#include "model/schedule.hpp"

namespace lamplighter::engine {

/// Matches events with this round's occurrences and with the clock. It tells the evaluation what to watch and when to
/// wake, and throws expr::Error.
class Events {
 public:
  /// Occurrences up to `after` are too early to count.
  Events(Evaluation& evaluation, Memories& memories, Sequence after)
      : evaluation_{evaluation}, in_{evaluation.in}, memories_{memories}, after_{after} {}

  void listen(const config::Event& event);
  /// The trigger, if the occurrence matches. It may be null unless `describe`.
  std::optional<Value> match(const config::Event& event, const Occurrence& occurrence, bool describe);
  /// The same for a schedule that has fallen due.
  std::optional<Value> match_clock(const config::Event& event, bool describe);
  /// Nothing while one of its fields is unknown.
  std::optional<config::Schedule> schedule_of(const config::Timing& timing, bool is_period);

 private:
  std::optional<Value> match_subject(const config::Event& event, const config::Subject& subject,
                                     const Occurrence& occurrence, bool describe);
  std::optional<std::size_t> position_in(const config::Subject& subject, const Occurrence& occurrence);
  bool accepts(const std::optional<config::Field>& filter, const Value& value);
  /// The wall time of the occurrence that has fallen due, if one has.
  std::optional<Millis> due(const config::Event& event);
  [[nodiscard]] Value trigger_for(const config::Event& event, Value members) const;

  Evaluation& evaluation_;
  const Evaluator& in_;
  Memories& memories_;
  Sequence after_;
};

/// Puts an occurrence of this round in the inbox of everything that listens for it, except through a selection.
void deliver(const Evaluator& in, std::uint32_t position);
/// A selection's members are known only once it has been refreshed, so its listeners hear later.
void deliver_to_selections(const Evaluator& in, std::uint32_t position);

}  // namespace lamplighter::engine
