#pragma once

#include <cmath>
#include <string_view>

#include "expr/convert.hpp"
#include "expr/vm/budget.hpp"
#include "expr/vm/host.hpp"

/// What the operators mean for every mix of types. The machine handles plain numbers itself.
namespace lamplighter::expr {

enum class Truth : std::uint8_t { no, yes, unknown };

inline Truth truth_from(bool truth) { return truth ? Truth::yes : Truth::no; }

/// An entity's state; any other value as it is.
inline Value settle(const Value& value, Host& host) {
  return value.is_entity() ? host.state_of(value.as_entity()) : value;
}

/// Like `settle`, for the entities at any depth. The result is for reading only.
Value settle_deeply(const Value& value, Host& host, Budget& budget);

/// The conversions of convert.hpp, paid for. `text_of` settles the value, and gives a string.
Value text_of(const Value& value, Host& host, Budget& budget);
double number_of(const Value& value, Budget& budget);
double float_of(const Value& value, Budget& budget);

Truth truth_of_other(const Value& value, Host& host);
[[gnu::always_inline]] inline Truth truth_of(const Value& value, Host& host) {
  return value.is_bool() ? truth_from(value.as_bool()) : truth_of_other(value, host);
}

double power(double base, double exponent);

inline double remainder_of(double left, double right, Budget& budget) {
  // Whole numbers are the common case, and integer division is far quicker than fmod.
  if (left > 0 && left < 0x1p53 && right >= 1 && right < 0x1p53) {
    const auto dividend = static_cast<std::int64_t>(left);
    const auto divisor = static_cast<std::int64_t>(right);
    if (static_cast<double>(dividend) == left && static_cast<double>(divisor) == right) {
      return static_cast<double>(dividend % divisor);
    }
  }
  // It takes a step for each bit between the two.
  budget.spend(std::abs(left) > std::abs(right) * 0x1p32 ? 2'000 : 30);
  return std::fmod(left, right);
}

/// `===` on settled values.
bool strictly_equal(const Value& left, const Value& right);
/// Orders text by UTF-16 code unit, as lexpjs does: negative, zero or positive.
int compare_text(std::string_view left, std::string_view right);

/// The ends of `from..to`, checked and rounded down.
std::pair<double, double> range_ends(const Value& from, const Value& to);

Value apply_unary(Op op, const Value& operand, Host& host, Budget& budget);
Value apply_binary(Op op, const Value& left, const Value& right, Host& host, Budget& budget);
Value read_member(const Value& base, const Value& index, Host& host, Budget& budget);
void write_member(const Value& base, const Value& index, const Value& value, Host& host, Budget& budget);

}  // namespace lamplighter::expr
