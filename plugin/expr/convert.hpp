#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "expr/value.hpp"

/// The language's conversions. Callers turn entities into their states first.
namespace lamplighter::expr {

/// False for `false`, null, unknown, 0, NaN and empty text.
inline bool to_truth(const Value& value) {
  switch (value.type()) {
    case Type::boolean: return value.as_bool();
    case Type::number: return value.as_number() < 0 || value.as_number() > 0;
    case Type::string: return !value.as_text().empty();
    default: return !value.is_absent();
  }
}

double to_number(const Value& value);
std::int32_t to_int32(double number);
/// Truncates and clamps to the integers that a double holds exactly. NaN gives 0.
std::int64_t to_integer(double number);

std::string to_text(const Value& value);
void append_text(std::string& out, const Value& value);
using NumberBuffer = std::array<char, 32>;
/// The fewest digits that read back exactly. The text lies in `buffer`, or is constant.
std::string_view spell_number(double number, NumberBuffer& buffer);
void append_number(std::string& out, double number);

/// The decimal number that `text` starts with, after white space; NaN if there is none.
double leading_float(std::string_view text);
/// The same for an integer. A radix of 0 means decimal, or hexadecimal after `0x`.
double leading_integer(std::string_view text, int radix);
/// What `float(value)` gives.
double to_float(const Value& value);
/// A finite decimal number that is all of `text`, such as `-2.5` or `1e3`.
std::optional<double> parse_decimal(std::string_view text);
/// 0 to 35 for a digit or an ASCII letter, and more for anything else.
int digit_value(char byte);

}  // namespace lamplighter::expr
