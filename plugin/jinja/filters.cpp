// Filters, functions, methods and tests, as Home Assistant has them.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "jinja/render.hpp"

namespace lamplighter::jinja {
namespace {

using expr::Error;
using expr::Value;

constexpr std::size_t kLongestText = 1U << 20U;

struct Arguments {
  std::span<const Value> all;

  [[nodiscard]] bool has(std::size_t at) const { return at < all.size(); }
  Value operator[](std::size_t at) const { return has(at) ? all[at] : Value::unknown(); }
  [[nodiscard]] std::string text(std::size_t at = 0) const { return print((*this)[at]); }
};

std::optional<double> as_number(const Value& value) {
  if (value.is_number() || value.is_bool()) return expr::to_number(value);
  return value.is_string() ? expr::parse_decimal(expr::trim(value.as_text())) : std::nullopt;
}

double number(const Value& value) {
  if (value.is_unknown()) throw Undefined{};
  if (const std::optional<double> found = as_number(value)) return *found;
  throw Error{expr::describe(value) + " is not a number"};
}

Value to_float(Arguments given) { return !as_number(given[0]) && given.has(1) ? given[1] : Value{number(given[0])}; }
Value to_int(Arguments given) { return as_number(given[0]) ? Value{std::trunc(number(given[0]))} : to_float(given); }

Value rounded(Arguments given) {
  const int digits = given.has(1) ? static_cast<int>(std::clamp(number(given[1]), -15.0, 15.0)) : 0;
  // Python rounds the exact value, so 2.675 gives 2.67.
  if (digits >= 0 && given.text(2) != "floor" && given.text(2) != "ceil")
    return expr::leading_float(fmt::format("{:.{}f}", number(given[0]), digits));
  const double unit = std::pow(10, digits);
  const double scaled = number(given[0]) * unit;
  return (given.text(2) == "floor"  ? std::floor(scaled)
          : given.text(2) == "ceil" ? std::ceil(scaled)
                                    : std::nearbyint(scaled)) /
         unit;
}

Value or_default(Arguments given) {
  return given[0].is_unknown() || (is_true(given[2]) && !is_true(given[0])) ? given[1] : given[0];
}

Value split(Arguments given) {
  const std::string text = given.text();
  const std::string separator = given.text(1).empty() ? " " : given.text(1);
  if (text.size() > kLongestText) throw Error{"the text is too long to split"};
  expr::Items parts;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(separator, at), text.size());
    if (end > at || given.has(1)) parts.emplace_back(text.substr(at, end - at));
    at = end + separator.size();
  }
  return Value::array(std::move(parts));
}

Value join(Arguments given) {
  const Value parts = given[0];
  const std::string separator = given.text(1);
  std::string text;
  for (const Value& each : parts.items()) {
    text += (&each == parts.items().data() ? "" : separator) + print(each);
    if (text.size() > kLongestText) throw Error{"the template makes too long a text"};
  }
  return text;
}

Value extreme(Arguments given, bool is_least) {
  const std::span<const Value> values = given.has(1) ? given.all : std::span<const Value>{given.all[0].items()};
  if (values.empty()) throw Error{"the list is empty"};
  return is_least ? *std::ranges::min_element(values, {}, number) : *std::ranges::max_element(values, {}, number);
}

struct Filter {
  std::string_view name;
  Value (*apply)(Arguments);
};

// clang-format off
constexpr auto kFilters = std::to_array<Filter>({
    {"int", to_int}, {"float", to_float}, {"round", rounded}, {"default", or_default}, {"d", or_default},
    {"split", split}, {"join", join},
    {"abs", [](Arguments given) -> Value { return std::abs(number(given[0])); }},
    {"multiply", [](Arguments given) -> Value { return number(given[0]) * number(given[1]); }},
    {"min", [](Arguments given) { return extreme(given, true); }},
    {"max", [](Arguments given) { return extreme(given, false); }},
    {"is_number", [](Arguments given) -> Value { return as_number(given[0]).has_value(); }},
    {"is_defined", [](Arguments given) {
       return given[0].is_unknown() ? throw Undefined{} : given[0]; }},
    {"get", [](Arguments given) {
       const Value found = member_of(given[0], given[1]);
       return !found.is_unknown() ? found : given.has(2) ? given[2] : Value{}; }},
    {"first", [](Arguments given) { return member_of(given[0], 0); }},
    {"last", [](Arguments given) { return member_of(given[0], -1); }},
    {"string", [](Arguments given) -> Value { return given.text(); }},
    {"lower", [](Arguments given) -> Value { return expr::to_lower(given.text()); }},
    {"upper", [](Arguments given) -> Value { return expr::to_upper(given.text()); }},
    {"trim", [](Arguments given) -> Value { return expr::trim(given.text()); }},
    {"strip", [](Arguments given) -> Value { return expr::trim(given.text()); }},
    {"truncate", [](Arguments given) -> Value {
       const std::string text = given.text();
       const double length = given.has(1) ? std::max(number(given[1]), 0.0) : 255;
       return text.substr(0, expr::byte_of_character(text, static_cast<std::size_t>(expr::to_integer(length)))); }},
    {"replace", [](Arguments given) {
       const std::array parts{split({given.all.first(std::min<std::size_t>(given.all.size(), 2))}), given[2]};
       return join({parts}); }},
    {"to_json", [](Arguments given) -> Value { return expr::to_json(given[0]); }},
    {"tojson", [](Arguments given) -> Value { return expr::to_json(given[0]); }},
});
// clang-format on

}  // namespace

Value apply(std::string_view name, std::span<const Value> arguments) {
  const auto* filter = std::ranges::find(kFilters, name, &Filter::name);
  if (filter == kFilters.end()) throw Error{"the template uses " + expr::in_quotes(name) + ", which is not supported"};
  return filter->apply({arguments});
}

bool passes(std::string_view test, const Value& subject) {
  if (test == "defined" || test == "undefined") return subject.is_unknown() == (test == "undefined");
  if (test == "true" || test == "false") return subject.is_bool() && subject.as_bool() == (test == "true");
  if (test == "none") return subject.is_null();
  if (test == "number") return subject.is_number();
  if (test == "string") return subject.is_string();
  throw Error{"the template uses the test " + expr::in_quotes(test) + ", which is not supported"};
}

}  // namespace lamplighter::jinja
