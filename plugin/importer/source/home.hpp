#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expr/value.hpp"

/// Turns Home Assistant's automations, scripts and blueprints into a house.
namespace lamplighter::importer {

namespace fs = std::filesystem;
using expr::Value;

// In a configuration, a YAML tag that stays is an object with just that tag as its key.
inline constexpr const char* kSecretTag = "!secret";
inline constexpr const char* kInputTag = "!input";
/// Stands where a file could not be included, with the reason.
inline constexpr const char* kMissingTag = "!missing";

inline Value tagged(const char* tag, const Value& value) { return Value::object({{tag, value}}); }
inline bool is_tagged(const Value& value, const char* tag) {
  return value.members().size() == 1 && value[tag].is_string();
}
inline bool is_tagged(const Value& value) {
  return is_tagged(value, kSecretTag) || is_tagged(value, kInputTag) || is_tagged(value, kMissingTag);
}
/// The items of a list; nothing for null; otherwise the value itself.
inline expr::Items one_or_many(const Value& value) {
  return value.is_array() ? value.items() : value.is_null() ? expr::Items{} : expr::Items{value};
}
inline bool has_key(const Value& map, std::string_view key) {
  return map.is_object() && map.as_object().find(key) != nullptr;
}
/// Whether `is_wanted` holds for the value or for anything in it.
bool has_part(const Value& value, const std::function<bool(const Value&)>& is_wanted);
/// A copy in which each part for which `replace` gives something is that instead.
Value with_parts_replaced(const Value& value, const std::function<std::optional<Value>(const Value&)>& replace);

struct Item {
  enum class Kind : std::uint8_t { automation, script };

  Kind kind = Kind::automation;
  /// Such as `automation.hall_light`.
  std::string entity_id;
  Value config;
  /// From the configuration's folder.
  std::string file;
  /// 0 if it is not known.
  std::size_t line = 0;

  /// Its alias, or else what it is known by.
  [[nodiscard]] std::string name() const;
};

/// What has been read of one Home Assistant.
struct Home {
  std::vector<Item> items;
  /// By paths such as `automation/homeassistant/motion_light.yaml`.
  std::map<std::string, Value> blueprints;
  /// By the ids of the entity registry, which the hub's editor writes.
  std::map<std::string, std::string, std::less<>> entity_ids;
  /// Null for one that is missing.
  std::map<std::string, Value> secrets;
  /// What could not be read, and other things that the user must know, each as a sentence.
  std::vector<std::string> notes;
};

/// From a configuration's folder, or one file of automations. It throws std::runtime_error only if there is nothing to
/// read at all.
Home read_folder(const fs::path& source);

/// Sends one command of the hub's WebSocket, and gives its result; null for what the hub does not find. Throws
/// std::runtime_error.
using AskHub = std::function<Value(const Value& command)>;
Home read_hub(const AskHub& ask);

/// As the hub makes an id of a name.
std::string slug_of(std::string_view name);

}  // namespace lamplighter::importer
