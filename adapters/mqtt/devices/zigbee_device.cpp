#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/devices/late_reports.hpp"
#include "adapters/mqtt/devices/zigbee.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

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
    if (const Value& step = expose["value_step"];
        attribute.starts_with("setpoint") && value.is_number() && step.is_number() && step.as_number() > 0)
      return scaled(std::round(value.as_number() / step.as_number()), step.as_number(), 2);
    return is_binary() && value.is_bool() ? expose[value.as_bool() ? "value_on" : "value_off"] : value;
  }
};

class ZigbeeDevice final : public Device {
 public:
  ZigbeeDevice(const std::string& base, const ZigbeePart& part, expr::Millis started_at)
      : topic_{base + '/' + part.friendly_name},
        type_{part.main["property"].is_null() ? text_of(part.main["type"]) : ""},
        is_group_{part.is_group},
        restarted_at_{started_at} {
    if (type_.empty()) features_.push_back({"state", text_of(part.main["property"]), part.main});
    for (const Value& feature : part.main["features"].items()) {
      if (!type_.empty()) add(feature, true);
    }
    for (const Value& other : part.others.items()) add(other, false);
    traits.topics = {topic_, topic_ + "/availability", base + "/bridge/state"};
    traits.is_relayed = true;
    traits.bridged_as = topic_;
    traits.longest_silence = kSleepersSilence;
    traits.is_button = is_text(part.main["name"], "action");
    traits.takes_commands = !type_.empty() || allows(part.main, kSettable);
    for (const std::string& name : part.related) traits.affects.push_back(fmt::format("{}/{}", base, name));
    if (is_group_ && (type_ == "light" || type_ == "switch")) {
      for (const std::string& member : traits.affects) members_[member] = {};
      traits.topics.insert(traits.topics.begin() + 1, traits.affects.begin(), traits.affects.end());
    }
    if (traits.is_button) traits.initial = "";
    // A radiator valve with no modes is always heating.
    if (type_ == "climate" && find("state") == nullptr) traits.initial = "heat";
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
    if (members_.contains(message.topic)) return read_member(delivery);
    if (message.topic != topic_) return read_presence(delivery);
    if (message.payload.empty()) return {};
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
    // Of a colour and a temperature, the bridge works out the one that is not in use.
    if ((!body["color"].is_null() || !body["color_temp"].is_null()) && find("color") != nullptr &&
        find("color_temp") != nullptr) {
      const Value& mode = body["color_mode"];
      news.attributes.put("color_mode", mode.is_null() ? mode : color_mode_of(is_text(mode, "color_temp")));
    }
    settle_state(body, delivery.at, news);
    news.attributes.add("raw", body);
    note_age(delivery, news);
    if (is_switched() && !message.retained && !news.is_replay) late_reports_.sift(news, delivery.at);
    return news;
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    Attributes body;
    for (const auto& [key, value] : setting.members()) {
      const std::string_view name = key.as_text();
      const Feature* feature = find(name);
      if (type_ == "cover" && (name == "state" || name == "stop")) {
        const char* order = name == "stop" ? "STOP" : expr::to_truth(value) ? "OPEN" : "CLOSE";
        if (name == "stop" ? expr::to_truth(value) : setting["position"].is_null()) add_order(body, order);
      } else if (name == "color" && feature != nullptr && !setting["color_temp"].is_null()) {
        continue;
      } else if (feature != nullptr && allows(feature->expose, kSettable)) {
        body.add(feature->property, feature->write(value));
      } else if (name == "transition") {
        body.add("transition", value);
      } else if (const Feature* mode = type_ == "fan" && name == "state" ? find("preset") : nullptr) {
        if (setting["preset"].is_null()) body.add(mode->property, expr::to_truth(value) ? "on" : "off");
      } else if (type_ == "climate" && name == "state") {
        if (!is_text(value, "heat")) throw expr::Error{"it has no modes; lower its setpoint instead"};
      } else {
        throw expr::Error{"its " + expr::describe(key) + " cannot be set"};
      }
    }
    note_sent(setting);
    std::vector<Message> messages = messages_for(body.take());
    // The bridge's cache still has the position that it will not reach.
    if (expr::to_truth(setting["stop"]) && !std::exchange(held_position_, {}).is_null())
      messages.insert(messages.end(), traits.questions.begin(), traits.questions.end());
    return messages;
  }

 private:
  [[nodiscard]] bool is_switched() const { return (type_ == "light" || type_ == "switch") && !is_group_; }

