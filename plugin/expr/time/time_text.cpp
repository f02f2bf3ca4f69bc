#include "expr/time/time_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto kWeekdays =
    std::to_array<std::string_view>({"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"});
constexpr auto kUnits = std::to_array<std::pair<std::string_view, Millis>>(
    {{"w", 7 * kDay}, {"d", kDay}, {"h", kHour}, {"m", kMinute}, {"s", kSecond}, {"ms", 1}});
constexpr Millis kLongestDuration = 3660 * kDay;

template <class Names>
int position_of_name(const Names& names, std::string_view word) {
  const std::string lower = to_lower(word);
  const auto* found = std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(lower); });
  return word.size() < 3 || found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

/// Reads a date or time from the front. After a mismatch, `good()` stays false.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_{trim(text)} {}

  [[nodiscard]] bool finished() const { return good_ && rest_.empty(); }
  [[nodiscard]] std::size_t digits_ahead() const {
    return std::min(rest_.find_first_not_of("0123456789"), rest_.size());
  }

  Date date() {
    if (weekday_named(word_ahead()) >= 0) skip_word();
    Date date;
    if (digits_ahead() == 0) {
      date.month = month();
      date.day = number(1, 2);
      skip(", ");
      date.year = year();
    } else if (digits_ahead() >= 4) {
      date.year = number(4, 6);
      const char separator = rest_.starts_with('/') ? '/' : '-';
      if (take(separator)) date.month = number(1, 2);
      if (take(separator)) date.day = number(1, 2);
    } else if (rest_.substr(digits_ahead()).starts_with('/')) {
      date.month = number(1, 2);
      require(take('/'));
      date.day = number(1, 2);
      require(take('/'));
      date.year = year();
    } else {
      date.day = number(1, 2);
      skip(" -");
      date.month = month();
      date.year = year();
    }
    require(date.month >= 1 && date.month <= 12 && date.day >= 1 && date.day <= days_in_month(date.year, date.month));
    return date;
  }

  Millis time_after_date() {
    const bool marked = take('T') || take('t');
    if (!marked) skip(", ");
    return marked || digits_ahead() > 0 ? time_of_day() : 0;
  }

  Millis time_of_day() {
    Millis hour = number(1, 2);
    require(take(':'));
    Millis rest = sixtieths() * kMinute;
    if (take(':')) {
      rest += sixtieths() * kSecond;
      if (take('.')) rest += fraction();
    }
    rest_ = trim_start(rest_);
    if (const std::string half = to_lower(word_ahead()); half == "am" || half == "pm") {
      require(hour <= 12);
      hour = (hour % 12) + (half == "pm" ? 12 : 0);
      skip_word();
    }
    require((hour * kHour) + rest <= kDay);
    return (hour * kHour) + rest;
  }

  std::optional<Millis> offset() {
    const std::string name = to_lower(word_ahead());
    const bool universal = name == "z" || name == "gmt" || name == "utc";
    if (universal) rest_.remove_prefix(name.size());
    const bool west = take('-');
    if (!west && !take('+')) return universal ? std::optional<Millis>{0} : std::nullopt;
    const Millis hours = number(2, 2, false);
    take(':');
    const Millis minutes = digits_ahead() > 0 ? sixtieths() : 0;
    require(hours < 24);
    // JavaScript's own dates end with the zone's name in parentheses.
    if (rest_.starts_with(" (") && rest_.ends_with(')')) rest_ = {};
    return ((hours * kHour) + (minutes * kMinute)) * (west ? -1 : 1);
  }

 private:
  void require(bool condition) { good_ = good_ && condition; }
  bool take(char wanted) {
    const bool found = rest_.starts_with(wanted);
    if (found) rest_.remove_prefix(1);
    return found;
  }
  void skip(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }
  [[nodiscard]] std::string_view word_ahead() const {
    std::size_t size = 0;
    while (size < rest_.size() && !is_digit(rest_[size]) && digit_value(rest_[size]) < 36) ++size;
    return rest_.substr(0, size);
  }
  void skip_word() {
    rest_.remove_prefix(word_ahead().size());
    skip("., ");
  }
  std::int64_t number(std::size_t fewest, std::size_t most, bool whole_run = true) {
    const std::size_t digits = std::min(digits_ahead(), most);
    require(digits >= fewest && (!whole_run || digits == digits_ahead()));
    std::int64_t value = 0;
    for (const char digit : rest_.substr(0, digits)) value = (value * 10) + (digit - '0');
    rest_.remove_prefix(digits);
    return value;
  }
  /// Two digits are read as JavaScript does: up to 49 in this century, and from 50 in the last.
  std::int64_t year() {
    if (digits_ahead() != 2) return number(4, 6);
    const std::int64_t digits = number(2, 2);
    require(!rest_.starts_with(':'));
    return digits + (digits < 50 ? 2000 : 1900);
  }

  std::int64_t sixtieths() {
    const std::int64_t value = number(2, 2);
    require(value < 60);
    return value;
  }
  Millis fraction() {
    const std::size_t digits = digits_ahead();
    Millis value = number(1, 3, false);
    for (std::size_t place = digits; place < 3; ++place) value *= 10;
    rest_.remove_prefix(digits_ahead());
    return value;
  }
  int month() {
    const int number = month_named(word_ahead());
    skip_word();
    skip("-");
    return number;
  }

  std::string_view rest_;
  bool good_ = true;
};

}  // namespace

