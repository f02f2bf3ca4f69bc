#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/devices/shelly.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

constexpr auto kFirstComponents = std::to_array<Shelly::Component>({
    {"relay", Shelly::Role::relay, "switch", "relay"},
    {"light", Shelly::Role::light, "light", "light", "brightness color_temp transition"},
    {"white", Shelly::Role::light, "light", "white", "brightness transition"},
    {"color", Shelly::Role::light, "light", "color", "brightness color color_temp transition"},
    {"cover", Shelly::Role::cover, "cover", "roller", "position stop"},
    {"button", Shelly::Role::button, "button", "input_event"},
    {"input", Shelly::Role::input, "binary_sensor", "input"},
    {"emeter", Shelly::Role::meter, "power", "emeter"},
    {"temperature", Shelly::Role::sensor, "temperature", "temperature"},
    {"humidity", Shelly::Role::sensor, "humidity", "humidity"},
    {"flood", Shelly::Role::sensor, "leak", "flood"},
    {"smoke", Shelly::Role::sensor, "smoke", "smoke"},
    {"door", Shelly::Role::sensor, "door", "state"},
});

class FirstShelly final : public Shelly {
 public:
  explicit FirstShelly(const config::Entity& entity)
      : Shelly{entity, kFirstComponents},
        base_{sleeps_ ? fmt::format("{}/sensor/{}", prefix_, component_.own)
                      : fmt::format("{}/{}/{}", prefix_, component_.own, text_of(channel_))} {
    const auto listen = [&](std::initializer_list<const char*> leaves) {
      for (const char* leaf : leaves) traits.topics.push_back(base_ + leaf);
    };
    switch (component_.role) {
      case Role::relay: listen({"", "/power", "/energy"}); break;
      case Role::light: listen({"/status", "/power", "/energy"}); break;
      case Role::cover: listen({"", "/pos", "/power", "/energy"}); break;
      case Role::meter: listen({"/power", "/total", "/voltage", "/current"}); break;
      case Role::button:
      case Role::input:
      case Role::sensor: listen({""});
    }
    if (traits.is_button || sleeps_) traits.topics.push_back(prefix_ + "/sensor/battery");
    sleeps_ |= traits.is_button && prefix_.starts_with("shellies/shellybutton");
    if (!sleeps_) traits.questions = {{prefix_ + "/command", "update"}};
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    if (message.payload.empty()) return {};
    if (message.topic == traits.topics.front()) return presence(delivery);
    const std::string leaf = message.topic == base_ ? "" : message.topic.substr(message.topic.rfind('/') + 1);
    if (leaf == "status") return read_light(delivery.object());
    if (leaf == "pos") return read_position(delivery.payload());
    if (!leaf.empty()) return read_measure(leaf, delivery.payload());
    if (traits.is_button) return read_press(delivery);
    if (component_.role == Role::cover) return read_motion(delivery.text());
    if (!component_.name.starts_with("temp") && component_.name != "humidity")
      return {.state = delivery.text() != "overpower" && switch_state(delivery.payload()), .is_report = true};
    // A failed reading is 999.
    const Value number = number_of(delivery.payload());
    if (number.is_null()) throw Unreadable{expr::describe(delivery.payload()) + " is not a number"};
    return {.state = number.as_number() < 900 ? number : Value::unknown(), .is_report = true};
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    check_takes(setting);
    const bool on = expr::to_truth(setting["state"]);
    if (expr::to_truth(setting["stop"])) return {{base_ + "/command", "stop"}};
    if (!setting["position"].is_null()) {
      if (is_uncalibrated_) throw expr::Error{"it is not calibrated, so it takes no position"};
      return {{base_ + "/command/pos", text_of(scaled(setting["position"], 1))}};
    }
    if (!setting["state"].is_bool() && setting["color"].is_null() && setting["color_temp"].is_null())
      throw expr::Error{"it must be told on or off"};
    if (component_.role == Role::cover) return {{base_ + "/command", on ? "open" : "close"}};
    if (setting.members().size() == 1 && setting["state"].is_bool()) return {{base_ + "/command", on ? "on" : "off"}};
    return {{base_ + "/set", expr::to_json(light_command(setting))}};
  }

  void resume(const Value& attributes) override {
    has_position_ = attributes["position"].is_number();
    is_coloured_ = attributes["color"].is_string() && !is_text(attributes["color_mode"], "white");
    if (!traits.is_button) return;
    sleeps_ |= !attributes["battery"].is_null();
    if (sleeps_) count_ = attributes["count"];
  }