  void note_sent(const Value& setting) {
    if (is_switched()) late_reports_.note_command(setting["state"]);
    awaited_position_ = type_ == "cover" ? scaled(setting["position"], 1) : Value{};
  }

  [[nodiscard]] const Feature* find(std::string_view attribute) const {
    const auto found = std::ranges::find(features_, attribute, &Feature::attribute);
    return found == features_.end() ? nullptr : &*found;
  }

  void add(const Value& expose, bool is_own) {
    std::string attribute =
        type_ == "fan" && is_text(expose["name"], "mode") ? "preset" : translated(kRenamed, expose["name"]);
    const bool is_free = is_free_name(attribute) ? attribute != "action" : is_own && attribute == "state";
    // A sensor's `moving` is what it sees.
    if (!is_free || (attribute == "moving" && type_ != "cover")) return;
    // Older bridges give the raw level under the name `illuminance`.
    if (is_text(expose["name"], "illuminance_lux"))
      std::erase_if(features_, [](const Feature& each) { return each.attribute == "illuminance"; });
    if (find(attribute) == nullptr) features_.push_back({std::move(attribute), text_of(expose["property"]), expose});
  }

  /// Of a siren or the like, the bridge may carry out only the first member of a message. Its state goes last.
  [[nodiscard]] std::vector<Message> messages_for(const Value& body) const {
    if (body.members().empty()) return {};
    if (!type_.empty()) return {{topic_ + "/set", expr::to_json(body)}};
    std::vector<Message> messages;
    for (const bool is_state : {false, true}) {
      for (const auto& [key, value] : body.members()) {
        if ((key.as_text() == features_.front().property) == is_state)
          messages.push_back({topic_ + "/set", expr::to_json(Value::object({{key.as_text(), value}}))});
      }
    }
    return messages;
  }

  /// Tells a cover in its own word; or by a position, if it has no such word.
  void add_order(Attributes& body, std::string_view order) const {
    const Feature* state = find("state");
    const Feature* position = find("position");
    const Value values = state == nullptr ? Value{} : state->expose["values"];
    const expr::Items& words = values.items();
    const auto own =
        std::ranges::find_if(words, [&](const Value& each) { return expr::to_upper(text_of(each)) == order; });
    if (own == words.end() && !words.empty() && position != nullptr && order != "STOP") {
      body.add(position->property, order == "OPEN" ? 100 : 0);
    } else {
      body.add(state != nullptr ? state->property : "state", own != words.end() ? *own : Value{order});
    }
  }

  [[nodiscard]] std::string class_of(const ZigbeePart& part) const {
    const Value& type = part.main["type"];
    const std::string name = text_of(part.main["name"]);
    if (!part.model["class"].is_null()) return text_of(part.model["class"]);
    if (!type_.empty()) return type_;
    if (traits.takes_commands)
      return is_text(type, "binary")    ? "switch"
             : is_text(type, "numeric") ? "number"
             : is_text(type, "enum")    ? "select"
                                        : "text";
    return name.find("alarm") != std::string::npos && is_text(type, "binary") ? "binary_sensor"
                                                                              : translated(kClasses, name);
  }

  [[nodiscard]] Value describe(const ZigbeePart& part) const {
    const std::string device_class = class_of(part);
    Attributes description{describe_as(device_class, traits.takes_commands)};
    description.add("name", part.id.starts_with(part.friendly_name) ? part.id : part.friendly_name).add_all(part.model);
    const Feature* state = find("state");
    if (state != nullptr && type_ != "cover")
      description.add("unit", state->expose["unit"]).add("options", state->expose["values"]);
    if (const Feature* range = device_class == "number" ? state : type_ == "climate" ? find("setpoint") : nullptr) {
      description.add("min", range->expose["value_min"])
          .add("max", range->expose["value_max"])
          .add("step", range->expose["value_step"]);
    }
    if (const Feature* white = find("color_temp")) {
      description.add("color_temp_min", reciprocal_million(white->expose["value_max"]))
          .add("color_temp_max", reciprocal_million(white->expose["value_min"]));
    }
    // A group is on if any member is.
    if (part.is_group) description.add("inexact", true);
    return description.take();
  }

