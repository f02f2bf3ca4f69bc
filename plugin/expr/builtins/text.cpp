#include <array>
#include <cstring>

#include "expr/builtins/builtins.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

Value length(Call& call) {
  const Value given = call.value(0);
  if (given.is_null()) call.needs("text or an array", 0);
  if (given.is_string()) return given.as_string().characters;
  return given.is_array() ? Value{given.as_array().size()} : Value{};
}

/// Cutting ASCII costs only what is cut out, so a loop can walk a long text by position.
Value text_to_cut(Call& call) {
  const Value& given = call.raw(0);
  return given.is_string() && given.as_string().characters == given.as_text().size() ? given : call.text(0);
}

Value substring(Call& call) {
  const Value text = text_to_cut(call);
  const std::size_t size = text.as_string().characters;
  const std::size_t from = clamp_position(call.integer(1), size);
  if (!call.has(2)) return cut_text(text, from, size);
  return cut_text(text, from, from + clamp_position(std::max<std::int64_t>(call.integer(2), 0), size - from));
}

Value split(Call& call) {
  const Value whole = call.text(0);
  const std::int64_t limit = call.has(2) ? call.integer(2) : -1;
  Items pieces;
  const auto add = [&](std::string_view piece) {
    if (std::ssize(pieces) == limit) return false;
    call.check_count(pieces.size() + 1);
    call.budget().spend(8);
    pieces.emplace_back(piece);
    return true;
  };
  std::string_view rest = whole.as_text();
  const Value separator = call.has(1) ? call.text(1) : Value{};
  if (separator.is_null()) {
    add(rest);
  } else if (separator.as_text().empty()) {
    while (!rest.empty() && add(rest.substr(0, byte_of_character(rest, 1)))) {
      rest.remove_prefix(byte_of_character(rest, 1));
    }
  } else {
    const auto next_separator = [&] { return find_text(rest, separator.as_text(), call.budget()); };
    for (std::size_t at = next_separator(); add(rest.substr(0, at)) && at != std::string_view::npos;
         at = next_separator()) {
      rest.remove_prefix(at + separator.as_text().size());
    }
  }
  return Value::array(std::move(pieces));
}

Value pad(Call& call) {
  Value text = call.text(0);
  const std::int64_t width = call.integer(1);
  const std::int64_t missing = std::abs(width) - text.as_string().characters;
  if (missing <= 0) return text;
  Value fill = call.has(2) ? call.text(2) : Value{""};
  if (fill.as_text().empty()) fill = " ";
  const auto count = static_cast<std::size_t>(std::min<std::int64_t>(missing, limits::kTextBytes + 1));
  call.check_text_size(count);
  call.budget().spend(count * 2);
  std::string padding;
  for (std::size_t made = 0; made < count; made += fill.as_string().characters) padding += fill.as_text();
  padding.resize(byte_of_character(padding, count));
  return width < 0 ? Value::joined(padding, text.as_text()) : Value::joined(text.as_text(), padding);
}

Value quote(Call& call) {
  static constexpr std::string_view kSpecial = "\"\\\n\r\t\b\f\v";
  static constexpr std::string_view kLetters = "\"\\nrtbfv";
  const Value text = call.letters(0, 2);
  std::string out;
  for (const char byte : text.as_text()) {
    const std::size_t at = kSpecial.find(byte);
    if (at != std::string_view::npos) out += '\\';
    out += at == std::string_view::npos ? byte : kLetters[at];
  }
  return out;
}

Value text_to_recase(Call& call) {
  Value text = call.text(0);
  if (text.as_string().characters != text.as_text().size()) call.budget().spend(30 + (text.as_text().size() * 10));
  return text;
}

constexpr auto kTextBuiltins = std::to_array<Builtin>({
    {"len", length},
    {"substr", substring},
    {"upper", [](Call& call) -> Value { return to_upper(text_to_recase(call).as_text()); }},
    {"lower", [](Call& call) -> Value { return to_lower(text_to_recase(call).as_text()); }},
    {"trim", [](Call& call) -> Value { return trim(call.letters(0, 2).as_text()); }},
    {"ltrim", [](Call& call) -> Value { return trim_start(call.letters(0, 2).as_text()); }},
    {"rtrim", [](Call& call) -> Value { return trim_end(call.letters(0, 2).as_text()); }},
    {"startsWith", [](Call& call) -> Value { return call.text(0).as_text().starts_with(call.text(1).as_text()); }},
    {"endsWith", [](Call& call) -> Value { return call.text(0).as_text().ends_with(call.text(1).as_text()); }},
    {"split", split},
    {"pad", pad},
    {"quote", quote},
});

}  // namespace

Value cut_text(const Value& text, std::size_t from, std::size_t to) {
  std::string_view bytes = text.as_text();
  if (text.as_string().characters == bytes.size()) return bytes.substr(from, to - from);
  bytes.remove_prefix(byte_of_character(bytes, from));
  return bytes.substr(0, byte_of_character(bytes, to - from));
}

std::size_t find_text(std::string_view text, std::string_view part, Budget& budget) {
  if (part.empty()) return 0;
  const void* found = text.empty() ? nullptr : memmem(text.data(), text.size(), part.data(), part.size());
  const std::size_t at = found == nullptr ? std::string_view::npos
                                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
  budget.spend(8 + (std::min(at, text.size()) * (part.size() > 1 ? 2 : 0)) + part.size());
  return at;
}

std::span<const Builtin> text_builtins() { return kTextBuiltins; }

}  // namespace lamplighter::expr
