#include <algorithm>
#include <array>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/zigbee.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

enum Access : std::uint8_t { kPublished = 1, kSettable = 2, kGettable = 4 };

bool allows(const Value& expose, Access access) {
  return (expr::to_int32(expr::to_number(expose["access"])) & access) != 0;
}

/// The bridge's names, and ours.
constexpr auto kRenamed =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"occupied_heating_setpoint", "setpoint"},
                                                                  {"current_heating_setpoint", "setpoint"},
                                                                  {"occupied_cooling_setpoint", "setpoint_high"},
                                                                  {"local_temperature", "temperature"},
                                                                  {"running_state", "activity"},
                                                                  {"illuminance_lux", "illuminance"},
                                                                  {"color_xy", "color"},
                                                                  {"color_hs", "color"},
                                                                  {"system_mode", "state"}});

constexpr auto kClasses =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"occupancy", "motion"},
                                                                  {"contact", "door"},
                                                                  {"water_leak", "leak"},
                                                                  {"carbon_monoxide", "co"},
                                                                  {"action", "button"},
                                                                  {"illuminance_lux", "illuminance"},
                                                                  {"soil_moisture", "humidity"}});

std::string translated(std::span<const std::pair<std::string_view, std::string_view>> table, const Value& name) {
  const auto found = std::ranges::find_if(table, [&](const auto& row) { return is_text(name, row.first); });
  return found == table.end() ? text_of(name) : std::string{found->second};
}

/// One property of the bridge's messages, as one of our attributes or as the state.
struct Feature {
  std::string attribute;
  std::string property;
  Value expose;

  [[nodiscard]] bool is_binary() const { return is_text(expose["type"], "binary"); }
  [[nodiscard]] double full() const {
    return expose["value_max"].is_number() ? std::max(expose["value_max"].as_number(), 1.0) : 254;
  }

  [[nodiscard]] Value read(const Value& value, const Value& colour_mode) const {
    if (attribute == "brightness" || attribute == "speed") return to_percent(value, full());
    if (attribute == "color_temp") return reciprocal_million(value);
    if (attribute == "color") {
      const bool by_hue = is_text(colour_mode, "hs") || value["x"].is_null();
      return by_hue ? colour_from_hs(value["hue"], value["saturation"]) : colour_from_xy(value["x"], value["y"]);
    }
    // `contact` is false when it is "on", so a state is turned round and an attribute is not.
    if (is_binary() && (attribute == "state" || !value.is_bool()))
      return same_data(value, expose["value_on"])    ? Value{true}
             : same_data(value, expose["value_off"]) ? Value{false}
                                                     : Value{};
    if (is_text(expose["type"], "numeric")) return number_of(value);
    return value;
  }

  [[nodiscard]] Value write(const Value& value) const {
    if (attribute == "brightness" || attribute == "speed") return from_percent(value, full());
    if (attribute == "color_temp") return reciprocal_million(value);
    if (attribute == "color") {
      const auto [red, green, blue] = rgb_of(value);
      return Value::object({{"r", red}, {"g", green}, {"b", blue}});
    }
    for (const auto& [bound, sign] : {std::pair{"value_min", -1}, {"value_max", 1}}) {
      if (value.is_number() && expose[bound].is_number() && (value.as_number() - expose[bound].as_number()) * sign > 0)
        throw expr::Error{"its " + attribute + (sign > 0 ? " is at most " : " is at least ") +
                          expr::to_text(expose[bound])};
    }
    return is_binary() && value.is_bool() ? expose[value.as_bool() ? "value_on" : "value_off"] : value;
  }
};

