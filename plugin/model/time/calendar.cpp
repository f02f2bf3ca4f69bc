#include "model/time/calendar.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "expr/error.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/source.hpp"

namespace lamplighter::config {
namespace {

using expr::Error;
using expr::in_quotes;

constexpr auto kSunEvents =
    std::to_array<std::string_view>({"astronomical_dawn", "nautical_dawn", "dawn", "sunrise", "noon", "sunset", "dusk",
                                     "nautical_dusk", "astronomical_dusk"});
constexpr auto kOrdinals = std::to_array<std::string_view>({"first", "second", "third", "fourth", "fifth", "last"});
constexpr auto kCronNames = std::to_array<std::pair<std::string_view, std::string_view>>({{"@hourly", "0 * * * *"},
                                                                                          {"@daily", "0 0 * * *"},
                                                                                          {"@weekly", "0 0 * * 0"},
                                                                                          {"@monthly", "0 0 1 * *"},
                                                                                          {"@yearly", "0 0 1 1 *"}});

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = text.find(separator); at != npos; at = text.find(separator)) {
    pieces.push_back(expr::trim(text.substr(0, at)));
    text.remove_prefix(at + separator.size());
  }
  pieces.push_back(expr::trim(text));
  return pieces;
}

/// -1 unless all of `text` is a whole number.
int whole_number(std::string_view text) {
  int number = -1;
  return std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size() ? number : -1;
}

std::bitset<60> parse_cron_field(std::string_view field, std::size_t index) {
  static constexpr auto kNames = std::to_array({"minute", "hour", "day of the month", "month", "weekday"});
  const int lowest = std::array{0, 0, 1, 1, 0}[index];
  const int highest = std::array{59, 23, 31, 12, 7}[index];
  const auto value = [&](std::string_view text) {
    if (whole_number(text) >= 0 || index < 3) return whole_number(text);
    return index == 3 ? expr::month_named(text) : expr::weekday_named(text);
  };
  std::bitset<60> values;
  for (const std::string_view item : split(field, ",")) {
    const std::vector<std::string_view> stepped = split(item, "/");
    const std::vector<std::string_view> ends = split(stepped[0], "-");
    const int step = stepped.size() == 2 ? whole_number(stepped[1]) : 1;
    const int first = stepped[0] == "*" ? lowest : value(ends[0]);
    int last = stepped[0] == "*" || (ends.size() == 1 && stepped.size() == 2) ? highest : value(ends.back());
    if (index == 4 && last == 0 && first > 0) last = 7;
    if (stepped.size() > 2 || ends.size() > 2 || step < 1 || step > 60 || first < lowest || last > highest ||
        first > last) {
      throw Error{in_quotes(item) + " is not a " + kNames[index] + " of a cron line"};
    }
    for (int at = first; at <= last; at += step) values.set(static_cast<std::size_t>(index == 4 ? at % 7 : at));
  }
  return values;
}

}  // namespace

Millis parse_offset(std::string_view text) {
  text = expr::trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return expr::parse_duration(text) * (negative ? -1 : 1);
}

TimeOfDay parse_time(std::string_view text) {
  const std::size_t sign = text.find_first_of("+-");
  if (const std::optional<Millis> clock = expr::parse_time_of_day(text.substr(0, sign))) {
    if (sign == npos) return {.offset = *clock};
    const Millis moved = *clock + parse_offset(text.substr(sign));
    return {.offset = moved - (expr::floor_div(moved, expr::kDay) * expr::kDay)};
  }
  std::string name = expr::to_lower(expr::trim(text.substr(0, sign)));
  if (name == "civil_dawn" || name == "civil_dusk") name.erase(0, 6);
  const auto* event = std::ranges::find(kSunEvents, name);
  if (event == kSunEvents.end()) {
    expr::Suggestion suggestion{name};
    for (const std::string_view known : kSunEvents) suggestion.consider(known);
    throw Error{in_quotes(text) + " is not a time of day", 0,
                suggestion.hint("write it like 22:30, sunset or sunrise - 20m")};
  }
  const Millis offset = sign == npos ? 0 : parse_offset(text.substr(sign));
  if (std::abs(offset) > 12 * expr::kHour) throw Error{"an offset from the sun is at most 12h"};
  return {static_cast<SunEvent>(event - kSunEvents.begin()), offset};
}

