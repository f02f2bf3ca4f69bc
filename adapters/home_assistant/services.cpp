#include <algorithm>
#include <array>

#include "adapters/home_assistant/domains.hpp"
#include "adapters/kit/colour.hpp"
#include "expr/error.hpp"

namespace lamplighter::adapters::hass {
namespace {

/// The service that sets one attribute, and its field.
struct Setter {
  std::string_view domain;
  std::string_view attribute;
  std::string_view service;
  std::string_view field;
};

constexpr auto kSetters = std::to_array<Setter>({
    {"cover", "position", "set_cover_position", "position"},
    {"cover", "tilt", "set_cover_tilt_position", "tilt_position"},
    {"valve", "position", "set_valve_position", "position"},
    {"climate", "state", "set_hvac_mode", "hvac_mode"},
    {"climate", "setpoint", "set_temperature", "temperature"},
    {"climate", "preset", "set_preset_mode", "preset_mode"},
    {"climate", "fan_mode", "set_fan_mode", "fan_mode"},
    {"water_heater", "state", "set_operation_mode", "operation_mode"},
    {"water_heater", "setpoint", "set_temperature", "temperature"},
    {"water_heater", "away", "set_away_mode", "away_mode"},
    {"humidifier", "setpoint", "set_humidity", "humidity"},
    {"humidifier", "preset", "set_mode", "mode"},
    {"vacuum", "preset", "set_fan_speed", "fan_speed"},
    {"date", "state", "set_value", "date"},
    {"time", "state", "set_value", "time"},
    {"datetime", "state", "set_value", "datetime"},
    {"fan", "speed", "set_percentage", "percentage"},
    {"fan", "preset", "set_preset_mode", "preset_mode"},
    {"fan", "oscillating", "oscillate", "oscillating"},
    {"fan", "direction", "set_direction", "direction"},
    {"media_player", "volume", "volume_set", "volume_level"},
    {"media_player", "muted", "volume_mute", "is_volume_muted"},
    {"media_player", "source", "select_source", "source"},
    {"number", "state", "set_value", "value"},
    {"input_number", "state", "set_value", "value"},
    {"counter", "state", "set_value", "value"},
    {"text", "state", "set_value", "value"},
    {"input_text", "state", "set_value", "value"},
    {"select", "state", "select_option", "option"},
    {"input_select", "state", "select_option", "option"},
});

/// The services for true and false, where they are not `turn_on` and `turn_off`.
constexpr auto kSwitchers = std::to_array<std::array<std::string_view, 3>>({
    {"cover", "open_cover", "close_cover"},
    {"valve", "open_valve", "close_valve"},
    {"lock", "lock", "unlock"},
    {"button", "press", ""},
    {"input_button", "press", ""},
    {"scene", "turn_on", ""},
    {"group", "", ""},
});

/// The service that leads to a state that is a word.
constexpr auto kOrders = std::to_array<std::array<std::string_view, 3>>({
    {"alarm_control_panel", "disarmed", "alarm_disarm"},
    {"alarm_control_panel", "armed_home", "alarm_arm_home"},
    {"alarm_control_panel", "armed_away", "alarm_arm_away"},
    {"alarm_control_panel", "armed_night", "alarm_arm_night"},
    {"alarm_control_panel", "armed_vacation", "alarm_arm_vacation"},
    {"alarm_control_panel", "armed_custom_bypass", "alarm_arm_custom_bypass"},
    {"alarm_control_panel", "triggered", "alarm_trigger"},
    {"vacuum", "cleaning", "start"},
    {"vacuum", "paused", "pause"},
    {"vacuum", "idle", "stop"},
    {"vacuum", "docked", "return_to_base"},
    {"timer", "active", "start"},
    {"timer", "paused", "pause"},
    {"timer", "idle", "cancel"},
});

/// What goes along with the service for a state.
bool is_argument(std::string_view domain, std::string_view name) {
  return (name == "code" && (domain == "lock" || domain == "alarm_control_panel")) ||
         (name == "open" && domain == "lock") || (name == "duration" && (domain == "timer" || domain == "siren")) ||
         (name == "tone" && domain == "siren");
}

Value one_field(std::string_view name, const Value& value) { return Attributes{}.add(name, value).take(); }

/// Whatever else a light is told, such as `transition` or `effect`, goes along under its own name.
ServiceCall light_call(const Value& setting) {
  if (setting["state"].is_bool() && !setting["state"].as_bool())
    return {"light", "turn_off", one_field("transition", setting["transition"])};
  Attributes data;
  for (const auto& [key, value] : setting.members()) {
    const std::string_view name = key.as_text();
    if (name == "brightness") {
      data.add(name, from_percent(value, 255));
    } else if (name == "color_temp") {
      data.add("color_temp_kelvin", scaled(value, 1));
    } else if (name == "color") {
      const auto [red, green, blue] = rgb_of(value);
      // It takes one colour at a time, and a light that is white reports both.
      if (setting["color_temp"].is_null()) data.add("rgb_color", Value::array({red, green, blue}));
    } else if (name != "state") {
      data.add(name, value);
    }
  }
  return {"light", "turn_on", data.take()};
}

void add_state_call(std::vector<ServiceCall>& calls, const std::string& domain, const Value& raw,
                    const Value& setting) {
  const Value& state = setting["state"];
  const auto add = [&](std::string_view service, Value data) {
    calls.insert(calls.begin(), {domain == "group" ? "homeassistant" : domain, std::string{service}, std::move(data)});
  };
  Attributes arguments;
  for (const char* name : {"code", "duration", "tone"}) arguments.add(name, setting[name]);
  for (const auto& [own, word, service] : kOrders) {
    if (own == domain && is_text(state, word)) return add(service, arguments.take());
  }
  if (domain == "input_datetime") {
    const bool has_date = expr::to_truth(raw["has_date"]);
    return add("set_datetime", one_field(!has_date                         ? "time"
                                         : expr::to_truth(raw["has_time"]) ? "datetime"
                                                                           : "date",
                                         state));
  }
  if (expr::to_truth(setting["open"])) return add("open", arguments.take());
  if (!state.is_bool()) throw expr::Error{expr::describe(state) + " is neither on nor off"};
  if (!setting["position"].is_null()) return;
  const auto* own = std::ranges::find_if(kSwitchers, [&](const auto& row) { return row[0] == domain; });
  const bool is_usual = own == kSwitchers.end() || domain == "group";
  const std::string_view service =
      is_usual ? (state.as_bool() ? "turn_on" : "turn_off") : (*own)[state.as_bool() ? 1 : 2];
  if (!service.empty()) add(service, arguments.take());
}

/// Of a cover or a valve.
bool takes_position(const Value& raw) {
  constexpr int kSetPosition = 4;
  const Value& features = raw["supported_features"];
  return !features.is_number() || (expr::to_int32(features.as_number()) & kSetPosition) != 0;
}

const char* playback_service(const Value& wanted) {
  if (is_text(wanted, "playing")) return "media_play";
  if (is_text(wanted, "paused")) return "media_pause";
  if (is_text(wanted, "idle")) return "media_stop";
  throw expr::Error{"its playback is playing, paused or idle"};
}

}  // namespace

Value completed(const ServiceCall& call, const Value& raw) {
  if (call.data["target_temp_low"].is_null() && call.data["target_temp_high"].is_null()) return call.data;
  Attributes range;
  for (const char* end : {"target_temp_low", "target_temp_high"}) range.add(end, raw[end]).add(end, call.data[end]);
  return range.take();
}

std::vector<ServiceCall> calls_for(std::string_view entity_id, const Value& raw, const Value& setting) {
  const std::string domain{domain_of(entity_id)};
  if (domain == "light") return {light_call(setting)};
  if (domain == "cover" || domain == "valve") {
    if (!setting["position"].is_null() && !takes_position(raw)) throw expr::Error{"it takes no position"};
    if (expr::to_truth(setting["stop"])) return {{domain, "stop_" + domain}};
  }
  std::vector<ServiceCall> calls;
  Attributes range;
  for (const auto& [key, value] : setting.members()) {
    const std::string_view name = key.as_text();
    const auto* setter = std::ranges::find_if(
        kSetters, [&](const Setter& row) { return row.domain == domain && row.attribute == name; });
    if (setter != kSetters.end()) {
      const bool is_whole = name == "position" || name == "tilt" || name == "speed" || domain == "humidifier";
      const Value given = name == "volume"                ? scaled(value, 0.01, 4)
                          : is_whole && value.is_number() ? scaled(value, 1)
                                                          : value;
      calls.insert(name == "state" ? calls.begin() : calls.end(),
                   {domain, std::string{setter->service}, one_field(setter->field, given)});
    } else if (name == "state") {
      add_state_call(calls, domain, raw, setting);
    } else if (domain == "climate" && (name == "setpoint_low" || name == "setpoint_high")) {
      range.add(name == "setpoint_low" ? "target_temp_low" : "target_temp_high", value);
    } else if (domain == "media_player" && name == "playback") {
      calls.push_back({domain, playback_service(value)});
    } else if (!is_argument(domain, name)) {
      throw expr::Error{"its " + expr::describe(key) + " cannot be set; use `call`"};
    } else if (setting["state"].is_null()) {
      throw expr::Error{"its " + expr::describe(key) + " goes with a `state`"};
    }
  }
  if (!range.empty()) calls.push_back({domain, "set_temperature", range.take()});
  // Setting its speed or volume would switch it on again.
  if (setting["state"].is_bool() && !setting["state"].as_bool() && (domain == "fan" || domain == "media_player") &&
      calls.size() > 1)
    calls.resize(1);
  return calls;
}

}  // namespace lamplighter::adapters::hass
