// Which properties of a Zigbee device detect something, and what.

#include <algorithm>
#include <array>

#include "adapters/mqtt/devices/zigbee.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

struct Sign {
  std::string_view text;
  std::string_view device_class;
};

/// Names of properties, the most telling of what the device is for first.
// clang-format off
constexpr auto kProperties = std::to_array<Sign>({
    {"occupancy", "motion"}, {"presence", "presence"}, {"contact", "door"}, {"water_leak", "leak"},
    {"smoke", "smoke"}, {"smoke_state", "smoke"}, {"carbon_monoxide", "co"}, {"gas", "gas"},
    {"gas_sensor_state", "gas"}, {"co_state", "co"}, {"vibration", "vibration"}});

/// How words of the maker's description begin, for a property that says only that it is an alarm.
constexpr auto kDescriptions = std::to_array<Sign>({
    {"leak", "leak"}, {"flood", "leak"}, {"water sensor", "leak"}, {"water detect", "leak"}, {"smoke", "smoke"},
    {"monoxide", "co"}, {"co sensor", "co"}, {"gas", "gas"}, {"occupancy", "motion"}, {"motion", "motion"},
    {"contact", "door"}, {"door ", "door"}, {"door/", "door"}, {"opening", "door"}});
// clang-format on

/// As a binary property that is on while it detects. Null if it can be set, or has more to say than yes or no.
Value as_binary(const Value& expose) {
  if (allows(expose, kSettable)) return {};
  const auto on_and_off = [&](const Value& on, const Value& off) {
    return Attributes{expose}.add("type", "binary").add("value_on", on).add("value_off", off).put("values", {}).take();
  };
  // Like `contact` it is true while the door is shut, but its definition does not say so.
  if (is_text(expose["name"], "contact_alarm_1")) return on_and_off(false, true);
  if (is_text(expose["type"], "binary")) return expose;
  const expr::Items& words = expose["values"].items();
  const auto has = [&](std::string_view word) {
    return std::ranges::any_of(words, [&](const Value& each) { return is_text(each, word); });
  };
  return words.size() == 2 && has("alarm") && has("normal") ? on_and_off("alarm", "normal") : Value{};
}

}  // namespace

std::vector<ZigbeeDetector> zigbee_detectors(std::span<const Value> properties, const std::string& description) {
  std::vector<ZigbeeDetector> detectors;
  const auto add = [&](const std::string& name, std::string_view device_class) {
    for (const Value& property : properties) {
      if (!is_text(property["name"], name) ||
          std::ranges::count(detectors, device_class, &ZigbeeDetector::device_class) > 0)
        continue;
      if (Value binary = as_binary(property); !binary.is_null()) detectors.push_back({device_class, std::move(binary)});
    }
  };
  for (const auto& [name, device_class] : kProperties) {
    add(std::string{name}, device_class);
    add(std::string{name} + "_alarm_1", device_class);
  }
  if (!detectors.empty()) return detectors;
  const auto* described = std::ranges::find_if(kDescriptions, [words = ' ' + description](const Sign& each) {
    return words.find(' ' + std::string{each.text}) != std::string::npos;
  });
  if (described == kDescriptions.end()) return {};
  for (const char* name : {"alarm_1", "alarm", "alarm_status"}) add(name, described->device_class);
  return detectors;
}

}  // namespace lamplighter::adapters::mqtt
