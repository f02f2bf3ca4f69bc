#include "expr/time/zone.hpp"

#include <algorithm>
#include <chrono>

namespace lamplighter::expr {
namespace {

// std::chrono's years end at 32767 and the language's go further. The calendar repeats every 400
// years, so dates are moved into one such cycle.
constexpr std::int64_t kCycleYears = 400;
constexpr std::int64_t kCycleDays = 146'097;

/// The first period that has not ended by the time its clock shows `local`.
const Zone::Period& period_showing(const Zone& zone, Millis local) {
  const Zone::Period* period = &zone.period_at(local - kDay);
  while (period != &zone.periods.back() && local - period->offset >= period[1].begins) ++period;
  return *period;
}

}  // namespace

std::int64_t day_number(Date date) {
  const std::int64_t carried = floor_div(date.month - 1, 12);
  const std::int64_t cycles = floor_div(date.year + carried, kCycleYears);
  const std::chrono::sys_days first =
      std::chrono::year{static_cast<int>(date.year + carried - (cycles * kCycleYears))} /
      static_cast<int>(date.month - (carried * 12)) / 1;
  return first.time_since_epoch().count() + (cycles * kCycleDays) + date.day - 1;
}

Date date_of(std::int64_t day) {
  const std::int64_t cycles = floor_div(day, kCycleDays);
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{day - (cycles * kCycleDays)}}};
  return {.year = static_cast<int>(date.year()) + (cycles * kCycleYears),
          .month = static_cast<unsigned>(date.month()),
          .day = static_cast<unsigned>(date.day())};
}

std::int64_t days_in_month(std::int64_t year, std::int64_t month) {
  return day_number({year, month + 1, 1}) - day_number({year, month, 1});
}

const Zone::Period& Zone::period_at(Millis utc) const {
  return *(std::ranges::upper_bound(periods, utc, {}, &Period::begins) - 1);
}

Millis Zone::to_utc(Millis local) const {
  const Period& period = period_showing(*this, local);
  const bool skipped = local - period.offset < period.begins;
  return local - (skipped ? (&period - 1)->offset : period.offset);
}

Millis Zone::first_at_or_after(Millis local) const {
  const Period& period = period_showing(*this, local);
  return std::max(local - period.offset, period.begins);
}

}  // namespace lamplighter::expr
