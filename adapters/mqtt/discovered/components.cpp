// What the topics of each of Home Assistant's MQTT components mean.

#include <algorithm>
#include <array>
#include <cmath>

#include "adapters/mqtt/discovered/announced_device.hpp"
#include "expr/text/unicode.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using Text = const std::string&;

void describe_switch(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  device.read_switch("value_template", given.text("state_on", given.text("payload_on", "ON")),
                     given.text("state_off", given.text("payload_off", "OFF")));
  device.write_switch();
  device.finish("switch");
}

void describe_binary_sensor(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  device.read_switch("value_template", given.text("payload_on", "ON"), given.text("payload_off", "OFF"));
  const bool is_battery = given.text("device_class") == "battery";
  const expr::Millis off_delay = expr::to_integer(std::clamp(given.number("off_delay", 0), 0.0, 1e8) * expr::kSecond);
  device.read("state_topic", {}, [is_battery, off_delay](Text /*text*/, News& news) {
    if (is_battery && news.state.is_bool()) news.attributes.add("battery_low", news.state);
    if (off_delay > 0 && expr::to_truth(news.state)) news.later = {off_delay, false};
  });
  device.traits.off_after = off_delay;
  device.finish(binary_sensor_class(given.text("device_class")));
}

void describe_sensor(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const std::string stated = given.text("device_class");
  const bool is_measure = !given.text("unit_of_measurement").empty() || !given["state_class"].is_null() ||
                          !given["suggested_display_precision"].is_null() ||
                          config::type_of_class(stated) == config::ReadingType::number;
  // A template gives nothing for a message that is about something else.
  const bool may_be_empty = !is_measure && given["value_template"].is_null();
  device.read("state_topic", "value_template",
              [is_measure, may_be_empty, is_battery = stated == "battery"](Text text, News& news) {
                if (text.empty() && !may_be_empty) return;
                const Value number = is_measure                                            ? number_in(text)
                                     : text.size() > 1 && text[0] == '0' && text[1] != '.' ? Value{}
                                                                                           : number_of(text);
                news.state = is_measure || number.is_number() ? or_unknown(number)
                             : text == "None"                 ? Value::unknown()
                                                              : Value{text};
                if (is_battery) news.attributes.add("battery", number);
              });
  device.description.add("options", given["options"]);
  device.finish(sensor_class(stated));
}

/// Between percent and the numbers of a device, whose ends may be either way round.
struct Scale {
  double closed;
  double open;

  [[nodiscard]] Value percent(const Value& own) const {
    if (!own.is_number() || open == closed) return {};
    return std::clamp(std::round((own.as_number() - closed) * 100 / (open - closed)), 0.0, 100.0);
  }
  [[nodiscard]] Value own(const Value& percent) const {
    return std::round(closed + ((open - closed) * expr::to_number(percent) / 100));
  }
};

void read_cover_position(const Scale& scale, bool gives_state, Text text, News& news) {
  const Value body = config::parse_payload(text);
  const Value position = scale.percent(body.is_object() ? number_of(body["position"]) : number_in(text));
  news.attributes.add("position", position);
  if (gives_state && position.is_number()) news.state = position.as_number() > 0;
}

void read_cover(AnnouncedDevice& device, const Scale& scale, bool has_one_topic) {
  const Settings& given = device.settings;
  const bool has_state =
      device.read("state_topic", "value_template", [given, scale, has_one_topic](Text text, News& news) {
        const Value body = config::parse_payload(text);
        const std::string word = body.is_object() ? text_of(body["state"]) : text;
        const auto is = [&](const char* state) {
          return is_payload(word, given.text(std::string{"state_"} + state, state));
        };
        if (text.empty()) return;
        news.attributes.put("moving", is("opening") ? "opening" : is("closing") ? "closing" : Value{});
        if (has_one_topic && (body.is_number() || !body["position"].is_null()))
          return read_cover_position(scale, true, text, news);
        if (is("open") || is("opening") || is("closing") || is("closed")) {
          news.state = !is("closed");
        } else if (!is("stopped")) {
          news.state = Value::unknown();
        }
      });
  // Z-Wave JS UI gives a garage door's state as its position too.
  if (given.topic("position_topic") != given.topic("state_topic") ||
      given.text("position_template") != given.text("value_template")) {
    device.read("position_topic", "position_template",
                [scale, has_state](Text text, News& news) { read_cover_position(scale, !has_state, text, news); });
  }
}

