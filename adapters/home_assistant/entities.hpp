#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "adapters/home_assistant/contexts.hpp"
#include "adapters/home_assistant/domains.hpp"
#include "adapters/kit/reporter.hpp"

namespace lamplighter::adapters::hass {

/// The replies that say where each entity is and what labels it has.
struct Registries {
  Value areas;
  Value floors;
  Value labels;
  Value devices;
  Value entities;
};

/// Home Assistant's entities, as `subscribe_entities` tells of them.
class Entities {
 public:
  Entities(Contexts& contexts, const Reporter& reporter) : contexts_{contexts}, reporter_{reporter} {}

  void set_fahrenheit(bool is_fahrenheit) { is_fahrenheit_ = is_fahrenheit; }
  /// Takes a snapshot, or a diff.
  std::vector<engine::Reading> apply(const Value& event);
  /// Returns the entities whose area or labels have changed.
  std::vector<engine::Reading> place(const Registries& registries);
  /// A new snapshot is coming.
  void begin_again();

  /// Whether the hub has told of it since `begin_again`.
  [[nodiscard]] bool has(std::string_view id) const;
  [[nodiscard]] bool has_state(std::string_view id, std::string_view state) const;
  /// Whether it is a sensor that has a number.
  [[nodiscard]] bool is_measurement(std::string_view id) const;
  /// The groups that it is in.
  [[nodiscard]] const std::set<std::string>& groups_of(const std::string& id) const;
  /// A live reading if its `last_reported` is news, and no earlier than `since`. Both are the hub's seconds.
  std::optional<engine::Reading> repeat(const std::string& id, double last_reported, double since);
  /// When the state that has stood longest began, and the one that is newest, in the hub's seconds.
  [[nodiscard]] std::pair<double, double> span_of_updates() const;
  [[nodiscard]] std::vector<std::string> ids_in(std::string_view domain) const;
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
    Context context;
    /// In the hub's seconds.
    double reported_at = 0;
    double changed_at = 0;
    /// Of a button: the last time that it has shown, which it shows again after being unavailable.
    std::string pressed_at;
  };

  engine::Reading change(const std::string& id, Entry& entry, const Value& diff);
  engine::Reading show(const std::string& id, Entry& entry, engine::Reading::Kind kind) const;

  /// Empty if the hub has no name for it.
  [[nodiscard]] std::string name_of(const Contexts::Author& author) const;
  void note_members(const std::string& id, const Value& raw);

  Contexts& contexts_;
  const Reporter& reporter_;
  bool is_fahrenheit_ = false;
  std::map<std::string, Entry, std::less<>> entries_;
  std::map<std::string, std::set<std::string>> groups_;
  /// Each has `area` and `labels`.
  std::map<std::string, Value, std::less<>> places_;
};

}  // namespace lamplighter::adapters::hass
