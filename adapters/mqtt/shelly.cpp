// A relay, dimmer, cover or button of a Shelly. The first generation has a topic for each value;
// the later ones speak JSON-RPC.

#include <fmt/core.h>

#include "adapters/mqtt/device.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

enum class Part : std::uint8_t { relay, light, cover, button };

class Shelly : public Device {
 protected:
  explicit Shelly(const config::Entity& entity)
      : prefix_{text_of(entity.settings["shelly"])},
        channel_{entity.settings["channel"].is_null() ? Value{0} : entity.settings["channel"]},
        part_{entity.domain->kind == config::EntityKind::button   ? Part::button
              : entity.domain->kind == config::EntityKind::dimmer ? Part::light
              : is_text(entity.settings["class"], "cover")        ? Part::cover
                                                                  : Part::relay} {
    traits.is_button = part_ == Part::button;
    traits.takes_commands = !traits.is_button;
    traits.topics = {prefix_ + "/online"};
    if (traits.is_button) traits.initial = "";
    const Value& stated = entity.settings["class"];
    traits.description = describe_as(stated.is_null() ? pick("switch", "light", "cover", "button") : text_of(stated),
                                     traits.takes_commands);
  }

  [[nodiscard]] std::string pick(const char* relay, const char* light, const char* cover, const char* button) const {
    return std::array{relay, light, cover, button}[static_cast<std::size_t>(part_)];
  }

  void check_takes(const Value& setting) const {
    for (const auto& [key, value] : setting.members()) {
      if (key.as_text() != "state" && key.as_text() != pick("state", "brightness", "position", "state"))
        throw expr::Error{"this Shelly takes no " + expr::describe(key)};
    }
  }

  static News at_position(const Value& position) {
    // One that is not calibrated says -1.
    if (!position.is_number() || position.as_number() < 0) return {};
    News news{.state = position.as_number() > 0, .is_report = true};
    news.attributes.add("position", position);
    return news;
  }

  std::string prefix_;
  Value channel_;
  Part part_;
};