  /// The bridge says nothing of a group until it changes. Until then it is on if any member is.
  News read_member(Delivery& delivery) {
    members_[delivery.message.topic] = delivery.payload()["state"];
    const auto count = [&](std::string_view word) {
      return std::ranges::count_if(members_, [&](const auto& each) { return is_text(each.second, word); });
    };
    if (count("ON") == 0 && count("OFF") < std::ssize(members_)) return {};
    return {.state = count("ON") > 0, .is_replay = true};
  }

  News read_presence(Delivery& delivery) {
    const bool is_bridge = delivery.message.topic == traits.topics.back();
    // The bridge clears a device's topic when its availability feature no longer covers it.
    if (delivery.message.payload.empty()) return is_bridge ? News{} : News{.online = true};
    const Value& payload = delivery.payload();
    const bool is_online = is_text(payload.is_object() ? payload["state"] : payload, "online");
    is_back_ = true;
    if (is_bridge && is_online && !delivery.message.retained) restarted_at_ = delivery.at;
    return {.online = is_online};
  }

  void note_age(Delivery& delivery, News& news) {
    constexpr expr::Millis kSurelyReplay = 2 * expr::kSecond;
    const Value& body = delivery.payload();
    const expr::Millis since_restart =
        delivery.at - (delivery.message.retained ? config::kLongAgo : std::exchange(restarted_at_, config::kLongAgo));
    const bool is_same = std::exchange(last_payload_, delivery.message.payload) == delivery.message.payload;
    const bool is_repeat = is_same && (std::exchange(is_back_, false) || !body["last_seen"].is_null());
    const bool lacks_signal = body["linkquality"].is_null() && (has_had_signal_ || find("linkquality") != nullptr);
    is_back_ = false;
    has_had_signal_ |= !body["linkquality"].is_null();
    news.is_replay = (since_restart < kZigbeeReplayTime && lacks_signal) ||
                     (since_restart < kSurelyReplay && (is_same || is_group_));
    news.is_report = !news.is_replay && (traits.is_button ? !news.state.is_null() : !is_repeat);
  }

  void settle_state(const Value& body, expr::Millis now, News& news) {
    if (traits.is_button && text_of(news.state).empty()) news.state = {};
    if (const Value bolt = news.attributes["lock_state"]; type_ == "lock" && bolt.is_string())
      news.attributes.add("jammed", is_text(bolt, "not_fully_locked"));
    if (const Value preset = news.attributes["preset"];
        type_ == "fan" && find("state") == nullptr && preset.is_string())
      news.state = !is_text(preset, "off");
    if (type_ != "cover") return;
    const Value position = news.attributes["position"];
    const std::string word = expr::to_upper(text_of(news.state));
    // Many a motor stops at 1 when it is shut.
    news.state = position.is_number()                          ? Value{position.as_number() > 1}
                 : word == "OPEN" || word.starts_with("CLOSE") ? Value{word == "OPEN"}
                                                               : Value{};
    if (news.state.is_null() && body["position"].is_null() && word == "STOP") news.state = true;
    if (find("moving") == nullptr)
      news.attributes.put("moving", expr::to_truth(body["running"]) ? Value{true} : Value{});
    if (position.is_number()) hold_back_target(position, word, now, news);
  }

  /// The bridge publishes the position that it has asked for at once, before the cover has moved. That is believed only
  /// if the cover says nothing more, as some never do.
  void hold_back_target(const Value& position, const std::string& word, expr::Millis now, News& news) {
    const Value last = std::exchange(position_, position);
    const bool is_held = same_data(std::exchange(held_position_, {}), position) && now < held_until_;
    // With `last_seen`, the old position comes first.
    if (last.is_number() && std::abs(last.as_number() - position.as_number()) <= 2) return;
    const bool is_target = same_data(std::exchange(awaited_position_, {}), position);
    const bool is_surely_early =
        expr::to_truth(news.attributes["moving"]) || (!word.empty() && (word == "OPEN") != expr::to_truth(news.state));
    // A report of its battery repeats the target.
    if (!is_target && !(is_held && is_surely_early)) return;
    if (is_target) held_until_ = now + ((is_surely_early ? 60 : 10) * expr::kSecond);
    held_position_ = position;
    news.later = {held_until_ - now, std::exchange(news.state, {}),
                  Attributes{}.add("position", position).put("moving", {}).take()};
    news.attributes.put("position", position_ = last).add("moving", true);
  }

