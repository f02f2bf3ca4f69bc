#include "expr/convert.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/limits.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kMaxExact = 9007199254740991.0;

/// Removes a sign from the front of `text` and returns it as 1 or -1.
double take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative ? -1 : 1;
}

/// Removes a decimal number from the front of `text`.
double take_decimal(std::string_view& text) {
  const double sign = take_sign(text);
  if (text.starts_with("Infinity")) {
    text.remove_prefix(8);
    return sign * std::numeric_limits<double>::infinity();
  }
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return kNaN;
  double number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem == std::errc::invalid_argument) return kNaN;
  const auto size = static_cast<std::size_t>(end - text.data());
  // from_chars does not say which way it left the range.
  if (problem == std::errc::result_out_of_range) {
    number = std::strtod(std::string{text.substr(0, size)}.c_str(), nullptr);
  }
  text.remove_prefix(size);
  return sign * number;
}

double take_digits(std::string_view& text, int radix) {
  std::size_t size = 0;
  while (size < text.size() && digit_value(text[size]) < radix) ++size;
  std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  if (size == 0) return kNaN;
  if (radix == 10) return take_decimal(digits);
  long double number = 0;
  for (const char digit : digits) number = number * radix + digit_value(digit);
  return static_cast<double>(number);
}

int prefixed_radix(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 0;
  switch (text[1] | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
  }
}

double text_to_number(std::string_view text) {
  text = trim(text);
  if (text.empty()) return 0;
  const int radix = prefixed_radix(text);
  if (radix != 0) text.remove_prefix(2);
  const double number = radix != 0 ? take_digits(text, radix) : take_decimal(text);
  return text.empty() ? number : kNaN;
}

/// `visits` bounds the walk: an array that holds one array twice, over and over, is tiny in
/// memory and vast as a tree.
void append_nested(std::string& out, const Value& value, int depth, std::size_t& visits) {
  switch (value.type()) {
    case Type::boolean: out += value.as_bool() ? "true" : "false"; break;
    case Type::number: append_number(out, value.as_number()); break;
    case Type::string: out += value.as_text(); break;
    case Type::object: out += to_json(value); break;
    case Type::array:
      check_depth(depth);
      for (const Value& item : value.items()) {
        if (&item != value.items().data()) out += ',';
        if (!item.is_null()) append_nested(out, item, depth + 1, visits);
        if (std::max(out.size(), ++visits) > limits::kTextBytes) throw Error{"text is longer than 8 MiB"};
      }
      break;
    default: out += type_name(value);
  }
}

}  // namespace

int digit_value(char byte) {
  if (is_digit(byte)) return byte - '0';
  const int letter = byte | 0x20;
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 99;
}

double to_number(const Value& value) {
  switch (value.type()) {
    case Type::number: return value.as_number();
    case Type::null: return 0;
    case Type::boolean: return value.as_bool() ? 1 : 0;
    case Type::string: return text_to_number(value.as_text());
    default: return kNaN;
  }
}

std::int32_t to_int32(double number) {
  if (!std::isfinite(number)) return 0;
  if (std::abs(number) > kMaxExact) number = std::fmod(number, 4294967296.0);
  return static_cast<std::int32_t>(static_cast<std::int64_t>(number));
}

std::int64_t to_integer(double number) {
  return std::isnan(number) ? 0 : static_cast<std::int64_t>(std::clamp(number, -kMaxExact, kMaxExact));
}

std::string_view spell_number(double number, NumberBuffer& buffer) {
  if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const double size = std::abs(number);
  if (size <= kMaxExact) {
    const auto whole = static_cast<std::int64_t>(number);
    if (static_cast<double>(whole) == number) return {first, std::to_chars(first, last, whole).ptr};
    if (size >= 1e-6) return {first, std::to_chars(first, last, number, std::chars_format::fixed).ptr};
  }
  char* end = std::to_chars(first, last, number, std::chars_format::scientific).ptr;
  char* mark = std::find(first, end, 'e');
  int exponent = 0;
  std::from_chars(mark + 2, end, exponent);
  if (mark[1] == '-' || exponent >= 21) return {first, std::to_chars(mark + 2, last, exponent).ptr};
  // The shortest digits and then zeros, where the fixed format would give the exact ones.
  end = first + exponent + (number < 0 ? 2 : 1);
  std::fill(std::remove(first, mark, '.'), end, '0');
  return {first, end};
}

void append_number(std::string& out, double number) {
  NumberBuffer digits;
  out += spell_number(number, digits);
}

void append_text(std::string& out, const Value& value) {
  std::size_t visits = 0;
  append_nested(out, value, 1, visits);
}

std::string to_text(const Value& value) {
  std::string text;
  append_text(text, value);
  return text;
}

double leading_float(std::string_view text) {
  text = trim_start(text);
  return take_decimal(text);
}

double leading_integer(std::string_view text, int radix) {
  text = trim_start(text);
  const double sign = take_sign(text);
  if ((radix == 0 || radix == 16) && prefixed_radix(text) == 16) {
    text.remove_prefix(2);
    radix = 16;
  }
  if (radix == 0) radix = 10;
  return radix < 2 || radix > 36 ? kNaN : sign * take_digits(text, radix);
}

double to_float(const Value& value) {
  if (value.is_number()) return value.as_number();
  return value.is_string() ? leading_float(value.as_text()) : kNaN;
}

std::optional<double> parse_decimal(std::string_view text) {
  const double number = take_decimal(text);
  if (!text.empty() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace lamplighter::expr
