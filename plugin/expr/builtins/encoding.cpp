#include "expr/text/encoding.hpp"

#include <array>
#include <cmath>

#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

Value radix_text(Call& call, int radix) {
  const double number = call.number(0);
  const std::string digits = std::isfinite(number) ? in_radix(number, radix) : to_text(number);
  call.budget().spend(digits.size() * 8);
  return digits;
}

Value write_json(Call& call) {
  constexpr std::size_t kWidestIndent = 10;
  const Value width = call.value(2);
  std::string indent;
  if (width.is_string()) {
    indent = width.as_text().substr(0, byte_of_character(width.as_text(), kWidestIndent));
  } else if (width.is_number()) {
    indent.assign(clamp_position(std::max<std::int64_t>(call.integer(2), 0), kWidestIndent), ' ');
  }
  const std::string json = to_json(settle_deeply(call.raw(0), call.host(), call.budget()), indent);
  call.budget().spend(30 + (json.size() * 2));
  return json;
}

Value read_json(Call& call) {
  const Value text = call.letters(0, 3);
  call.budget().spend(50);
  return parse_json(text.as_text());
}

Value is_json(Call& call) {
  const Value text = call.letters(0, 3);
  call.budget().spend(50);
  try {
    parse_json(text.as_text());
    return true;
  } catch (const Error&) {
    call.budget().spend(kErrorCost);
    return false;
  }
}

Value from_base64(Call& call) {
  const std::optional<std::string> bytes = base64_decode(call.letters(0, 4).as_text());
  if (!bytes) call.fail("needs Base64 text");
  return repair_utf8(*bytes);
}

Value from_url(Call& call) {
  const std::optional<std::string> text = percent_decode(call.letters(0, 1).as_text());
  if (!text) call.fail("found a bad % escape");
  return *text;
}

constexpr auto kEncodingBuiltins = std::to_array<Builtin>({
    {"hex", [](Call& call) { return radix_text(call, 16); }},
    {"oct", [](Call& call) { return radix_text(call, 8); }},
    {"bin", [](Call& call) { return radix_text(call, 2); }},
    {"toJSON", write_json},
    {"parseJSON", read_json},
    {"isJSON", is_json},
    {"btoa", [](Call& call) -> Value { return base64_encode(call.letters(0, 1).as_text()); }},
    {"atob", from_base64},
    {"urlencode", [](Call& call) -> Value { return percent_encode(call.letters(0, 3).as_text()); }},
    {"urldecode", from_url},
});

}  // namespace

std::span<const Builtin> encoding_builtins() { return kEncodingBuiltins; }

}  // namespace lamplighter::expr
