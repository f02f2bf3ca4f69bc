#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/analysis/findings.hpp"
#include "config/analysis/type.hpp"
#include "model/house.hpp"

namespace lamplighter::config {

/// What is known of entities before they are used: from the house, from their ids, and perhaps from their hubs.
class DeviceKnowledge {
 public:
  /// `hubs` is as check_meaning takes it.
  DeviceKnowledge(const House& house, Value hubs) : house_{house}, hubs_{std::move(hubs)} {}

  [[nodiscard]] Type state(EntityId id) const;
  [[nodiscard]] Type member(EntityId id, std::string_view name) const;
  /// Null if nothing is known of it.
  [[nodiscard]] const Value& raw(EntityId id) const { return attributes(id)["raw"]; }
  /// What the house says, or else the hub.
  [[nodiscard]] const Value& detail(EntityId id, std::string_view name) const;
  [[nodiscard]] const Value& catalogue(AdapterId adapter) const {
    return hubs_[house_.adapters[adapter].name]["catalogue"];
  }

  /// Each has something to say if the hub lacks the device, or the device the attribute.
  [[nodiscard]] std::optional<Objection> check_listed(AdapterId adapter, std::string_view native) const;
  [[nodiscard]] std::optional<Objection> check_member(EntityId id, std::string_view name) const;
  [[nodiscard]] std::optional<Objection> check_raw_member(EntityId id, std::string_view name) const;
  /// For its `class`, and the first state of a simulated one.
  [[nodiscard]] std::optional<Objection> check_declaration(EntityId id) const;
  /// The same for a write of one attribute, or `state`. `value` is unknown if it is worked out.
  [[nodiscard]] std::optional<Objection> check_write(EntityId id, std::string_view name, const Value& value) const;

 private:
  [[nodiscard]] const Value& described(EntityId id) const;
  [[nodiscard]] const Value& attributes(EntityId id) const { return described(id)["attributes"]; }
  [[nodiscard]] Type unstated_state(EntityId id) const;
  /// The attributes that the house or the hub gives it.
  [[nodiscard]] std::vector<std::string> own_attributes(EntityId id) const;
  [[nodiscard]] std::optional<Objection> check_settable(EntityId id, std::string_view name) const;
  [[nodiscard]] std::optional<Objection> check_value(EntityId id, std::string_view name, const Value& value) const;

  const House& house_;
  Value hubs_;
};

/// For an attribute of an entity of which nothing is known. `own` are those that the house gives to any.
std::optional<Objection> check_any_member(std::string_view name, const std::vector<std::string>& own);
/// For the id of a device or a service, on a hub whose ids have two parts.
std::optional<Objection> check_id(const Adapter& hub, std::string_view id);
/// For `ooff` and the like.
std::optional<Objection> check_switch_word(const Value& state);
bool is_usual_attribute(std::string_view name);

/// The texts among the items of a list, or the keys of an object.
std::vector<std::string> names_of(const Value& value);

}  // namespace lamplighter::config
