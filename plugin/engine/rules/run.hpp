#pragma once

#include <string>
#include <vector>

#include "engine/schedule/scheduler.hpp"
#include "engine/state/memories.hpp"

/// A reaction under way. It is not a coroutine but a path to its action, with its locals, so it can be saved.
namespace lamplighter::engine {

/// A run that an outage has held up for longer than this sends no perishable command as it goes on.
inline constexpr Millis kOverdue = 15 * expr::kMinute;
/// A run that is restarted goes on past a `call` that is younger than this.
inline constexpr Millis kQuickCall = expr::kSecond;

/// A position in a block. It stays on an action until that, and any block inside it, is done.
struct Cursor {
  BlockId block = kNone;
  std::uint32_t at = 0;
  // The progress of a `repeat` or `fade`; for a `delay` or `wait`, when it began.
  std::int64_t pass = 0;
  Millis began = 0;
  Value items;
};

struct Waiting {
  enum class Kind : std::uint8_t { nothing, time, goal, result, children, next_pass, fade, start };
  static constexpr auto kKinds =
      std::to_array<std::string_view>({"nothing", "time", "goal", "result", "children", "next_pass", "fade", "start"});

  Kind kind = Kind::nothing;
  Millis deadline = kNever;
  /// The sequence number at its start: only what happens later counts. For a result, it is the ticket.
  Sequence since = 0;
  std::uint32_t outstanding = 0;
  Memories memories;
};

/// A line of execution in a run: the reaction itself, a routine that it called, or a parallel branch.
struct Task {
  /// Zero for the first; a task's children follow it in the list, one deeper.
  std::uint32_t depth = 0;
  std::uint32_t id = 0;
  /// A branch uses the locals of the task that it came from.
  bool has_locals = false;
  std::vector<Value> locals;
  std::vector<Cursor> path;
  Waiting waiting;
};

/// What fired a rule.
struct Firing {
  Value trigger;
  /// The request to answer, until it has been.
  std::uint64_t request = 0;
  Origin origin = Origin::live;
  /// The values of the rule's own `let`, until its run starts.
  Value named = {};
};

struct Run {
  enum class Part : std::uint8_t { then, reset, finally, background };
  static constexpr auto kParts = std::to_array<std::string_view>({"then", "reset", "finally", "background"});

  Sequence id = 0;
  Part part = Part::then;
  Firing firing;
  /// It serves a request, so it is not stored.
  bool transient = false;
  Millis started = 0;
  std::uint32_t tasks_made = 0;
  /// The first action that failed, for a request that gets no other answer.
  std::string failure;
  std::vector<Task> tasks;
  /// For a `finally`: the entities, and the variables by name, that the rule's `reset` has written since it began.
  std::vector<Value> overruled;

  [[nodiscard]] bool is_overruled(const Value& target) const;
  void overrule(const std::vector<Value>& targets);
  /// Drops all tasks but the first, which keeps its locals.
  void begin_finally(BlockId block);
};

/// A wait that is over.
struct Resumption {
  Sequence run = 0;
  std::uint32_t task = 0;
  /// `{ok, value, error}`, for the waits that have an outcome.
  Value result;
  /// Its time ran out, which comes before whatever else happens at that moment.
  bool is_timed = false;
  /// What ended it, if something did in this step.
  NoteId cause = kNone;
};

/// The first task of a run of a block, with empty locals.
Task first_task(const config::Rule& rule, BlockId block);
/// The task whose locals task number `index` uses.
std::size_t locals_owner(const Run& run, std::size_t index);
/// Null past the end of its block.
const config::Action* action_at(const House& house, const Cursor& cursor);
/// Of a task that waits for one.
const config::action::Wait::Goal& goal_of(const House& house, const Task& task);

/// Answers the request of a firing, if it has one. Text goes as it is, and anything else as JSON.
void respond(Step& step, Scheduler& scheduler, Firing& firing, int status, const Value& body,
             std::string content_type = {});

void age_run(const House& house, const Ageing& ageing, Run& run);
void digest_firing(Digest& digest, const Firing& firing);
void digest_run(const House& house, Digest& digest, const Run& run);

}  // namespace lamplighter::engine