class ZigbeeDevice final : public Device {
 public:
  ZigbeeDevice(const std::string& base, const ZigbeePart& part)
      : topic_{base + '/' + part.friendly_name},
        group_{part.main["property"].is_null() ? text_of(part.main["type"]) : ""} {
    if (group_.empty()) features_.push_back({"state", text_of(part.main["property"]), part.main});
    for (const Value& feature : part.main["features"].items()) {
      if (!group_.empty()) add(feature, true);
    }
    for (const Value& other : part.others.items()) add(other, false);
    traits.topics = {topic_, topic_ + "/availability", base + "/bridge/state"};
    traits.is_relayed = true;
    traits.is_button = is_text(part.main["name"], "action");
    traits.takes_commands = !group_.empty() || allows(part.main, kSettable);
    if (traits.is_button) traits.initial = "";
    // A radiator valve with no modes is always heating.
    if (group_ == "climate" && find("state") == nullptr) traits.initial = "heat";
    traits.description = describe(part);
    Attributes question;
    for (const char* attribute : {"state", "position", "setpoint"}) {
      const Feature* feature = traits.takes_commands ? find(attribute) : nullptr;
      if (feature != nullptr && allows(feature->expose, kGettable)) question.add(feature->property, "");
    }
    if (!question.empty()) traits.questions = {{topic_ + "/get", expr::to_json(question.take())}};
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    if (message.payload.empty()) return {};
    if (message.topic != topic_) {
      const Value& payload = delivery.payload();
      is_back_ = true;
      return {.online = is_text(payload.is_object() ? payload["state"] : payload, "online")};
    }
    const Value& body = delivery.object();
    News news;
    for (const Feature& feature : features_) {
      const Value* given = body.as_object().find(feature.property);
      if (given == nullptr) continue;
      Value value = feature.read(*given, body["color_mode"]);
      if (feature.attribute == "state") {
        news.state = or_unknown(value);
      } else {
        news.attributes.put(feature.attribute, std::move(value));
      }
    }
    settle_state(body, news);
    news.attributes.add("raw", body);
    // The bridge plays its cache again when it starts, with no sign that it is old.
    const bool is_repeat =
        std::exchange(last_payload_, message.payload) == message.payload && (is_back_ || !body["last_seen"].is_null());
    is_back_ = false;
    news.is_report = traits.is_button ? !news.state.is_null() : !is_repeat;
    return news;
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    Attributes body;
    for (const auto& [key, value] : setting.members()) {
      const Feature* feature = find(key.as_text());
      if (group_ == "cover" && key.as_text() == "state") {
        if (setting["position"].is_null())
          body.add(feature != nullptr ? feature->property : "state", expr::to_truth(value) ? "OPEN" : "CLOSE");
      } else if (feature != nullptr && allows(feature->expose, kSettable)) {
        body.add(feature->property, feature->write(value));
      } else if (key.as_text() == "transition") {
        body.add("transition", value);
      } else {
        throw expr::Error{"its " + expr::describe(key) + " cannot be set"};
      }
    }
    return {{topic_ + "/set", expr::to_json(body.take())}};
  }

 private:
  [[nodiscard]] const Feature* find(std::string_view attribute) const {
    const auto found = std::ranges::find(features_, attribute, &Feature::attribute);
    return found == features_.end() ? nullptr : &*found;
  }

  void add(const Value& expose, bool is_own) {
    std::string attribute =
        group_ == "fan" && is_text(expose["name"], "mode") ? "preset" : translated(kRenamed, expose["name"]);
    const bool is_free = is_free_name(attribute) ? attribute != "action" : is_own && attribute == "state";
    if (!is_free) return;
    // Older bridges give the raw level under the name `illuminance`.
    if (is_text(expose["name"], "illuminance_lux"))
      std::erase_if(features_, [](const Feature& each) { return each.attribute == "illuminance"; });
    if (find(attribute) == nullptr) features_.push_back({std::move(attribute), text_of(expose["property"]), expose});
  }

  [[nodiscard]] Value describe(const ZigbeePart& part) const {
    std::string device_class = group_.empty() ? translated(kClasses, part.main["name"]) : group_;
    const Feature* state = find("state");
    if (group_.empty() && traits.takes_commands) {
      const Value& type = part.main["type"];
      device_class = is_text(type, "binary")    ? "switch"
                     : is_text(type, "numeric") ? "number"
                     : is_text(type, "enum")    ? "select"
                                                : "text";
    }
    Attributes description{describe_as(device_class, traits.takes_commands)};
    description.add("name", part.id.starts_with(part.friendly_name) ? part.id : part.friendly_name).add_all(part.model);
    if (state != nullptr && group_ != "cover")
      description.add("unit", state->expose["unit"]).add("options", state->expose["values"]);
    if (device_class == "number")
      description.add("min", part.main["value_min"])
          .add("max", part.main["value_max"])
          .add("step", part.main["value_step"]);
    return description.take();
  }

  void settle_state(const Value& body, News& news) const {
    if (traits.is_button && text_of(news.state).empty()) news.state = {};
    if (const Value bolt = news.attributes["lock_state"]; group_ == "lock" && bolt.is_string()) {
      const bool is_jammed = is_text(bolt, "not_fully_locked");
      news.attributes.add("jammed", is_jammed);
      // It is not locked, and must still take a command.
      if (is_jammed) news.state = false;
    }
    if (group_ != "cover") return;
    const Value position = news.attributes["position"];
    const std::string word = text_of(news.state);
    news.state = position.is_number()                          ? Value{position.as_number() > 0}
                 : word == "OPEN" || word.starts_with("CLOSE") ? Value{word == "OPEN"}
                                                               : Value{};
    if (news.state.is_null() && body["position"].is_null() && word == "STOP") news.state = true;
  }

  std::string topic_;
  /// The type of a light, switch or the like; empty for one property.
  std::string group_;
  std::vector<Feature> features_;
  std::string last_payload_;
  bool is_back_ = false;
};

}  // namespace

std::unique_ptr<Device> make_zigbee_device(const std::string& base, const ZigbeePart& part) {
  return std::make_unique<ZigbeeDevice>(base, part);
}

}  // namespace lamplighter::adapters::mqtt
