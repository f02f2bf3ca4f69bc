// A relay, dimmer, shutter, button or sensor of a Tasmota device, with the default layout of topics.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/device.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

constexpr double kSlowestSpeed = 40;
/// In mireds. Tasmota ignores a temperature beyond them.
constexpr double kCoolest = 153;
constexpr double kWarmest = 500;

class Tasmota final : public Device {
 public:
  explicit Tasmota(const config::Entity& entity)
      : name_{text_of(entity.settings["tasmota"])},
        channel_{entity.settings["channel"].is_null() ? "1" : text_of(entity.settings["channel"])},
        value_{entity.settings["value"], {"payload", "topic"}},
        is_shutter_{is_text(entity.settings["class"], "cover") && !value_} {
    traits.expire_after = expr::to_integer(expr::to_number(entity.settings["expire_after"]));
    traits.is_button = entity.domain->kind == config::EntityKind::button;
    traits.takes_commands = !traits.is_button && !value_;
    traits.topics = {topic("tele", "LWT")};
    const auto listen = [&](const char* prefix, const std::string& leaf) {
      traits.topics.push_back(topic(prefix, leaf));
    };
    if (!value_) listen("stat", "RESULT");
    if (!traits.is_button) {
      listen("tele", "SENSOR");
      listen("stat", "STATUS10");
      traits.questions.push_back({topic("cmnd", "Status"), "10"});
    }
    if (is_shutter_) {
      traits.questions.insert(traits.questions.begin(), {topic("cmnd", "ShutterInvert" + channel_), ""});
      traits.is_always_asked = true;
    } else if (traits.takes_commands) {
      listen("tele", "STATE");
      listen("stat", "POWER" + channel_);
      if (channel_ == "1") listen("stat", "POWER");
      traits.questions.push_back({topic("cmnd", "State"), ""});
    }
    if (traits.is_button) traits.initial = "";
    const char* usual = traits.is_button                                    ? "button"
                        : value_                                            ? ""
                        : entity.domain->kind == config::EntityKind::dimmer ? "light"
                                                                            : "switch";
    traits.description = describe_as(entity.settings["class"].is_null() ? usual : text_of(entity.settings["class"]),
                                     traits.takes_commands);
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    const std::string leaf = message.topic.substr(message.topic.rfind('/') + 1);
    if (message.payload.empty()) return {};
    if (leaf == "LWT") return {.online = is_online(delivery.text())};
    if (leaf.starts_with("POWER") && !delivery.payload().is_object()) {
      // Each change comes as JSON too, and must count once.
      const Value state = switch_state(delivery.payload());
      return {.state = state, .is_report = !same_data(std::exchange(last_, state), state)};
    }
    // A relay's state is not in these, so it stands.
    if (traits.takes_commands && !is_shutter_ && (leaf == "SENSOR" || leaf == "STATUS10") &&
        !delivery.payload().is_object())
      throw expr::Error{"the payload is not a JSON object"};
    const Value& body = delivery.object();
    if (body["Command"].is_string()) return read_error(body);
    if (is_shutter_) return read_shutter(leaf == "STATUS10" ? body["StatusSNS"] : body);
    if (leaf == "SENSOR" || leaf == "STATUS10")
      return read_sensors(leaf == "SENSOR" ? body : body["StatusSNS"], message.topic);
    return traits.is_button ? read_press(body) : read_state(body);
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    if (is_shutter_) return {shutter_command(setting)};
    // A colour would light it again.
    const bool is_off = setting["state"].is_bool() && !setting["state"].as_bool();
    std::vector<Message> messages;
    for (const auto& [key, value] : setting.members()) {
      const std::string_view name = key.as_text();
      if (name == "state") {
        // A level switches the light on by itself.
        if (setting["brightness"].is_null())
          messages.push_back({topic("cmnd", "POWER" + channel_), expr::to_truth(value) ? "ON" : "OFF"});
      } else if (name == "brightness") {
        messages.push_back({topic("cmnd", "Dimmer"), text_of(from_percent(value, 100))});
      } else if (name == "transition" || (name == "color" && !setting["color_temp"].is_null()) ||
                 (is_off && name.starts_with("color"))) {
        continue;
      } else if (name == "color_temp") {
        const double mireds = std::clamp(expr::to_number(reciprocal_million(value)), kCoolest, kWarmest);
        messages.push_back({topic("cmnd", "CT"), expr::to_text(mireds)});
      } else if (name == "color") {
        const auto [red, green, blue] = rgb_of(value);
        messages.push_back({topic("cmnd", "Color2"), fmt::format("{},{},{}", red, green, blue)});
      } else {
        throw expr::Error{"Tasmota takes no " + expr::describe(key)};
      }
    }
    if (setting["transition"].is_null() || messages.empty()) return messages;
    // `Speed2` is in half seconds, and lasts for one change.
    const double speed = std::clamp(expr::to_number(scaled(setting["transition"], 2)), 0.0, kSlowestSpeed);
    std::string backlog;
    for (const Message& each : messages)
      backlog += fmt::format("{}Speed2 {};{} {}", backlog.empty() ? "" : ";", speed,
                             each.topic.substr(each.topic.rfind('/') + 1), each.payload);
    return {{topic("cmnd", "Backlog0"), backlog}};
  }

