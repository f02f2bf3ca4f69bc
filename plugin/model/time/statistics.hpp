#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/hash.hpp"
#include "model/time/calendar.hpp"

namespace lamplighter::config {

/// What a variable works out from the past of a value.
struct Statistic {
  enum class Kind : std::uint8_t { mean, min, max, change, rate, integral, time_in };
  static constexpr auto kKeys =
      std::to_array<std::string_view>({"mean", "min", "max", "change", "rate", "integral", "time_in"});

  Kind kind = Kind::mean;
  /// The length of a sliding window; 0 for one that starts afresh each day, at `since`.
  Millis over = 0;
  TimeOfDay since;
  /// The unit of time of a rate, an integral or a time.
  Millis per = expr::kHour;

  /// An edit to it keeps the history, but not the last result.
  [[nodiscard]] std::uint64_t scale_hash() const {
    return combine(static_cast<std::uint64_t>(over), static_cast<std::uint64_t>(per));
  }
  [[nodiscard]] bool has_time_unit() const { return kind >= Kind::rate; }
};

/// The past of a value, as far as one Statistic needs it. A value counts from when it is told until the next. It owns
/// no timer: the caller updates it again at the time that it asks for.
struct ValueHistory {
  /// Up to this many changes in a window are kept one by one. Further ones are joined into stretches of a 120th of it.
  static constexpr std::size_t kExact = 120;

  struct Stretch {
    Millis start = 0;
    Millis end = 0;
    /// Of several that were joined: their mean, lowest, highest or first, as the statistic needs.
    double value = 0;

    friend bool operator==(const Stretch&, const Stretch&) = default;
  };
  struct Window {
    Millis start = 0;
    Millis now = 0;
    /// For a daily one: when the next starts.
    Millis end = kNever;
    /// When to look again at a result that drifts.
    Millis next_tick = kNever;
  };
  struct Result {
    /// Nothing if it is unknown.
    std::optional<double> value;
    Millis wake = kNever;
  };

  /// `sample` is the present value, if that is known.
  Result update(const Statistic& statistic, std::optional<double> sample, const Window& window);
  /// Whether the last result stands until the next tick. An update before that would make a result depend on when the
  /// engine happened to be reloaded.
  [[nodiscard]] bool is_between_ticks(const Statistic& statistic, std::optional<double> sample,
                                      const Window& window) const;
  /// Nobody has been watching since the last update. A value that was steady is taken to have stayed so.
  void interrupt();
  /// An outage that ended at `end` has proved longer than it seemed, so what came before is further in the past.
  void age(Millis by, Millis end);

  friend bool operator==(const ValueHistory&, const ValueHistory&) = default;

  /// Oldest first.
  std::vector<Stretch> past;
  /// The last known value, and since when it has been so.
  std::optional<double> latest;
  Millis since = kLongAgo;
  /// Since when it has been unknown.
  Millis lost_at = kNever;
  /// The end of the last gap that was too long to bridge.
  Millis gap_end = kLongAgo;
  /// The last update, if the result was drifting then.
  Millis ticked_at = kNever;
  /// When the last outage began, until the value after it is known. If that is the same, it is taken to have stayed so.
  Millis watched_until = kNever;
};

/// How often a result that drifts is worked out again.
Millis tick_of(const Statistic& statistic);

}  // namespace lamplighter::config
