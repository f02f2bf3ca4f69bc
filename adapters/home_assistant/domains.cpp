#include "adapters/home_assistant/domains.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "adapters/kit/colour.hpp"
#include "model/keys.hpp"

namespace lamplighter::adapters::hass {
namespace {

using Reader = Value (*)(std::string_view state, const Value& raw, Attributes& flat);

struct Domain {
  std::string_view name;
  /// Empty if the reader decides.
  std::string_view device_class;
  Reader read;
};

/// The state is "unknown" here too: some of these have one all the same.
Value read_switch(std::string_view state, const Value& raw, Attributes& flat) {
  if (state == "on" || state == "off") return state == "on";
  if (!expr::to_truth(raw["assumed_state"])) return Value::unknown();
  flat.add("guessed", true);
  return false;
}

Value read_text(std::string_view state, const Value& /*raw*/, Attributes& /*flat*/) {
  return state == "unknown" ? Value::unknown() : Value{state};
}

Value read_light(std::string_view state, const Value& raw, Attributes& flat) {
  const expr::Items& rgb = raw["rgb_color"].items();
  if (rgb.size() == 3) flat.add("color", colour_from_rgb(rgb[0], rgb[1], rgb[2]));
  flat.add("brightness", to_percent(raw["brightness"], 255))
      .add("color_temp", number_of(raw["color_temp_kelvin"]))
      .add("effect", raw["effect"]);
  const expr::Items& modes = raw["supported_color_modes"].items();
  const auto is_white = [](const Value& mode) { return is_text(mode, "color_temp") || is_text(mode, "white"); };
  const auto is_colour = [](const Value& mode) {
    return is_text(mode, "hs") || is_text(mode, "xy") || text_of(mode).starts_with("rgb");
  };
  const auto is_temperature = [](const Value& mode) { return is_text(mode, "color_temp"); };
  // A lamp with just one of the two is given the nearest of that kind.
  if (std::ranges::any_of(modes, is_temperature) && std::ranges::any_of(modes, is_colour) &&
      (is_white(raw["color_mode"]) || is_colour(raw["color_mode"])))
    flat.add("color_mode", color_mode_of(is_white(raw["color_mode"])));
  flat.add("color_temp_min", number_of(raw["min_color_temp_kelvin"]))
      .add("color_temp_max", number_of(raw["max_color_temp_kelvin"]));
  // Home Assistant hides the level of a light that is off, and a dashboard must still offer one.
  const auto dims = [](const Value& mode) { return !is_text(mode, "onoff"); };
  if (flat["brightness"].is_null() && std::ranges::any_of(modes, dims)) flat.add("brightness", 0);
  return read_switch(state, raw, flat);
}

Value read_binary_sensor(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("class", binary_sensor_class(text_of(raw["device_class"]))).add("read_only", true);
  if (is_text(raw["device_class"], "battery")) flat.add("battery_low", state == "on");
  return state == "on" || state == "off" ? Value{state == "on"} : Value::unknown();
}

Value read_sensor(std::string_view state, const Value& raw, Attributes& flat) {
  const std::string stated = text_of(raw["device_class"]);
  const bool is_measure = !raw["unit_of_measurement"].is_null() || !raw["state_class"].is_null();
  const bool is_code =
      stated == "enum" || (state.size() > 1 && state[0] == '0' && state[1] != '.') || state.size() > 20;
  const Value number = is_code && !is_measure ? Value{} : number_of(state);
  flat.add("class", sensor_class(stated));
  flat.add("read_only", true).add("options", raw["options"]);
  if (stated == "battery") flat.add("battery", number);
  return is_measure || !number.is_null() ? or_unknown(number) : read_text(state, raw, flat);
}

Value read_cover(std::string_view state, const Value& raw, Attributes& flat) {
  const Value position = number_of(raw["current_position"]);
  flat.add("position", position).add("tilt", number_of(raw["current_tilt_position"]));
  constexpr int kStop = 8;
  if (const Value& features = raw["supported_features"]; features.is_number()) {
    const bool can_stop = (expr::to_int32(features.as_number()) & kStop) != 0;
    if (!can_stop) flat.add("unstoppable", true);
    // It may have been stopped half way.
    if (can_stop && position.is_null() && state == "open") flat.add("inexact", true);
  }
  if (state == "opening" || state == "closing") flat.add("moving", state);
  if (state != "unknown") return state != "closed";
  return read_switch(state, raw, flat);
}

Value read_lock(std::string_view state, const Value& /*raw*/, Attributes& flat) {
  flat.add("jammed", state == "jammed");
  // An unlatched door is more than unlocked.
  if (state == "open") flat.add("inexact", true);
  if (state != "locking" && state != "unlocking" && state != "opening")
    return state == "unknown" || state == "jammed" ? Value::unknown() : Value{state == "locked"};
  flat.add("moving", state);
  return {};
}

Value options_of(std::string_view words) {
  const std::vector<std::string_view> each = config::words_of(words);
  return Value::array(expr::Items{each.begin(), each.end()});
}

Value read_alarm(std::string_view state, const Value& raw, Attributes& flat) {
  // In the order of the bits of `supported_features`.
  constexpr std::array kModes{"armed_home", "armed_away",          "armed_night",
                              "triggered",  "armed_custom_bypass", "armed_vacation"};
  const std::int64_t features = expr::to_integer(expr::to_number(raw["supported_features"]));
  expr::Items options{Value{"disarmed"}};
  for (std::size_t bit = 0; bit < kModes.size(); ++bit) {
    if (((features >> bit) & 1) != 0) options.emplace_back(kModes[bit]);
  }
  flat.add("options", Value::array(std::move(options)));
  if (state == "arming" || state == "disarming" || state == "pending") flat.add("moving", state);
  // A second trigger, or a disarming that clears a fault, does something.
  flat.add("inexact", true);
  return read_text(state, raw, flat);
}

Value read_vacuum(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("options", options_of("cleaning paused idle docked")).add("preset", raw["fan_speed"]).add("inexact", true);
  if (state == "returning") flat.add("moving", state);
  return read_text(state, raw, flat);
}

Value read_water_heater(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("options", raw["operation_list"]).add("setpoint", number_of(raw["temperature"]));
  flat.add("temperature", number_of(raw["current_temperature"])).add("step", number_of(raw["target_temp_step"]));
  flat.add("min", number_of(raw["min_temp"])).add("max", number_of(raw["max_temp"]));
  if (raw["away_mode"].is_string()) flat.add("away", is_text(raw["away_mode"], "on"));
  return read_text(state, raw, flat);
}

Value read_humidifier(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("setpoint", number_of(raw["humidity"])).add("humidity", number_of(raw["current_humidity"]));
  flat.add("min", number_of(raw["min_humidity"])).add("max", number_of(raw["max_humidity"])).add("step", 1);
  flat.add("preset", raw["mode"]).add("activity", raw["action"]);
  return read_switch(state, raw, flat);
}

/// Starting one that is running starts it afresh.
Value read_timer(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("options", options_of("active paused idle")).add("inexact", true);
  return read_text(state, raw, flat);
}

/// It may be started again while it runs.
Value read_script(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("inexact", true);
  return read_switch(state, raw, flat);
}

Value read_climate(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("options", raw["hvac_modes"])
      .add("activity", raw["hvac_action"])
      .add("fan_mode", raw["fan_mode"])
      .add("preset", raw["preset_mode"]);
  flat.add("fan_modes", raw["fan_modes"]);
  for (const auto& [ours, theirs] : {std::pair{"temperature", "current_temperature"},
                                     {"humidity", "current_humidity"},
                                     {"setpoint", "temperature"},
                                     {"setpoint_low", "target_temp_low"},
                                     {"setpoint_high", "target_temp_high"},
                                     {"min", "min_temp"},
                                     {"max", "max_temp"},
                                     {"step", "target_temp_step"}}) {
    flat.add(ours, number_of(raw[theirs]));
  }
  flat.add("unit", raw["temperature_unit"]);
  return read_text(state, raw, flat);
}

Value read_fan(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("speed", number_of(raw["percentage"])).add("speed_step", number_of(raw["percentage_step"]));
  // Being told a speed takes it out of its preset.
  if (raw["preset_mode"].is_string()) flat.add("inexact", true);
  flat.add("preset", raw["preset_mode"]).add("oscillating", raw["oscillating"]).add("direction", raw["direction"]);
  return read_switch(state, raw, flat);
}

Value read_player(std::string_view state, const Value& raw, Attributes& flat) {
  const bool is_idle = state == "off" || state == "standby" || state == "on";
  // Turning on one that is on, or playing what is playing, may well do something.
  flat.add("inexact", true);
  flat.add("playback", is_idle || state == "unknown" ? "idle"
                       : state == "buffering"        ? "playing"
                                                     : state)
      .add("volume", scaled(raw["volume_level"], 100))
      .add("muted", raw["is_volume_muted"]);
  flat.add("title", raw["media_title"]).add("artist", raw["media_artist"]).add("source", raw["source"]);
  return state == "unknown" ? Value::unknown() : Value{state != "off" && state != "standby"};
}

Value read_person(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("read_only", true).add("zone", state).add("latitude", raw["latitude"]).add("longitude", raw["longitude"]);
  return state == "unknown" ? Value::unknown() : Value{state == "home"};
}

Value read_number(std::string_view state, const Value& raw, Attributes& flat) {
  for (const char* bound : {"min", "max", "step"}) flat.add(bound, number_of(raw[bound]));
  flat.add("min", number_of(raw["minimum"])).add("max", number_of(raw["maximum"]));
  return or_unknown(number_of(state));
}

Value read_select(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("options", raw["options"]);
  return read_text(state, raw, flat);
}

/// A text field is "unknown" until somebody first writes it.
Value read_field(std::string_view state, const Value& /*raw*/, Attributes& flat) {
  if (state == "unknown") flat.add("inexact", true);
  return state == "unknown" ? "" : state;
}

Value read_button(std::string_view /*state*/, const Value& /*raw*/, Attributes& /*flat*/) { return false; }

Value read_event(std::string_view /*state*/, const Value& raw, Attributes& flat) {
  flat.add("read_only", true).add("options", raw["event_types"]);
  return text_of(raw["event_type"]);
}

Value read_other(std::string_view state, const Value& raw, Attributes& flat) {
  if (state == "on" || state == "off") return state == "on";
  flat.add("read_only", true);
  const Value number = number_of(state);
  return number.is_null() ? read_text(state, raw, flat) : number;
}

/// A group of persons, locks or covers has their words for its state.
Value read_group(std::string_view state, const Value& raw, Attributes& flat) {
  for (const auto& [on, off] :
       {std::pair{"home", "not_home"}, {"locked", "unlocked"}, {"open", "closed"}, {"problem", "ok"}}) {
    if (state != on && state != off) continue;
    if (std::string_view{on} == "home") flat.add("class", "presence");
    flat.add("read_only", true);
    return state == on;
  }
  return read_other(state, raw, flat);
}

constexpr auto kDomains = std::to_array<Domain>({
    {"light", "light", read_light},
    {"switch", "switch", read_switch},
    {"input_boolean", "switch", read_switch},
    {"script", "switch", read_script},
    {"siren", "siren", read_switch},
    {"binary_sensor", "", read_binary_sensor},
    {"sensor", "", read_sensor},
    {"cover", "cover", read_cover},
    {"valve", "cover", read_cover},
    {"lock", "lock", read_lock},
    {"climate", "climate", read_climate},
    {"water_heater", "water_heater", read_water_heater},
    {"humidifier", "humidifier", read_humidifier},
    {"alarm_control_panel", "alarm", read_alarm},
    {"vacuum", "vacuum", read_vacuum},
    {"timer", "timer", read_timer},
    {"date", "text", read_text},
    {"time", "text", read_text},
    {"datetime", "text", read_text},
    {"input_datetime", "text", read_text},
    {"fan", "fan", read_fan},
    {"media_player", "media_player", read_player},
    {"person", "presence", read_person},
    {"device_tracker", "presence", read_person},
    {"number", "number", read_number},
    {"input_number", "number", read_number},
    {"counter", "number", read_number},
    {"select", "select", read_select},
    {"input_select", "select", read_select},
    {"text", "text", read_field},
    {"input_text", "text", read_field},
    {"button", "button", read_button},
    {"input_button", "button", read_button},
    {"scene", "scene", read_button},
    {"event", "button", read_event},
    {"group", "", read_group},
});

}  // namespace

Description describe(std::string_view entity_id, std::string_view state, const Value& raw, bool is_fahrenheit) {
  const auto* domain = std::ranges::find(kDomains, domain_of(entity_id), &Domain::name);
  Description description;
  Attributes& flat = description.attributes;
  flat.add("name", raw["friendly_name"])
      .add("unit", raw["unit_of_measurement"])
      .add("battery", number_of(raw["battery_level"]));
  if (domain != kDomains.end() && !domain->device_class.empty()) flat.add("class", domain->device_class);
  if (domain != kDomains.end() && domain->device_class == "cover")
    flat.add("subclass", domain->name == "valve" ? Value{"valve"} : raw["device_class"]);
  description.state =
      (domain == kDomains.end() ? read_other : domain->read)(state == "unavailable" ? "unknown" : state, raw, flat);
  if (state == "unavailable") description.state = Value::unknown();
  const bool is_worded =
      description.state.is_null() || (description.state.is_bool() && !is_pressed_domain(domain_of(entity_id)));
  if (is_worded && state != "on" && state != "off" && state != "unknown") flat.add("hub_state", state);
  if (domain != kDomains.end()) flat.add("travel", travel_of(domain->device_class));
  // A group is on if any member is.
  const bool is_group =
      !members_of(raw).empty() || expr::to_truth(raw["is_hue_group"]) || expr::to_truth(raw["is_deconz_group"]);
  if (is_group || expr::to_truth(raw["assumed_state"])) flat.add("inexact", true);
  // It shows whole degrees Fahrenheit, whatever a thermostat holds.
  const auto is_whole = [&](const char* name) {
    return !flat[name].is_number() || std::fmod(flat[name].as_number(), 1) == 0;
  };
  if (is_fahrenheit && flat["max"].is_number() &&
      (is_text(flat["class"], "climate") || is_text(flat["class"], "water_heater")) && is_whole("setpoint") &&
      is_whole("temperature"))
    flat.add("step", std::max(expr::to_number(flat["step"]), 1.0));
  flat.add("raw", raw);
  return description;
}

bool is_pressed_domain(std::string_view domain) {
  return domain == "button" || domain == "input_button" || domain == "scene" || domain == "event";
}

}  // namespace lamplighter::adapters::hass
