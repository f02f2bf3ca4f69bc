#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>

#include "expr/json_writer.hpp"
#include "expr/limits.hpp"
#include "expr/value.hpp"

/// JSON for what is stored. Any value comes back exactly, and members that have their defaults are left out.
/// docs/storage.md describes the format.
namespace lamplighter::expr {

/// Room for a record's own levels around a value that is nested as deeply as values may be.
inline constexpr int kRecordDepth = limits::kValueDepth + 20;

class RecordWriter : public JsonWriter {
 public:
  /// Entities are stored by their ids.
  std::function<std::string_view(EntityId)> id_of;

  /// Any value, perhaps without one of its members. What JSON lacks becomes an object with the key `$`.
  void value(const Value& given, std::optional<std::string_view> without = {});

  void member(std::string_view name, const Value& given) {
    if (given.is_null()) return;
    key(name);
    value(given);
  }
  void flag(std::string_view name, bool is_set) {
    if (is_set) key(name).truth(true);
  }
  void count(std::string_view name, std::integral auto number) {
    if (number != 0) key(name).integer(static_cast<std::int64_t>(number));
  }
  /// In hexadecimal, since a JSON number holds only 53 bits.
  void bits(std::string_view name, std::uint64_t bits);
  template <class List, class Write>
  void list(std::string_view name, const List& items, Write write) {
    if (items.empty()) return;
    key(name).open('[');
    for (const auto& item : items) write(item);
    close(']');
  }
  /// A list of objects, whose members `write` gives.
  template <class List, class Write>
  void objects(std::string_view name, const List& items, Write write) {
    list(name, items, [&](const auto& item) {
      open('{');
      write(item);
      close('}');
    });
  }

 private:
  void tagged(std::string_view kind, const Value& content);
};

/// Gives the entity with an id, or null.
using FindEntity = std::function<Value(const std::string& id)>;

/// Frozen.
Value decode_value(const Value& saved, const FindEntity& find_entity);
std::int64_t decode_time(const Value& saved, std::int64_t otherwise);
std::uint64_t decode_count(const Value& saved);
std::uint64_t decode_bits(const Value& saved);
std::string decode_text(const Value& saved);

}  // namespace lamplighter::expr
