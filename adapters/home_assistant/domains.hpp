#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "adapters/kit/values.hpp"
#include "model/house.hpp"

/// Home Assistant's domains in our terms (domains.cpp), and our commands in its (services.cpp).
namespace lamplighter::adapters::hass {

inline std::string_view domain_of(std::string_view entity_id) { return entity_id.substr(0, entity_id.find('.')); }

struct Description {
  /// Null while it is on its way from one state to another.
  Value state;
  Attributes attributes;
};

/// `raw` are the entity's own attributes.
Description describe(std::string_view entity_id, std::string_view state, const Value& raw, bool is_fahrenheit);

/// The ids of the entities that a group is made of.
inline const expr::Items& members_of(const Value& raw) {
  return raw[raw["entity_id"].is_array() ? "entity_id" : "group_entities"].items();
}
/// It spells its state in its own way, whatever way it is told.
inline bool is_moment_domain(std::string_view domain) {
  return domain == "date" || domain == "time" || domain == "datetime" || domain == "input_datetime";
}

/// Its state is the time at which it was last pressed.
bool is_pressed_domain(std::string_view domain);

/// Null for a domain of which nothing is known. See profiles.cpp.
const config::DeviceProfile* profile_of(std::string_view entity_id);

/// Those and the others that every hub has, with spaces between.
std::string_view known_domains();

struct ServiceCall {
  std::string domain;
  std::string service;
  /// An object, or null.
  Value data;
  /// Its areas and the like, in the hub's terms.
  Value target = {};
};

/// Each must wait for the one before. Throws expr::Error if the entity takes no such setting.
std::vector<ServiceCall> calls_for(std::string_view entity_id, const Value& raw, const Value& setting);
/// The data of one of those, as it is sent. A thermostat takes both ends of its range or neither, and `raw` has the
/// other.
Value completed(const ServiceCall& call, const Value& raw);

}  // namespace lamplighter::adapters::hass
