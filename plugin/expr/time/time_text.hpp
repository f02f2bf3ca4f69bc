#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expr/time/zone.hpp"

/// Times and durations as people write them.
namespace lamplighter::expr {

/// `H:MM[:SS[.mmm]]`, perhaps with AM or PM, as the time since midnight. `24:00` is allowed.
std::optional<Millis> parse_time_of_day(std::string_view text);
/// ISO 8601, `M/D/YYYY`, `YYYY/MM/DD`, `Mar 5, 2024` or `5 March 2024`, each with an optional
/// weekday, time and zone.
std::optional<Millis> parse_date_time(std::string_view text, const Zone& zone);
/// C's `%` codes, in English.
std::string format_time(std::string_view pattern, Millis time, const Zone& zone);
int iso_week(std::int64_t day);

/// Numbers with units (`ms s m h d w`), as in `1h30m`, up to ten years. Throws Error.
Millis parse_duration(std::string_view text);
std::string format_duration(Millis duration);

/// 1 to 12 for an English month's name, or its first three letters or more; otherwise 0.
int month_named(std::string_view word);
/// Likewise 0 (Sunday) to 6; otherwise -1.
int weekday_named(std::string_view word);

}  // namespace lamplighter::expr
