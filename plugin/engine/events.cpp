#include <fmt/core.h>

#include <algorithm>

#include "engine/judge.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::engine {
namespace {

using config::Event;
using EventKind = Event::Kind;

constexpr Millis kUsualLateness = expr::kMinute;
constexpr Millis kShortestPeriod = 10;
/// A clock that is set back by more than this was simply wrong, and what it "ran" does not count.
constexpr Millis kLongestSetBack = expr::kDay;

/// An attribute as `changed` follows it; unknown if it has no value that could have changed.
Value followed(const Facts& facts, const std::string& attribute) {
  if (attribute.empty() || attribute == "state") return facts.value;
  if (facts.value.is_unknown() && facts.attributes.is_null()) return Value::unknown();
  if (attribute == "available") return facts.available;
  const Value& value = facts.attributes[attribute];
  if (attribute == "brightness" && facts.value.is_bool() && !facts.value.as_bool()) return 0;
  return value.is_null() ? Value::unknown() : value;
}

/// `to: on` matches a binary state that is true, and `to: 5` the text "5".
bool is_meant(const Value& wanted, const Value& value) {
  if (wanted.type() == value.type() || wanted.is_container() || value.is_container() || value.is_absent())
    return same_data(wanted, value);
  if (value.is_bool()) return wanted.is_string() && config::parse_switch_word(wanted.as_text()) == value.as_bool();
  return expr::to_text(wanted) == expr::to_text(value);
}

Value finish(Value trigger, const char* kind, Millis wall) {
  trigger.as_object().set("kind", kind);
  trigger.as_object().set("at", wall);
  return expr::freeze(std::move(trigger));
}

}  // namespace

std::string event_cell_name(AdapterId adapter, std::string_view name) {
  return fmt::format("event {} {}", adapter, name);
}
std::string topic_cell_name(AdapterId adapter, std::string_view topic) {
  return fmt::format("topic {} {}", adapter, topic);
}

bool topic_matches(std::string_view filter, std::string_view topic) {
  if (topic.starts_with('$') && (filter.starts_with('+') || filter.starts_with('#'))) return false;
  while (filter != "#") {
    const std::size_t filter_end = filter.find('/');
    const std::size_t topic_end = topic.find('/');
    const std::string_view level = filter.substr(0, filter_end);
    if (level != "+" && level != topic.substr(0, topic_end)) return false;
    if (filter_end == std::string_view::npos) return topic_end == std::string_view::npos;
    filter.remove_prefix(filter_end + 1);
    if (topic_end == std::string_view::npos) return filter == "#";
    topic.remove_prefix(topic_end + 1);
  }
  return true;
}

Value parse_payload(std::string_view payload) {
  const std::size_t first = payload.find_first_not_of(" \t\r\n");
  const bool may_be_json = first != std::string_view::npos &&
                           (std::string_view{"{[\"-0123456789"}.find(payload[first]) != std::string_view::npos ||
                            payload == "true" || payload == "false" || payload == "null");
  try {
    if (may_be_json) return expr::freeze(expr::parse_json(payload, 64));
  } catch (const expr::Error&) {
    return expr::repair_utf8(payload);
  }
  return expr::repair_utf8(payload);
}

void Judge::listen(const Event& event) {
  Watchers& watchers = core_.watchers;
  if (event.kind == EventKind::named) evaluation_.watch(watchers.named(event_cell_name(event.adapter, event.name)));
  if (event.kind == EventKind::start) evaluation_.watch(watchers.named(kStartCell));
  if (event.kind == EventKind::mqtt) {
    const bool exact = event.name.find_first_of("+#") == std::string::npos;
    evaluation_.watch(watchers.named(exact ? topic_cell_name(event.adapter, event.name) : kAnyTopicCell));
  }
  for (const config::Subject& subject : event.subjects) {
    if (subject.variable != kNone) {
      evaluation_.watch({Cell::Kind::variable_events, subject.variable});
    } else if (subject.entities.value.is_entity()) {
      evaluation_.watch({Cell::Kind::entity_events, subject.entities.value.as_entity()});
    } else {
      for (const EntityId entity : evaluation_.entities(subject.entities))
        evaluation_.watch({Cell::Kind::entity_events, entity});
    }
  }
}

std::vector<Judge::Match> Judge::matches(const Event& event, std::span<const std::uint32_t> inbox, bool describe) {
  std::vector<Match> found;
  try {
    listen(event);
    if (const std::optional<Millis> time = event.timing ? due(event) : std::nullopt) {
      const char* kind = event.kind == EventKind::at ? "at" : event.kind == EventKind::every ? "every" : "cron";
      found.push_back({describe ? finish(Value::object({{"due", *time}}), kind, core_.wall()) : Value{}});
    }
    for (const std::uint32_t position : inbox) {
      const Occurrence& occurrence = core_.happened[position];
      if (std::optional<Value> trigger = match(event, occurrence, describe))
        found.push_back({std::move(*trigger), &occurrence});
    }
  } catch (const expr::Error& error) {
    if (!reports_faults) throw;
    core_.fault(event.place, owner, error);
  }
  return found;
}