  void resume(const Value& attributes) override { is_inverted_ = expr::to_truth(attributes["inverted"]); }

 private:
  [[nodiscard]] std::string topic(const char* prefix, const std::string& leaf) const {
    return fmt::format("{}/{}/{}", prefix, name_, leaf);
  }

  /// Older builds have translated their last will.
  static bool is_online(std::string_view word) {
    constexpr auto kWords = std::to_array<std::string_view>(
        {"Aanlyn", "Онлайн", "Conectat", "Connecté", "מחובר", "온라인", "Prisijungęs", "Aktywny", "Conectado",
         "Conetado", "Aktívny", "Ansluten", "Çevirimiçi", "Активний", "Trực tuyến", "在线", "線上"});
    return config::parse_state_word(word).value_or(std::ranges::count(kWords, word) > 0);
  }

  /// An answer does not say whose command it was. Newer builds at least repeat that.
  [[nodiscard]] News read_error(const Value& body) const {
    const std::string input = text_of(body["Input"]);
    const std::string verb = input.substr(0, input.find(' '));
    const std::size_t digits = std::min(verb.find_first_of("0123456789"), verb.size());
    const bool has_channel = verb.starts_with("POWER") || verb.starts_with("SHUTTER");
    const bool is_own = has_channel ? (digits == verb.size() ? "1" : verb.substr(digits)) == channel_
                                    : verb.empty() || verb == "DIMMER" || verb == "CT" || verb == "COLOR2";
    if (!is_own || verb.starts_with("SHUTTERINVERT")) return {};
    return {.refusal =
                fmt::format("it answered {}{}", expr::describe(body["Command"]), input.empty() ? "" : " to " + input)};
  }

  News read_shutter(const Value& body) {
    if (const Value& inverts = body["ShutterInvert" + channel_]; !inverts.is_null())
      is_inverted_ = switch_state(inverts);
    for (const char* order : {"ShutterPosition", "ShutterOpen", "ShutterClose"}) {
      if (is_text(body[order + channel_], "Locked") || is_text(body[order], "Locked"))
        return {.refusal = "it is locked"};
    }
    const Value& shutter = body["Shutter" + channel_];
    if (!shutter["Position"].is_number()) return {};
    const double position = turned(shutter["Position"].as_number());
    const double direction = expr::to_number(shutter["Direction"]);
    News news{.state = position > 0 || direction > 0, .is_report = true};
    news.attributes.add("position", position)
        .put("inverted", is_inverted_ ? Value{true} : Value{})
        .put("moving", direction > 0   ? "opening"
                       : direction < 0 ? "closing"
                                       : Value{});
    return news;
  }