  std::string topic_;
  /// That of a light, switch or the like; empty for one property.
  std::string type_;
  bool is_group_;
  std::vector<Feature> features_;
  /// The state of each member of a group, by its topic.
  std::map<std::string, Value> members_;
  LateReports late_reports_;
  std::string last_payload_;
  bool is_back_ = false;
  bool has_had_signal_ = false;
  expr::Millis restarted_at_;
  Value position_;
  Value awaited_position_;
  Value held_position_;
  expr::Millis held_until_ = config::kLongAgo;
};

/// A scene, or a siren that takes a `warning`. Neither ever reports.
class ZigbeeOrder final : public Device {
 public:
  ZigbeeOrder(const std::string& base, const ZigbeePart& part)
      : topic_{base + '/' + part.friendly_name}, main_{part.main} {
    traits.topics = {topic_ + "/availability", base + "/bridge/state"};
    traits.is_button = is_text(main_["type"], "scene");
    traits.takes_commands = traits.is_assumed = traits.is_relayed = true;
    traits.initial = false;
    traits.bridged_as = topic_;
    if (!traits.is_button) traits.off_after = expr::to_integer(kUsualWarning * expr::kSecond);
    traits.affects = {topic_};
    for (const std::string& name : part.related) traits.affects.push_back(fmt::format("{}/{}", base, name));
    traits.description = Attributes{describe_as(traits.is_button ? "scene" : "siren", true)}
                             .add("name", part.id)
                             .add("inexact", true)
                             .take();
  }

  News hear(Delivery& delivery) override {
    const Value& payload = delivery.payload();
    return {.online = delivery.message.payload.empty() ||
                      is_text(payload.is_object() ? payload["state"] : payload, "online")};
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    const bool on = expr::to_truth(setting["state"]);
    if (traits.is_button)
      return on ? std::vector<Message>{{topic_ + "/set", expr::to_json(Value::object({{"scene_recall", main_["id"]}}))}}
                : std::vector<Message>{};
    if (!setting["state"].is_bool()) throw expr::Error{"it must be told on or off"};
    // Its light would go on flashing.
    Value warning = on ? Value::object({{"mode", "emergency"}, {"duration", kUsualWarning}})
                       : Value::object({{"mode", "stop"}, {"strobe", false}});
    for (const auto& [key, value] : setting.members()) {
      const auto is_it = [&, &key = key](const Value& feature) { return same_data(feature["name"], key); };
      if (key.as_text() == "state") continue;
      if (std::ranges::none_of(main_["features"].items(), is_it))
        throw expr::Error{"its " + expr::describe(key) + " cannot be set"};
      warning.as_object().set(key, value);
    }
    return {{topic_ + "/set", expr::to_json(Value::object({{"warning", warning}}))}};
  }

  [[nodiscard]] std::optional<Later> ending_of(const Value& setting) const override {
    if (!expr::to_truth(setting["state"])) return std::nullopt;
    const double seconds =
        setting["duration"].is_number() ? std::clamp(setting["duration"].as_number(), 0.0, 65'535.0) : kUsualWarning;
    return Later{expr::to_integer(seconds * expr::kSecond), false};
  }

 private:
  /// In seconds.
  static constexpr double kUsualWarning = 240;

  std::string topic_;
  Value main_;
};

}  // namespace

std::unique_ptr<Device> make_zigbee_device(const std::string& base, const ZigbeePart& part, expr::Millis started_at) {
  if (is_text(part.main["type"], "scene") ||
      (is_text(part.main["name"], "warning") && is_text(part.main["type"], "composite")))
    return std::make_unique<ZigbeeOrder>(base, part);
  return std::make_unique<ZigbeeDevice>(base, part, started_at);
}

void read_zigbee_look(const Value& body, Attributes& attributes) {
  for (const char* name : {"brightness", "color_temp", "color"})
    attributes.add(name, Feature{name}.read(body[name], body["color_mode"]));
  if (body["color_mode"].is_string())
    attributes.add("color_mode", color_mode_of(is_text(body["color_mode"], "color_temp")));
}

Value zigbee_look(const Value& setting) {
  constexpr double kFewestKelvin = 1'000;
  Attributes converted{setting};
  if (setting["brightness"].is_number())
    converted.add("brightness", Feature{"brightness"}.write(setting["brightness"]));
  // Anything else is in the bridge's own terms already.
  if (expr::to_number(setting["color_temp"]) >= kFewestKelvin)
    converted.add("color_temp", reciprocal_million(setting["color_temp"]));
  if (setting["color"].is_string()) converted.add("color", Feature{"color"}.write(setting["color"]));
  return converted.take();
}

}  // namespace lamplighter::adapters::mqtt
