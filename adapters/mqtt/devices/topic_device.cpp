// A device whose topics and payloads the house spells out.

#include <array>

#include "adapters/mqtt/devices/zigbee.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

Value as_inexact(const Value& description) {
  // Thousands of devices may have the plainest.
  thread_local const Value plain = expr::freeze(Value::object({{"inexact", true}}));
  return description.is_null() ? plain : expr::with_member(description, "inexact", true);
}

class TopicDevice final : public Device {
 public:
  TopicDevice(const config::Entity& entity, const std::string& zigbee_base)
      : settings_{entity.settings},
        wants_text_{entity.domain->wants_text() || entity.domain->kind == config::EntityKind::button},
        is_binary_{!wants_text_ && (entity.domain->is_binary() || !settings_["payload_on"].is_null() ||
                                    !settings_["payload_off"].is_null())},
        is_measured_{!is_binary_ && entity.used_as == config::ReadingType::number},
        value_{settings_["value"], {"payload", "topic"}},
        command_{settings_["command"], {"state", "setting"}} {
    for (const char* key : {"topic", "availability_topic"}) {
      if (settings_[key].is_string()) traits.topics.push_back(text_of(settings_[key]));
    }
    traits.takes_commands = settings_["command_topic"].is_string();
    traits.is_assumed = settings_["topic"].is_null();
    traits.is_button = entity.domain->kind == config::EntityKind::button;
    traits.description = describe_as(text_of(settings_["class"]), traits.takes_commands);
    traits.expire_after = expr::to_integer(expr::to_number(settings_["expire_after"]));
    const std::string topic = text_of(settings_["topic"]);
    is_zigbee_ = topic.starts_with(zigbee_base + '/') && is_text(settings_["command_topic"], topic + "/set") &&
                 !value_ && !command_;
    if (is_zigbee_ || (traits.takes_commands && entity.domain->kind == config::EntityKind::dimmer))
      traits.description = expr::with_member(traits.description, "travel", travel_of("light"));
    // A Zigbee group is on if any member is.
    if (traits.is_assumed || is_zigbee_) traits.description = as_inexact(traits.description);
    if (!settings_["initial"].is_null()) {
      traits.initial = config::to_setting(*entity.domain, false, settings_["initial"])["state"];
    } else if (traits.is_assumed || traits.is_button) {
      const config::Domain& domain = *entity.domain;
      traits.initial = !domain.options.empty()                     ? Value{domain.options.front()}
                       : wants_text_                               ? Value{""}
                       : domain.kind == config::EntityKind::number ? Value{0}
                                                                   : Value{false};
    }
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    if (is_text(settings_["availability_topic"], message.topic)) {
      if (const std::optional<bool> online = presence(delivery.payload())) return {.online = online};
      if (!is_text(settings_["topic"], message.topic) && !message.payload.empty())
        throw expr::Error{expr::describe(delivery.payload()) + " is neither online nor offline"};
      if (!is_text(settings_["topic"], message.topic)) return {};
    }
    // Somebody has cleared a retained message.
    if (message.payload.empty()) return {.state = traits.is_button ? Value{} : Value::unknown()};
    News news = value_ ? value_.read(delivery.payload(), message.topic) : read_plain(delivery);
    news.state = state_from(news.state);
    if (is_binary_ && !news.state.is_absent()) news.state = switch_state(news.state, text_of(settings_["class"]));
    // `OFF` from a thermometer would count as 0.
    if (is_measured_ && has_had_number_ && news.state.is_bool())
      throw Unreadable{expr::describe(delivery.payload()) + " is not a number"};
    has_had_number_ = has_had_number_ || (is_measured_ && !news.state.is_absent() &&
                                          config::parse_measurement(text_of(news.state), {}).has_value());
    if (is_zigbee_) read_zigbee_look(delivery.payload(), news.attributes);
    if (news.is_report && delivery.payload().is_object()) {
      thread_local const Value key = "raw";
      news.attributes.add_shared(key, delivery.payload());
    }
    return news;
  }

