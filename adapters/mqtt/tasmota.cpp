// A relay, dimmer, button or sensor of a Tasmota device, with the default layout of topics.

#include <fmt/core.h>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/device.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

class Tasmota final : public Device {
 public:
  explicit Tasmota(const config::Entity& entity)
      : name_{text_of(entity.settings["tasmota"])},
        channel_{entity.settings["channel"].is_null() ? "1" : text_of(entity.settings["channel"])},
        value_{entity.settings["value"], {"payload", "topic"}} {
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
    if (traits.takes_commands) {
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
    if (leaf == "LWT") return {.online = message.payload == "Online"};
    if (leaf.starts_with("POWER")) {
      // Each change comes as JSON too, and must count once.
      const Value state = power_from(delivery.payload());
      return {.state = state, .is_report = !same_data(std::exchange(last_, state), state)};
    }
    const Value& body = delivery.object();
    if (leaf == "SENSOR" || leaf == "STATUS10")
      return read_sensors(leaf == "SENSOR" ? body : body["StatusSNS"], message.topic);
    return traits.is_button ? read_press(body) : read_state(body);
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    std::vector<Message> messages;
    for (const auto& [key, value] : setting.members()) {
      const std::string_view name = key.as_text();
      if (name == "state") {
        // A level switches the light on by itself.
        if (setting["brightness"].is_null())
          messages.push_back({topic("cmnd", "POWER" + channel_), expr::to_truth(value) ? "ON" : "OFF"});
      } else if (name == "brightness") {
        messages.push_back({topic("cmnd", "Dimmer"), text_of(from_percent(value, 100))});
      } else if (name == "color_temp") {
        messages.push_back({topic("cmnd", "CT"), text_of(reciprocal_million(value))});
      } else if (name == "color") {
        const auto [red, green, blue] = rgb_of(value);
        messages.push_back({topic("cmnd", "Color2"), fmt::format("{},{},{}", red, green, blue)});
      } else {
        throw expr::Error{"Tasmota takes no " + expr::describe(key)};
      }
    }
    return messages;
  }

 private:
  [[nodiscard]] std::string topic(const char* prefix, const std::string& leaf) const {
    return fmt::format("{}/{}/{}", prefix, name_, leaf);
  }

  static Value power_from(const Value& word) {
    Value state = switch_state(word);
    if (state.is_null()) throw expr::Error{expr::describe(word) + " is neither ON nor OFF"};
    return state;
  }

  News read_state(const Value& body) {
    const Value& power = channel_ == "1" && !body["POWER"].is_null() ? body["POWER"] : body["POWER" + channel_];
    if (power.is_null()) return {};
    News news{.state = last_ = power_from(power), .is_report = true};
    news.attributes.add("brightness", number_of(body["Dimmer"])).add("color_temp", reciprocal_million(body["CT"]));
    if (const std::string hsb = text_of(body["HSBColor"]); hsb.find(',') != std::string::npos)
      news.attributes.add("color",
                          colour_from_hs(expr::leading_float(hsb), expr::leading_float(hsb.substr(hsb.find(',') + 1))));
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
    News news = value_ ? value_.read(body, from) : News{};
    if (value_) {
      // All of a device's sensors are in each such message, so one that is missing has failed.
      if (!news.is_report) news.state = Value::unknown();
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
  Value last_;
};

}  // namespace

std::unique_ptr<Device> make_tasmota(const config::Entity& entity) { return std::make_unique<Tasmota>(entity); }

}  // namespace lamplighter::adapters::mqtt
