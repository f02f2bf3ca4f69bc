#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lamplighter::expr {

/// Milliseconds: a duration, or a time since the start of 1970.
using Millis = std::int64_t;

inline constexpr Millis kSecond = 1000;
inline constexpr Millis kMinute = 60 * kSecond;
inline constexpr Millis kHour = 60 * kMinute;
inline constexpr Millis kDay = 24 * kHour;

/// Division that rounds down, for times before 1970.
constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

/// A date of the Gregorian calendar. Months and days count from 1.
struct Date {
  std::int64_t year = 1970;
  std::int64_t month = 1;
  std::int64_t day = 1;
};

/// Days since 1970-01-01. A month or day out of range carries over.
std::int64_t day_number(Date date);
Date date_of(std::int64_t day);
/// Sunday is 0.
inline int weekday_of(std::int64_t day) { return static_cast<int>(day + 4 - (floor_div(day + 4, 7) * 7)); }
std::int64_t days_in_month(std::int64_t year, std::int64_t month);

/// A time zone as plain data, so that using one reads no file. A local time is written like a
/// UTC time: as if the wall clock's reading were in UTC.
struct Zone {
  struct Period {
    Millis begins = INT64_MIN;
    Millis offset = 0;
    bool summer = false;
    std::string abbreviation = "UTC";
  };

  std::string name = "UTC";
  /// In order, the first beginning at the dawn of time.
  std::vector<Period> periods = std::vector<Period>(1);

  [[nodiscard]] const Period& period_at(Millis utc) const;
  [[nodiscard]] Millis to_local(Millis utc) const { return utc + period_at(utc).offset; }
  [[nodiscard]] std::int64_t day_at(Millis utc) const { return floor_div(to_local(utc), kDay); }
  /// A repeated local time gives its first occurrence; a skipped one moves on by the gap's length.
  [[nodiscard]] Millis to_utc(Millis local) const;
  /// The first moment at which the clock shows `local` or later: in a gap, the gap's end.
  [[nodiscard]] Millis first_at_or_after(Millis local) const;
};

}  // namespace lamplighter::expr
