#include "engine/entity_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/intent.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

constexpr auto kSettable =
    std::to_array<std::string_view>({"brightness", "color_temp", "color", "position", "tilt", "setpoint",
                                     "setpoint_low", "setpoint_high", "fan_mode", "preset", "speed", "volume"});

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

constexpr auto kByAttribute = std::to_array<Facet>({
    {"dimming", "level", "brightness", 100},
    {"color_temperature", "value", "color_temp"},
    {"position", "value", "position", 100},
    {"battery_power", "level", "battery", 100},
    {"temperature_sensor", "value", "temperature"},
    {"humidity_sensor", "value", "humidity"},
    {"light_sensor", "value", "illuminance"},
    {"power_sensor", "value", "power"},
    {"energy_sensor", "value", "energy"},
    {"voltage_sensor", "value", "voltage"},
    {"current_sensor", "value", "current"},
    {"hvac_heating_unit", "setpoint", "setpoint"},
});

struct CapabilityAction {
  std::string_view name;
  /// The argument that gives the value; none if the action always sets `fixed`.
  std::string_view argument;
  std::string_view target = "state";
  double scale = 1;
  bool fixed = true;
};

constexpr auto kActions = std::to_array<CapabilityAction>({
    {"power_switch.on", ""},
    {"power_switch.off", "", "state", 1, false},
    {"power_switch.set", "state"},
    {"toggle.toggle", ""},
    {"dimming.set", "level", "brightness", 100},
    {"dimming.up", ""},
    {"dimming.down", ""},
    {"color_temperature.set", "value", "color_temp"},
    {"position.set", "value", "position", 100},
    {"cover.open", ""},
    {"cover.close", "", "state", 1, false},
    {"lock.lock", ""},
    {"lock.unlock", "", "state", 1, false},
    {"lock.set", "state"},
    {"hvac_control.set_mode", "mode"},
    {"hvac_heating_unit.set_setpoint", "setpoint", "setpoint"},
    {"button.press", ""},
    {"value_sensor.set", "value"},
    {"string_sensor.set", "value"},
});

/// What the house says, or else the hub. It does not turn unknown with the device.
const Value& detail(const Core& core, EntityId entity, std::string_view name) {
  const Value& stated = core.spec(entity).details[name];
  return stated.is_null() ? core.facts(entity).attributes[name] : stated;
}

/// The first is the primary one.
std::vector<Facet> facets_of(const Core& core, EntityId entity) {
  const Facts& facts = core.facts(entity);
  const EntityKind kind = core.spec(entity).domain->kind;
  const Value& device_class = detail(core, entity, "class");
  const auto* by_class =
      std::ranges::find(kByClass, device_class.is_string() ? device_class.as_text() : "", &ClassFacet::device_class);
  std::vector<Facet> facets;
  if (kind == EntityKind::button) {
    facets.push_back({"button", "state", "state"});
  } else if (by_class != kByClass.end()) {
    facets.push_back(by_class->facet);
    if (by_class < kByClass.begin() + 4) facets.push_back({"binary_sensor", "state", "state"});
  } else if (kind <= EntityKind::dimmer || facts.value.is_bool()) {
    facets = {{"power_switch", "state", "state"}, {"toggle", "", ""}};
  } else {
    facets.push_back(
        {kind == EntityKind::number || facts.value.is_number() ? "value_sensor" : "string_sensor", "value", "state"});
  }
  for (const Facet& facet : kByAttribute) {
    const bool has =
        !facts.attributes[facet.source].is_null() || (kind == EntityKind::dimmer && facet.source == "brightness");
    if (has && facet.capability != facets.front().capability) facets.push_back(facet);
  }
  return facets;
}

Value capability_attributes(const Core& core, EntityId entity) {
  Value all = Value::object();
  for (const Facet& facet : facets_of(core, entity)) {
    Value attributes = Value::object();
    if (!facet.attribute.empty()) {
      const Value value = entity_member(core, entity, facet.source);
      attributes.as_object().set(facet.attribute, value.is_number() ? Value{value.as_number() / facet.scale} : value);
    }
    if (facet.source == "state" && facet.attribute == "value")
      attributes.as_object().set("units", detail(core, entity, "unit"));
    all.as_object().set(facet.capability, std::move(attributes));
  }
  return expr::freeze(std::move(all));
}

std::optional<Value> reactor_member(const Core& core, EntityId entity, std::string_view name) {
  const std::string_view id = core.state.entities[entity].id;
  if (name == "canonical_id") return id;
  if (name == "id") return config::split_id(id).native;
  if (name == "controller_id") return config::split_id(id).adapter;
  if (name == "attributes") return capability_attributes(core, entity);
  if (name == "primary_value") return core.facts(entity).current();
  if (name == "primary_attribute") {
    const Facet primary = facets_of(core, entity).front();
    return fmt::format("{}.{}", primary.capability, primary.attribute);
  }
  if (name != "capabilities") return std::nullopt;
  expr::Items names;
  for (const Facet& facet : facets_of(core, entity)) names.emplace_back(facet.capability);
  return expr::freeze(Value::array(std::move(names)));
}

Value wall_time(Millis time) { return time == 0 ? Value::unknown() : Value{time}; }

Value one_attribute(std::string_view name, Value value) {
  return expr::freeze(Value::object({{name, std::move(value)}}));
}

}  // namespace

std::span<const std::string_view> settable_attributes() { return kSettable; }