  std::vector<Message> command(const Value& setting, const Value& last) override {
    if (!traits.takes_commands) throw expr::Error{"it has no command_topic"};
    const Value& state = setting["state"].is_null() ? last : setting["state"];
    Value payload = state.is_bool() ? word_for(state.as_bool()) : state;
    if (command_) {
      payload = command_({or_unknown(state), setting});
    } else if (setting.members().size() > 1 || setting["state"].is_null()) {
      payload = Attributes{is_zigbee_ ? zigbee_look(setting) : setting}.put("state", payload).take();
    }
    if (payload.is_absent()) throw expr::Error{"its `command` gave nothing to send"};
    std::vector<Message> messages;
    messages.push_back(
        {text_of(settings_["command_topic"]), payload.is_string() ? text_of(payload) : expr::to_json(payload)});
    return messages;
  }

 private:
  static std::optional<bool> presence(const Value& payload) {
    const std::string word =
        expr::to_lower(config::unpadded(text_of(payload.is_object() ? payload["state"] : payload)));
    if (word == "online" || word == "true" || word == "1") return true;
    if (word == "offline" || word == "false" || word == "0") return false;
    return std::nullopt;
  }

  News read_plain(Delivery& delivery) const {
    const Value& payload = delivery.payload();
    const std::string_view text = delivery.text();
    if (!payload.is_object()) {
      if (payload.is_array() || (!wants_text_ && text.starts_with('{')))
        throw Unreadable{"the payload is no state, and no JSON object: " + expr::describe(payload)};
      return {.state = wants_text_ && !payload.is_string() ? Value{expr::repair_utf8(text)} : or_unknown(payload),
              .is_report = true};
    }
    const Value* state = payload.as_object().find("state");
    if (state == nullptr && !traits.is_button)
      throw expr::Error{"the payload has no \"state\"; say what to read with `value`"};
    News news{.state = state != nullptr ? or_unknown(*state) : Value{}, .is_report = true};
    for (const auto& [name, value] : payload.members()) {
      if (is_free_name(name.as_text()) && !value.is_container()) news.attributes.put(name.as_text(), value);
    }
    return news;
  }

  [[nodiscard]] Value word_for(bool on) const {
    const Value& given = settings_[on ? "payload_on" : "payload_off"];
    thread_local const std::array<Value, 2> usual{"OFF", "ON"};
    return given.is_null() ? usual[on ? 1 : 0] : given;
  }

  [[nodiscard]] Value state_from(const Value& given) const {
    if (given.is_absent()) return given;
    if (!given.is_string() && settings_["payload_on"].is_null() && settings_["payload_off"].is_null()) return given;
    const std::string text{config::unpadded(text_of(given))};
    if (wants_text_) return given.is_string() ? Value{text} : given;
    const std::string lower = expr::to_lower(text);
    for (const bool is_exact : {true, false}) {
      for (const bool on : {true, false}) {
        const Value& word = settings_[on ? "payload_on" : "payload_off"];
        if (word.is_string() && (is_exact ? word.as_text() == text : expr::to_lower(word.as_text()) == lower))
          return on;
      }
    }
    if (!given.is_string()) return given;
    if (lower == "on" || lower == "off" || lower == "true" || lower == "false") return lower == "on" || lower == "true";
    if (Value number = number_of(text); !number.is_null()) return number;
    // The engine reads any other word by what the device is.
    return config::is_no_value(text) ? Value::unknown() : Value{text};
  }

  Value settings_;
  bool wants_text_;
  bool is_binary_;
  bool is_measured_;
  bool has_had_number_ = false;
  bool is_zigbee_ = false;
  Formula value_;
  Formula command_;
};

}  // namespace

std::unique_ptr<Device> make_topic_device(const config::Entity& entity, const std::string& zigbee_base) {
  return std::make_unique<TopicDevice>(entity, zigbee_base);
}

}  // namespace lamplighter::adapters::mqtt
