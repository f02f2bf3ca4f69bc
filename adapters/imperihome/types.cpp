#include "adapters/imperihome/types.hpp"

#include <algorithm>
#include <array>

#include "engine/view.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::iss {
namespace {

using config::EntityKind;
using engine::HouseView;
using Kind = Listed::Kind;

constexpr auto kBinaryTypes = std::to_array<std::pair<std::string_view, std::string_view>>({{"motion", "DevMotion"},
                                                                                            {"presence", "DevMotion"},
                                                                                            {"door", "DevDoor"},
                                                                                            {"window", "DevDoor"},
                                                                                            {"leak", "DevFlood"},
                                                                                            {"smoke", "DevSmoke"},
                                                                                            {"co", "DevCO2Alert"},
                                                                                            {"gas", "DevCO2Alert"},
                                                                                            {"cover", "DevShutter"},
                                                                                            {"lock", "DevLock"}});

constexpr auto kNumberTypes =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"temperature", "DevTemperature"},
                                                                  {"humidity", "DevHygrometry"},
                                                                  {"illuminance", "DevLuminosity"},
                                                                  {"pressure", "DevPressure"},
                                                                  {"atmospheric_pressure", "DevPressure"},
                                                                  {"co2", "DevCO2"},
                                                                  {"sound_pressure", "DevNoise"},
                                                                  {"uv", "DevUV"},
                                                                  {"power", "DevElectricity"},
                                                                  {"energy", "DevElectricity"},
                                                                  {"precipitation_intensity", "DevRain"},
                                                                  {"wind_speed", "DevWind"}});

std::string_view look_up(std::span<const std::pair<std::string_view, std::string_view>> table, const Value& key,
                         std::string_view otherwise) {
  const auto found = std::ranges::find_if(table, [&](const auto& row) { return is_text(key, row.first); });
  return found == table.end() ? otherwise : found->second;
}

std::string_view entity_type(const HouseView& view, engine::EntityId id) {
  const EntityKind kind = view.spec(id).domain->kind;
  const engine::Facts& facts = view.facts(id);
  const Value device_class = view.member(id, "class");
  const bool is_read_only = expr::to_truth(facts.attributes["read_only"]);
  if (kind == EntityKind::button || is_text(device_class, "button") || is_text(device_class, "scene"))
    return is_read_only ? "DevGenericSensor" : "DevScene";
  if (is_text(device_class, "climate")) return "DevThermostat";
  if (!is_read_only && view.member(id, "options").is_array()) return "DevMultiSwitch";
  if (const std::string_view type = look_up(kBinaryTypes, device_class, ""); !type.empty()) return type;
  if (is_text(device_class, "temperature") && facts.attributes["humidity"].is_number()) return "DevTempHygro";
  if (const std::string_view type = look_up(kNumberTypes, device_class, ""); !type.empty()) return type;
  const bool is_binary = kind <= EntityKind::dimmer || facts.value.is_bool() || is_text(device_class, "switch") ||
                         is_text(device_class, "light");
  if (!is_binary || is_read_only) return "DevGenericSensor";
  if (!facts.attributes["color"].is_null()) return "DevRGBLight";
  return kind == EntityKind::dimmer || !facts.attributes["brightness"].is_null() ? "DevDimmer" : "DevSwitch";
}

/// One param, and the attribute that it shows.
struct Param {
  std::string_view key;
  std::string_view source;
  std::string_view unit = {};
};

std::vector<Param> params_of(std::string_view type, const Value& device_class) {
  const Param status{"Status", "state"};
  const Param level{"Level", "brightness"};
  const Param watts{"Energy", "power", "W"};
  if (type == "DevSwitch") return {status, watts};
  if (type == "DevDimmer" || type == "DevRGBLight") return {status, level, watts};
  if (type == "DevLock") return {status};
  if (type == "DevShutter" || type == "DevScene") return {};
  if (type == "DevThermostat") {
    return {{"curmode", "state"},
            {"curtemp", "temperature"},
            {"cursetpoint", "setpoint"},
            {"curfanmode", "fan_mode"},
            {"minVal", "min"},
            {"maxVal", "max"},
            {"step", "step"}};
  }
  if (type == "DevTempHygro") return {{"temp", "state"}, {"hygro", "humidity", "%"}};
  if (type == "DevElectricity" && is_text(device_class, "energy")) return {{"ConsoTotal", "state", "kWh"}};
  if (type == "DevElectricity") return {{"Watts", "state", "W"}, {"ConsoTotal", "energy", "kWh"}};
  if (type == "DevWind") return {{"Speed", "state"}};
  if (std::ranges::any_of(kBinaryTypes, [&](const auto& row) { return row.second == type; }))
    return {{"Tripped", "state"}, {"Armed", "armed"}, {"lasttrip", "last_trip"}};
  return {{"Value", "state"}};
}

/// What is unknown is empty, and never a zero.
Value param(std::string_view key, const Value& value, const Value& unit = {}, bool is_graphable = false) {
  const std::string text = value.is_bool()        ? (value.as_bool() ? "1" : "0")
                           : value.is_container() ? expr::to_json(value, {}, SIZE_MAX)
                                                  : text_of(value);
  return Attributes{}
      .add("key", key)
      .add("value", text)
      .add("unit", unit)
      .add("graphable", is_graphable ? Value{true} : Value{})
      .take();
}