class FirstShelly final : public Shelly {
 public:
  explicit FirstShelly(const config::Entity& entity)
      : Shelly{entity},
        base_{fmt::format("{}/{}/{}", prefix_, pick("relay", "light", "roller", "input_event"), text_of(channel_))} {
    traits.topics.push_back(part_ == Part::light ? base_ + "/status" : base_);
    if (part_ == Part::cover) traits.topics.push_back(base_ + "/pos");
    if (!traits.is_button) traits.topics.insert(traits.topics.end(), {base_ + "/power", base_ + "/energy"});
    traits.questions = {{prefix_ + "/command", "update"}};
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    if (message.payload.empty()) return {};
    if (message.topic == traits.topics.front()) return {.online = message.payload == "true"};
    const std::string leaf = message.topic.substr(base_.size());
    News news;
    if (leaf == "/power") {
      news.attributes.put("power", number_of(delivery.payload()));
    } else if (leaf == "/energy") {
      // It counts watt-minutes.
      news.attributes.put("energy", scaled(delivery.payload(), 1.0 / 60'000, 3));
    } else if (leaf == "/pos") {
      news = at_position(delivery.payload());
      has_position_ = news.is_report;
    } else if (leaf == "/status") {
      news = {.state = delivery.object()["ison"], .is_report = true};
      news.attributes.add("brightness", number_of(delivery.object()["brightness"]));
    } else if (part_ == Part::button) {
      news = read_press(delivery);
    } else if (part_ == Part::cover) {
      if (!has_position_ && message.payload != "stop") news = {.state = message.payload == "open", .is_report = true};
    } else {
      news = {.state = message.payload == "overpower" ? Value{false} : switch_state(delivery.payload()),
              .is_report = true};
      if (news.state.is_null()) throw expr::Error{expr::describe(delivery.payload()) + " is neither on nor off"};
    }
    return news;
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    check_takes(setting);
    const bool on = expr::to_truth(setting["state"]);
    if (!setting["position"].is_null()) return {{base_ + "/command/pos", text_of(scaled(setting["position"], 1))}};
    if (part_ == Part::cover) return {{base_ + "/command", on ? "open" : "close"}};
    if (setting["brightness"].is_null()) return {{base_ + "/command", on ? "on" : "off"}};
    return {{base_ + "/set",
             expr::to_json(Value::object({{"turn", "on"}, {"brightness", from_percent(setting["brightness"], 100)}}))}};
  }

  void lose_track() override { count_ = {}; }

 private:
  /// The last event is sent again and again, so only a new count is a press.
  News read_press(Delivery& delivery) {
    const Value count = delivery.object()["event_cnt"];
    const Value earlier = std::exchange(count_, count);
    const std::string event = text_of(delivery.object()["event"]);
    if (event.empty() || same_data(earlier, count) || (delivery.is_answer && earlier.is_null())) return {};
    const char* word = event == "S"     ? "single"
                       : event == "SS"  ? "double"
                       : event == "SSS" ? "triple"
                       : event == "L"   ? "long"
                                        : nullptr;
    return {.state = word != nullptr ? Value{word} : Value{event}, .is_report = true};
  }

  std::string base_;
  Value count_;
  bool has_position_ = false;
};

class LaterShelly final : public Shelly {
 public:
  explicit LaterShelly(const config::Entity& entity)
      : Shelly{entity}, component_{pick("switch", "light", "cover", "input") + ':' + text_of(channel_)} {
    traits.topics.push_back(prefix_ + "/events/rpc");
    if (traits.is_button) return;
    traits.topics.insert(traits.topics.end(), {prefix_ + "/status/" + component_, caller() + "/rpc"});
    traits.questions = {call("Shelly.GetStatus", {})};
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    if (message.payload.empty()) return {};
    if (message.topic == traits.topics.front()) return {.online = message.payload == "true"};
    const Value& body = delivery.object();
    if (traits.is_button) return read_press(body["params"]["events"]);
    if (body["error"].is_object()) throw expr::Error{"it refused a command: " + text_of(body["error"]["message"])};
    const bool is_whole = !message.topic.ends_with("/rpc");
    News news = read_status(is_whole ? body : body[body["result"].is_null() ? "params" : "result"][component_]);
    // With both kinds of notification on, each change comes twice.
    const bool differs = !news.state.is_null() && !same_data(std::exchange(last_, news.state), news.state);
    news.is_report = news.is_report && (differs || !is_whole);
    return news;
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    check_takes(setting);
    const bool on = expr::to_truth(setting["state"]);
    Attributes parameters;
    parameters.add("id", channel_);
    if (!setting["position"].is_null())
      return {call("Cover.GoToPosition", parameters.add("pos", scaled(setting["position"], 1)).take())};
    if (part_ == Part::cover) return {call(on ? "Cover.Open" : "Cover.Close", parameters.take())};
    parameters.add("on", on).add("brightness", from_percent(setting["brightness"], 100));
    return {call(part_ == Part::light ? "Light.Set" : "Switch.Set", parameters.take())};
  }

 private:
  /// The device answers on this topic, with `/rpc` after it.
  [[nodiscard]] std::string caller() const { return prefix_ + "/lamplighter"; }

  [[nodiscard]] Message call(const char* method, const Value& parameters) const {
    return {prefix_ + "/rpc",
            expr::to_json(
                Attributes{}.add("id", 1).add("src", caller()).add("method", method).add("params", parameters).take())};
  }

  /// A notification has only what changed.
  static News read_status(const Value& status) {
    News news = at_position(status["current_pos"]);
    if (status["output"].is_bool()) news.state = status["output"];
    if (is_text(status["state"], "open") || is_text(status["state"], "closed"))
      news.state = is_text(status["state"], "open");
    news.is_report = !news.state.is_null() || status["brightness"].is_number();
    news.attributes.add("brightness", number_of(status["brightness"]))
        .add("power", number_of(status["apower"]))
        .add("energy", scaled(status["aenergy"]["total"], 0.001, 3))
        .add("voltage", number_of(status["voltage"]))
        .add("current", number_of(status["current"]));
    return news;
  }

  [[nodiscard]] News read_press(const Value& events) const {
    constexpr std::string_view kPush = "_push";
    for (const Value& each : events.items()) {
      const std::string event = text_of(each["event"]);
      if (is_text(each["component"], component_) && event.ends_with(kPush))
        return {.state = event.substr(0, event.size() - kPush.size()), .is_report = true};
    }
    return {};
  }

  std::string component_;
  Value last_;
};

}  // namespace

std::unique_ptr<Device> make_shelly(const config::Entity& entity) {
  if (text_of(entity.settings["shelly"]).starts_with("shellies/")) return std::make_unique<FirstShelly>(entity);
  return std::make_unique<LaterShelly>(entity);
}

}  // namespace lamplighter::adapters::mqtt
