#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "expr/time/zone.hpp"

/// Times of day, days and cron lines as a house writes them. The parsers throw expr::Error.
namespace lamplighter::config {

using expr::Millis;

/// Later and earlier than any time.
inline constexpr Millis kNever = INT64_MAX;
inline constexpr Millis kLongAgo = -(Millis{1} << 52);

/// In their order through a day.
enum class SunEvent : std::uint8_t {
  astronomical_dawn,
  nautical_dawn,
  dawn,
  sunrise,
  noon,
  sunset,
  dusk,
  nautical_dusk,
  astronomical_dusk,
};

struct TimeOfDay {
  std::optional<SunEvent> sun;
  /// From the sun event, or else from midnight.
  Millis offset = 0;
};

/// `22:30`, `7:05:30 pm`, `sunset`, `dawn - 20m`, `18:00 + 12m` (which wraps round midnight).
TimeOfDay parse_time(std::string_view text);
/// A duration that may have a sign.
Millis parse_offset(std::string_view text);

/// The days that pass both a list of weekdays and a list of dates. An empty list passes all.
class DayFilter {
 public:
  /// `mon`, `mon..fri`, `weekdays`, `weekends`, `first mon`, `last fri`.
  void add_days(std::string_view text);
  /// `2027-12-24`, `12-24` (every year), `24` (every month), or a range of two with `..`.
  void add_dates(std::string_view text);

  [[nodiscard]] bool passes(std::int64_t day) const;

 private:
  enum class Cycle : std::uint8_t { once, yearly, monthly };
  struct Range {
    Cycle cycle = Cycle::once;
    /// Written as one number, like 20271224, 1224 or 24.
    std::int64_t first = 0;
    std::int64_t last = 0;
  };
  static constexpr std::size_t kLast = 5;

  static std::pair<Cycle, std::int64_t> parse_date(std::string_view text);

  /// For each weekday: its first to fifth in a month, then its last.
  std::array<std::bitset<kLast + 1>, 7> weeks_;
  bool any_weekday_ = true;
  std::vector<Range> ranges_;
};

/// Five fields, with names, lists, ranges and steps; or `@hourly`, `@daily` and the like.
class Cron {
 public:
  explicit Cron(std::string_view text);

  [[nodiscard]] bool runs_on(std::int64_t day) const;
  /// The first of its times of day that is `from` or later.
  [[nodiscard]] std::optional<Millis> first_from(Millis from) const;

 private:
  /// Minutes, hours, days of the month, months, weekdays.
  std::array<std::bitset<60>, 5> fields_;
  /// When both day fields are restricted, either one will do.
  bool either_day_ = false;
};

}  // namespace lamplighter::config