void describe_cover(AnnouncedDevice& device, bool is_valve) {
  const Settings& given = device.settings;
  const Scale scale{given.number("position_closed", 0), given.number("position_open", 100)};
  const bool has_one_topic = is_valve && given.flag("reports_position");
  read_cover(device, scale, has_one_topic);
  if (is_valve ? given["payload_stop"].is_null() : given.is_switched_off("payload_stop"))
    device.description.add("unstoppable", true);
  device.write("stop", "command_topic", "command_template", [given](const Value& setting) {
    return expr::to_truth(setting["stop"]) ? just(given.text("payload_stop", "STOP")) : Value{};
  });
  device.write(has_one_topic ? "state position" : "state", "command_topic", "command_template",
               [given, scale, has_one_topic](const Value& setting) {
                 if (expr::to_truth(setting["stop"])) return Value{};
                 if (!setting["position"].is_null())
                   return has_one_topic ? just(scale.own(setting["position"])) : Value{};
                 if (!setting["state"].is_bool()) throw expr::Error{"it is told on, off, a position or stop"};
                 if (has_one_topic) return just(setting["state"].as_bool() ? scale.open : scale.closed);
                 return just(setting["state"].as_bool() ? given.text("payload_open", "OPEN")
                                                        : given.text("payload_close", "CLOSE"));
               });
  device.write("position", "set_position_topic", "set_position_template", [scale](const Value& setting) {
    return Value::object({{"value", scale.own(setting["position"])},
                          {"position", scaled(setting["position"], 1)},
                          {"position_open", scale.open},
                          {"position_closed", scale.closed}});
  });
  const Scale tilt{given.number("tilt_min", 0), given.number("tilt_max", 100)};
  device.read("tilt_status_topic", "tilt_status_template",
              [tilt](Text text, News& news) { news.attributes.add("tilt", tilt.percent(number_in(text))); });
  device.write("tilt", "tilt_command_topic", "tilt_command_template", [tilt](const Value& setting) {
    return Value::object({{"value", tilt.own(setting["tilt"])}, {"tilt_position", scaled(setting["tilt"], 1)}});
  });
  device.description.add("subclass", is_valve ? Value{"valve"} : given["device_class"]);
  device.finish("cover");
}

void describe_lock(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  device.read("state_topic", "value_template", [given](Text text, News& news) {
    const auto is = [&](const char* state) {
      return is_payload(text, given.text(std::string{"state_"} + state, state));
    };
    if (text.empty()) return;
    const bool is_moving = is("locking") || is("unlocking") || is("opening");
    news.attributes.add("jammed", is("jammed")).put("moving", is_moving ? Value{expr::to_lower(text)} : Value{});
    if (!is_moving)
      news.state =
          is("locked") || is("unlocked") || is("open") || is("jammed") ? Value{is("locked")} : Value::unknown();
  });
  device.write("state open code", "command_topic", "command_template", [given](const Value& setting) {
    const bool unlatches = expr::to_truth(setting["open"]);
    if (unlatches && given["payload_open"].is_null()) throw expr::Error{"it cannot unlatch"};
    if (!setting["state"].is_bool()) throw expr::Error{"it is told on to lock, and off to unlock"};
    const std::string order = unlatches                    ? given.text("payload_open")
                              : setting["state"].as_bool() ? given.text("payload_lock", "LOCK")
                                                           : given.text("payload_unlock", "UNLOCK");
    return Value::object({{"value", order}, {"code", setting["code"]}});
  });
  device.finish("lock");
}

