#include "engine/state/members.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/state/words.hpp"
#include "expr/freeze.hpp"
#include "model/attributes.hpp"
#include "model/readings.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

/// One attribute of a capability, and the flat attribute that it shows.
struct Facet {
  std::string_view capability;
  std::string_view attribute;
  std::string_view source;
  /// The flat value is this many times Reactor's.
  double scale = 1;
};

/// The capability that holds the state of a device of each `class`.
struct ClassFacet {
  std::string_view device_class;
  Facet facet;
};

constexpr auto kByClass = std::to_array<ClassFacet>({
    {"motion", {"motion_sensor", "state", "state"}},
    {"door", {"door_sensor", "state", "state"}},
    {"window", {"door_sensor", "state", "state"}},
    {"presence", {"presence_sensor", "state", "state"}},
    {"binary_sensor", {"binary_sensor", "state", "state"}},
    {"lock", {"lock", "state", "state"}},
    {"cover", {"cover", "state", "state"}},
    {"climate", {"hvac_control", "mode", "state"}},
    {"button", {"button", "state", "state"}},
    {"scene", {"button", "state", "state"}},
    {"leak", {"binary_sensor", "state", "state"}},
    {"smoke", {"binary_sensor", "state", "state"}},
    {"co", {"binary_sensor", "state", "state"}},
    {"connection", {"binary_sensor", "state", "state"}},
    {"temperature", {"temperature_sensor", "value", "state"}},
    {"humidity", {"humidity_sensor", "value", "state"}},
    {"illuminance", {"light_sensor", "value", "state"}},
    {"power", {"power_sensor", "value", "state"}},
    {"energy", {"energy_sensor", "value", "state"}},
});

/// The first is the primary one.
std::vector<Facet> facets_of(const Entities& entities, EntityId entity) {
  const Facts& facts = entities.facts(entity);
  const EntityKind kind = entities.spec(entity).domain->kind;
  const Value& device_class = entities.detail(entity, "class");
  const std::string_view class_name = device_class.is_string() ? device_class.as_text() : "";
  const auto* by_class = std::ranges::find(kByClass, class_name, &ClassFacet::device_class);
  const config::ReadingType type =
      facts.value.is_unknown() ? config::type_of_class(class_name) : config::ReadingType::any;
  std::vector<Facet> facets;
  if (kind == EntityKind::button) {
    facets.push_back({"button", "state", "state"});
  } else if (by_class != kByClass.end()) {
    facets.push_back(by_class->facet);
    if (by_class < kByClass.begin() + 4) facets.push_back({"binary_sensor", "state", "state"});
  } else if (kind <= EntityKind::dimmer || facts.value.is_bool() || type == config::ReadingType::truth) {
    facets = {{"power_switch", "state", "state"}, {"toggle", "", ""}};
  } else {
    facets.push_back({kind == EntityKind::number || facts.value.is_number() || type == config::ReadingType::number
                          ? "value_sensor"
                          : "string_sensor",
                      "value", "state"});
  }
  for (const config::Attribute& each : config::kAttributes) {
    if (each.capability.empty() || each.capability == facets.front().capability) continue;
    const bool is_likely = facts.is_stateless && ((class_name == "light" && each.name == "brightness") ||
                                                  (class_name == "cover" && each.name == "position") ||
                                                  (class_name == "climate" && each.name == "setpoint"));
    if (!facts.attributes[each.name].is_null() || is_likely ||
        (kind == EntityKind::dimmer && each.name == "brightness"))
      facets.push_back({each.capability, each.member, each.name, each.scale});
  }
  return facets;
}

Value capability_attributes(const Entities& entities, EntityId entity) {
  Value all = Value::object();
  for (const Facet& facet : facets_of(entities, entity)) {
    Value attributes = Value::object();
    if (!facet.attribute.empty()) {
      const Value value = entity_member(entities, entity, facet.source);
      attributes.as_object().set(facet.attribute, value.is_number() ? Value{value.as_number() / facet.scale} : value);
    }
    if (facet.source == "state" && facet.attribute == "value")
      attributes.as_object().set("units", entities.detail(entity, "unit"));
    all.as_object().set(facet.capability, std::move(attributes));
  }
  return expr::freeze(std::move(all));
}

