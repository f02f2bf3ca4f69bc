#include "engine/conditions/schedules.hpp"

#include <algorithm>

#include "expr/time/time_text.hpp"

namespace lamplighter::engine {
namespace {

constexpr Millis kUsualLateness = expr::kMinute;
constexpr Millis kShortestPeriod = 10;
/// A clock that is set back by more than this was simply wrong, and what it "ran" does not count.
constexpr Millis kLongestSetBack = expr::kDay;

/// A time of day; or a date and time, as text or in milliseconds.
void add_time(config::Schedule& schedule, std::string_view text, bool takes_moments) {
  constexpr double kEarliest = 1e11;
  constexpr double kLatest = 1e14;
  const double number = expr::parse_decimal(text).value_or(0);
  const std::optional<Millis> moment = !takes_moments ? std::nullopt
                                       : number > kEarliest && number < kLatest
                                           ? expr::to_integer(number)
                                           : expr::parse_date_time(text, schedule.house->zone);
  moment ? schedule.moments.push_back(*moment) : schedule.times.push_back(config::parse_time(text));
}

}  // namespace

std::optional<config::Schedule> schedule_of(Evaluation& evaluation, const config::Timing& timing, Timed what) {
  bool known = true;
  const auto texts = [&](const config::Field& field) {
    const Value value = evaluation.data(field);
    known = known && (!field.is_given() || !value.is_absent());
    return config::to_key_type(config::Is::texts, {}, value.is_unknown() ? Value{} : value);
  };
  config::Schedule schedule{
      .house = &evaluation.in.house, .cron = timing.cron ? &*timing.cron : nullptr, .anchor = timing.anchor};
  if (timing.filter) {
    schedule.days = *timing.filter;
  } else {
    const Value days = texts(timing.days);
    const Value dates = texts(timing.dates);
    for (const Value& day : days.items()) schedule.days.add_days(day.as_text());
    for (const Value& date : dates.items()) schedule.days.add_dates(date.as_text());
  }
  if (what == Timed::period) {
    schedule.period = std::max(evaluation.duration(timing.times[0]), kShortestPeriod);
    return known ? std::optional{schedule} : std::nullopt;
  }
  for (const config::Field& field : timing.times) {
    // An alarm that is not set takes nothing from the other times.
    if (what == Timed::times && evaluation.data(field).is_absent()) continue;
    const Value times = texts(field);
    for (const Value& time : times.items()) add_time(schedule, time.as_text(), what == Timed::times);
  }
  if (what == Timed::times && !timing.cron && schedule.times.empty() && schedule.moments.empty()) return std::nullopt;
  const Value offset = texts(timing.offset);
  for (const Value& text : offset.items()) schedule.offset = config::parse_offset(text.as_text());
  // The hub may yet say where the house is.
  const auto is_by_sun = [](const config::TimeOfDay& time) { return time.sun.has_value(); };
  if (evaluation.in.startup.is_starting() && !evaluation.in.house.location &&
      std::ranges::any_of(schedule.times, is_by_sun))
    return std::nullopt;
  return known ? std::optional{schedule} : std::nullopt;
}

/// `since` is the wall time up to which occurrences have been dealt with; the one mark is the next.
std::optional<Millis> take_due_time(Evaluation& evaluation, const config::Event& event, Memory& memory) {
  if (evaluation.in.startup.is_starting() || !evaluation.in.clock.is_set()) return std::nullopt;
  const config::Timing& timing = *event.timing;
  const Millis wall = evaluation.in.clock.wall();
  const auto plan = [&](Millis next) {
    memory.marks = {next};
    // With nothing in sight, look again in a year: a date may be further off than the search goes.
    evaluation.wake_at(evaluation.in.clock.elapsed_at(next == kNever ? wall + (365 * expr::kDay) : next));
  };
  const bool is_fixed =
      timing.filter && timing.offset.is_constant() && std::ranges::all_of(timing.times, &config::Field::is_constant);
  if (is_fixed && !evaluation.in.step.turn().replans && !memory.marks.empty() && memory.marks[0] > wall &&
      memory.marks[0] != kNever) {
    plan(memory.marks[0]);
    return std::nullopt;
  }
  const std::optional<config::Schedule> schedule =
      schedule_of(evaluation, timing, event.kind == config::Event::Kind::every ? Timed::period : Timed::times);
  if (!schedule) return std::nullopt;
  const bool keeps_beating = schedule->period > 0 && schedule->period <= expr::kHour;
  if (memory.since > wall + (keeps_beating ? 0 : kLongestSetBack)) memory.since = wall;
  // A schedule that is new, or has been changed, owes nothing for the past.
  if (memory.marks.empty() || schedule->next_after(memory.since) != memory.marks[0])
    memory.since = std::max(memory.since, wall);

  const Millis late = timing.late.is_given() ? std::max(evaluation.duration(timing.late), expr::kSecond)
                                             : std::max(schedule->period, kUsualLateness);
  std::optional<Millis> latest;
  Millis next = schedule->next_after(memory.since);
  if (next <= wall) {
    const Millis reach =
        schedule->period > 0 ? std::min(late, schedule->period + expr::kHour * (keeps_beating ? 0 : 1)) : late;
    for (next = schedule->next_after(std::max(memory.since, wall - reach - 1)); next <= wall;
         next = schedule->next_after(next))
      latest = next;
    if (latest && !evaluation.is_due(evaluation.in.clock.elapsed_at(*latest))) return std::nullopt;
    // Whoever gives a `late` has said how late it may be.
    if (latest && evaluation.in.step.origin() == Origin::late && evaluation.in.step.is_timer() &&
        (timing.late.is_given() || wall - *latest <= kUsualLateness))
      evaluation.in.step.set_origin(Origin::live);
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
