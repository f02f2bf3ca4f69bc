#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/actors.hpp"
#include "model/field.hpp"
#include "model/time/calendar.hpp"

namespace lamplighter::config {

/// What an event is about.
struct Subject {
  /// A variable or condition; or a bank or group, whose members are meant.
  VariableId variable = kNone;
  /// Otherwise an entity or a list of them.
  Field entities;
  /// An attribute to follow instead of the state.
  std::string attribute;
  /// The members that lead on from there, as `rate` does in `charger.raw.rate`.
  std::vector<std::string> path;

  /// It follows just what the hub says, so an absence is a value like any other.
  [[nodiscard]] bool is_literal() const { return attribute == "hub_state" || attribute == "hub_attributes"; }
};

/// When something happens by the clock. Fields that are not constant give text.
struct Timing {
  /// For `at`, its times; for `between`, its two ends; for `every`, the period.
  std::vector<Field> times;
  Field offset;
  Field days;
  Field dates;
  /// `days` and `dates`, if both are constant.
  std::optional<DayFilter> filter;
  std::optional<Cron> cron;
  /// For `every`: a local time that is one of its beats.
  Millis anchor = 0;
  Field late;
};

/// The keys that few events have.
struct EventOptions {
  std::string id;
  /// For `changed`: the range that a number must enter.
  Field above;
  Field below;
  /// Its `for`.
  Field duration;
  /// What its data or payload must have.
  Field data;
  /// Its `if`, which sees it as `trigger`.
  ProgramId filter = kNone;
  /// For `becomes`.
  ProgramId test = kNone;
  /// For a `changed` of `hub_state`: a change of `hub_attributes` counts too.
  bool with_attributes = false;

  [[nodiscard]] bool has_range() const { return above.is_given() || below.is_given(); }
};

/// The name of the event by which an adapter says that its hub has started.
inline constexpr const char* kHubStart = "hub start";

struct Event {
  /// `start` stays last.
  enum class Kind : std::uint8_t {
    changed,
    reported,
    written,
    at,
    every,
    cron,
    named,
    mqtt,
    request,
    becomes,
    hub_trigger,
    start
  };

  Kind kind = Kind::changed;
  Place place;
  std::vector<Subject> subjects;
  /// A value, or a list of which any will do.
  std::optional<Field> from;
  std::optional<Field> to;
  std::optional<Actor> by;
  /// An event's name, a topic filter or a path.
  std::string name;
  /// For `mqtt`, and for the events, triggers and start of a hub.
  AdapterId adapter = kNone;
  /// For `request`; none means any.
  std::vector<std::string> methods;
  std::shared_ptr<const Timing> timing;
  /// For a schedule, a `becomes` or a `for`: which of its owner's memories it uses.
  std::uint32_t memory = kNone;
  std::shared_ptr<const EventOptions> given_options;

  [[nodiscard]] const EventOptions& options() const {
    thread_local const EventOptions none;
    return given_options ? *given_options : none;
  }
};

/// By Event::Kind.
inline constexpr auto kEventKeys =
    std::to_array<std::string_view>({"changed", "reported", "written", "at", "every", "cron", "event", "mqtt",
                                     "request", "becomes", "hub_trigger", "start"});
static_assert(kEventKeys.size() == static_cast<std::size_t>(Event::Kind::start) + 1, "an event has no key");

/// For anybody to read. Of an event that may have a key written in it, such as a webhook's id, that is the first line.
inline std::string as_written(const Event& event, const Sources& sources) {
  const bool may_have_key = event.kind >= Event::Kind::named && event.kind != Event::Kind::becomes;
  return may_have_key ? sources.rest_of_line(event.place) : sources.rest_of_map(event.place);
}

class TimedOption;

/// What the manual calls a test. An option wraps the condition that it is written on, which is its first part.
struct Condition {
  /// The numbers are part of a saved hash.
  enum class Kind : std::uint8_t {
    expression,  ///< `index` is the program.
    all,
    any,
    one,
    negation,
    rule,     ///< `index` is the rule.
    tracked,  ///< The verdict of the rule's tracked condition number `index`.
    assumed,  ///< The `unknown` option; `index` is 1 for true.
    window,
    event,
    timed,  ///< See timed_options.hpp.
  };

  Kind kind = Kind::expression;
  std::uint32_t index = 0;
  /// Which of its owner's memories it uses.
  std::uint32_t memory = kNone;
  Place place;
  std::vector<Condition> parts;
  std::shared_ptr<const TimedOption> option;
  std::shared_ptr<const Timing> timing;
  std::shared_ptr<const Event> event;
};

}  // namespace lamplighter::config