std::optional<Value> reactor_member(const Entities& entities, EntityId entity, std::string_view name) {
  const std::string_view id = entities[entity].id;
  if (name == "canonical_id") return id;
  if (name == "id") return config::split_id(id).native;
  if (name == "controller_id") return config::split_id(id).adapter;
  if (name == "attributes") return capability_attributes(entities, entity);
  if (name == "primary_value") return entities.facts(entity).current();
  if (name == "primary_attribute") {
    const Facet primary = facets_of(entities, entity).front();
    return fmt::format("{}.{}", primary.capability, primary.attribute);
  }
  if (name != "capabilities") return std::nullopt;
  expr::Items names;
  for (const Facet& facet : facets_of(entities, entity)) names.emplace_back(facet.capability);
  return expr::freeze(Value::array(std::move(names)));
}

Value wall_time(Millis time) { return time == 0 ? Value::unknown() : Value{time}; }

}  // namespace

Value entity_member(const Entities& entities, EntityId entity, std::string_view name) {
  const Facts& facts = entities.facts(entity);
  if (name == "state") return facts.current();
  if (name == "available") return facts.available;
  if (name == "changed_at") return wall_time(facts.changed_at);
  if (name == "reported_at") return wall_time(entities[entity].reported_at);
  if (name == "reachable") return facts.is_reachable();
  if (name == "hub_state")
    return is_cut_off(facts) ? Value::unknown() : hub_state_of(facts, class_of(entities, entity));
  if (name == "hub_attributes") return is_cut_off(facts) ? Value::unknown() : hub_attributes_of(facts);
  if (name == "hub_changed_at") return wall_time(hub_changed_at(facts));
  if (name == "changed_by") return facts.changed_at == 0 ? Value{} : Value{side_of(facts.changed_by)};
  if (name == "last_actor") return facts.changed_at == 0 ? Value{} : Value{name_of(facts.changed_by)};
  if (name == "kind" && entities.spec(entity).domain->kind != EntityKind::other)
    return name_of(entities.spec(entity).domain->kind);
  if (name == "name" && entities.detail(entity, name).is_null()) return entities.name_of(entity);
  for (const std::string_view lasting : {"name", "area", "unit", "class", "labels", "options"}) {
    if (name == lasting) return entities.detail(entity, name);
  }
  if (std::optional<Value> member = reactor_member(entities, entity, name)) return std::move(*member);
  if (const Value& stated = entities.spec(entity).details[name]; !stated.is_null()) return stated;
  const Value& attribute = facts.attributes[name];
  // A level would say whether it is on.
  const bool is_level = name == "brightness" || name == "position" || name == "speed";
  if (facts.is_stateless && !is_level && !attribute.is_null()) return attribute;
  // Of a device that has never been heard from, it is not even known which attributes it has.
  if (!facts.available && (!attribute.is_null() || (facts.value.is_unknown() && facts.attributes.is_null())))
    return Value::unknown();
  if (attribute.is_null()) return Value::missing();
  return name == "brightness" && attribute.is_number() && facts.value.is_bool() && !facts.value.as_bool() ? Value{0}
                                                                                                          : attribute;
}

Value entity_object(const Entities& entities, EntityId entity) {
  Value object = Value::object();
  const auto add = [&](std::string_view name) { object.as_object().set(name, entity_member(entities, entity, name)); };
  for (const char* name : {"id", "canonical_id", "controller_id", "name", "capabilities", "attributes",
                           "primary_attribute", "primary_value", "state", "kind", "area", "available", "reachable",
                           "changed_at", "reported_at", "changed_by", "last_actor"}) {
    add(name);
  }
  for (const Value* attributes : {&entities.spec(entity).details, &entities.facts(entity).attributes}) {
    for (const expr::Member& member : attributes->members()) {
      if (!is_hub_detail(member.key.as_text())) add(member.key.as_text());
    }
  }
  return expr::freeze(std::move(object));
}

std::vector<std::string_view> series_of(const Entities& entities, EntityId entity) {
  std::vector<std::string_view> keys;
  if (!entities.is_named(entity) || !entities.spec(entity).persist) return keys;
  const Facts& facts = entities.facts(entity);
  if (facts.value.is_number()) keys.emplace_back("state");
  if (facts.attributes.is_null()) return keys;
  const Value& measure = facts.attributes["class"];
  for (const config::Attribute& each : config::kAttributes) {
    if (!each.has_history || !facts.attributes[each.name].is_number()) continue;
    const bool is_state = facts.value.is_number() && measure.is_string() && measure.as_text() == each.name;
    if (!is_state) keys.push_back(each.name);
  }
  return keys;
}

}  // namespace lamplighter::engine
