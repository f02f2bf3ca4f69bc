#include <fmt/core.h>

#include <optional>

#include "adapters/kit/colour.hpp"
#include "adapters/vera/device.hpp"
#include "expr/error.hpp"

namespace lamplighter::adapters::vera {
namespace {

Action action(const char* service, const char* name, const char* argument = nullptr, std::string value = {}) {
  Action made{{}, standard_service(service), name};
  if (argument != nullptr) made.arguments.emplace_back(argument, std::move(value));
  return made;
}

std::string bit_of(const Value& value) {
  if (!value.is_bool()) throw expr::Error{expr::describe(value) + " is neither on nor off"};
  return value.as_bool() ? "1" : "0";
}

std::optional<Action> state_action(Kind kind, const Value& state) {
  switch (kind) {
    case Kind::relay:
    case Kind::siren:
    case Kind::garage:
    case Kind::light: return action("SwitchPower1", "SetTarget", "newTargetValue", bit_of(state));
    case Kind::lock: return action("DoorLock1", "SetTarget", "newTargetValue", bit_of(state));
    case Kind::cover: return action("WindowCovering1", bit_of(state) == "1" ? "Up" : "Down");
    case Kind::thermostat:
      return action("HVAC_UserOperatingMode1", "SetModeTarget", "NewModeTarget", their_word(kHeatingModes, state));
    default: return std::nullopt;
  }
}

std::optional<Action> thermostat_action(const Device& device, std::string_view name, const Value& setting) {
  const Value& value = setting[name];
  if (name == "fan_mode") return action("HVAC_FanOperatingMode1", "SetMode", "NewMode", their_word(kFanModes, value));
  if (name != "setpoint" && name != "setpoint_low" && name != "setpoint_high") return std::nullopt;
  if (number_of(value).is_null()) throw expr::Error{expr::describe(value) + " is not a number"};
  const bool cools = setting["state"].is_null() ? device.variable("HVAC_UserOperatingMode1", "ModeStatus") == "CoolOn"
                                                : is_text(setting["state"], "cool");
  const char* service = name == "setpoint_high" || (name == "setpoint" && cools) ? "TemperatureSetpoint1_Cool"
                                                                                 : "TemperatureSetpoint1_Heat";
  if (name == "setpoint" && device.variable(service, "CurrentSetpoint").empty()) service = "TemperatureSetpoint1";
  return action(service, "SetCurrentSetpoint", "NewCurrentSetpoint", text_of(value));
}

std::optional<Action> attribute_action(const Device& device, Kind kind, std::string_view name, const Value& setting) {
  const Value& value = setting[name];
  if (kind == Kind::thermostat) return thermostat_action(device, name, setting);
  // The small `l` is the hub's.
  if ((kind == Kind::light && name == "brightness") || (kind == Kind::cover && name == "position"))
    return action("Dimming1", "SetLoadLevelTarget", "newLoadlevelTarget", text_of(from_percent(value, 100)));
  if (kind == Kind::cover && name == "stop") return action("WindowCovering1", "Stop");
  if (kind == Kind::alarm && name == "armed")
    return action("SecuritySensor1", "SetArmed", "newArmedValue", bit_of(value));
  if (kind != Kind::light || name != "color") return std::nullopt;
  const auto [red, green, blue] = rgb_of(value);
  return action("Color1", "SetColorRGB", "newColorRGBTarget", fmt::format("{},{},{}", red, green, blue));
}

}  // namespace

std::vector<Action> actions_for(const std::string& id, const Device& device, const Value& setting) {
  const Kind kind = kind_of(device);
  std::vector<Action> actions;
  for (const auto& [key, value] : setting.members()) {
    const bool is_state = key.as_text() == "state";
    // A level says whether it is on.
    if (is_state && !setting[kind == Kind::cover ? "position" : "brightness"].is_null()) continue;
    std::optional<Action> made =
        is_state ? state_action(kind, value) : attribute_action(device, kind, key.as_text(), setting);
    if (!made) throw expr::Error{"its " + expr::describe(key) + " cannot be set; use `call`"};
    made->device = id;
    actions.insert(is_state ? actions.begin() : actions.end(), std::move(*made));
  }
  return actions;
}

}  // namespace lamplighter::adapters::vera