void describe_fan(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  device.read_switch("state_value_template", given.text("payload_on", "ON"), given.text("payload_off", "OFF"));
  device.write_switch();
  const double below = given.number("speed_range_min", 1) - 1;
  const double speeds = std::max(given.number("speed_range_max", 100) - below, 1.0);
  device.read("percentage_state_topic", "percentage_value_template", [below, speeds](Text text, News& news) {
    const Value own = number_in(text);
    news.attributes.put(
        "speed", own.is_null() ? own : std::clamp(std::floor((own.as_number() - below) * 100 / speeds), 0.0, 100.0));
  });
  if (device.write("speed", "percentage_command_topic", "percentage_command_template",
                   [below, speeds](const Value& setting) {
                     return just(std::ceil(expr::to_number(setting["speed"]) * speeds / 100) + below);
                   }))
    device.description.add("speed_step", 100 / speeds);
  const std::array swing{given.text("payload_oscillation_off", "oscillate_off"),
                         given.text("payload_oscillation_on", "oscillate_on")};
  device.read("oscillation_state_topic", "oscillation_value_template",
              [swing](Text text, News& news) { news.attributes.add("oscillating", is_payload(text, swing[1])); });
  device.write("oscillating", "oscillation_command_topic", "oscillation_command_template",
               [swing](const Value& setting) { return just(swing[expr::to_truth(setting["oscillating"]) ? 1 : 0]); });
  device.pass("preset", "preset_mode_", "value_template", false);
  device.pass("direction", "direction_", "value_template", false);
  // A speed starts some fans, and others only store it.
  device.prepare = [](const Value& setting, const Value& state) {
    if (setting["state"].is_bool() && !setting["state"].as_bool()) return Attributes{}.add("state", false).take();
    const bool starts = expr::to_number(setting["speed"]) > 0 && !expr::to_truth(state);
    return starts ? Attributes{setting}.add("state", true).take() : setting;
  };
  device.finish("fan");
}

void describe_climate(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const auto template_of = [&](const char* own) { return given[own].is_null() ? "value_template" : own; };
  const bool has_mode = device.read("mode_state_topic", template_of("mode_state_template"), [](Text text, News& news) {
    if (!text.empty()) news.state = text == "None" ? Value::unknown() : Value{text};
  });
  device.write("state", "mode_command_topic", "mode_command_template",
               [](const Value& setting) { return just(setting["state"]); });
  device.pass("setpoint", "temperature_", "state_template", true);
  device.pass("setpoint_low", "temperature_low_", "state_template", true);
  device.pass("setpoint_high", "temperature_high_", "state_template", true);
  device.pass("fan_mode", "fan_mode_", "state_template", false);
  device.pass("preset", "preset_mode_", "value_template", false);
  device.read("current_temperature_topic", template_of("current_temperature_template"),
              [](Text text, News& news) { news.attributes.put("temperature", number_in(text)); });
  device.read("current_humidity_topic", template_of("current_humidity_template"),
              [](Text text, News& news) { news.attributes.put("humidity", number_in(text)); });
  device.read("action_topic", template_of("action_template"),
              [](Text text, News& news) { news.attributes.add("activity", text); });
  const expr::Items modes = given.list("modes");
  const std::string unit = given.text("temperature_unit");
  if (!has_mode) device.traits.initial = modes.size() == 1 ? modes.front() : "heat";
  device.description.add("options", modes.empty() ? Value{} : Value::array(modes)).add("fan_modes", given["fan_modes"]);
  device.description.add("step", number_of(given["temp_step"])).add("unit", unit.empty() ? Value{} : Value{"°" + unit});
  // Z-Wave JS UI gives its limits in Celsius, whatever the unit.
  if (unit != "F" || given.number("max_temp", 0) > 50)
    device.description.add("min", number_of(given["min_temp"])).add("max", number_of(given["max_temp"]));
  device.finish("climate");
}

void describe_field(AnnouncedDevice& device, std::string_view device_class) {
  const Settings& given = device.settings;
  const bool is_number = device_class == "number";
  const expr::Items options = given.list("options");
  device.read(
      "state_topic", "value_template", [is_number, is_text = device_class == "text", options](Text text, News& news) {
        const bool is_option = std::ranges::count(options, text, text_of) > 0;
        if (is_text || !text.empty())
          news.state = is_number ? or_unknown(number_in(text)) : is_text || is_option ? Value{text} : Value::unknown();
      });
  device.write("state", "command_topic", "command_template",
               [](const Value& setting) { return just(setting["state"]); });
  if (is_number)
    device.description.add("min", given.number("min", 0))
        .add("max", given.number("max", 100))
        .add("step", given.number("step", 1));
  if (!options.empty()) device.description.add("options", Value::array(options));
  device.finish(device_class);
}

