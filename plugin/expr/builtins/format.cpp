#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "expr/builtins/builtins.hpp"
#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

/// `[[fill]align][sign][0][width][,][.precision][type]`, as in Python.
struct Spec {
  std::string_view fill = " ";
  char align = 0;
  char sign = 0;
  bool grouped = false;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  char type = 0;
};

constexpr std::size_t kMostDecimals = 100;

char take_any(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text[0]) == std::string_view::npos) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

std::optional<std::size_t> take_count(std::string_view& text) {
  std::size_t count = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (problem != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return count;
}

Spec read_spec(const Call& call, std::string_view whole) {
  Spec spec;
  const std::size_t fill_size = byte_of_character(whole, 1);
  std::string_view text = whole.substr(fill_size);
  spec.align = take_any(text, "<>^=");
  if (spec.align != 0) {
    spec.fill = whole.substr(0, fill_size);
  } else {
    text = whole;
    spec.align = take_any(text, "<>^=");
  }
  spec.sign = take_any(text, "+- ");
  if (take_any(text, "0") != 0) {
    if (spec.fill == " ") spec.fill = "0";
    if (spec.align == 0) spec.align = '=';
  }
  spec.width = take_count(text).value_or(0);
  spec.grouped = take_any(text, ",") != 0;
  if (take_any(text, ".") != 0) spec.precision = take_count(text).value_or(0);
  spec.type = take_any(text, "sqdfegxXob%");
  if (!text.empty()) call.fail("cannot read the format " + in_quotes(whole));
  call.check_text_size(spec.width);
  return spec;
}

std::string digits_of(double magnitude, const Spec& spec) {
  if (!std::isfinite(magnitude)) return to_text(magnitude);
  const std::size_t decimals = std::min(spec.precision.value_or(6), kMostDecimals);
  switch (spec.type) {
    case 'd': return fmt::format("{:.0f}", std::trunc(magnitude));
    case 'f': return fmt::format("{:.{}f}", magnitude, decimals);
    case 'e': return fmt::format("{:.{}e}", magnitude, decimals);
    case '%': return fmt::format("{:.{}f}%", magnitude * 100, decimals);
    case 'x': return in_radix(std::trunc(magnitude), 16);
    case 'X': return to_upper(in_radix(std::trunc(magnitude), 16));
    case 'o': return in_radix(std::trunc(magnitude), 8);
    case 'b': return in_radix(std::trunc(magnitude), 2);
    default:
      return spec.type == 'g' || spec.precision ? fmt::format("{:.{}g}", magnitude, decimals) : to_text(magnitude);
  }
}

void group_thousands(std::string& digits) {
  for (std::size_t end = std::min(digits.find_first_not_of("0123456789"), digits.size()); end > 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
}

void append_field(const Call& call, std::string& out, const Value& value, const Spec& spec) {
  const bool numeric =
      !value.is_unknown() && (spec.type == 0 ? value.is_number() : spec.type != 's' && spec.type != 'q');
  std::string sign;
  std::string body;
  if (numeric) {
    const double number = number_of(value, call.budget());
    body = digits_of(std::abs(number), spec);
    // Exact decimals take long arithmetic, the longer the further the number is from 1.
    const std::size_t exponent = std::isnormal(number) ? static_cast<std::size_t>(std::abs(std::ilogb(number))) : 1'000;
    call.budget().spend(body.size() * (10 + (number == 0 ? 0 : exponent / 8)));
    if (spec.grouped) group_thousands(body);
    if (spec.sign == '+' || spec.sign == ' ') sign = spec.sign;
    if (number < 0) sign = "-";
  } else {
    body = text_of(value, call.host(), call.budget()).as_text();
    if (spec.precision && !value.is_unknown()) body.resize(byte_of_character(body, *spec.precision));
    if (spec.type == 'q') body = to_json(body);
  }
  const std::size_t missing = spec.width - std::min(spec.width, sign.size() + count_characters(body));
  call.budget().spend(60 + ((missing + body.size()) * 2));
  std::size_t before = spec.align == '<' || (spec.align == 0 && !numeric) ? 0 : missing;
  if (spec.align == '^') before = missing / 2;
  if (spec.align == '=') out += std::exchange(sign, {});
  for (std::size_t count = 0; count < before; ++count) out += spec.fill;
  out += sign + body;
  for (std::size_t count = before; count < missing; ++count) out += spec.fill;
}

Value format(Call& call) {
  const Value pattern = call.letters(0, 2);
  std::string out;
  std::size_t next = 0;
  for (std::string_view rest = pattern.as_text(); !rest.empty();) {
    if (rest[0] != '{' || rest.starts_with("{{")) {
      out += rest[0];
      rest.remove_prefix(rest.starts_with("{{") || rest.starts_with("}}") ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == std::string_view::npos) call.fail("found a { that is never closed");
    std::string_view field = rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    const std::size_t index = take_count(field).value_or(next);
    next = index + 1;
    if (!field.empty() && take_any(field, ":") == 0) call.fail("cannot read the field " + in_quotes(field));
    append_field(call, out, settle_deeply(call.raw(next), call.host(), call.budget()), read_spec(call, field));
    call.check_text_size(out.size());
  }
  return out;
}

constexpr auto kFormatBuiltins = std::to_array<Builtin>({{"format", format}});

}  // namespace

std::span<const Builtin> format_builtins() { return kFormatBuiltins; }

}  // namespace lamplighter::expr
