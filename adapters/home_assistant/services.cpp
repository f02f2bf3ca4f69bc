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

void add_state_call(std::vector<ServiceCall>& calls, const std::string& domain, const Value& setting) {
  const Value& state = setting["state"];
  if (!state.is_bool()) throw expr::Error{expr::describe(state) + " is neither on nor off"};
  if (!setting["position"].is_null()) return;
  const auto* own = std::ranges::find_if(kSwitchers, [&](const auto& row) { return row[0] == domain; });
  const bool is_usual = own == kSwitchers.end() || domain == "group";
  const std::string_view service =
      is_usual ? (state.as_bool() ? "turn_on" : "turn_off") : (*own)[state.as_bool() ? 1 : 2];
  if (!service.empty())
    calls.insert(calls.begin(), {domain == "group" ? "homeassistant" : domain, std::string{service},
                                 one_field("code", setting["code"])});
}

const char* playback_service(const Value& wanted) {
  if (is_text(wanted, "playing")) return "media_play";
  if (is_text(wanted, "paused")) return "media_pause";
  if (is_text(wanted, "idle")) return "media_stop";
  throw expr::Error{"its playback is playing, paused or idle"};
}

}  // namespace

std::vector<ServiceCall> calls_for(std::string_view entity_id, const Value& raw, const Value& setting) {
  const std::string domain{domain_of(entity_id)};
  if (domain == "light") return {light_call(setting)};
  std::vector<ServiceCall> calls;
  Attributes range;
  for (const auto& [key, value] : setting.members()) {
    const std::string_view name = key.as_text();
    const auto* setter = std::ranges::find_if(
        kSetters, [&](const Setter& row) { return row.domain == domain && row.attribute == name; });
    if (setter != kSetters.end()) {
      const bool is_whole = name == "position" || name == "tilt" || name == "speed";
      const Value given = name == "volume" ? scaled(value, 0.01, 4) : is_whole ? scaled(value, 1) : value;
      calls.insert(name == "state" ? calls.begin() : calls.end(),
                   {domain, std::string{setter->service}, one_field(setter->field, given)});
    } else if (name == "state") {
      add_state_call(calls, domain, setting);
    } else if (domain == "climate" && (name == "setpoint_low" || name == "setpoint_high")) {
      // It takes both ends or neither.
      if (range.empty())
        range.add("target_temp_low", raw["target_temp_low"]).add("target_temp_high", raw["target_temp_high"]);
      range.add(name == "setpoint_low" ? "target_temp_low" : "target_temp_high", value);
    } else if (domain == "media_player" && name == "playback") {
      calls.push_back({domain, playback_service(value)});
    } else if (domain != "lock" || name != "code") {
      throw expr::Error{"its " + expr::describe(key) + " cannot be set; use `call`"};
    }
  }
  if (!range.empty()) calls.push_back({domain, "set_temperature", range.take()});
  // Setting its speed or volume would switch it on again.
  if (setting["state"].is_bool() && !setting["state"].as_bool() && setting["position"].is_null() && calls.size() > 1)
    calls.resize(1);
  return calls;
}

}  // namespace lamplighter::adapters::hass
