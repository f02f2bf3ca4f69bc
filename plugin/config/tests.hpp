#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/calendar.hpp"
#include "config/field.hpp"

namespace lamplighter::config {

/// Who made a change: one of the house's rules, or anybody else.
enum class Actor : std::uint8_t { outside, rule };

/// What an event is about.
struct Subject {
  /// A variable or condition; or a bank or group, whose members are meant.
  VariableId variable = kNone;
  /// Otherwise an entity or a list of them.
  Field entities;
  /// An attribute to follow instead of the state.
  std::string attribute;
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

struct Event {
  enum class Kind : std::uint8_t { changed, reported, written, at, every, cron, named, mqtt, request, start };

  Kind kind = Kind::changed;
  Place place;
  std::vector<Subject> subjects;
  /// A value, or a list of which any will do.
  std::optional<Field> from;
  std::optional<Field> to;
  std::optional<Actor> by;
  /// An event's name, a topic filter or a path.
  std::string name;
  /// For `mqtt`, and for the events of a hub.
  AdapterId adapter = kNone;
  /// For `request`; none means any.
  std::vector<std::string> methods;
  std::shared_ptr<const Timing> timing;
  /// For a schedule: which of its owner's memories it uses.
  std::uint32_t memory = kNone;
};

/// A condition. Each option wraps the test that it is written on, which is its first part.
struct Test {
  enum class Kind : std::uint8_t {
    expression,
    all,
    any,
    one,
    negation,
    rule,     ///< `index` is the rule.
    tracked,  ///< The verdict of the rule's tracked test number `index`.
    assumed,  ///< The `unknown` option; `index` is 1 for true.
    // The rest remember something.
    window,
    event,
    count,  ///< `index` rises within `duration`.
    after,  ///< The second part comes first, perhaps within `duration`.
    held,   ///< `for`. A second part restarts the count.
    brief,  ///< `for: {less_than}`
    until,  ///< The second part ends it.
    pulse,  ///< With a `gap` it repeats, `index` times unless that is 0.
    linger,
  };

  Kind kind = Kind::expression;
  /// For an expression, its program.
  std::uint32_t index = 0;
  std::uint32_t memory = kNone;
  Place place;
  std::vector<Test> parts;
  Field duration;
  std::shared_ptr<const Field> gap;
  std::shared_ptr<const Timing> timing;
  std::shared_ptr<const Event> event;
};

}  // namespace lamplighter::config
