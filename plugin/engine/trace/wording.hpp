#pragma once

#include <string>
#include <variant>

#include "engine/state/entities.hpp"
#include "engine/state/variables.hpp"
#include "engine/trace/evidence.hpp"

/// What the engine can trace, and the words that `why` has for each. They quote values as they are at that moment,
/// so they are chosen during the step.
namespace lamplighter::engine {

enum class WriteEvent : std::uint8_t {
  owed,
  waits_for_device,
  waits,  ///< For the detail.
  // The cause of the rest is the earlier command.
  retried,
  still_owed,
  released,
  failed,
  unconfirmed,
  became_owed,
  given_up,
};

enum class RuleEvent : std::uint8_t {
  fired,
  fired_on_time,
  ran,
  reset,
  applied_line,
  chose,
  started_routine,
  left_queue,
  if_not_met,
  if_not_met_on_time,
  when_not_met,
  left_to_person,
  left_alone,
  still_chooses,
  stays_set,
  manual_ended,
  filtered,
  began_wait,
  skipped,
  lost_count,
  began_count,
  missed_time,
  stopped,
  called,
  sent,
  withheld,
  saw_goal,
  timed_out,
  continued,
  computed,
};

/// Why the engine wrote something by itself, or lost a device. Each is noted only as the cause of something else.
namespace cause {

struct Binding {
  EntityId virtual_switch;
};
struct OffAfter {
  EntityId entity;
};
struct Repair {
  GroupId group;
};
struct Leader {
  GroupId group;
  EntityId leader;
};
struct PutBack {
  EntityId entity;
  std::string_view rule;
};
/// A write that has to go along with one to `entity`, or to a variable.
struct Tie {
  EntityId entity;
  bool is_from_outside;
};
struct Hub {
  enum class State : std::uint8_t { never_connected, lacks_device, lost };
  AdapterId adapter;
  State state;
};

}  // namespace cause

using Cause =
    std::variant<cause::Binding, cause::OffAfter, cause::Repair, cause::Leader, cause::PutBack, cause::Tie, cause::Hub>;

/// Each gives a Note with its kind and its text.
Note describe(WriteEvent event, std::string_view detail);
Note describe(RuleEvent event, std::string_view detail);
Note describe(const Entities& entities, const Cause& cause);
/// These also have their subjects. `is_first_cause` says that nothing in the step led to it.
Note describe_entity_change(const Entities& entities, const Occurrence& occurrence, bool is_first_cause);
Note describe_variable_change(const Entities& entities, const Occurrence& occurrence, bool is_first_cause);
/// Such as `lux 12 below 30 and motion on`.
std::string in_words(const Grounds& grounds);

/// By which a later note refers to a command.
std::string command_key(const Value& setting);
/// `on`, `off`, a number, or text in quotes.
std::string in_words(const Entities& entities, const Value& value);
std::string setting_in_words(const Entities& entities, const Value& setting);

}  // namespace lamplighter::engine
