// Dates, times and lengths of time.

#include <fmt/core.h>

#include <array>

#include "expr/convert.hpp"
#include "expr/time/zone.hpp"
#include "importer/templates/library.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

Term local(Term moment) {
  moment.is_local = true;
  return moment;
}

/// Only for a time in the house's zone can we say what its clock shows.
Term local_subject(const Term& time) {
  if (!time.is_local) throw Unsupported{"a template reads a date or a time of day in another zone than the house's"};
  return time;
}

Term now(Arguments& given) {
  given.setting.reads_clock = true;
  const Term moment = call("time", {}, Type::moment);
  return given.name() == "now" ? local(moment) : moment;
}

Term seconds_of(const Term& millis) { return infix(millis, "/", constant_term(expr::kSecond), Type::decimal); }

Term timestamp(Arguments& given) {
  const Term subject = given.get(0);
  const std::optional<Term> otherwise = given.find(1, "default");
  if (subject.type == Type::date) return seconds_of(subject);
  if (subject.type == Type::moment) {
    const Term seconds = seconds_of(as_moment(subject));
    return otherwise && !subject.is_local ? choice(is_none(subject), *otherwise, seconds) : seconds;
  }
  if (!otherwise) return seconds_of(call("ha_moment", {as_data(subject)}, Type::moment));
  Term seconds = call("ha_timestamp_or", {as_data(subject), as_data(*otherwise)},
                      otherwise->is_numeric() ? Type::number : Type::any);
  seconds.is_mostly_decimal = otherwise->is_numeric();
  return seconds;
}

Term date_time(Arguments& given) {
  const Term subject = given.get(0);
  const Term otherwise = given.get(1, "default", {});
  if (otherwise.type != Type::none && otherwise.type != Type::moment)
    throw Unsupported{"a template gives `as_datetime` a default that is no time"};
  return subject.type == Type::moment ? subject : call("ha_datetime_or", {as_data(subject), otherwise}, Type::moment);
}

Term span(Arguments& given) {
  std::optional<Term> sum;
  constexpr std::size_t kByNameOnly = SIZE_MAX;
  for (const auto& [at, unit, millis] : {std::tuple{std::size_t{0}, "days", expr::kDay},
                                         {kByNameOnly, "weeks", 7 * expr::kDay},
                                         {kByNameOnly, "hours", expr::kHour},
                                         {kByNameOnly, "minutes", expr::kMinute},
                                         {1, "seconds", expr::kSecond},
                                         {kByNameOnly, "milliseconds", 1}}) {
    const std::optional<Term> count = given.find(at, unit);
    if (!count) continue;
    const Term part = infix(as_number(*count), "*", constant_term(millis), Type::span);
    sum = sum ? infix(*sum, "+", part, Type::span) : part;
  }
  return sum.value_or(Term{"0", Type::span});
}

Term written(const Term& layout, const Term& moment) {
  const std::string text = layout.is_constant_text() ? expr::to_text(*layout.constant) : "%f";
  for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 2)) {
    at += text.compare(at, 2, "%-") == 0 ? 1U : 0U;
    if (at + 1 >= text.size() ||
        std::string_view{"aAbBdeFHIjmMpRSTuwyYz%"}.find(text[at + 1]) == std::string_view::npos)
      throw Unsupported{"a template writes a time with a rare code"};
  }
  return call("strftime", {layout, moment}, Type::text);
}

Term from_timestamp(const Term& seconds) {
  return local(
      call("floor", {infix(as_number(seconds), "*", constant_term(expr::kSecond), Type::moment)}, Type::moment));
}

Term custom(Arguments& given) {
  const Term subject = given.get(0);
  if (!expr::to_truth(given.constant(2, "local", true))) throw Unsupported{"a template writes a time in UTC"};
  const Term text = written(given.get(1, "date_format", "%Y-%m-%d %H:%M:%S"), from_timestamp(subject));
  const std::optional<Term> otherwise = given.find(3, "default");
  return otherwise && !subject.is_numeric()
             ? choice(equality(call("typeof", {subject}, Type::text), constant_term("number"), false), text, *otherwise)
             : text;
}

Term iso(const Term& time) {
  Term text = time.type == Type::date ? call("strftime", {constant_term("%F"), time}, Type::text)
                                      : call("ha_iso", {local_subject(time), constant_term("T")}, Type::text);
  text.is_trimmed = true;
  return text;
}

Term part_of(const Term& time, std::string_view name) {
  return plain_member(call("dateparts", {local_subject(time)}, Type::map), name, Type::integer);
}

Term weekday(const Term& time) {
  return infix(infix(part_of(time, "weekday"), "+", constant_term(6), Type::integer), "%", constant_term(7),
               Type::integer);
}

Term midnight_of(const Term& moment) {
  return local(
      call("time", {call("strftime", {constant_term("%F 00:00"), local_subject(moment)}, Type::text)}, Type::date));
}

// clang-format off
constexpr auto kTimeBuiltins = std::to_array<Builtin>({
    {"now", now}, {"utcnow", now}, {"as_timestamp", timestamp}, {"as_datetime", date_time}, {"timedelta", span},
    {"timestamp_custom", custom},
    {"timestamp_local", [](Arguments& given) { return iso(from_timestamp(given.get(0))); }},
    {"as_local", [](Arguments& given) { return local(as_moment(given.get(0))); }},
    {".astimezone", [](Arguments& given) { return local(as_moment(given.get(0))); }},
    {"today_at", [](Arguments& given) {
       given.setting.reads_clock = true;
       return local(call("ha_today_at", {as_string(given.get(0, "time_str", ""))}, Type::moment)); }},
    {".timestamp", [](Arguments& given) { return seconds_of(as_moment(given.get(0))); }},
    {".total_seconds", [](Arguments& given) {
       if (given.get(0).type != Type::span) throw Unsupported{"a template counts the seconds of something that only the hub has"};
       return seconds_of(given.get(0)); }},
    {".strftime", [](Arguments& given) { return written(given.get(1), local_subject(given.get(0))); }},
    {".isoformat", [](Arguments& given) { return iso(given.get(0)); }},
    {".date", [](Arguments& given) { return midnight_of(given.get(0)); }},
    {".time", [](Arguments& given) { return call("ha_time_of_day", {local_subject(given.get(0))}, Type::clock); }},
    {".weekday", [](Arguments& given) { return weekday(given.get(0)); }},
    {".isoweekday", [](Arguments& given) { return infix(weekday(given.get(0)), "+", constant_term(1), Type::integer); }},
});
// clang-format on

}  // namespace

Term time_member(const Term& time, const std::string& name) {
  if (time.type == Type::span && name == "days")
    return call("floor", {infix(time, "/", constant_term(expr::kDay), Type::decimal)}, Type::integer);
  if (time.type == Type::span && name == "seconds")
    return call("floor", {seconds_of(call("ha_modulo", {time, constant_term(expr::kDay)}, Type::span))}, Type::integer);
  for (const char* part : {"year", "month", "day", "hour", "minute", "second"}) {
    if (name == part) return part_of(time, part);
  }
  throw Unsupported{fmt::format("a template reads the `{}` of a time", name)};
}

std::span<const Builtin> time_builtins() { return kTimeBuiltins; }

}  // namespace lamplighter::importer
