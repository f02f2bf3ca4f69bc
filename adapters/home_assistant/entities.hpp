#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/home_assistant/domains.hpp"
#include "engine/messages.hpp"

namespace lamplighter::adapters::hass {

/// The replies that say where each entity is and what labels it has.
struct Registries {
  Value areas;
  Value labels;
  Value devices;
  Value entities;
};

/// Home Assistant's entities, as `subscribe_entities` tells of them.
class Entities {
 public:
  /// Takes a snapshot, or a diff.
  std::vector<engine::Reading> apply(const Value& event);
  /// Returns the entities whose area or labels have changed.
  std::vector<engine::Reading> place(const Registries& registries);
  /// A new snapshot is coming.
  void begin_again();

  /// Whether the hub has told of it since `begin_again`.
  [[nodiscard]] bool has(std::string_view id) const;
  /// Its own attributes.
  [[nodiscard]] Value raw(std::string_view id) const;

 private:
  struct Entry {
    std::string state;
    Value raw;
    /// The state and attributes that the engine was given last.
    Value shown_state = Value::unknown();
    Value shown;
    bool is_present = true;
  };

  engine::Reading change(const std::string& id, Entry& entry, const Value& diff);
  engine::Reading show(const std::string& id, Entry& entry, engine::Reading::Kind kind) const;

  std::map<std::string, Entry, std::less<>> entries_;
  /// Each has `area` and `labels`.
  std::map<std::string, Value, std::less<>> places_;
};

}  // namespace lamplighter::adapters::hass