Value entity_member(const Core& core, EntityId entity, std::string_view name) {
  const Facts& facts = core.facts(entity);
  if (name == "state") return facts.current();
  if (name == "available") return facts.available;
  if (name == "changed_at") return wall_time(facts.changed_at);
  if (name == "reported_at") return wall_time(core.state.entities[entity].reported_at);
  if (name == "changed_by")
    return facts.changed_at == 0 ? Value{} : Value{facts.changed_by == Actor::rule ? "rule" : "outside"};
  if (name == "kind" && core.spec(entity).domain->kind != EntityKind::other)
    return name_of(core.spec(entity).domain->kind);
  if (name == "name" && detail(core, entity, name).is_null()) return core.name_of(entity);
  for (const std::string_view lasting : {"name", "area", "unit", "class", "labels", "options"}) {
    if (name == lasting) return detail(core, entity, name);
  }
  if (std::optional<Value> member = reactor_member(core, entity, name)) return std::move(*member);
  if (const Value& stated = core.spec(entity).details[name]; !stated.is_null()) return stated;
  const Value& attribute = facts.attributes[name];
  // Of a device that has never been heard from, it is not even known which attributes it has.
  if (!facts.available && (!attribute.is_null() || (facts.value.is_unknown() && facts.attributes.is_null())))
    return Value::unknown();
  return name == "brightness" && attribute.is_number() && facts.value.is_bool() && !facts.value.as_bool() ? Value{0}
                                                                                                          : attribute;
}

bool is_in_use(const Core& core, EntityId id) {
  const EntityState& entity = core.state.entities[id];
  const auto has_it = [&](VariableId selection) {
    const auto id_of = [&](const Value& member) -> const std::string& {
      return core.state.entities[member.as_entity()].id;
    };
    return std::ranges::binary_search(core.members_of(selection), entity.id, {}, id_of);
  };
  return id < core.house->entities.size() || !entity.unconfirmed.empty() || !entity.deferred.empty() ||
         !entity.owed.empty() || !entity.snapshots.empty() || core.watchers.is_watched({Cell::Kind::entity, id}) ||
         core.watchers.is_watched({Cell::Kind::entity_events, id}) ||
         std::ranges::any_of(core.house->selections, has_it);
}

bool has_private_values(const Core& core) {
  return std::ranges::any_of(core.house->variables, &config::Variable::is_private);
}

const Value& class_of(const Core& core, EntityId entity) { return detail(core, entity, "class"); }

bool is_of_class(const Core& core, EntityId entity, std::string_view device_class) {
  const Value& known = class_of(core, entity);
  return known.is_string() && known.as_text() == device_class;
}

Value entity_object(const Core& core, EntityId entity) {
  Value object = Value::object();
  const auto add = [&](std::string_view name) { object.as_object().set(name, entity_member(core, entity, name)); };
  for (const char* name :
       {"id", "canonical_id", "controller_id", "name", "capabilities", "attributes", "primary_attribute",
        "primary_value", "state", "kind", "area", "available", "changed_at", "reported_at", "changed_by"}) {
    add(name);
  }
  for (const Value* attributes : {&core.spec(entity).details, &core.facts(entity).attributes}) {
    for (const expr::Member& member : attributes->members()) add(member.key.as_text());
  }
  return expr::freeze(std::move(object));
}

Value entity_actions(const Core& core, EntityId entity) {
  expr::Items names;
  const std::vector<Facet> facets = facets_of(core, entity);
  for (const CapabilityAction& action : kActions) {
    const std::string_view capability = action.name.substr(0, action.name.find('.'));
    if (std::ranges::find(facets, capability, &Facet::capability) != facets.end()) names.emplace_back(action.name);
  }
  return expr::freeze(Value::array(std::move(names)));
}

Value action_setting(const Core& core, EntityId entity, std::string_view action, const Value& arguments) {
  if (action == "turn_on" || action == "press" || action == "turn_off") return action != "turn_off";
  if (action == "toggle") return toggled(core, entity);
  if (action == "set")
    return arguments.members().size() == 1 && !arguments["value"].is_null() ? arguments["value"] : arguments;
  const Value offered = entity_actions(core, entity);
  if (std::ranges::find(offered.items(), action, &Value::as_text) == offered.items().end()) {
    throw expr::Error{fmt::format("{} has no action {}; it has {}", core.name_of(entity), expr::in_quotes(action),
                                  expr::to_text(offered))};
  }
  if (action == "toggle.toggle") return toggled(core, entity);
  if (action == "dimming.up" || action == "dimming.down") {
    const double level = expr::to_truth(intended_state(core, entity))
                             ? expr::to_number(intended_attribute(core, entity, "brightness"))
                             : 0;
    return one_attribute("brightness", std::clamp(level + (action == "dimming.up" ? 10 : -10), 0.0, 100.0));
  }
  const CapabilityAction& row = *std::ranges::find(kActions, action, &CapabilityAction::name);
  if (row.argument.empty()) return row.fixed;
  const Value& given = arguments.is_object() ? arguments[row.argument] : arguments;
  if (given.is_null()) throw expr::Error{fmt::format("{} needs the argument \"{}\"", action, row.argument)};
  if (row.target == "state") return given;
  const double number = config::to_key_type(config::Is::number, {}, given).as_number();
  if (row.scale == 100 && (number < 0 || number > 1))
    throw expr::Error{fmt::format("the {} is from 0 to 1", row.argument)};
  return one_attribute(row.target, std::round(number * row.scale * 1e6) / 1e6);
}

}  // namespace lamplighter::engine
