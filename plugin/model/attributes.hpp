#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "expr/value.hpp"

/// The one table of attributes. An adapter may report any other, which rules can read and set but the engine knows
/// nothing about.
namespace lamplighter::config {

struct Attribute {
  std::string_view name;
  /// A command can set it, so a change in it means that somebody did something.
  bool is_settable = false;
  /// A command outside 0 to 100 is refused.
  bool is_percentage = false;
  /// How far a report may be from a command and still confirm it. Devices round: 254 levels of brightness, whole
  /// mireds, a motor's stop.
  double tolerance = 0;
  /// How far from a command a device may come to rest, and still have done its best.
  double slack = 0;
  /// The attributes in which a device gives its range and its step, if it does.
  std::string_view min_from = {};
  std::string_view max_from = {};
  std::string_view step_from = {};
  /// Hubs send the nearest value in the range. Any other attribute is refused outside it.
  bool is_clamped = false;
  /// The `color_mode` in which a lamp shows it.
  std::string_view color_mode = {};
  /// A `fade` moves it in tenths, instead of whole numbers.
  bool has_tenths = false;
  bool has_history = false;
  /// Its place among Multi-System Reactor's capabilities, where its value is `scale` times smaller.
  std::string_view capability = {};
  std::string_view member = "value";
  double scale = 1;

  /// Whether a lamp shows it in a `color_mode`. In one that is not known, it may.
  [[nodiscard]] bool is_shown_in(const expr::Value& mode) const {
    return color_mode.empty() || !mode.is_string() || mode.as_text() != (color_mode == "color" ? "white" : "color");
  }
};

// clang-format off
inline constexpr auto kAttributes = std::to_array<Attribute>({
    {.name = "brightness", .is_settable = true, .is_percentage = true, .tolerance = 1, .slack = 3,
     .capability = "dimming", .member = "level", .scale = 100},
    {.name = "color_temp", .is_settable = true, .tolerance = 50, .slack = 250,
     .min_from = "color_temp_min", .max_from = "color_temp_max", .is_clamped = true, .color_mode = "white",
     .capability = "color_temperature"},
    {.name = "color", .is_settable = true, .color_mode = "color"},
    {.name = "position", .is_settable = true, .is_percentage = true, .tolerance = 2, .slack = 5,
     .capability = "position", .scale = 100},
    {.name = "tilt", .is_settable = true, .is_percentage = true, .tolerance = 2, .slack = 5},
    {.name = "battery", .capability = "battery_power", .member = "level", .scale = 100},
    {.name = "temperature", .has_history = true, .capability = "temperature_sensor"},
    {.name = "humidity", .has_history = true, .capability = "humidity_sensor"},
    {.name = "illuminance", .has_history = true, .capability = "light_sensor"},
    {.name = "pressure", .has_history = true},
    {.name = "co2", .has_history = true},
    {.name = "power", .has_history = true, .capability = "power_sensor"},
    {.name = "energy", .has_history = true, .capability = "energy_sensor"},
    {.name = "voltage", .capability = "voltage_sensor"},
    {.name = "current", .capability = "current_sensor"},
    {.name = "setpoint", .is_settable = true, .tolerance = 0.05, .slack = 0.5,
     .min_from = "min", .max_from = "max", .step_from = "step", .has_tenths = true,
     .capability = "hvac_heating_unit", .member = "setpoint"},
    {.name = "setpoint_low", .is_settable = true, .tolerance = 0.05, .slack = 0.5,
     .min_from = "min", .max_from = "max", .step_from = "step", .has_tenths = true},
    {.name = "setpoint_high", .is_settable = true, .tolerance = 0.05, .slack = 0.5,
     .min_from = "min", .max_from = "max", .step_from = "step", .has_tenths = true},
    {.name = "fan_mode", .is_settable = true},
    {.name = "preset", .is_settable = true},
    {.name = "speed", .is_settable = true, .is_percentage = true, .tolerance = 1, .slack = 3,
     .step_from = "speed_step"},
    {.name = "volume", .is_settable = true, .is_percentage = true, .tolerance = 1, .slack = 3},
});
// clang-format on

inline constexpr auto kSettableAttributes = [] {
  std::array<std::string_view, std::ranges::count(kAttributes, true, &Attribute::is_settable)> names;
  auto* next = names.data();
  for (const Attribute& each : kAttributes) {
    if (each.is_settable) *next++ = each.name;
  }
  return names;
}();

/// A row of defaults for a name that is not in the table.
inline const Attribute& attribute_named(std::string_view name) {
  static constexpr Attribute kOther;
  static constexpr Attribute kState{.name = "state", .min_from = "min", .max_from = "max", .step_from = "step"};
  if (name == kState.name) return kState;
  const auto* found = std::ranges::find(kAttributes, name, &Attribute::name);
  return found == kAttributes.end() ? kOther : *found;
}

}  // namespace lamplighter::config
