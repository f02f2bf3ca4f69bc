#include "expr/record.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::expr {
namespace {

Value untagged(const Value& saved, const FindEntity& find_entity) {
  if (!saved.is_container()) return saved;
  if (const std::string kind = decode_text(saved["$"]); !kind.empty()) {
    if (kind == "missing") return Value::missing();
    if (kind == "entity") return find_entity(decode_text(saved["of"]));
    return kind == "number" ? Value{to_number(saved["of"])} : Value::unknown();
  }
  Value result = saved.is_array() ? Value::array() : Value::object();
  for (const Value& item : saved.items()) result.as_array().edit().push_back(untagged(item, find_entity));
  for (const auto& [key, member] : saved.members()) {
    result.as_object().set(key.as_text().starts_with('$') ? Value{key.as_text().substr(1)} : key,
                           untagged(member, find_entity));
  }
  return result;
}

}  // namespace

void RecordWriter::bits(std::string_view name, std::uint64_t bits) {
  std::array<char, 16> digits{};
  key(name).text({digits.data(), std::to_chars(digits.begin(), digits.end(), bits, 16).ptr});
}

void RecordWriter::tagged(std::string_view kind, const Value& content) {
  open('{');
  key("$").text(kind);
  key("of");
  value(content);
  close('}');
}

void RecordWriter::value(const Value& given, std::optional<std::string_view> without) {
  switch (given.type()) {
    case Type::unknown: return tagged("unknown", {});
    case Type::entity: return tagged("entity", id_of(given.as_entity()));
    case Type::boolean: return truth(given.as_bool());
    case Type::string: return text(given.as_text());
    case Type::number:
      if (given.as_number() == 0 && std::signbit(given.as_number())) return tagged("number", "-0");
      return std::isfinite(given.as_number()) ? number(given.as_number()) : tagged("number", to_text(given));
    case Type::array:
      open('[');
      for (const Value& item : given.items()) value(item);
      return close(']');
    case Type::object:
      open('{');
      for (const auto& [key, member] : given.members()) {
        const std::string_view name = key.as_text();
        if (name == without) continue;
        // The user's own keys that start with $ get one more.
        name.starts_with('$') ? any_key('$' + std::string{name}) : any_key(name);
        value(member);
      }
      return close('}');
    default: return given.is_missing() ? tagged("missing", {}) : null();
  }
}

Value decode_value(const Value& saved, const FindEntity& find_entity) { return freeze(untagged(saved, find_entity)); }

std::int64_t decode_time(const Value& saved, std::int64_t otherwise) {
  return saved.is_number() ? to_integer(saved.as_number()) : otherwise;
}

std::uint64_t decode_count(const Value& saved) {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(decode_time(saved, 0), 0));
}

std::string decode_text(const Value& saved) { return saved.is_string() ? std::string{saved.as_text()} : std::string{}; }

std::uint64_t decode_bits(const Value& saved) {
  const std::string text = decode_text(saved);
  std::uint64_t bits = 0;
  std::from_chars(text.data(), text.data() + text.size(), bits, 16);
  return bits;
}

}  // namespace lamplighter::expr
