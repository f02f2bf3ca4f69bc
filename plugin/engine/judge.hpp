#pragma once

#include <optional>
#include <span>

#include "engine/evaluation.hpp"
#include "engine/schedule.hpp"

namespace lamplighter::engine {

/// Judges the tests and events of one owner, and keeps its memories up to date. It tells the
/// evaluation what to watch and when to wake. Tests are in judge.cpp, events in events.cpp.
class Judge {
 public:
  Judge(Evaluation& evaluation, Memories& memories)
      : evaluation_{evaluation}, core_{evaluation.core}, memories_{memories} {}

  /// The verdict of a test that is followed all the time. `inbox` lists the occurrences of this
  /// round that its events may match. An expression that fails is reported, and is unknown.
  Truth follow(const config::Test& test, std::span<const std::uint32_t> inbox);

  /// Listens for an event, and returns a trigger for each time that it happened in this round.
  /// The triggers are null unless `describe`.
  struct Match {
    Value trigger;
    const Occurrence* occurrence = nullptr;
  };
  std::vector<Match> matches(const config::Event& event, std::span<const std::uint32_t> inbox, bool describe);

  [[nodiscard]] Memories& memories() const { return memories_; }

  /// What was judged on stale values is judged again, so it must leave no mark; but an event comes once.
  [[nodiscard]] bool should_remember() const { return !evaluation_.stale || saw_event_; }

  /// Names the owner in alerts.
  std::string_view owner;
  /// Occurrences up to this one are too early to count.
  Sequence after = 0;
  /// Otherwise an expression that fails is thrown, and raises no alert.
  bool reports_faults = true;

 private:
  Truth verdict(const config::Test& test);
  Truth guarded(const config::Test& test);
  Truth combination(const config::Test& test);
  Truth window(const config::Test& test);
  Truth happening(const config::Test& test);
  Truth timed(const config::Test& test);
  void note_count(const config::Test& test, const Memory& memory, bool rose);
  bool held(const config::Test& test, Memory& memory, bool rose);
  bool count(const config::Test& test, Memory& memory, bool rose);
  bool sequence(const config::Test& test, Memory& memory, bool rose);
  bool pulse(const config::Test& test, Memory& memory, bool rose);
  Truth linger(const config::Test& test, Memory& memory, bool fell);
  /// Makes `since` now.
  void begin_count(Memory& memory) const;
  /// Whether `duration` has passed since the count began. If not, it asks to be woken then.
  bool elapsed(const Memory& memory, const config::Field& duration);

  void listen(const config::Event& event);
  std::optional<Value> match(const config::Event& event, const Occurrence& occurrence, bool describe);
  std::optional<Value> match_subject(const config::Event& event, const config::Subject& subject,
                                     const Occurrence& occurrence, bool describe);
  std::optional<std::size_t> position_in(const config::Subject& subject, const Occurrence& occurrence);
  bool accepts(const std::optional<config::Field>& filter, const Value& value);
  /// The wall time of the occurrence that has fallen due, if one has.
  std::optional<Millis> due(const config::Event& event);
  /// Nothing while one of its fields is unknown.
  std::optional<Schedule> schedule_of(const config::Timing& timing, bool is_period);

  Evaluation& evaluation_;
  Core& core_;
  Memories& memories_;
  /// The occurrence that events see in this pass over a test, and whether one of them matched.
  const Occurrence* current_ = nullptr;
  bool pulsed_ = false;
  bool saw_event_ = false;
};

/// The name of the cell through which an occurrence of a name is delivered.
std::string event_cell_name(AdapterId adapter, std::string_view name);
std::string topic_cell_name(AdapterId adapter, std::string_view topic);
inline constexpr const char* kStartCell = "start";
/// For all filters with wildcards.
inline constexpr const char* kAnyTopicCell = "topics";

bool topic_matches(std::string_view filter, std::string_view topic);
/// A payload as expressions see it: its JSON value, or else its text.
Value parse_payload(std::string_view payload);

}  // namespace lamplighter::engine
