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
};

}  // namespace lamplighter::config
