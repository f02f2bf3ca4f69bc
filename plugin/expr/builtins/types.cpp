#include <array>
#include <cmath>

#include "expr/builtins/builtins.hpp"
#include "expr/text/unicode.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

/// The first argument, for the built-ins that can tell an unknown from a value.
Value tested(const Call& call) { return settle(call.raw(0), call.host()); }

Value integer(Call& call) {
  const Value given = call.measured(call.raw(0));
  const int radix = call.has(1) ? to_int32(remainder_of(call.number(1), 0x1p32, call.budget())) : 0;
  if (given.is_number() && (radix == 0 || radix == 10)) {
    return std::isfinite(given.as_number()) ? std::trunc(given.as_number()) : std::nan("");
  }
  return leading_integer(call.letters(0, 8).as_text(), radix);
}

Value floating(Call& call) {
  const Value given = call.measured(call.raw(0));
  return given.is_number() ? given : Value{leading_float(call.letters(0, 2).as_text())};
}

Value boolean(Call& call) {
  const Value given = call.value(0);
  if (!given.is_string() || given.as_text().empty()) return to_truth(given);
  const Value text = call.letters(0, 2);
  // Cut to one byte more than the longest of the words.
  const std::string word = to_lower(trim(text.as_text()).substr(0, 6));
  return word != "0" && word != "no" && word != "off" && word != "false";
}

Value is_value(Call& call) {
  const Value given = tested(call);
  return !given.is_absent() && !(given.is_number() && std::isnan(given.as_number()));
}

Value is_not_a_number(Call& call) {
  const Value given = tested(call);
  return given.is_absent() || std::isnan(call.number(0));
}

Value raise(Call& call) { throw Error{to_text(settle_deeply(call.raw(0), call.host(), call.budget()))}; }

constexpr auto kTypeBuiltins = std::to_array<Builtin>({
    {"int", integer},
    {"float", floating},
    {"bool", boolean},
    {"str", [](Call& call) { return call.text(0); }},
    {"typeof", [](Call& call) -> Value { return type_name(tested(call)); }},
    {"isnull", [](Call& call) -> Value { return tested(call).is_absent(); }},
    {"isvalue", is_value},
    {"isNaN", is_not_a_number},
    {"isInfinity", [](Call& call) -> Value { return static_cast<bool>(std::isinf(call.number(0))); }},
    {"isArray", [](Call& call) -> Value { return call.raw(0).is_array(); }},
    {"isObject", [](Call& call) -> Value { return call.raw(0).is_container(); }},
    {"err", raise},
});

}  // namespace

std::span<const Builtin> type_builtins() { return kTypeBuiltins; }

}  // namespace lamplighter::expr