void describe_button(AnnouncedDevice& device, std::string_view device_class) {
  const std::string payload = device_class == "scene" ? device.settings.text("payload_on", "ON")
                                                      : device.settings.text("payload_press", "PRESS");
  device.write("state", "command_topic", "command_template",
               [payload](const Value& setting) { return expr::to_truth(setting["state"]) ? just(payload) : Value{}; });
  device.traits.is_button = true;
  device.traits.initial = false;
  device.finish(device_class);
}

void describe_siren(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const std::string on = given.text("payload_on", "ON");
  const std::string off = given.text("payload_off", "OFF");
  device.read("state_topic", "state_value_template",
              [on = given.text("state_on", on), off = given.text("state_off", off)](Text text, News& news) {
                const Value body = config::parse_payload(text);
                const std::string word = body.is_object() ? text_of(body["state"]) : text;
                if (!word.empty())
                  news.state =
                      is_payload(word, on) || is_payload(word, off) ? Value{is_payload(word, on)} : Value::unknown();
              });
  for (const bool sounds : {true, false}) {
    const char* key = sounds || given["command_off_template"].is_null() ? "command_template" : "command_off_template";
    device.write("state tone duration", "command_topic", key,
                 [sounds, word = sounds ? on : off, has_template = !given[key].is_null()](const Value& setting) {
                   if (!setting["state"].is_bool()) throw expr::Error{"it must be told on or off"};
                   if (setting["state"].as_bool() != sounds) return Value{};
                   const Value all = Attributes{setting}.add("state", word).take();
                   return has_template ? Attributes{all}.add("value", word).take() : just(all);
                 });
  }
  device.finish("siren");
}

void describe_event(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  device.read("state_topic", "value_template", [](Text text, News& news) {
    const Value body = config::parse_payload(text);
    if (body["event_type"].is_string()) news.state = body["event_type"];
  });
  device.read("topic", "value_template", [given](Text text, News& news) {
    if (given["payload"].is_null() || is_payload(text, given.text("payload"))) news.state = given.text("type");
  });
  device.traits.is_button = true;
  device.traits.initial = "";
  device.description.add("options", given["event_types"]);
  device.finish("button");
}

void describe_tracker(AnnouncedDevice& device) {
  device.read("state_topic", "value_template",
              [home = device.settings.text("payload_home", "home")](Text text, News& news) {
                if (!text.empty()) news.state = text == "None" ? Value::unknown() : Value{is_payload(text, home)};
              });
  device.finish("presence");
}

struct Component {
  std::string_view name;
  void (*describe)(AnnouncedDevice& device);
};

constexpr auto kComponents = std::to_array<Component>({
    {"switch", describe_switch},
    {"binary_sensor", describe_binary_sensor},
    {"sensor", describe_sensor},
    {"light", describe_light},
    {"cover", [](AnnouncedDevice& device) { describe_cover(device, false); }},
    {"valve", [](AnnouncedDevice& device) { describe_cover(device, true); }},
    {"lock", describe_lock},
    {"fan", describe_fan},
    {"climate", describe_climate},
    {"number", [](AnnouncedDevice& device) { describe_field(device, "number"); }},
    {"select", [](AnnouncedDevice& device) { describe_field(device, "select"); }},
    {"text", [](AnnouncedDevice& device) { describe_field(device, "text"); }},
    {"button", [](AnnouncedDevice& device) { describe_button(device, "button"); }},
    {"scene", [](AnnouncedDevice& device) { describe_button(device, "scene"); }},
    {"siren", describe_siren},
    {"event", describe_event},
    {"device_automation", describe_event},
    {"device_tracker", describe_tracker},
});

}  // namespace

bool is_known_component(std::string_view component) {
  return std::ranges::count(kComponents, component, &Component::name) > 0;
}

std::unique_ptr<Device> make_announced_device(std::string_view component, const Settings& settings) {
  auto device = std::make_unique<AnnouncedDevice>(settings);
  std::ranges::find(kComponents, component, &Component::name)->describe(*device);
  return device;
}

}  // namespace lamplighter::adapters::mqtt
