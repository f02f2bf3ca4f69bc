#include "engine/conditions/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/freeze.hpp"
#include "model/topics.hpp"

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
  if (attribute == "reachable") return facts.is_reachable();
  const Value& value = facts.attributes[attribute];
  if (attribute == "brightness" && facts.value.is_bool() && !facts.value.as_bool()) return 0;
  return value.is_null() ? Value::unknown() : value;
}

/// `to: on` matches a binary state that is true, and `to: 5` the text "5".
bool is_meant(const Value& wanted, const Value& value) {
  if (wanted.type() == value.type() || wanted.is_container() || value.is_container() || value.is_absent())
    return same_data(wanted, value);
  if (value.is_bool()) return wanted.is_string() && config::parse_state_word(wanted.as_text()) == value.as_bool();
  return expr::to_text(wanted) == expr::to_text(value);
}

/// A sensor whose first word is that it has seen something has news. What can be commanded may have been on for long.
bool is_first_detection(const Entities& entities, const Occurrence& occurrence) {
  const auto is_of_class = [&](const char* name) { return entities.is_of_class(occurrence.subject, name); };
  return occurrence.kind == Occurrence::Kind::entity && occurrence.reported && occurrence.echoed.is_null() &&
         occurrence.after.value.is_bool() && occurrence.after.value.as_bool() &&
         std::ranges::none_of(std::array{"light", "switch", "lock", "cover", "valve", "fan", "media_player"},
                              is_of_class);
}

// The names of the cells through which occurrences are delivered.
constexpr const char* kStartCell = "start";
/// For all filters with wildcards.
constexpr const char* kAnyTopicCell = "topics";
std::string event_cell(AdapterId adapter, std::string_view name) { return fmt::format("event {} {}", adapter, name); }
std::string topic_cell(AdapterId adapter, std::string_view topic) { return fmt::format("topic {} {}", adapter, topic); }

}  // namespace

void deliver(const Evaluator& in, std::uint32_t position) {
  Scheduler& scheduler = in.scheduler;
  const Occurrence& occurrence = scheduler.happened()[position];
  const auto to_named = [&](const std::string& name) {
    scheduler.deliver(scheduler.watchers().find_named(name), position);
  };
  const auto to_instance = [&](InstanceId id) {
    if (id != kNone) scheduler.deliver(Watcher{Watcher::Kind::instance, id}, position);
  };
  switch (occurrence.kind) {
    case Occurrence::Kind::entity:
      scheduler.deliver(Cell{Cell::Kind::entity_events, occurrence.subject}, position);
      for (const VariableId list : in.entities.spec(occurrence.subject).lists)
        scheduler.deliver(Cell{Cell::Kind::variable_events, list}, position);
      break;
    case Occurrence::Kind::variable:
      scheduler.deliver(Cell{Cell::Kind::variable_events, occurrence.subject}, position);
      break;
    case Occurrence::Kind::named: to_named(event_cell(occurrence.subject, occurrence.name)); break;
    case Occurrence::Kind::start: to_named(kStartCell); break;
    case Occurrence::Kind::message:
      to_named(topic_cell(occurrence.subject, occurrence.name));
      to_named(kAnyTopicCell);
      break;
    case Occurrence::Kind::request:
      for (auto [route, end] = in.house.routes.equal_range(occurrence.name); route != end; ++route)
        std::ranges::for_each(in.instances.of(route->second), to_instance);
      break;
    case Occurrence::Kind::result: to_instance(scheduler.tickets().of(occurrence.ticket)); break;
    case Occurrence::Kind::hangup: to_instance(scheduler.requests().of(occurrence.ticket)); break;
    case Occurrence::Kind::run:
    case Occurrence::Kind::run_reset: std::ranges::for_each(in.instances.of(occurrence.subject), to_instance); break;
  }
}

void deliver_to_selections(const Evaluator& in, std::uint32_t position) {
  const Occurrence& occurrence = in.scheduler.happened()[position];
  for (const VariableId list : in.house.selections) {
    const Cell cell{Cell::Kind::variable_events, list};
    if (occurrence.kind == Occurrence::Kind::entity && in.scheduler.watchers().is_watched(cell) &&
        in.variables.position_in(list, occurrence.subject))
      in.scheduler.deliver(cell, position);
  }
}

