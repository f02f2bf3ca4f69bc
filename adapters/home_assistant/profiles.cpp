// What an entity id says about a device: all that domains.cpp can report for it, and services.cpp can set.
#include <algorithm>
#include <array>

#include "adapters/home_assistant/domains.hpp"

namespace lamplighter::adapters::hass {
namespace {

using Type = config::ReadingType;

struct Row {
  std::string_view domains;
  config::DeviceProfile profile;
};

constexpr auto kProfiles = std::to_array<Row>({
    {"light",
     {"light", Type::truth, "brightness color color_temp color_mode color_temp_min color_temp_max effect",
      "state brightness color color_temp effect transition *"}},
    {"switch input_boolean script", {"switch", Type::truth, "", "state"}},
    {"siren", {"siren", Type::truth, "", "state duration tone"}},
    {"binary_sensor", {"", Type::truth, "battery_low"}},
    {"sensor", {"", Type::any, ""}},
    {"cover", {"cover", Type::truth, "position tilt", "state position tilt stop"}},
    {"valve", {"cover", Type::truth, "position tilt", "state position stop"}},
    {"lock", {"lock", Type::truth, "jammed", "state code open"}},
    {"climate",
     {"climate", Type::text,
      "activity fan_mode fan_modes preset temperature humidity setpoint setpoint_low setpoint_high min max step",
      "state setpoint setpoint_low setpoint_high preset fan_mode", "off heat cool heat_cool auto dry fan_only"}},
    {"water_heater", {"water_heater", Type::text, "setpoint temperature min max step away", "state setpoint away"}},
    {"humidifier",
     {"humidifier", Type::truth, "setpoint humidity min max step preset activity", "state setpoint preset"}},
    {"alarm_control_panel",
     {"alarm", Type::text, "", "state code",
      "disarmed armed_home armed_away armed_night armed_vacation armed_custom_bypass pending arming disarming "
      "triggered"}},
    {"vacuum", {"vacuum", Type::text, "preset", "state preset", "cleaning docked paused idle returning error"}},
    {"timer", {"timer", Type::text, "", "state duration", "active paused idle"}},
    {"date time datetime input_datetime text input_text", {"text", Type::text, "", "state"}},
    {"fan",
     {"fan", Type::truth, "speed speed_step preset oscillating direction", "state speed preset oscillating direction"}},
    {"media_player",
     {"media_player", Type::truth, "playback volume muted title artist source", "state playback volume muted source"}},
    {"person device_tracker", {"presence", Type::truth, "zone latitude longitude"}},
    {"number input_number counter", {"number", Type::number, "min max step", "state"}},
    {"select input_select", {"select", Type::text, "", "state"}},
    {"button input_button", {"button", Type::any, "", "state"}},
    {"scene", {"scene", Type::any, "", "state"}},
    {"event", {"button", Type::any, ""}},
    {"sun", {"", Type::text, "", "", "above_horizon below_horizon"}},
    {"zone", {"", Type::number, ""}},
    {"weather",
     {"", Type::text, "", "",
      "clear-night cloudy exceptional fog hail lightning lightning-rainy partlycloudy pouring rainy snowy snowy-rainy "
      "sunny windy windy-variant"}},
    {"calendar schedule update", {"", Type::truth, ""}},
    {"automation remote", {"", Type::truth, "", "state"}},
    {"group", {"", Type::any, "", "state"}},
});

}  // namespace

std::string_view known_domains() {
  static const std::string all = [] {
    std::string words = "homeassistant notify persistent_notification tts camera image todo";
    for (const Row& row : kProfiles) words.append(" ").append(row.domains);
    return words;
  }();
  return all;
}

const config::DeviceProfile* profile_of(std::string_view entity_id) {
  const auto* found = std::ranges::find_if(kProfiles, [&](const Row& row) {
    return std::ranges::count(config::words_of(row.domains), domain_of(entity_id)) > 0;
  });
  return found == kProfiles.end() ? nullptr : &found->profile;
}

}  // namespace lamplighter::adapters::hass
