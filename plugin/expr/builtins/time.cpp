#include <array>
#include <cmath>

#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

constexpr double kLatestTime = 8.64e15;
constexpr auto kFields =
    std::to_array<std::string_view>({"year", "month", "day", "hour", "minute", "second", "millis"});
using Fields = std::array<double, kFields.size()>;

double within_range(double time) { return std::abs(time) <= kLatestTime ? std::trunc(time) : std::nan(""); }

Date today(const Call& call) { return date_of(call.host().zone().day_at(call.host().now())); }

double from_fields(const Call& call, const Fields& fields) {
  call.budget().spend(40);
  if (!(std::abs(fields[0]) < 1e7 && std::abs(fields[1]) < 1e8)) return std::nan("");
  const double day = static_cast<double>(day_number({to_integer(fields[0]), to_integer(fields[1]), 1})) + fields[2] - 1;
  const double local = (day * kDay) + (fields[3] * kHour) + (fields[4] * kMinute) + (fields[5] * kSecond) + fields[6];
  if (!(std::abs(local) <= kLatestTime + kDay)) return std::nan("");
  return within_range(static_cast<double>(call.host().zone().to_utc(to_integer(local))));
}

double from_arguments(Call& call) {
  Fields fields{};
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const Value given = call.value(at);
    if (given.is_number()) {
      fields[at] = std::trunc(given.as_number());
    } else if (!given.is_null()) {
      call.needs("numbers", at);
    } else if (at < 3) {
      const Date date = today(call);
      fields[at] = static_cast<double>(std::array{date.year, date.month, date.day}[at]);
    }
  }
  return from_fields(call, fields);
}

double from_object(Call& call, const Value& object) {
  Fields fields{0, 1, 1};
  if (object["year"].is_null()) fields[0] = static_cast<double>(today(call).year);
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (const Value given = call.known(object[kFields[at]]); !given.is_null())
      fields[at] = std::trunc(number_of(given, call.budget()));
  }
  return from_fields(call, fields);
}

double time_at(Call& call, std::size_t index) {
  const Value given = call.measured(call.raw(index));
  if (given.is_number()) return within_range(given.as_number());
  if (given.is_object()) return from_object(call, given);
  if (given.is_null() || (given.is_string() && given.as_text() == "now")) return static_cast<double>(call.host().now());
  if (!given.is_string()) call.needs("a number, text or an object", index);
  const Zone& zone = call.host().zone();
  call.budget().spend(200 + (given.as_text().size() * 8));
  if (const std::optional<Millis> of_day = parse_time_of_day(given.as_text())) {
    return static_cast<double>(zone.to_utc((day_number(today(call)) * kDay) + *of_day));
  }
  const std::optional<Millis> time = parse_date_time(call.text(index).as_text(), zone);
  return time ? within_range(static_cast<double>(*time)) : std::nan("");
}

Value date_parts(Call& call) {
  const double time = time_at(call, 0);
  call.budget().spend(150);
  const Zone& zone = call.host().zone();
  const std::int64_t day = zone.day_at(to_integer(time));
  const Millis of_day = zone.to_local(to_integer(time)) - (day * kDay);
  const Date date = date_of(day);
  Value parts = Value::object({{"year", date.year},
                               {"month", date.month},
                               {"day", date.day},
                               {"hour", of_day / kHour},
                               {"minute", of_day / kMinute % 60},
                               {"second", of_day / kSecond % 60},
                               {"millis", of_day % kSecond},
                               {"weekday", weekday_of(day)},
                               {"yday", day - day_number({date.year, 1, 1}) + 1},
                               {"isoweek", iso_week(day)},
                               {"dst", zone.period_at(to_integer(time)).summer}});
  if (std::isnan(time)) {
    for (Member& member : parts.as_object().edit()) member.value = time;
  }
  return parts;
}

Value time_text(Call& call) {
  const Value pattern = call.text(0);
  const double time = time_at(call, 1);
  if (std::isnan(time)) call.fail("cannot read the time " + in_quotes(call.text(1).as_text()));
  call.budget().spend(50 + (pattern.as_text().size() * 40));
  return format_time(pattern.as_text(), to_integer(time), call.host().zone());
}

constexpr auto kTimeBuiltins = std::to_array<Builtin>({
    {"time", [](Call& call) -> Value { return call.size() > 1 ? from_arguments(call) : time_at(call, 0); }},
    {"dateparts", date_parts},
    {"strftime", time_text},
    {"duration", [](Call& call) -> Value { return parse_duration(call.letters(0, 8).as_text()); }},
});

}  // namespace

std::span<const Builtin> time_builtins() { return kTimeBuiltins; }

}  // namespace lamplighter::expr
