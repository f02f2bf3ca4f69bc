#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/messages.hpp"
#include "engine/table.hpp"
#include "expr/operators.hpp"
#include "expr/random.hpp"

/// All that the engine knows, as plain data. Times are on the engine's own line of elapsed time,
/// which goes on across restarts and is never stepped, unless they say "wall".
namespace lamplighter::engine {

using config::BlockId;
using config::Delivery;
using config::RoutineId;
using expr::Truth;
using InstanceId = std::uint32_t;
/// Counts everything that happens, so that any two things have an order.
using Sequence = std::uint64_t;

inline constexpr Millis kLongAgo = -(Millis{1} << 52);

/// What a step, or anything that follows from it, goes back to. Guarded commands follow only from `live`.
enum class Origin : std::uint8_t {
  live,  ///< Something that has just happened.
  late,  ///< Something that happened, or fell due, in an outage.
  load,  ///< Rules were loaded, edited or enabled.
};

/// The value of an entity or variable, and how it came about.
struct Facts {
  /// The last value that was known; unknown if there has been none.
  Value value = Value::unknown();
  bool available = false;
  Actor changed_by = Actor::outside;
  Value attributes;
  /// Wall time.
  Millis changed_at = 0;
  /// When it last went on or off.
  Millis switched_at = kLongAgo;
  Sequence switched = 0;
  /// The last change from outside.
  Sequence disturbed = 0;
  /// The last write, or change from outside.
  Sequence touched = 0;

  [[nodiscard]] Value current() const { return available ? value : Value::unknown(); }
  [[nodiscard]] bool is_on() const { return available && expr::to_truth(value); }
};

/// A write to an entity that has not come true yet.
struct Pending {
  Value setting;
  Actor by = Actor::rule;
  Millis expires = 0;
  int retries = 0;
  bool force = false;
  /// Those who wait for it.
  std::vector<std::uint64_t> tickets;
  Delivery delivery = Delivery::perishable;
  Origin origin = Origin::live;
  /// It comes from the entity's own `keep`.
  bool is_kept = false;
  /// It is from before an outage, and too old to be sent, or sent again.
  bool is_stale = false;
};

/// An owed command that has not been delivered.
struct Debt {
  Value setting;
  Actor by = Actor::rule;
  bool is_kept = false;
  /// It would have been guarded, and its action overruled that.
  bool was_guarded = false;
  Millis since = 0;
  Millis next_try = kNever;
  int tries = 0;
  /// How often a report has brought the next try forward.
  int reminders = 0;
};

struct Snapshot {
  std::string name;
  Value setting;
  Sequence taken = 0;
};

struct EntityState {
  std::string id;
  AdapterId adapter = kNone;
  /// False for a device that the house does not name and its hub no longer has.
  bool exists = true;
  /// Its `off_after` has been acted on since it went on.
  bool timed_out = false;
  /// A command has gone unconfirmed since its last report, so it may not be as it said.
  bool in_doubt = false;
  Facts facts;
  /// Wall time.
  Millis reported_at = 0;
  /// Since when it has been out of reach, or has not been heard from after a start; otherwise kNever.
  Millis lost_at = kNever;
  /// Until this time, a change in it may be the work of a `call` that followed from an outage or a load.
  Millis called_until = kLongAgo;
  Origin call_origin = Origin::live;
  /// The latest write to it, or change by a person.
  Sequence decided = 0;
  /// Sent, oldest first, and waiting for their echoes.
  std::vector<Pending> unconfirmed;
  /// Not sent yet, because a group or the adapter is not ready. At most one.
  std::vector<Pending> deferred;
  /// At most one.
  std::vector<Debt> owed;
  std::vector<Snapshot> snapshots;
};

/// What one timed test or schedule remembers. Each kind uses the fields in its own way: see judge.cpp.
struct Memory {
  /// The last known verdicts of its first and second parts.
  Truth input = Truth::unknown;
  Truth other = Truth::unknown;
  Truth output = Truth::unknown;
  bool active = false;
  Millis since = kLongAgo;
  std::vector<Millis> marks;
  /// The sequence number at `since`, and the origin of that step.
  Sequence begun = 0;
  Origin origin = Origin::live;

  friend bool operator==(const Memory&, const Memory&) = default;
};
using Memories = std::vector<Memory>;

struct VariableState {
  Facts facts;
  Memories memories;
};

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
};

struct Run {
  enum class Part : std::uint8_t { then, reset, finally, background };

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
};

/// What a rule has done to an entity, and has not undone yet.
struct Change {
  enum class Fate : std::uint8_t {
    own,        ///< What becomes of it is the rule's business.
    inherited,  ///< The rule has been edited or disabled since, and may no longer undo it.
    abandoned,  ///< Its run is gone.
  };

  EntityId entity = kNone;
  /// What the rule last asked for, and the state or setting that would undo it.
  Value setting;
  Value back;
  /// The entity's `decided` after that write. A later decision is not undone.
  Sequence decided = 0;
  Sequence run = 0;
  /// The rule was going to undo it.
  bool is_temporary = false;
  Fate fate = Fate::own;
};

/// A rule, or one member's copy of a rule with `for_each`.
struct Instance {
  enum class Life : std::uint8_t { free, active, leaving };

  Life life = Life::free;
  RuleId rule = kNone;
  std::string key;
  /// The key with its numbers padded, so that `cells.2` sorts before `cells.10`.
  std::string order;
  Value item;
  /// The last known verdict of its `when`.
  Truth verdict = Truth::unknown;
  /// `then` was started, and `when` has not fallen since.
  bool is_set = false;
  Memories memories;
  std::vector<Value> variables;
  std::vector<Run> runs;
  std::vector<Firing> queue;
  std::vector<Change> changes;

  // For a `keep`: the first line with a test or state that holds, what it asks for, and until when
  // somebody else's change stands.
  std::uint32_t line = kNone;
  Value wanted;
  Millis manual_until = kLongAgo;
};

struct RuleState {
  bool enabled = true;
};

struct Alert {
  /// A new alert with the same key replaces this one.
  std::string key;
  Severity severity = Severity::error;
  std::string message;
  /// Wall time.
  Millis at = 0;
  std::uint64_t count = 1;
};

struct Counters {
  Millis elapsed = 0;
  /// Wall time minus elapsed time, when the wall clock was last trusted.
  Millis skew = 0;
  Sequence sequence = 0;
  expr::Random random;
  /// The wall time at which the steady clock read zero. It tells one boot of the machine from another.
  Millis booted = 0;
  /// The machine's clock has been synchronised, and can be expected to be again after a boot.
  bool has_network_time = false;
};

struct State {
  Counters counters;
  /// The house's entities, then those that adapters have found.
  Table<EntityState> entities;
  Table<VariableState> variables;
  Table<RuleState> rules;
  Table<Instance> instances;
  /// One row, oldest first.
  Table<std::vector<Alert>> alerts;
};

}  // namespace lamplighter::engine
