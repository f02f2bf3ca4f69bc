// The three schemas of an announced light: a topic for each attribute, JSON, and templates.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/discovered/announced_device.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

bool is_off(const Value& setting) { return setting["state"].is_bool() && !setting["state"].as_bool(); }

/// The units of a light.
struct Units {
  explicit Units(const Settings& given)
      : full{std::max(given.number("brightness_scale", 255), 1.0)}, is_kelvin{given.flag("color_temp_kelvin")} {}

  /// From the light's own to kelvin, or back.
  [[nodiscard]] Value temperature(const Value& value) const {
    return is_kelvin ? scaled(value, 1) : reciprocal_million(value);
  }

  double full;
  bool is_kelvin;
};

/// A level of 0 says nothing of the one that it comes back with.
void add_level(News& news, const Value& level, double full) {
  if (expr::to_number(level) > 0) news.attributes.add("brightness", to_percent(level, full));
}

/// The variables by which a template or a payload gives a colour.
Attributes colour_parts(const Value& colour) {
  const auto [red, green, blue] = rgb_of(colour);
  const auto [hue, saturation] = hs_of(colour);
  const auto [x, y] = xy_of(colour);
  Attributes parts;
  parts.add("red", red).add("green", green).add("blue", blue).add("white", 0).add("cold_white", 0).add("warm_white", 0);
  parts.add("hue", hue).add("sat", saturation).add("x", x).add("y", y);
  return parts;
}

void add_colour_topics(AnnouncedDevice& device, const std::string& mode, std::string_view variables, bool has_white) {
  device.read(mode + "_state_topic", mode + "_value_template", [mode, has_white](const std::string& text, News& news) {
    expr::Items parts = config::parse_payload('[' + text + ']').items();
    parts.resize(3);
    const Value colour = mode == "hs"   ? colour_from_hs(parts[0], parts[1])
                         : mode == "xy" ? colour_from_xy(parts[0], parts[1])
                                        : colour_from_rgb(parts[0], parts[1], parts[2]);
    news.attributes.add("color", colour);
    if (has_white && !colour.is_null()) news.attributes.add("color_mode", color_mode_of(false));
  });
  device.write("color", mode + "_command_topic", mode + "_command_template", [variables](const Value& setting) {
    if (is_off(setting) || !setting["color_temp"].is_null()) return Value{};
    Attributes parts = colour_parts(setting["color"]);
    std::string text;
    for (const std::string_view name : config::words_of(variables))
      text += (text.empty() ? "" : ",") + text_of(parts[name]);
    return parts.add("value", text).take();
  });
}

void describe_basic_light(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const Units units{given};
  const std::string order = given.text("on_command_type", "last");
  const auto write_state = [&] {
    device.write("state transition", "command_topic", {},
                 [given, by_level = order == "brightness"](const Value& setting) {
                   if (is_off(setting)) return just(given.text("payload_off", "OFF"));
                   return by_level || setting["state"].is_null() ? Value{} : just(given.text("payload_on", "ON"));
                 });
  };
  device.read_switch("state_value_template", given.text("payload_on", "ON"), given.text("payload_off", "OFF"));
  if (order == "first") write_state();
  constexpr auto kModes =
      std::to_array<std::pair<const char*, const char*>>({{"hs", "hue sat"},
                                                          {"xy", "x y"},
                                                          {"rgb", "red green blue"},
                                                          {"rgbw", "red green blue white"},
                                                          {"rgbww", "red green blue cold_white warm_white"}});
  const auto* mode = std::ranges::find_if(
      kModes, [&](const auto& each) { return !given[std::string{each.first} + "_command_topic"].is_null(); });
  const bool has_both = mode != kModes.end() && !given["color_temp_command_topic"].is_null();
  if (mode != kModes.end()) add_colour_topics(device, mode->first, mode->second, has_both);
  // One that is switched on by a level needs its last.
  const auto last_level = std::make_shared<Value>(100);
  device.read("brightness_state_topic", "brightness_value_template",
              [units, last_level](const std::string& text, News& news) {
                add_level(news, number_of(text), units.full);
                if (news.attributes["brightness"].is_number()) *last_level = news.attributes["brightness"];
              });
  device.write(order == "brightness" ? "brightness state" : "brightness", "brightness_command_topic",
               "brightness_command_template", [units, last_level](const Value& setting) {
                 return is_off(setting)
                            ? Value{}
                            : just(from_percent(setting["brightness"].is_null() ? *last_level : setting["brightness"],
                                                units.full));
               });
  device.read("color_temp_state_topic", "color_temp_value_template",
              [units, has_both](const std::string& text, News& news) {
                news.attributes.add("color_temp", units.temperature(text));
                if (has_both && !units.temperature(text).is_null())
                  news.attributes.add("color_mode", color_mode_of(true));
              });
  device.write("color_temp", "color_temp_command_topic", "color_temp_command_template", [units](const Value& setting) {
    return is_off(setting) ? Value{} : just(units.temperature(setting["color_temp"]));
  });
  device.read("color_mode_state_topic", "color_mode_value_template", [has_both](const std::string& text, News& news) {
    if (has_both && !text.empty()) news.attributes.add("color_mode", color_mode_of(text == "color_temp"));
  });
  device.pass("effect", "effect_", "value_template", false);
  if (order != "first") write_state();
}

