#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/kit/values.hpp"
#include "net/http.hpp"

/// A hub's devices in our terms (categories.cpp), and our commands in its (actions.cpp).
namespace lamplighter::adapters::vera {

/// The state variables of one service.
using Variables = std::map<std::string, std::string, std::less<>>;

struct Device {
  std::string name;
  std::string area;
  int category = 0;
  int subcategory = 0;
  std::string type;
  /// By the service's whole id. Names of variables repeat between services.
  std::map<std::string, Variables, std::less<>> services;

  /// `service` is a short name, as below. Empty if there is no value.
  [[nodiscard]] std::string_view variable(std::string_view service, std::string_view key) const;
};

/// `SwitchPower1` for `urn:upnp-org:serviceId:SwitchPower1`.
inline std::string_view short_name(std::string_view service) { return service.substr(service.rfind(':') + 1); }
/// The whole id of a standard service; empty for any other.
std::string standard_service(std::string_view name);

enum class Kind : std::uint8_t {
  other,
  relay,
  siren,
  garage,
  light,
  alarm,
  thermostat,
  lock,
  cover,
  keypad,
  // The rest measure something.
  generic,
  humidity,
  temperature,
  lux,
  uv,
  meter
};

/// By category, then by type, then by services: a plugin's devices often have no category.
Kind kind_of(const Device& device);

struct Description {
  Value state;
  /// Without `raw`.
  Value attributes;
  bool is_reachable = false;
};

/// Whether a row of a `status` reply lists the variable that has a sensor's measurement.
bool lists_measurement(const Device& device, const Value& states);

/// `degrees` is the hub's unit of temperature.
Description describe(const Device& device, const std::string& degrees);
Value raw_of(const Device& device);

struct Action {
  std::string device;
  std::string service;
  std::string name;
  net::Pairs arguments;
};

/// Throws expr::Error if the device takes no such setting.
std::vector<Action> actions_for(const std::string& id, const Device& device, const Value& setting);

/// The hub's word, and ours.
using Words = std::vector<std::pair<std::string_view, std::string_view>>;
inline const Words kHeatingModes{{"Off", "off"}, {"HeatOn", "heat"}, {"CoolOn", "cool"}, {"AutoChangeOver", "auto"}};
inline const Words kFanModes{{"Auto", "auto"}, {"ContinuousOn", "on"}, {"PeriodicOn", "periodic"}};
inline const Words kHouseModes{{"1", "home"}, {"2", "away"}, {"3", "night"}, {"4", "vacation"}};
/// A word that is not listed stays as it is; none gives null.
Value our_word(const Words& words, std::string_view theirs);
Value our_words(const Words& words);
/// Throws expr::Error.
std::string their_word(const Words& words, const Value& ours);

}  // namespace lamplighter::adapters::vera