std::optional<Value> Judge::match(const Event& event, const Occurrence& occurrence, bool describe) {
  if (occurrence.sequence <= after || occurrence.quiet) return std::nullopt;
  for (const config::Subject& subject : event.subjects) {
    if (std::optional<Value> trigger = match_subject(event, subject, occurrence, describe)) return trigger;
  }
  const auto is = [&](EventKind kind, Occurrence::Kind happened) {
    return event.kind == kind && occurrence.kind == happened;
  };
  if (is(EventKind::start, Occurrence::Kind::start)) return finish(Value::object(), "start", core_.wall());
  if (is(EventKind::named, Occurrence::Kind::named) && event.adapter == occurrence.subject &&
      event.name == occurrence.name) {
    return finish(Value::object({{"name", event.name},
                                 {"data", occurrence.data},
                                 {"by", occurrence.by == Actor::rule ? "rule" : "outside"}}),
                  "event", core_.wall());
  }
  if (is(EventKind::mqtt, Occurrence::Kind::message) && event.adapter == occurrence.subject &&
      topic_matches(event.name, occurrence.name)) {
    if (!describe) return Value{};
    return finish(Value::object({{"topic", occurrence.name}, {"payload", occurrence.data}, {"value", occurrence.data}}),
                  "mqtt", core_.wall());
  }
  if (is(EventKind::request, Occurrence::Kind::request) && event.name == occurrence.name &&
      (event.methods.empty() ||
       std::ranges::find(event.methods, occurrence.data["method"].as_text()) != event.methods.end())) {
    return finish(expr::working_copy(occurrence.data), "request", core_.wall());
  }
  return std::nullopt;
}

std::optional<std::size_t> Judge::position_in(const config::Subject& subject, const Occurrence& occurrence) {
  const bool is_list = subject.variable != kNone && core_.house->variables[subject.variable].is_entity_list();
  if (occurrence.kind == Occurrence::Kind::variable) {
    return !is_list && subject.variable == occurrence.subject ? std::optional<std::size_t>{0} : std::nullopt;
  }
  if (occurrence.kind != Occurrence::Kind::entity || (subject.variable != kNone && !is_list)) return std::nullopt;
  if (is_list) return core_.position_in(subject.variable, occurrence.subject);
  const std::vector<EntityId> members = evaluation_.entities(subject.entities);
  const auto found = std::ranges::find(members, occurrence.subject);
  return found == members.end() ? std::nullopt : std::optional{static_cast<std::size_t>(found - members.begin())};
}

bool Judge::accepts(const std::optional<config::Field>& filter, const Value& value) {
  if (!filter) return true;
  const Value wanted = evaluation_.data(*filter);
  return is_meant(wanted, value) ||
         std::ranges::any_of(wanted.items(), [&](const Value& each) { return is_meant(each, value); });
}

std::optional<Value> Judge::match_subject(const Event& event, const config::Subject& subject,
                                          const Occurrence& occurrence, bool describe) {
  const std::optional<std::size_t> position = position_in(subject, occurrence);
  if (!position || (event.by && event.by != occurrence.by)) return std::nullopt;
  const Value from = followed(occurrence.before, subject.attribute);
  Value to = followed(occurrence.after, subject.attribute);
  if (event.kind == EventKind::changed) {
    const bool has_value = occurrence.after.available || subject.attribute == "available";
    if (!has_value || from.is_unknown() || to.is_unknown() || same_data(from, to)) return std::nullopt;
  } else if (!(event.kind == EventKind::written ? occurrence.written : occurrence.reported)) {
    return std::nullopt;
  } else if (event.kind == EventKind::written && occurrence.kind == Occurrence::Kind::entity &&
             !occurrence.data["state"].is_null()) {
    to = occurrence.data["state"];
  }
  if (!accepts(event.from, from) || !accepts(event.to, to)) return std::nullopt;
  if (!describe) return Value{};

  const bool is_entity = occurrence.kind == Occurrence::Kind::entity;
  const char* kind = event.kind == EventKind::changed   ? "changed"
                     : event.kind == EventKind::written ? "written"
                                                        : "reported";
  return finish(Value::object({{"value", to},
                               {"from", from},
                               {"to", to},
                               {"by", occurrence.by == Actor::rule ? "rule" : "outside"},
                               {"name", is_entity ? core_.name_of(occurrence.subject)
                                                  : core_.house->variables[occurrence.subject].name},
                               {"entity", is_entity ? Value::entity(occurrence.subject) : Value{}},
                               {"index", *position},
                               {"data", is_entity ? occurrence.data : Value{}}}),
                kind, core_.wall());
}