int month_named(std::string_view word) { return position_of_name(kMonths, word) + 1; }
int weekday_named(std::string_view word) { return position_of_name(kWeekdays, word); }

std::optional<Millis> parse_time_of_day(std::string_view text) {
  Scanner scanner{text};
  const Millis time = scanner.time_of_day();
  return scanner.finished() ? std::optional{time} : std::nullopt;
}

std::optional<Millis> parse_date_time(std::string_view text, const Zone& zone) {
  Scanner scanner{text};
  const Millis midnight = day_number(scanner.date()) * kDay;
  const Millis local = midnight + scanner.time_after_date();
  const std::optional<Millis> offset = scanner.offset();
  if (!scanner.finished()) return std::nullopt;
  return offset ? local - *offset : zone.to_utc(local);
}

int iso_week(std::int64_t day) {
  const std::int64_t thursday = day - ((weekday_of(day) + 6) % 7) + 3;
  return static_cast<int>((thursday - day_number({date_of(thursday).year, 1, 1})) / 7) + 1;
}

std::string format_time(std::string_view pattern, Millis time, const Zone& zone) {
  const Zone::Period& period = zone.period_at(time);
  const std::int64_t day = zone.day_at(time);
  const Millis of_day = zone.to_local(time) - (day * kDay);
  const Date date = date_of(day);
  std::tm parts{};
  parts.tm_year = static_cast<int>(date.year - 1900);
  parts.tm_mon = static_cast<int>(date.month - 1);
  parts.tm_mday = static_cast<int>(date.day);
  parts.tm_hour = static_cast<int>(of_day / kHour);
  parts.tm_min = static_cast<int>(of_day / kMinute % 60);
  parts.tm_sec = static_cast<int>(of_day / kSecond % 60);
  parts.tm_wday = weekday_of(day);
  parts.tm_yday = static_cast<int>(day - day_number({date.year, 1, 1}));

  std::string out;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool flagged =
        at + 2 < pattern.size() && std::string_view{"-_0^"}.find(pattern[at + 1]) != std::string_view::npos;
    const std::string code{pattern.substr(at, flagged ? 3 : 2)};
    if (code[0] != '%' || code.size() == 1 ||
        std::string_view{"aAbBcCdDefFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%"}.find(code.back()) == std::string_view::npos) {
      out += pattern[at];
      continue;
    }
    at += code.size() - 1;
    // C's versions of these would consult the process's own zone.
    if (code.back() == 'Z') {
      out += period.abbreviation;
    } else if (code.back() == 'z') {
      const Millis minutes = std::abs(period.offset) / kMinute;
      out += fmt::format("{}{:02}{:02}", period.offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
    } else if (code.back() == 's') {
      out += std::to_string(floor_div(time, kSecond));
    } else if (code.back() == 'f') {
      out += fmt::format("{:03}", of_day % kSecond);
    } else {
      std::array<char, 64> buffer{};
      out.append(buffer.data(), std::strftime(buffer.data(), buffer.size(), code.c_str(), &parts));
    }
  }
  return out;
}

Millis parse_duration(std::string_view text) {
  std::string_view rest = trim(text);
  if (rest == "0") return 0;
  if (const std::optional<double> bare = parse_decimal(rest); bare && *bare >= 0) {
    throw Error{fmt::format("duration \"{}\" has no unit", rest), 0, fmt::format(R"(try "{0}s" or "{0}m")", rest)};
  }
  double total = 0;
  do {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789."));
    rest = trim_start(rest.substr(digits.size()));
    const std::string_view name = rest.substr(0, rest.find_first_of("0123456789. "));
    rest = trim_start(rest.substr(name.size()));
    const std::optional<double> amount = parse_decimal(digits);
    const auto* unit = std::ranges::find(kUnits, name, &std::pair<std::string_view, Millis>::first);
    if (!amount || unit == kUnits.end()) {
      throw Error{in_quotes(text) + " is not a duration", 0, "write it like 400ms, 30s, 5m, 1h30m or 2d"};
    }
    total += *amount * static_cast<double>(unit->second);
  } while (!rest.empty());
  if (total > kLongestDuration) throw Error{"duration " + in_quotes(text) + " is longer than ten years"};
  return std::llround(total);
}

std::string format_duration(Millis duration) {
  std::string out;
  for (const auto& [name, size] : kUnits) {
    if (name == "w" || duration < size) continue;
    out += fmt::format("{}{}", duration / size, name);
    duration %= size;
  }
  return out.empty() ? "0s" : out;
}

}  // namespace lamplighter::expr
