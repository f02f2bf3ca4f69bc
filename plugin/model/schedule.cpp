#include "model/schedule.hpp"

#include <algorithm>

#include "expr/error.hpp"
#include "model/sun.hpp"

namespace lamplighter::config {
namespace {

using expr::kDay;
using expr::kHour;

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

}  // namespace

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