  void lose_track() override {
    if (!sleeps_) count_ = {};
  }

 private:
  News read_measure(const std::string& leaf, const Value& payload) {
    News news;
    // `energy` counts watt-minutes, and `total` watt-hours.
    if (leaf == "energy" || leaf == "total") {
      news.attributes.put("energy", scaled(payload, leaf == "total" ? 0.001 : 1.0 / 60'000, 3));
    } else {
      news.attributes.put(leaf, number_of(payload));
    }
    sleeps_ |= leaf == "battery";
    news.is_report = leaf == "power" && component_.role == Role::meter;
    if (news.is_report) news.state = or_unknown(number_of(payload));
    return news;
  }

  News read_position(const Value& payload) {
    News news = at_position(payload);
    has_position_ = news.is_report;
    is_uncalibrated_ = !has_position_;
    if (is_uncalibrated_) news.attributes.put("position", {});
    // It then knows only which way it last went.
    news.attributes.put("inexact", is_uncalibrated_ ? Value{true} : Value{});
    return news;
  }

  [[nodiscard]] News read_motion(std::string_view word) const {
    if (word != "open" && word != "close" && word != "stop")
      throw Unreadable{expr::describe(word) + " is not what a cover does"};
    News news;
    if (!has_position_ && word != "stop") news = {.state = word == "open", .is_report = true};
    if (has_position_ || word == "stop")
      news.attributes.put("moving", word == "open" ? "opening" : word == "close" ? "closing" : Value{});
    return news;
  }

  News read_light(const Value& status) {
    is_coloured_ = is_text(status["mode"], "color");
    News news{.state = status["ison"], .is_report = true, .by = actor_of(status["source"])};
    news.attributes.add("brightness", number_of(status[is_coloured_ ? "gain" : "brightness"]))
        .add("color", colour_from_rgb(status["red"], status["green"], status["blue"]))
        .add("color_temp", number_of(status["temp"]));
    if (!status["temp"].is_null() && !status["red"].is_null())
      news.attributes.add("color_mode", color_mode_of(!is_coloured_));
    return news;
  }

  [[nodiscard]] Value light_command(const Value& setting) const {
    constexpr double kLongestTransition = 5'000;
    const bool is_white = !setting["color_temp"].is_null();
    const bool is_coloured = !is_white && (is_coloured_ || !setting["color"].is_null());
    Attributes body;
    body.add("turn", setting["state"].is_bool() && !setting["state"].as_bool() ? "off" : "on");
    if (component_.name == "color" && (is_white || !setting["color"].is_null()))
      body.add("mode", is_white ? "white" : "color");
    if (is_coloured && !setting["color"].is_null()) {
      const auto [red, green, blue] = rgb_of(setting["color"]);
      body.add("red", red).add("green", green).add("blue", blue).add("white", 0);
    }
    body.add("temp", scaled(setting["color_temp"], 1))
        .add(is_coloured ? "gain" : "brightness", from_percent(setting["brightness"], 100));
    if (const Value length = scaled(setting["transition"], 1'000); length.is_number())
      body.add("transition", std::clamp(length.as_number(), 0.0, kLongestTransition));
    return body.take();
  }

  /// The last event is sent again and again, so only a new count is a press. One on a battery wakes for a press.
  News read_press(Delivery& delivery) {
    const Value count = delivery.object()["event_cnt"];
    const Value earlier = std::exchange(count_, count);
    const std::string event = text_of(delivery.object()["event"]);
    if (event.empty() || same_data(earlier, count) || (delivery.is_answer && earlier.is_null() && !sleeps_)) return {};
    const char* word = event == "S"     ? "single"
                       : event == "SS"  ? "double"
                       : event == "SSS" ? "triple"
                       : event == "L"   ? "long"
                                        : nullptr;
    News news{.state = word != nullptr ? Value{word} : Value{event}, .is_report = true};
    if (sleeps_) news.attributes.add("count", count);
    return news;
  }

  std::string base_;
  Value count_;
  bool has_position_ = false;
  bool is_uncalibrated_ = false;
  bool is_coloured_ = false;
};

}  // namespace

std::unique_ptr<Device> make_first_shelly(const config::Entity& entity) {
  return std::make_unique<FirstShelly>(entity);
}

}  // namespace lamplighter::adapters::mqtt
