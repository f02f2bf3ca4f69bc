#include "config/analysis/comparisons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/analysis/device_knowledge.hpp"
#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"
#include "model/readings.hpp"
#include "model/values.hpp"

namespace lamplighter::config {
namespace {

using expr::describe;
using expr::Op;

std::string subject_of(const Type& type) { return type.name.empty() ? "this" : type.name; }

const char* nature_of(const Type& type) {
  return type.is_only(Type::truth)    ? "true or false"
         : type.is_only(Type::number) ? "a number"
         : type.is_only(Type::text)   ? "text"
         : type.is_only(Type::list)   ? "a list"
         : type.is_only(Type::object) ? "an object"
                                      : "something else";
}

Objection never(const Type& type, const Value& constant, std::string hint) {
  return {fmt::format("{} is never {}", subject_of(type), describe(constant)), std::move(hint)};
}

Objection mismatch(const Type& type, const Value& constant, std::string hint = {}) {
  return {fmt::format("{} is {}, and never {}", subject_of(type), nature_of(type), describe(constant)),
          std::move(hint)};
}

std::vector<std::string> state_words_of(const Type& type) {
  std::vector<std::string> words{"on", "off"};
  for (const std::string_view word : words_of(hub_words_of(type.device_class))) words.emplace_back(word);
  return words;
}

/// The words of an entity that is on or off.
std::optional<Objection> check_state_word(const Type& type, const Value& constant) {
  const std::string_view word = constant.as_text();
  if (parse_state_word(word, type.device_class) || is_hub_word(type.device_class, word)) return std::nullopt;
  std::vector<std::string> words = state_words_of(type);
  if (type.device_class == "door" || type.device_class == "window" || type.device_class.empty())
    words.insert(words.end(), {"open", "closed"});
  const bool has_others = type.may_be(Type::text | Type::number) || can_be_in_state(type.device_class, word);
  if (auto slip = has_others ? check_switch_word(constant) : std::nullopt) return slip;
  if (has_others && (type.device_class.empty() || slip_among(word, words).empty())) return std::nullopt;
  Objection objection = never(type, constant, hint_among(word, words));
  // A zone may have any name.
  objection.is_warning = type.device_class == "presence";
  return objection;
}

std::optional<Objection> check_word(const Type& type, const Value& constant, Meeting meeting) {
  const std::string_view word = constant.as_text();
  const bool is_entity = type.entity != kNone && type.role == Type::Role::none;
  // A button that has never been pressed has no word.
  if (word.empty() && type.device_class == "button") return std::nullopt;
  if (std::ranges::count(type.words, word) > 0 || (is_absence_word(word) && (is_entity || meeting == Meeting::event)))
    return std::nullopt;
  if (const std::string meant = is_entity ? slip_among(word, {"unavailable", "unknown"}) : ""; !meant.empty())
    return never(type, constant, hint_among(word, {meant}));
  if (expr::parse_decimal(word) && type.may_be(Type::number | Type::truth)) return std::nullopt;
  if (type.name == "trigger.to" || type.name == "trigger.from" || type.name == "trigger.value") {
    if (type.may_be(Type::truth) && parse_state_word(word) && !word.ends_with("ing")) return std::nullopt;
    if (type.is_only(Type::truth) || (is_absence_word(word) && type.kinds != Type::any))
      return never(type, constant, "compare trigger.entity with the word, or give the event a `from` or `to`");
  }
  if (type.may_be(Type::truth) && (is_entity || meeting == Meeting::event)) {
    if (type.words.empty()) return check_state_word(type, constant);
    if (parse_state_word(word)) return std::nullopt;
  }
  if (type.may_be(Type::text)) {
    if (!type.has_all_words && slip_among(word, type.words).empty()) return std::nullopt;
    Objection objection = never(type, constant, hint_among(word, type.words));
    if (!type.has_all_words)
      objection = {fmt::format("{} is not known ever to be {}", subject_of(type), describe(constant)), objection.hint,
                   true};
    return objection;
  }
  if (is_absence_word(word)) return mismatch(type, constant, "compare the entity itself, or use isvalue()");

  return mismatch(type, constant,
                  type.is_only(Type::truth)       ? "test it by itself, or with `not` before it"
                  : type.role == Type::Role::span ? fmt::format("write duration({})", describe(constant))
                                                  : "");
}

std::optional<Objection> softened(const Type& type, std::optional<Objection> objection) {
  if (objection) objection->is_warning |= type.is_presumed;
  return objection;
}

Objection not_its_value(const Type& type) {
  return {type.name + " is a result, which has ok, value and error",
          fmt::format("write {0}.value or {0}.ok", type.name)};
}

/// A number in the wrong unit.
std::optional<Objection> check_unit(const Type& type, double limit) {
  constexpr double kEarliestTime = 1e10;
  constexpr double kLeastKelvin = 1'000;
  if (type.role == Type::Role::time && limit > 0 && limit < kEarliestTime)
    return Objection{subject_of(type) + " is a time in milliseconds since 1970, and always more than this",
                     R"(for an age, write time() - x > duration("5m"); for a time of day, time("18:30"))"};
  if (type.name.ends_with(".color_temp") && type.is_only(Type::number) && limit > 0 && limit < kLeastKelvin)
    return Objection{type.name + " is in kelvin", "2700 is warm, and 6500 cold", true};
  if (type.high == 100 && type.low == 0 && type.entity == kNone && limit > 0 && limit < 1)
    return Objection{subject_of(type) + " is in percent, from 0 to 100", "a half is 50", true};
  return type.role == Type::Role::span ? check_milliseconds(limit) : std::nullopt;
}

std::string range_of(const Type& type) {
  return fmt::format("it is from {} to {}", describe(type.low), describe(type.high));
}

std::optional<Objection> check_number(const Type& type, const Value& constant) {
  const double number = constant.as_number();
  if (type.is_only(Type::number) && (number < type.low || number > type.high))
    return never(type, constant, range_of(type));
  const auto spells_it = [&](const std::string& word) { return expr::parse_decimal(word) == number; };
  const bool may_be_text =
      type.may_be(Type::text) && (!type.has_all_words || std::ranges::any_of(type.words, spells_it));
  if (type.may_be(Type::number) || may_be_text || (type.may_be(Type::truth) && (number == 0 || number == 1)))
    return std::nullopt;
  return mismatch(type, constant,
                  type.is_only(Type::truth) && type.entity != kNone
                      ? "for its level, name the attribute, as in .brightness"
                      : hint_among("", type.words));
}

/// Of text that spells no number.
std::optional<Objection> check_order_with_text(const Type& type, const Value& constant) {
  if (type.entity != kNone && type.may_be(Type::number) && parse_measurement(constant.as_text(), {}))
    return Objection{describe(constant) + " is text, and no number", "write a plain number, with a point and no unit"};
  if (type.may_be(Type::text) || type.kinds == Type::null) return std::nullopt;
  return Objection{
      fmt::format("{} is {}, which cannot be compared with {}", subject_of(type), nature_of(type), describe(constant)),
      type.role == Type::Role::none
          ? "write a plain number"
          : fmt::format("write {}({})", type.role == Type::Role::time ? "time" : "duration", describe(constant))};
}

}  // namespace

std::optional<Objection> check_equality(const Type& type, const Value& constant, Meeting meeting) {
  if (type.kinds == Type::null) return std::nullopt;
  if (type.role == Type::Role::result && !constant.is_absent()) return not_its_value(type);
  if (constant.is_string()) return softened(type, check_word(type, constant, meeting));
  if (constant.is_number()) return softened(type, check_number(type, constant));
  if (!constant.is_bool() || type.may_be(Type::truth | Type::number) ||
      (type.may_be(Type::text) && !type.has_all_words))
    return std::nullopt;
  if (meeting == Meeting::event && std::ranges::count(type.words, expr::to_text(constant)) > 0) return std::nullopt;
  return mismatch(type, constant, hint_among("", type.words));
}

std::optional<Objection> check_milliseconds(double count) {
  const bool looks_like_seconds =
      count > 1 && (count < 100 || (std::fmod(count, 60) == 0 && std::fmod(count, 1'000) != 0 && count != 1'500));
  if (!looks_like_seconds) return std::nullopt;
  return Objection{fmt::format("times are in milliseconds, so this is {}ms", describe(count)),
                   fmt::format(R"(write duration("{}s") if seconds are meant)", describe(count)), true};
}

std::optional<Objection> check_order(const Type& type, Op op, const Value& constant) {
  if (type.role == Type::Role::result && !constant.is_absent()) return not_its_value(type);
  if (constant.is_string() && !expr::parse_decimal(constant.as_text())) return check_order_with_text(type, constant);
  if (!constant.is_number()) return std::nullopt;
  const double limit = constant.as_number();
  const auto is_numeric = [](const std::string& word) { return expr::parse_decimal(word).has_value(); };
  const bool is_truth = type.is_only(Type::truth) || (type.kinds == (Type::truth | Type::text) && type.entity != kNone);
  if (type.is_only(Type::list | Type::object) ||
      (type.is_only(Type::text) && type.has_all_words && std::ranges::none_of(type.words, is_numeric)) ||
      (is_truth && (limit < 0 || limit > 1))) {
    return Objection{
        fmt::format("{} is {}, and no number", subject_of(type), is_truth ? "true or false" : nature_of(type)),
        type.is_only(Type::list)           ? "len() counts its members, and sum() those that are on"
        : is_truth && type.entity != kNone ? "for a level, name the attribute, as in .brightness"
                                           : ""};
  }
  const bool is_upward = op == Op::greater || op == Op::greater_equal;
  const bool is_strict = op == Op::greater || op == Op::less;
  // `hour < 24` is only a way to close a range.
  if (op == Op::less && limit == type.high + 1) return std::nullopt;
  if (type.is_only(Type::number) &&
      (limit < type.low || limit > type.high || (is_strict && limit == (is_upward ? type.high : type.low)))) {
    const bool is_never = is_upward ? limit >= type.high : limit <= type.low;
    return Objection{fmt::format("{} is {} {} {}", subject_of(type), is_never ? "never" : "always",
                                 is_upward ? "above" : "below", describe(constant)),
                     range_of(type), !is_never || type.is_presumed};
  }
  return check_unit(type, limit);
}

bool Demands::add(Op op, const Value& constant) {
  const bool equals = op == Op::equal || op == Op::same;
  if (constant.is_string())
    return !equals ||
           std::exchange(word, constant.as_text()).value_or(std::string{constant.as_text()}) == constant.as_text();
  if (!constant.is_number()) return true;
  const double limit = constant.as_number();
  if ((equals || op == Op::greater || op == Op::greater_equal) && limit >= low)
    excludes_low = (std::exchange(low, limit) == limit && excludes_low) || op == Op::greater;
  if ((equals || op == Op::less || op == Op::less_equal) && limit <= high)
    excludes_high = (std::exchange(high, limit) == limit && excludes_high) || op == Op::less;
  return low < high || (low == high && !excludes_low && !excludes_high);
}

std::optional<Objection> check_truth(const Type& type) {
  if (type.role == Type::Role::result) return not_its_value(type);
  const std::string problem =
      fmt::format("{} is {}, so as a test it is always true", subject_of(type), nature_of(type));
  if (type.kinds == Type::list)
    return Objection{problem, "any() says whether a member is on, all() whether each is, and len() counts them"};
  if (type.kinds == Type::object) return Objection{problem};
  if (!type.is_only(Type::text) || type.words.empty()) return std::nullopt;
  const std::string hint = type.name.empty() ? "each side of `and` and `or` needs a comparison of its own"
                                             : fmt::format("compare it with a word, as in {} == {}", type.name,
                                                           expr::in_quotes(type.words.front()));
  // A device's words for on and off are read as such.
  const auto is_false = [&](const std::string& word) {
    return word.empty() || (type.entity != kNone && !type.device_class.empty() && parse_state_word(word));
  };
  if (type.has_all_words && type.kinds == Type::text && std::ranges::none_of(type.words, is_false))
    return Objection{problem, hint};
  const auto off =
      std::ranges::find_if(type.words, [](const std::string& word) { return parse_switch_word(word) == false; });
  if (type.entity != kNone || off == type.words.end()) return std::nullopt;
  return Objection{
      fmt::format("{} may be the text {}, which as a test is true", subject_of(type), expr::in_quotes(*off)),
      "give it the values true and false"};
}

}  // namespace lamplighter::config