std::optional<Schedule> Judge::schedule_of(const config::Timing& timing, bool is_period) {
  bool known = true;
  const auto texts = [&](const config::Field& field) {
    const Value value = evaluation_.data(field);
    known = known && (!field.is_given() || !value.is_absent());
    return config::to_key_type(config::Is::texts, {}, value.is_unknown() ? Value{} : value);
  };
  Schedule schedule{.house = core_.house.get(), .cron = timing.cron ? &*timing.cron : nullptr, .anchor = timing.anchor};
  if (timing.filter) {
    schedule.days = *timing.filter;
  } else {
    const Value days = texts(timing.days);
    const Value dates = texts(timing.dates);
    for (const Value& day : days.items()) schedule.days.add_days(day.as_text());
    for (const Value& date : dates.items()) schedule.days.add_dates(date.as_text());
  }
  if (is_period) {
    schedule.period = std::max(evaluation_.duration(timing.times[0]), kShortestPeriod);
    return known ? std::optional{schedule} : std::nullopt;
  }
  for (const config::Field& field : timing.times) {
    const Value times = texts(field);
    for (const Value& time : times.items()) schedule.times.push_back(config::parse_time(time.as_text()));
  }
  const Value offset = texts(timing.offset);
  for (const Value& text : offset.items()) schedule.offset = config::parse_offset(text.as_text());
  // The hub may yet say where the house is.
  const auto is_by_sun = [](const config::TimeOfDay& time) { return time.sun.has_value(); };
  if (core_.starting && !core_.house->location && std::ranges::any_of(schedule.times, is_by_sun)) return std::nullopt;
  return known ? std::optional{schedule} : std::nullopt;
}

/// `since` is the wall time up to which occurrences have been dealt with; the one mark is the next.
std::optional<Millis> Judge::due(const Event& event) {
  if (core_.starting || !core_.clock.is_set()) return std::nullopt;
  const config::Timing& timing = *event.timing;
  Memory& memory = memories_[event.memory];
  const Millis wall = core_.wall();
  const auto plan = [&](Millis next) {
    memory.marks = {next};
    // With nothing in sight, look again in a year: a date may be further off than the search goes.
    core_.wake_for(core_.clock.elapsed_at(next == kNever ? wall + (365 * expr::kDay) : next), evaluation_.wake);
  };
  const bool is_fixed =
      timing.filter && timing.offset.is_constant() && std::ranges::all_of(timing.times, &config::Field::is_constant);
  if (is_fixed && !core_.replan && !memory.marks.empty() && memory.marks[0] > wall && memory.marks[0] != kNever) {
    plan(memory.marks[0]);
    return std::nullopt;
  }
  const std::optional<Schedule> schedule = schedule_of(timing, event.kind == EventKind::every);
  if (!schedule) return std::nullopt;
  const bool keeps_beating = schedule->period > 0 && schedule->period <= expr::kHour;
  if (memory.since > wall + (keeps_beating ? 0 : kLongestSetBack)) memory.since = wall;
  // A schedule that is new, or has been changed, owes nothing for the past.
  if (memory.marks.empty() || schedule->next_after(memory.since) != memory.marks[0])
    memory.since = std::max(memory.since, wall);

  const Millis late = timing.late.is_given() ? std::max(evaluation_.duration(timing.late), expr::kSecond)
                                             : std::max(schedule->period, kUsualLateness);
  std::optional<Millis> latest;
  Millis next = schedule->next_after(memory.since);
  if (next <= wall) {
    const Millis reach =
        schedule->period > 0 ? std::min(late, schedule->period + expr::kHour * (keeps_beating ? 0 : 1)) : late;
    for (next = schedule->next_after(std::max(memory.since, wall - reach - 1)); next <= wall;
         next = schedule->next_after(next))
      latest = next;
    if (latest && !core_.takes_turn(core_.clock.elapsed_at(*latest), evaluation_.wake)) return std::nullopt;
    // Whoever gives a `late` has said how late it may be.
    if (latest && core_.origin == Origin::late && core_.horizon != kNever && !core_.replan &&
        (timing.late.is_given() || wall - *latest <= kUsualLateness))
      core_.origin = Origin::live;
    memory.since = wall;
  } else if (next == kNever && wall - memory.since > 300 * expr::kDay) {
    // The search goes only so far, so its start must move on.
    memory.since = wall;
    next = schedule->next_after(wall);
  }
  plan(next);
  return latest;
}

}  // namespace lamplighter::engine