void Events::listen(const Event& event) {
  switch (event.kind) {
    case EventKind::changed:
    case EventKind::reported:
    case EventKind::written: break;
    case EventKind::named: return evaluation_.watch(event_cell(event.adapter, event.name));
    case EventKind::start: return evaluation_.watch(kStartCell);
    case EventKind::mqtt:
      return evaluation_.watch(
          event.name.find_first_of("+#") == std::string::npos ? topic_cell(event.adapter, event.name) : kAnyTopicCell);
    // These come by a timer, or by the house's routes.
    case EventKind::at:
    case EventKind::every:
    case EventKind::cron:
    case EventKind::request: return;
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

Value Events::trigger_for(const Event& event, Value members) const {
  members.as_object().set("kind", config::kEventKeys[static_cast<std::size_t>(event.kind)]);
  members.as_object().set("at", in_.clock.wall());
  return expr::freeze(std::move(members));
}

std::optional<Value> Events::match_clock(const Event& event, bool describe) {
  const std::optional<Millis> time = event.timing ? due(event) : std::nullopt;
  if (!time) return std::nullopt;
  return describe ? trigger_for(event, Value::object({{"due", *time}})) : Value{};
}

std::optional<Value> Events::match(const Event& event, const Occurrence& occurrence, bool describe) {
  if (occurrence.sequence <= after_ || occurrence.quiet) return std::nullopt;
  const Value& data = occurrence.data;
  switch (event.kind) {
    case EventKind::changed:
    case EventKind::reported:
    case EventKind::written:
      for (const config::Subject& subject : event.subjects) {
        if (std::optional<Value> trigger = match_subject(event, subject, occurrence, describe)) return trigger;
      }
      break;
    case EventKind::start:
      if (occurrence.kind != Occurrence::Kind::start) break;
      return trigger_for(event, Value::object());
    case EventKind::named:
      if (occurrence.kind != Occurrence::Kind::named || event.adapter != occurrence.subject ||
          event.name != occurrence.name)
        break;
      return trigger_for(event, Value::object({{"name", event.name},
                                               {"data", data},
                                               {"by", side_of(occurrence.by)},
                                               {"actor", name_of(occurrence.by)}}));
    case EventKind::mqtt:
      if (occurrence.kind != Occurrence::Kind::message || event.adapter != occurrence.subject ||
          !config::topic_matches(event.name, occurrence.name))
        break;
      if (!describe) return Value{};
      return trigger_for(event, Value::object({{"topic", occurrence.name}, {"payload", data}, {"value", data}}));
    case EventKind::request:
      if (occurrence.kind != Occurrence::Kind::request || event.name != occurrence.name ||
          (!event.methods.empty() && std::ranges::count(event.methods, data["method"].as_text()) == 0))
        break;
      return trigger_for(event, expr::working_copy(data));
    case EventKind::at:
    case EventKind::every:
    case EventKind::cron: break;
  }
  return std::nullopt;
}

std::optional<std::size_t> Events::position_in(const config::Subject& subject, const Occurrence& occurrence) {
  const bool is_list = subject.variable != kNone && in_.house.variables[subject.variable].is_entity_list();
  if (occurrence.kind == Occurrence::Kind::variable) {
    return !is_list && subject.variable == occurrence.subject ? std::optional<std::size_t>{0} : std::nullopt;
  }
  if (occurrence.kind != Occurrence::Kind::entity || (subject.variable != kNone && !is_list)) return std::nullopt;
  if (is_list) return in_.variables.position_in(subject.variable, occurrence.subject);
  const std::vector<EntityId> members = evaluation_.entities(subject.entities);
  const auto found = std::ranges::find(members, occurrence.subject);
  return found == members.end() ? std::nullopt : std::optional{static_cast<std::size_t>(found - members.begin())};
}

bool Events::accepts(const std::optional<config::Field>& filter, const Value& value) {
  if (!filter) return true;
  const Value wanted = evaluation_.data(*filter);
  return is_meant(wanted, value) ||
         std::ranges::any_of(wanted.items(), [&](const Value& each) { return is_meant(each, value); });
}

std::optional<Value> Events::match_subject(const Event& event, const config::Subject& subject,
                                           const Occurrence& occurrence, bool describe) {
  const std::optional<std::size_t> position = position_in(subject, occurrence);
  if (!position || (event.by && !overlap(*event.by, occurrence.by))) return std::nullopt;
  if (occurrence.taken_for && (!event.by || overlap(*event.by, *occurrence.taken_for))) return std::nullopt;
  const Value from = followed(occurrence.before, subject.attribute);
  Value to = followed(occurrence.after, subject.attribute);
  if (event.kind == EventKind::changed) {
    const bool has_value = occurrence.after.available ||
                           (occurrence.after.is_stateless && !subject.attribute.empty()) ||
                           subject.attribute == "available" || subject.attribute == "reachable";
    const bool has_past =
        !from.is_unknown() || (subject.attribute.empty() && is_first_detection(in_.entities, occurrence));
    if (!has_value || !has_past || to.is_unknown() || same_data(from, to)) return std::nullopt;
  } else if (!(event.kind == EventKind::written ? occurrence.written : occurrence.reported)) {
    return std::nullopt;
  } else if (event.kind == EventKind::written && occurrence.kind == Occurrence::Kind::entity &&
             !occurrence.data["state"].is_null()) {
    to = occurrence.data["state"];
  }
  if (!accepts(event.from, from) || !accepts(event.to, to)) return std::nullopt;
  if (!describe) return Value{};

  const bool is_entity = occurrence.kind == Occurrence::Kind::entity;
  return trigger_for(event, Value::object({{"value", to},
                                           {"from", from},
                                           {"to", to},
                                           {"by", side_of(occurrence.by)},
                                           {"actor", name_of(occurrence.by)},
                                           {"name", is_entity ? in_.entities.name_of(occurrence.subject)
                                                              : in_.house.variables[occurrence.subject].name},
                                           {"entity", is_entity ? Value::entity(occurrence.subject) : Value{}},
                                           {"index", *position},
                                           {"data", is_entity ? occurrence.data : Value{}}}));
}

std::optional<config::Schedule> Events::schedule_of(const config::Timing& timing, bool is_period) {
  bool known = true;
  const auto texts = [&](const config::Field& field) {
    const Value value = evaluation_.data(field);
    known = known && (!field.is_given() || !value.is_absent());
    return config::to_key_type(config::Is::texts, {}, value.is_unknown() ? Value{} : value);
  };
  config::Schedule schedule{
      .house = &in_.house, .cron = timing.cron ? &*timing.cron : nullptr, .anchor = timing.anchor};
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
  if (in_.startup.is_starting() && !in_.house.location && std::ranges::any_of(schedule.times, is_by_sun))
    return std::nullopt;
  return known ? std::optional{schedule} : std::nullopt;
}

/// `since` is the wall time up to which occurrences have been dealt with; the one mark is the next.
std::optional<Millis> Events::due(const Event& event) {
  if (in_.startup.is_starting() || !in_.clock.is_set()) return std::nullopt;
  const config::Timing& timing = *event.timing;
  Memory& memory = memories_[event.memory];
  const Millis wall = in_.clock.wall();
  const auto plan = [&](Millis next) {
    memory.marks = {next};
    // With nothing in sight, look again in a year: a date may be further off than the search goes.
    evaluation_.wake_at(in_.clock.elapsed_at(next == kNever ? wall + (365 * expr::kDay) : next));
  };
  const bool is_fixed =
      timing.filter && timing.offset.is_constant() && std::ranges::all_of(timing.times, &config::Field::is_constant);
  if (is_fixed && !in_.step.turn().replans && !memory.marks.empty() && memory.marks[0] > wall &&
      memory.marks[0] != kNever) {
    plan(memory.marks[0]);
    return std::nullopt;
  }
  const std::optional<config::Schedule> schedule = schedule_of(timing, event.kind == EventKind::every);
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
    if (latest && !evaluation_.is_due(in_.clock.elapsed_at(*latest))) return std::nullopt;
    // Whoever gives a `late` has said how late it may be.
    if (latest && in_.step.origin() == Origin::late && in_.step.is_timer() &&
        (timing.late.is_given() || wall - *latest <= kUsualLateness))
      in_.step.set_origin(Origin::live);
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
