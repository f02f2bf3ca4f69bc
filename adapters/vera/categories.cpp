#include <algorithm>
#include <array>

#include "adapters/kit/colour.hpp"
#include "adapters/vera/device.hpp"
#include "expr/error.hpp"
#include "model/keys.hpp"

namespace lamplighter::adapters::vera {
namespace {

/// How to know each kind, the most telling first, and where its state is.
struct Category {
  Kind kind;
  int number;
  std::string_view type;
  std::string_view service;
  std::string_view variable;
  std::string_view device_class;
  std::string_view unit = {};
};

constexpr auto kCategories = std::to_array<Category>({
    {Kind::lock, 7, ":DoorLock:", "DoorLock1", "Status", "lock"},
    {Kind::thermostat, 5, ":HVAC_ZoneThermostat:", "HVAC_UserOperatingMode1", "ModeStatus", "climate"},
    {Kind::thermostat, 5, ":Heater:", "HVAC_UserOperatingMode1", "ModeStatus", "climate"},
    {Kind::light, 2, ":Dimmable", "Dimming1", "LoadLevelStatus", "light"},
    {Kind::cover, 8, ":WindowCovering:", "Dimming1", "LoadLevelStatus", "cover"},
    {Kind::relay, 3, ":BinaryLight:", "SwitchPower1", "Status", "switch"},
    {Kind::siren, 24, ":Siren:", "SwitchPower1", "Status", "siren"},
    {Kind::garage, 32, ":GarageDoor:", "SwitchPower1", "Status", "cover"},
    {Kind::temperature, 17, ":TemperatureSensor:", "TemperatureSensor1", "CurrentTemperature", "temperature"},
    {Kind::humidity, 16, ":HumiditySensor:", "HumiditySensor1", "CurrentLevel", "humidity", "%"},
    {Kind::lux, 18, ":LightSensor:", "LightSensor1", "CurrentLevel", "illuminance", "lx"},
    {Kind::uv, 28, ":UVSensor:", "LightSensor1", "CurrentLevel", "uv"},
    {Kind::generic, 12, ":GenericSensor:", "GenericSensor1", "CurrentLevel", "sensor"},
    {Kind::alarm, 4, "Sensor:", "SecuritySensor1", "Tripped", "binary_sensor"},
    {Kind::keypad, 14, ":SceneController", "SceneController1", "sl_SceneActivated", "button"},
    {Kind::meter, 21, ":PowerMeter:", "EnergyMetering1", "Watts", "power", "W"},
});

const Category* category_of(const Device& device) {
  const auto* found = std::ranges::find(kCategories, device.category, &Category::number);
  if (found == kCategories.end())
    found = std::ranges::find_if(
        kCategories, [&](const Category& each) { return device.type.find(each.type) != std::string::npos; });
  if (found == kCategories.end())
    found = std::ranges::find_if(
        kCategories, [&](const Category& each) { return !device.variable(each.service, each.variable).empty(); });
  return found == kCategories.end() ? nullptr : found;
}

Value truth_of(std::string_view text) { return text == "1" || text == "0" ? Value{text == "1"} : Value{}; }

std::string_view alarm_class(const Device& device) {
  constexpr auto kBySubcategory =
      std::to_array<std::pair<std::string_view, std::string_view>>({{":DoorSensor:", "door"},
                                                                    {":FloodSensor:", "leak"},
                                                                    {":MotionSensor:", "motion"},
                                                                    {":SmokeSensor:", "smoke"},
                                                                    {":COSensor:", "co"}});
  if (device.subcategory >= 1 && device.subcategory <= std::ssize(kBySubcategory))
    return kBySubcategory[static_cast<std::size_t>(device.subcategory - 1)].second;
  const auto* by_type = std::ranges::find_if(
      kBySubcategory, [&](const auto& row) { return device.type.find(row.first) != std::string::npos; });
  return by_type == kBySubcategory.end() ? "binary_sensor" : by_type->second;
}

/// `0=0,1=0,2=255,3=128,4=0`: warm and cold white, then red, green and blue. Or just `255,128,0`.
Value colour_of(std::string_view text) {
  std::array<Value, 5> channels;
  for (std::size_t position = 2; !text.empty(); ++position) {
    const std::string_view part = text.substr(0, text.find(','));
    const std::size_t channel = part.size() > 2 && part[1] == '=' ? static_cast<std::size_t>(part[0] - '0') : position;
    if (channel < channels.size()) channels[channel] = number_of(part.substr(part.find('=') + 1));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return colour_from_rgb(channels[2], channels[3], channels[4]);
}

Value read_thermostat(const Device& device, Attributes& flat) {
  const auto setpoint = [&](const char* service) { return number_of(device.variable(service, "CurrentSetpoint")); };
  Value mode = our_word(kHeatingModes, device.variable("HVAC_UserOperatingMode1", "ModeStatus"));
  const Value heat = setpoint("TemperatureSetpoint1_Heat");
  const Value cool = setpoint("TemperatureSetpoint1_Cool");
  const Value& by_mode = is_text(mode, "cool") ? cool : heat;
  flat.add("setpoint", by_mode.is_null() ? setpoint("TemperatureSetpoint1") : by_mode)
      .add("setpoint_low", heat)
      .add("setpoint_high", cool);
  if (!device.variable("HVAC_FanOperatingMode1", "Mode").empty()) flat.add("fan_modes", our_words(kFanModes));
  flat.add("options", our_words(kHeatingModes))
      .add("fan_mode", our_word(kFanModes, device.variable("HVAC_FanOperatingMode1", "Mode")));
  return mode;
}

Value read_state(const Device& device, const Category& category, Attributes& flat) {
  const std::string_view text = device.variable(category.service, category.variable);
  const Value number = number_of(text);
  switch (category.kind) {
    case Kind::thermostat: return read_thermostat(device, flat);
    case Kind::keypad: flat.add("read_only", true); return number.is_null() ? Value{text} : number;
    case Kind::alarm:
      flat.add("class", alarm_class(device)).add("armed", truth_of(device.variable("SecuritySensor1", "Armed")));
      if (const Value time = scaled(device.variable("SecuritySensor1", "LastTrip"), 1'000); expr::to_truth(time))
        flat.add("last_trip", time);
      return truth_of(text);
    case Kind::light:
    case Kind::cover:
      flat.add(category.kind == Kind::light ? "brightness" : "position", number)
          .add("color", colour_of(device.variable("Color1", "CurrentColor")));
      return number.is_null() ? truth_of(device.variable("SwitchPower1", "Status")) : Value{number.as_number() > 0};
    case Kind::relay:
      if (device.subcategory == 7) flat.add("class", "valve");
      if (device.subcategory == 5) flat.add("subclass", "garage");
      // Switchboard's third state. It must still take both commands.
      if (text == "2") flat.add("void", true).add("guessed", true);
      return text == "2" ? Value{false} : truth_of(text);
    case Kind::garage: flat.add("subclass", "garage"); return truth_of(text);
    case Kind::siren:
    case Kind::lock: return truth_of(text);
    default:
      flat.add("read_only", true);
      // The engine reads a decimal comma or a unit, and tells of anything else.
      return number.is_null() && !text.empty() ? Value{text} : number;
  }
}

}  // namespace

std::string standard_service(std::string_view name) {
  const auto is_among = [&](std::string_view names) { return std::ranges::count(config::words_of(names), name) > 0; };
  if (is_among("SwitchPower1 Dimming1 HVAC_UserOperatingMode1 HVAC_FanOperatingMode1 TemperatureSetpoint1 "
               "TemperatureSetpoint1_Heat "
               "TemperatureSetpoint1_Cool TemperatureSensor1 WindowCovering1")) {
    return "urn:upnp-org:serviceId:" + std::string{name};
  }
  const bool is_own = is_among(
      "Color1 SecuritySensor1 DoorLock1 SceneController1 SceneControllerLED1 GenericSensor1 HumiditySensor1 "
      "LightSensor1 EnergyMetering1 HaDevice1 HomeAutomationGateway1");
  return is_own ? "urn:micasaverde-com:serviceId:" + std::string{name} : "";
}

std::string_view Device::variable(std::string_view service, std::string_view key) const {
  const auto variables = services.find(standard_service(service));
  if (variables == services.end()) return {};
  const auto found = variables->second.find(key);
  return found == variables->second.end() ? std::string_view{} : found->second;
}

Kind kind_of(const Device& device) {
  const Category* category = category_of(device);
  return category == nullptr ? Kind::other : category->kind;
}

Description describe(const Device& device, const std::string& degrees) {
  const Category* category = category_of(device);
  const auto text_or_null = [](std::string_view text) { return text.empty() ? Value{} : Value{text}; };
  const auto number = [&](const char* service, const char* name) { return number_of(device.variable(service, name)); };
  Attributes flat;
  flat.add("name", text_or_null(device.name))
      .add("area", text_or_null(device.area))
      .add("battery", number("HaDevice1", "BatteryLevel"));
  flat.add("power", number("EnergyMetering1", "Watts")).add("energy", number("EnergyMetering1", "KWH"));
  flat.add("temperature", number("TemperatureSensor1", "CurrentTemperature"))
      .add("humidity", number("HumiditySensor1", "CurrentLevel"));
  // A device with no state of its own is there for its `raw` and for `call`.
  Value state = "";
  if (category == nullptr) {
    flat.add("read_only", true);
  } else {
    const bool is_warmth = category->kind == Kind::temperature || category->kind == Kind::thermostat;
    flat.add("class", category->device_class).add("unit", is_warmth ? Value{degrees} : text_or_null(category->unit));
    // The hub states no range and passes any number on. This one has room for a water heater.
    if (category->kind == Kind::thermostat)
      flat.add("min", degrees == "°F" ? 32 : 0).add("max", degrees == "°F" ? 212 : 100);
    if (category->kind != Kind::uv) flat.add("illuminance", number("LightSensor1", "CurrentLevel"));
    state = or_unknown(read_state(device, *category, flat));
  }
  const bool has_failed = device.variable("HaDevice1", "CommFailure") == "1";
  const bool takes_commands = flat["read_only"].is_null() && category->kind != Kind::alarm;
  if (takes_commands) flat.add("travel", travel_of(category->device_class));
  return {has_failed ? Value::unknown() : state, flat.take(), takes_commands && !has_failed};
}

bool lists_measurement(const Device& device, const Value& states) {
  const Category* category = category_of(device);
  return category != nullptr && category->kind >= Kind::generic &&
         std::ranges::any_of(states.items(), [&](const Value& each) {
           return is_text(each["variable"], category->variable) &&
                  short_name(text_of(each["service"])) == category->service;
         });
}

Value raw_of(const Device& device) {
  Attributes raw;
  for (const auto& [service, variables] : device.services) {
    Attributes values;
    for (const auto& [name, value] : variables) {
      // A lock lists the codes that open it.
      if (name != "PinCodes") values.add(name, value);
    }
    const std::string_view name = short_name(service);
    const std::string standard = standard_service(name);
    const bool is_taken = !raw[name].is_null() || (service != standard && device.services.contains(standard));
    raw.add(is_taken ? std::string_view{service} : name, values.take());
  }
  return raw.take();
}

Value our_word(const Words& words, std::string_view theirs) {
  const auto found = std::ranges::find(words, theirs, &Words::value_type::first);
  return found != words.end() ? Value{found->second} : theirs.empty() ? Value{} : Value{theirs};
}

Value our_words(const Words& words) {
  expr::Items list;
  for (const auto& [theirs, ours] : words) list.emplace_back(ours);
  return expr::freeze(Value::array(std::move(list)));
}

std::string their_word(const Words& words, const Value& ours) {
  const auto found = std::ranges::find(words, text_of(ours), &Words::value_type::second);
  if (found == words.end())
    throw expr::Error{expr::describe(ours) + " is not one of " + expr::to_json(our_words(words))};
  return std::string{found->first};
}

}  // namespace lamplighter::adapters::vera
