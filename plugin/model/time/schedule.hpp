#pragma once

#include <optional>
#include <vector>

#include "model/house.hpp"

namespace lamplighter::config {

/// A Timing with its fields worked out. All times are wall times.
struct Schedule {
  const House* house = nullptr;
  DayFilter days;
  std::vector<TimeOfDay> times;
  /// Wall times that come once.
  std::vector<Millis> moments;
  Millis offset = 0;
  /// Instead of `times`.
  const Cron* cron = nullptr;
  /// Instead of either.
  Millis period = 0;
  Millis anchor = 0;

  /// The first occurrence after `time`; kNever if there is none in the next nine years.
  [[nodiscard]] Millis next_after(Millis time) const;

  struct Window {
    bool open = false;
    /// When to look again.
    Millis changes = kNever;
  };
  /// As a window between its two times; with none, whole days.
  [[nodiscard]] Window window_at(Millis time) const;
  /// When `times[index]` comes on the day of `time`.
  [[nodiscard]] Millis on_day_of(Millis time, std::size_t index) const;
  [[nodiscard]] bool goes_by_sun() const {
    return std::ranges::any_of(times, [](const TimeOfDay& time) { return time.sun.has_value(); });
  }
};

/// How late a time with no `late` may be, and still count.
inline constexpr Millis kUsualLateness = expr::kMinute;

/// Of a duration that has come to `value`. Throws expr::Error.
Millis duration_of(const Field& field, const Value& value);

/// What a Timing's `times` are.
enum class Timed : std::uint8_t { times, window, period };

/// Nothing while one of its fields is unknown. Throws expr::Error.
std::optional<Schedule> schedule_of(const House& house, const Timing& timing, Timed what,
                                    const std::function<Value(const Field&)>& value_of);

}  // namespace lamplighter::config