std::string choices_of(const Value& options) {
  std::string choices;
  for (const Value& option : options.items()) choices += (choices.empty() ? "" : ",") + choice_text(option);
  return choices;
}

void add_fixed_params(const HouseView& view, engine::EntityId id, std::string_view type, expr::Items& params) {
  const auto member = [&](const char* name) { return view.member(id, name); };
  const Value state = member("state");
  if (type == "DevSwitch") params.push_back(param("pulseable", view.spec(id).off_after > 0));
  const Value last_run = member(view.spec(id).is_virtual() ? "changed_at" : "reported_at");
  if (type == "DevScene" && last_run.is_number()) params.push_back(param("LastRun", last_run));
  if (type == "DevThermostat" && member("fan_modes").is_array())
    params.push_back(param("availablefanmodes", choices_of(member("fan_modes"))));
  if (type == "DevMultiSwitch")
    params = {param("Value", choice_text(state)), param("Choices", choices_of(member("options")))};
  if (type == "DevThermostat") params.push_back(param("availablemodes", choices_of(member("options"))));
  if (type == "DevThermostat" && member("step").is_null()) params.push_back(param("step", 0.5));
  if (type == "DevRGBLight") {
    const std::string colour = expr::to_upper(text_of(member("color")));
    params.insert(params.end(), {param("dimmable", true), param("whitechannel", false),
                                 param("color", colour.empty() ? "" : "FF" + colour.substr(1))});
  }
  if (type == "DevShutter") {
    const Value level =
        member("position").is_number() || !state.is_bool() ? member("position") : Value{state.as_bool() ? 100 : 0};
    params.insert(params.end(), {param("Level", level),
                                 param("stopable", member("position").is_number() || !member("moving").is_absent() ||
                                                       !member("travel").is_absent()),
                                 param("pulseable", true)});
  }
  if (!params.empty() && is_text(params.front()["key"], "Tripped"))
    params.insert(params.end(),
                  {param("armable", !view.facts(id).attributes["armed"].is_null()), param("ackable", false)});
}

expr::Items entity_params(const HouseView& view, engine::EntityId id, std::string_view type) {
  const std::vector<std::string_view> series = view.series_of(id);
  expr::Items params;
  for (const Param& each : params_of(type, view.member(id, "class"))) {
    const Value value = view.member(id, each.source);
    const bool has_it =
        each.source == "state" || !view.facts(id).attributes[each.source].is_null() || !value.is_absent();
    if (!has_it) continue;
    const bool takes_own_unit =
        (each.source == "state" && each.key != "curmode") || each.source == "temperature" || each.source == "setpoint";
    const Value own_unit = takes_own_unit ? view.member(id, "unit") : Value{};
    const Value unit = !own_unit.is_null() || each.unit.empty() ? own_unit : Value{each.unit};
    params.push_back(param(each.key, value, unit, std::ranges::count(series, each.source) > 0));
  }
  add_fixed_params(view, id, type, params);
  return params;
}

}  // namespace

std::string choice_text(const Value& option) {
  std::string text = text_of(option);
  std::ranges::replace(text, ',', ';');
  return text;
}

std::string_view type_of(const HouseView& view, const Listed& listed) {
  if (listed.kind == Kind::entity) return entity_type(view, listed.index);
  if (listed.kind == Kind::routine) return "DevScene";
  const config::Variable& variable = view.house().variables[listed.index];
  const bool is_flag = variable.type == config::VariableType::boolean ||
                       (variable.type == config::VariableType::any && variable.initial.is_bool());
  return is_flag && !variable.is_computed() ? "DevSwitch" : "DevGenericSensor";
}

std::string area_of(const HouseView& view, const Listed& listed) {
  return listed.kind == Kind::entity ? text_of(view.member(listed.index, "area")) : "";
}

Attributes describe(const HouseView& view, const Listed& listed) {
  const std::string_view type = type_of(view, listed);
  Value name = listed.name;
  expr::Items params;
  if (listed.kind == Kind::entity) {
    name = view.member(listed.index, "name");
    params = entity_params(view, listed.index, type);
  } else if (listed.kind == Kind::variable) {
    params = {param(type == "DevSwitch" ? "Status" : "Value", view.variable(listed.index).current())};
  } else if (view.rule(listed.index).last_fired != 0) {
    params = {param("LastRun", view.rule(listed.index).last_fired)};
  }
  return std::move(Attributes{}
                       .add("id", listed.id)
                       .add("name", text_of(name))
                       .add("type", type)
                       .add("params", Value::array(std::move(params))));
}

std::optional<std::string> series_for(const HouseView& view, const Listed& listed, std::string_view key) {
  if (listed.kind != Kind::entity) return std::nullopt;
  for (const Param& each : params_of(type_of(view, listed), view.member(listed.index, "class"))) {
    if (expr::to_lower(each.key) == expr::to_lower(key)) return std::string{each.source};
  }
  return std::nullopt;
}

}  // namespace lamplighter::adapters::iss
