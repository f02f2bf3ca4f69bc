#include "adapters/home_assistant/domains.hpp"

#include <algorithm>
#include <array>

#include "adapters/kit/colour.hpp"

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
  // Home Assistant hides the level of a light that is off, and a dashboard must still offer one.
  const auto dims = [](const Value& mode) { return !is_text(mode, "onoff"); };
  if (flat["brightness"].is_null() && std::ranges::any_of(raw["supported_color_modes"].items(), dims))
    flat.add("brightness", 0);
  return read_switch(state, raw, flat);
}

Value read_binary_sensor(std::string_view state, const Value& raw, Attributes& flat) {
  static constexpr auto kClasses =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"motion", "motion"},
                                                                    {"occupancy", "presence"},
                                                                    {"presence", "presence"},
                                                                    {"door", "door"},
                                                                    {"garage_door", "door"},
                                                                    {"opening", "door"},
                                                                    {"window", "window"},
                                                                    {"moisture", "leak"},
                                                                    {"smoke", "smoke"},
                                                                    {"carbon_monoxide", "co"}});
  const auto* known =
      std::ranges::find_if(kClasses, [&](const auto& row) { return is_text(raw["device_class"], row.first); });
  flat.add("class", known == kClasses.end() ? "binary_sensor" : known->second).add("read_only", true);
  return state == "on" || state == "off" ? Value{state == "on"} : Value::unknown();
}

Value read_sensor(std::string_view state, const Value& raw, Attributes& flat) {
  const std::string stated = text_of(raw["device_class"]);
  const bool is_measure = !raw["unit_of_measurement"].is_null() || !raw["state_class"].is_null();
  const bool is_code =
      stated == "enum" || (state.size() > 1 && state[0] == '0' && state[1] != '.') || state.size() > 20;
  const Value number = is_code && !is_measure ? Value{} : number_of(state);
  flat.add("class", stated.empty() || stated == "enum" ? "sensor" : stated == "carbon_dioxide" ? "co2" : stated);
  flat.add("read_only", true).add("options", raw["options"]);
  if (stated == "battery") flat.add("battery", number);
  return is_measure || !number.is_null() ? or_unknown(number) : read_text(state, raw, flat);
}

Value read_cover(std::string_view state, const Value& raw, Attributes& flat) {
  const Value position = number_of(raw["current_position"]);
  flat.add("position", position).add("tilt", number_of(raw["current_tilt_position"]));
  if (state == "opening" || state == "closing") flat.add("moving", state);
  if (state != "unknown") return state != "closed";
  return read_switch(state, raw, flat);
}

Value read_lock(std::string_view state, const Value& /*raw*/, Attributes& flat) {
  flat.add("jammed", state == "jammed");
  if (state == "locking" || state == "unlocking" || state == "opening") return {};
  // A jammed lock is not locked, and must still take a command.
  return state == "unknown" ? Value::unknown() : Value{state == "locked"};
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
  flat.add("preset", raw["preset_mode"]).add("oscillating", raw["oscillating"]).add("direction", raw["direction"]);
  return read_switch(state, raw, flat);
}

Value read_player(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("playback", state).add("volume", scaled(raw["volume_level"], 100)).add("muted", raw["is_volume_muted"]);
  flat.add("title", raw["media_title"]).add("artist", raw["media_artist"]).add("source", raw["source"]);
  return state == "unknown" ? Value::unknown() : Value{state != "off" && state != "standby"};
}

Value read_person(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("read_only", true).add("zone", state).add("latitude", raw["latitude"]).add("longitude", raw["longitude"]);
  return state == "unknown" ? Value::unknown() : Value{state == "home"};
}

Value read_number(std::string_view state, const Value& raw, Attributes& flat) {
  for (const char* bound : {"min", "max", "step"}) flat.add(bound, number_of(raw[bound]));
  return or_unknown(number_of(state));
}

Value read_select(std::string_view state, const Value& raw, Attributes& flat) {
  flat.add("options", raw["options"]);
  return read_text(state, raw, flat);
}

/// A text field is "unknown" until somebody first writes it.
Value read_field(std::string_view state, const Value& /*raw*/, Attributes& /*flat*/) {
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

constexpr auto kDomains = std::to_array<Domain>({
    {"light", "light", read_light},
    {"switch", "switch", read_switch},
    {"input_boolean", "switch", read_switch},
    {"script", "switch", read_switch},
    {"siren", "siren", read_switch},
    {"binary_sensor", "", read_binary_sensor},
    {"sensor", "", read_sensor},
    {"cover", "cover", read_cover},
    {"valve", "cover", read_cover},
    {"lock", "lock", read_lock},
    {"climate", "climate", read_climate},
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
});

}  // namespace

Description describe(std::string_view entity_id, std::string_view state, const Value& raw) {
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
  flat.add("raw", raw);
  return description;
}

bool is_pressed_domain(std::string_view domain) {
  return domain == "button" || domain == "input_button" || domain == "scene" || domain == "event";
}

}  // namespace lamplighter::adapters::hass