Value json_colour(const std::string& mode, const Value& colour) {
  Attributes parts = colour_parts(colour);
  if (mode == "hs") return Value::object({{"h", parts["hue"]}, {"s", parts["sat"]}});
  if (mode == "xy") return Value::object({{"x", parts["x"]}, {"y", parts["y"]}});
  Attributes own;
  own.add("r", parts["red"]).add("g", parts["green"]).add("b", parts["blue"]);
  return own.add("c", mode == "rgbww" ? Value{0} : Value{}).add("w", mode == "rgb" ? Value{} : Value{0}).take();
}

void describe_json_light(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const Units units{given};
  std::string colour_mode;
  bool has_white = false;
  bool dims = given.flag("brightness");
  for (const Value& each : given.list("supported_color_modes")) {
    const std::string mode = text_of(each);
    if (mode == "hs" || mode == "xy" || mode.starts_with("rgb")) colour_mode = mode;
    has_white |= mode == "color_temp";
    dims |= mode != "onoff";
  }
  device.read(
      "state_topic", {}, [units, has_both = has_white && !colour_mode.empty()](const std::string& text, News& news) {
        const Value body = config::parse_payload(text);
        if (!body.is_object()) throw Unreadable{"the payload is not a JSON object: " + expr::describe(body)};
        const Value& colour = body["color"];
        const std::string mode = text_of(body["color_mode"]);
        news.state = body["state"].is_null() ? Value::unknown() : Value{switch_state(body["state"])};
        add_level(news, number_of(body["brightness"]), units.full);
        news.attributes.add("color_temp", units.temperature(body["color_temp"])).add("effect", body["effect"]);
        news.attributes.add("color", mode == "hs"   ? colour_from_hs(colour["h"], colour["s"])
                                     : mode == "xy" ? colour_from_xy(colour["x"], colour["y"])
                                                    : colour_from_rgb(colour["r"], colour["g"], colour["b"]));
        if (has_both && !mode.empty())
          news.attributes.add("color_mode", color_mode_of(mode == "color_temp" || mode == "cwww" || mode == "white"));
      });
  const std::string takes = fmt::format("state transition effect{}{}{}", dims ? " brightness" : "",
                                        has_white ? " color_temp" : "", colour_mode.empty() ? "" : " color");
  device.write(takes, "command_topic", {}, [units, colour_mode](const Value& setting) {
    Attributes body;
    body.add("state", is_off(setting) ? "OFF" : "ON")
        .add("brightness", from_percent(setting["brightness"], units.full));
    body.add("color_temp", units.temperature(setting["color_temp"]));
    if (!setting["color"].is_null() && setting["color_temp"].is_null())
      body.add("color", json_colour(colour_mode, setting["color"]));
    return just(body.add("effect", setting["effect"]).add("transition", setting["transition"]).take());
  });
}

void describe_template_light(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const Units units{given};
  const auto read = [&](const char* key, AnnouncedDevice::Reader reader) {
    return !given[key].is_null() && device.read("state_topic", key, std::move(reader));
  };
  if (!given["state_template"].is_null()) device.read_switch("state_template", "on", "off");
  read("brightness_template", [](const std::string& text, News& news) { add_level(news, number_of(text), 255); });
  read("color_temp_template",
       [units](const std::string& text, News& news) { news.attributes.add("color_temp", units.temperature(text)); });
  const auto channels = std::make_shared<std::array<Value, 2>>();
  read("red_template", [channels](const std::string& text, News& /*news*/) { (*channels)[0] = number_of(text); });
  read("green_template", [channels](const std::string& text, News& /*news*/) { (*channels)[1] = number_of(text); });
  read("blue_template", [channels](const std::string& text, News& news) {
    news.attributes.add("color", colour_from_rgb((*channels)[0], (*channels)[1], number_of(text)));
  });
  device.write("state brightness color color_temp effect transition", "command_topic", "command_on_template",
               [units](const Value& setting) {
                 if (is_off(setting)) return Value{};
                 Attributes variables = setting["color"].is_null() || !setting["color_temp"].is_null()
                                            ? Attributes{}
                                            : colour_parts(setting["color"]);
                 variables.add("state", true)
                     .add("brightness", from_percent(setting["brightness"], 255))
                     .add("color_temp", units.temperature(setting["color_temp"]));
                 return variables.add("effect", setting["effect"]).add("transition", setting["transition"]).take();
               });
  device.write("state", "command_topic", "command_off_template",
               [](const Value& setting) { return is_off(setting) ? setting : Value{}; });
}

}  // namespace

void describe_light(AnnouncedDevice& device) {
  const Settings& given = device.settings;
  const std::string schema = given.text("schema");
  (schema == "json"       ? describe_json_light
   : schema == "template" ? describe_template_light
                          : describe_basic_light)(device);
  device.description.add("color_temp_min", reciprocal_million(given["max_mireds"]))
      .add("color_temp_min", number_of(given["min_kelvin"]));
  device.description.add("color_temp_max", reciprocal_million(given["min_mireds"]))
      .add("color_temp_max", number_of(given["max_kelvin"]));
  device.finish("light");
}

}  // namespace lamplighter::adapters::mqtt
