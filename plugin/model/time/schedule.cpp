#include "model/time/schedule.hpp"

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/time/time_text.hpp"
#include "model/time/sun.hpp"

namespace lamplighter::config {
namespace {

using expr::kDay;
using expr::kHour;

constexpr Millis kShortestPeriod = 10;

/// Long enough to find the next 29 February, which can be eight years away.
constexpr std::int64_t kDaysSearched = std::int64_t{9} * 366;

SunTime moment(const House& house, TimeOfDay time, std::int64_t day) {
  if (!time.sun) return {house.zone.first_at_or_after((day * kDay) + time.offset)};
  if (!house.location)
    throw expr::Error{"sun times need the house's place", 0, "give home: a latitude and a longitude"};
  SunTime sun = sun_time(*time.sun, day, *house.location, house.zone);
  sun.at += time.offset;
  return sun;
}

/// Whether a window ends on the day after it begins. That depends on how it is written, not on the
/// day's sun: `[06:00, sunrise]` is empty in summer, and does not run round the clock.
bool wraps(TimeOfDay start, TimeOfDay end) {
  if (start.sun.has_value() == end.sun.has_value())
    return std::pair{end.sun, end.offset} < std::pair{start.sun, start.offset};
  if (end.sun) return *end.sun <= SunEvent::noon && start.offset >= 12 * kHour;
  return end.offset < (start.sun > SunEvent::noon ? 12 : 3) * kHour;
}

/// The first beat after `time`, whatever the day.
Millis next_beat(const Schedule& schedule, Millis time) {
  const expr::Zone& zone = schedule.house->zone;
  const auto beat_after = [&](Millis local) {
    return schedule.anchor + ((expr::floor_div(local - schedule.anchor, schedule.period) + 1) * schedule.period);
  };
  // A period of an hour or less keeps beating through the hour that the clocks repeat.
  if (schedule.period <= kHour) return beat_after(zone.to_local(time)) - zone.period_at(time).offset;
  Millis local = beat_after(zone.to_local(time));
  while (zone.first_at_or_after(local) <= time) local += schedule.period;
  return zone.first_at_or_after(local);
}

Millis first_on_day(const Schedule& schedule, std::int64_t day, Millis after) {
  const expr::Zone& zone = schedule.house->zone;
  if (schedule.cron != nullptr) {
    if (!schedule.cron->runs_on(day)) return kNever;
    std::optional<Millis> of_day = schedule.cron->first_from(zone.to_local(after) - (day * kDay));
    while (of_day && zone.first_at_or_after((day * kDay) + *of_day) <= after)
      of_day = schedule.cron->first_from(*of_day + 1);
    return of_day ? zone.first_at_or_after((day * kDay) + *of_day) : kNever;
  }
  Millis first = kNever;
  for (const TimeOfDay& time : schedule.times) {
    if (const SunTime found = moment(*schedule.house, time, day); found.happens && found.at > after)
      first = std::min(first, found.at);
  }
  return first;
}

/// A time of day; or a date and time, as text or in milliseconds.
void add_time(Schedule& schedule, std::string_view text, bool takes_moments) {
  constexpr double kEarliest = 1e11;
  constexpr double kLatest = 1e14;
  const double number = expr::parse_decimal(text).value_or(0);
  const std::optional<Millis> moment = !takes_moments ? std::nullopt
                                       : number > kEarliest && number < kLatest
                                           ? expr::to_integer(number)
                                           : expr::parse_date_time(text, schedule.house->zone);
  moment ? schedule.moments.push_back(*moment) : schedule.times.push_back(parse_time(text));
}

}  // namespace

Millis duration_of(const Field& field, const Value& value) {
  return expr::to_integer(expr::to_number(field.is_constant() ? value : to_key_type(Is::duration, {}, value)));
}

std::optional<Schedule> schedule_of(const House& house, const Timing& timing, Timed what,
                                    const std::function<Value(const Field&)>& value_of) {
  bool known = true;
  const auto texts = [&](const Field& field) {
    const Value value = value_of(field);
    known = known && (!field.is_given() || !value.is_absent());
    return to_key_type(Is::texts, {}, value.is_unknown() ? Value{} : value);
  };
  Schedule schedule{.house = &house, .cron = timing.cron ? &*timing.cron : nullptr, .anchor = timing.anchor};
  if (timing.filter) {
    schedule.days = *timing.filter;
  } else {
    const Value days = texts(timing.days);
    const Value dates = texts(timing.dates);
    for (const Value& day : days.items()) schedule.days.add_days(day.as_text());
    for (const Value& date : dates.items()) schedule.days.add_dates(date.as_text());
  }
  if (what == Timed::period) {
    schedule.period = std::max(duration_of(timing.times[0], value_of(timing.times[0])), kShortestPeriod);
    return known ? std::optional{schedule} : std::nullopt;
  }
  for (const Field& field : timing.times) {
    // An alarm that is not set takes nothing from the other times.
    if (what == Timed::times && value_of(field).is_absent()) continue;
    const Value times = texts(field);
    for (const Value& time : times.items()) add_time(schedule, time.as_text(), what == Timed::times);
  }
  if (what == Timed::times && !timing.cron && schedule.times.empty() && schedule.moments.empty()) return std::nullopt;
  const Value offset = texts(timing.offset);
  for (const Value& text : offset.items()) schedule.offset = parse_offset(text.as_text());
  return known ? std::optional{schedule} : std::nullopt;
}

Millis Schedule::next_after(Millis time) const {
  const expr::Zone& zone = house->zone;
  const std::int64_t today = zone.day_at(time - offset);
  if (period > 0) {
    for (Millis beat = next_beat(*this, time); zone.day_at(beat) < today + kDaysSearched + (period / kDay);) {
      if (days.passes(zone.day_at(beat))) return beat;
      beat = next_beat(*this, zone.first_at_or_after((zone.day_at(beat) + 1) * kDay) - 1);
    }
    return kNever;
  }
  Millis first = kNever;
  for (const Millis each : moments) {
    if (each > time - offset && days.passes(zone.day_at(each))) first = std::min(first, each);
  }
  // A day's times can lie in the days either side of it, so look one further than the first find.
  const bool is_daily = cron != nullptr || !times.empty();
  for (std::int64_t day = today - 1;
       is_daily && day < today + kDaysSearched && (first == kNever || day <= zone.day_at(first) + 1); ++day) {
    if (days.passes(day)) first = std::min(first, first_on_day(*this, day, time - offset));
  }
  return first == kNever ? kNever : first + offset;
}

Millis Schedule::on_day_of(Millis time, std::size_t index) const {
  return moment(*house, times[index], house->zone.day_at(time)).at;
}

Schedule::Window Schedule::window_at(Millis time) const {
  const std::int64_t today = house->zone.day_at(time);
  Window window{.changes = house->zone.first_at_or_after((today + 1) * kDay)};
  if (times.size() != 2) return {days.passes(today), window.changes};
  const int length = wraps(times[0], times[1]) ? 1 : 0;
  for (std::int64_t day = today - 2; day <= today + 1; ++day) {
    if (!days.passes(day)) continue;
    const Millis start = moment(*house, times[0], day).at;
    const Millis end = moment(*house, times[1], day + length).at;
    if (end <= start || end <= time) continue;
    window.open |= start <= time;
    window.changes = std::min(window.changes, start > time ? start : end);
  }
  return window;
}

}  // namespace lamplighter::config