void DayFilter::add_days(std::string_view text) {
  std::string days = expr::to_lower(expr::trim(text));
  if (days == "weekdays") days = "mon..fri";
  if (days == "weekends" || days == "weekend") days = "sat..sun";
  std::bitset<kLast + 1> weeks;
  const std::size_t space = days.find(' ');
  if (const auto* ordinal = std::ranges::find(kOrdinals, days.substr(0, space)); ordinal != kOrdinals.end()) {
    weeks.set(static_cast<std::size_t>(ordinal - kOrdinals.begin()));
    days.erase(0, space);
  } else {
    weeks.set();
  }
  const std::vector<std::string_view> ends = split(days, days.find('-') == npos ? ".." : "-");
  const int first = expr::weekday_named(ends.front());
  const int last = expr::weekday_named(ends.back());
  if (first < 0 || last < 0 || ends.size() > 2) {
    throw Error{in_quotes(text) + " is not a day", 0, "write it like mon, mon..fri, weekends or last fri"};
  }
  for (int day = first; day <= (last < first ? last + 7 : last); ++day)
    weeks_[static_cast<std::size_t>(day % 7)] |= weeks;
  any_weekday_ = false;
}

std::pair<DayFilter::Cycle, std::int64_t> DayFilter::parse_date(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "-");
  // 2000 has a 29 February, and January has every day that a month can.
  const int year = parts.size() == 3 ? whole_number(parts[0]) : 2000;
  const int month = parts.size() > 1 ? whole_number(parts[parts.size() - 2]) : 1;
  const int day = whole_number(parts.back());
  if (parts.size() > 3 || year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 ||
      day > expr::days_in_month(year, month)) {
    throw Error{in_quotes(text) + " is not a date", 0,
                "write it like 2027-12-24, 12-24 for every year, or 24 for every month"};
  }
  if (parts.size() == 1) return {Cycle::monthly, day};
  if (parts.size() == 2) return {Cycle::yearly, (month * 100) + day};
  return {Cycle::once, (year * 10'000) + (month * 100) + day};
}

void DayFilter::add_dates(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, "..");
  const auto [cycle, first] = parse_date(ends.front().empty() ? ends.back() : ends.front());
  const auto [last_cycle, last] = parse_date(ends.back().empty() ? ends.front() : ends.back());
  if (ends.size() > 2 || cycle != last_cycle || (cycle == Cycle::once && first > last)) {
    throw Error{in_quotes(text) + " is not a range of dates", 0, "write both ends in the same way, the earlier first"};
  }
  ranges_.push_back({cycle, ends.front().empty() ? 0 : first, ends.back().empty() ? INT64_MAX : last});
}

bool DayFilter::passes(std::int64_t day) const {
  if (any_weekday_ && ranges_.empty()) return true;
  const expr::Date date = expr::date_of(day);
  const std::bitset<kLast + 1>& weeks = weeks_[static_cast<std::size_t>(expr::weekday_of(day))];
  const bool is_last = date.day + 7 > expr::days_in_month(date.year, date.month);
  if (!any_weekday_ && !weeks[static_cast<std::size_t>((date.day - 1) / 7)] && !(is_last && weeks[kLast])) return false;
  return ranges_.empty() || std::ranges::any_of(ranges_, [&](const Range& range) {
           const std::int64_t key = date.day + (range.cycle == Cycle::monthly ? 0 : date.month * 100) +
                                    (range.cycle == Cycle::once ? date.year * 10'000 : 0);
           return range.first <= range.last ? key >= range.first && key <= range.last
                                            : key >= range.first || key <= range.last;
         });
}

Cron::Cron(std::string_view text) {
  const auto* named =
      std::ranges::find(kCronNames, expr::trim(text), &std::pair<std::string_view, std::string_view>::first);
  std::vector<std::string_view> fields = split(named == kCronNames.end() ? text : named->second, " ");
  std::erase(fields, "");
  if (fields.size() != fields_.size()) {
    throw Error{in_quotes(text) + " is not a cron line", 0, "it has five fields: minute, hour, day, month, weekday"};
  }
  for (std::size_t index = 0; index < fields.size(); ++index) fields_[index] = parse_cron_field(fields[index], index);
  either_day_ = !fields[2].starts_with('*') && !fields[4].starts_with('*');
}

bool Cron::runs_on(std::int64_t day) const {
  const expr::Date date = expr::date_of(day);
  const bool by_date = fields_[2][static_cast<std::size_t>(date.day)];
  const bool by_weekday = fields_[4][static_cast<std::size_t>(expr::weekday_of(day))];
  return fields_[3][static_cast<std::size_t>(date.month)] &&
         (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

std::optional<Millis> Cron::first_from(Millis from) const {
  for (Millis minute = (std::max<Millis>(from, 0) + expr::kMinute - 1) / expr::kMinute; minute < Millis{24} * 60;
       ++minute) {
    if (fields_[1][static_cast<std::size_t>(minute / 60)] && fields_[0][static_cast<std::size_t>(minute % 60)]) {
      return minute * expr::kMinute;
    }
  }
  return std::nullopt;
}

}  // namespace lamplighter::config