  [[nodiscard]] double turned(double position) const { return is_inverted_ ? 100 - position : position; }

  [[nodiscard]] Message shutter_command(const Value& setting) const {
    for (const auto& [key, value] : setting.members()) {
      if (key.as_text() != "state" && key.as_text() != "position" && key.as_text() != "stop")
        throw expr::Error{"a Tasmota shutter takes no " + expr::describe(key)};
    }
    if (expr::to_truth(setting["stop"])) return {topic("cmnd", "ShutterStop" + channel_), ""};
    if (setting["position"].is_number())
      return {topic("cmnd", "ShutterPosition" + channel_), text_of(scaled(turned(setting["position"].as_number()), 1))};
    if (!setting["state"].is_bool()) throw expr::Error{"a shutter is told on, off, a position or stop"};
    return {topic("cmnd", (setting["state"].as_bool() ? "ShutterOpen" : "ShutterClose") + channel_), ""};
  }

  News read_state(const Value& body) {
    const Value& power = channel_ == "1" && !body["POWER"].is_null() ? body["POWER"] : body["POWER" + channel_];
    if (power.is_null()) return {};
    News news{.state = last_ = switch_state(power), .is_report = true};
    news.attributes.add("brightness", number_of(body["Dimmer"])).add("color_temp", reciprocal_million(body["CT"]));
    if (const std::string hsb = text_of(body["HSBColor"]); hsb.find(',') != std::string::npos)
      news.attributes.add("color",
                          colour_from_hs(expr::leading_float(hsb), expr::leading_float(hsb.substr(hsb.find(',') + 1))));
    if (!body["CT"].is_null()) news.attributes.add("color_temp_min", 2'000).add("color_temp_max", 6'536);
    // A light with both keeps its old colour while it is white, and its old temperature while it is not.
    if (body["White"].is_number() && body["HSBColor"].is_string())
      news.attributes.add("color_mode", color_mode_of(body["White"].as_number() > 0));
    return news;
  }

  [[nodiscard]] News read_press(const Value& body) const {
    for (const char* kind : {"Button", "Switch"}) {
      if (const Value& action = body[kind + channel_]["Action"]; action.is_string())
        return {.state = expr::to_lower(action.as_text()), .is_report = true};
    }
    return {};
  }

  [[nodiscard]] News read_sensors(const Value& body, const std::string& from) const {
    // A regular message has all of a device's sensors, so one that is missing has failed. A change of power brings one
    // with just the meter, and without the `Period` of a regular one.
    const bool is_whole = body["ENERGY"].is_null() || !body["ENERGY"]["Period"].is_null() ||
                          body.members().size() > 2 || from.ends_with("STATUS10");
    News news = value_ ? value_.read(body, from, is_whole) : News{};
    if (value_) {
      if (!news.is_report && !is_whole) return {};
      if (news.state.is_null() && is_whole) news.state = Value::unknown();
      news.attributes.add("raw", body);
      return news;
    }
    for (const auto& [ours, theirs] :
         {std::pair{"power", "Power"}, {"energy", "Total"}, {"voltage", "Voltage"}, {"current", "Current"}}) {
      const Value& value = body["ENERGY"][theirs];
      const std::size_t at = std::stoul(channel_) - 1;
      news.attributes.add(ours, number_of(at < value.items().size() ? value.items()[at] : value));
    }
    return news;
  }

  std::string name_;
  std::string channel_;
  Formula value_;
  bool is_shutter_;
  bool is_inverted_ = false;
  Value last_;
};

}  // namespace

std::unique_ptr<Device> make_tasmota(const config::Entity& entity) { return std::make_unique<Tasmota>(entity); }

}  // namespace lamplighter::adapters::mqtt
