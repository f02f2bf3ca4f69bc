#include <array>

#include "adapters/kit/colour.hpp"
#include "adapters/mqtt/devices/shelly.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

/// For what takes commands, `own` starts its methods. For the rest it is the member that has the state.
constexpr auto kRpcComponents = std::to_array<Shelly::Component>({
    {"relay", Shelly::Role::relay, "switch", "Switch"},
    {"light", Shelly::Role::light, "light", "Light", "brightness transition"},
    {"rgb", Shelly::Role::light, "light", "RGB", "brightness color transition"},
    {"rgbw", Shelly::Role::light, "light", "RGBW", "brightness color transition"},
    {"cct", Shelly::Role::light, "light", "CCT", "brightness color_temp transition"},
    {"rgbcct", Shelly::Role::light, "light", "RGBCCT", "brightness color color_temp transition"},
    {"cover", Shelly::Role::cover, "cover", "Cover", "position stop"},
    {"button", Shelly::Role::button, "button"},
    {"input", Shelly::Role::input, "binary_sensor", "state"},
    {"em", Shelly::Role::meter, "power", "total_act_power"},
    {"em1", Shelly::Role::meter, "power", "act_power"},
    {"pm1", Shelly::Role::meter, "power", "apower"},
    {"temperature", Shelly::Role::sensor, "temperature", "tC"},
    {"humidity", Shelly::Role::sensor, "humidity", "rh"},
    {"flood", Shelly::Role::sensor, "leak", "alarm"},
    {"smoke", Shelly::Role::sensor, "smoke", "alarm"},
});

/// With both kinds of notification on, each change comes twice, in either order.
constexpr expr::Millis kTwinGap = 500;

class RpcShelly final : public Shelly {
 public:
  explicit RpcShelly(const config::Entity& entity)
      : Shelly{entity, kRpcComponents},
        key_{(traits.takes_commands ? expr::to_lower(component_.own)
              : traits.is_button    ? "input"
                                    : std::string{component_.name}) +
             ':' + text_of(channel_)},
        companion_{sleeps_                             ? "devicepower:0"
                   : component_.name.starts_with("em") ? std::string{component_.name} + "data:" + text_of(channel_)
                                                       : ""} {
    traits.topics.push_back(prefix_ + "/events/rpc");
    if (traits.is_button) return;
    traits.topics.insert(traits.topics.end(), {prefix_ + "/status/" + key_, caller() + "/rpc"});
    if (!companion_.empty()) traits.topics.push_back(prefix_ + "/status/" + companion_);
    if (component_.name == "temperature") traits.description = Attributes{traits.description}.add("unit", "°C").take();
    traits.questions = {call("Shelly.GetStatus", {})};
  }

  News hear(Delivery& delivery) override {
    const Message& message = delivery.message;
    if (message.payload.empty()) return {};
    if (message.topic == traits.topics.front()) return presence(delivery);
    const Value& body = delivery.object();
    if (traits.is_button) return read_press(body["params"]["events"]);
    if (body["error"].is_object())
      return {.refusal =
                  same_data(body["id"], request_id()) ? "it answered " + expr::describe(body["error"]["message"]) : ""};
    const bool is_whole = !message.topic.ends_with("/rpc");
    const auto part = [&](const std::string& key) {
      return !is_whole                            ? body[body["result"].is_null() ? "params" : "result"][key]
             : message.topic.ends_with('/' + key) ? body
                                                  : Value{};
    };
    News news = traits.takes_commands ? read_output(part(key_)) : read_sensor(part(key_));
    add_measures(part(key_), news.attributes);
    if (!companion_.empty()) add_measures(part(companion_), news.attributes);
    // `source` stays in each later whole status, so there it says something only with a change.
    if (!is_whole && body["result"].is_null()) news.by = actor_of(part(key_)["source"]);
    if (news.state.is_null()) return news;
    const bool differs = !same_data(std::exchange(last_, news.state), news.state);
    const bool is_twin = !differs && is_whole != was_whole_ && delivery.at - heard_at_ < kTwinGap;
    news.is_report = news.is_report && (differs || ((!is_whole || sleeps_) && !is_twin));
    was_whole_ = is_whole;
    heard_at_ = news.is_report && !message.retained ? delivery.at : config::kLongAgo;
    if (differs) news.by = actor_of(part(key_)["source"]);
    return news;
  }

  std::vector<Message> command(const Value& setting, const Value& /*last*/) override {
    check_takes(setting);
    const bool on = setting["state"].is_null() || expr::to_truth(setting["state"]);
    Attributes parameters;
    parameters.add("id", channel_);
    if (expr::to_truth(setting["stop"])) return {call("Cover.Stop", parameters.take())};
    if (!setting["position"].is_null())
      return {call("Cover.GoToPosition", parameters.add("pos", scaled(setting["position"], 1)).take())};
    if (!setting["state"].is_bool() && setting["color"].is_null() && setting["color_temp"].is_null())
      throw expr::Error{"it must be told on or off"};
    if (component_.role == Role::cover) return {call(on ? "Cover.Open" : "Cover.Close", parameters.take())};
    parameters.add("on", on).add("brightness", from_percent(setting["brightness"], 100));
    parameters.add("ct", scaled(setting["color_temp"], 1));
    const bool is_coloured = !setting["color"].is_null() && setting["color_temp"].is_null();
    if (is_coloured) {
      const auto [red, green, blue] = rgb_of(setting["color"]);
      parameters.add("rgb", Value::array({red, green, blue}))
          .add("white", component_.name == "rgbw" ? Value{0} : Value{});
    }
    if (component_.name == "rgbcct" && (is_coloured || !setting["color_temp"].is_null()))
      parameters.add("mode", is_coloured ? "rgb" : "cct");
    if (const Value length = number_of(setting["transition"]); length.is_number())
      parameters.add("transition_duration", std::max(length.as_number(), 0.5));
    return {call(std::string{component_.own} + ".Set", parameters.take())};
  }

 private:
  /// The device answers on this topic, with `/rpc` after it.
  [[nodiscard]] std::string caller() const { return prefix_ + "/lamplighter"; }
  /// Tells its answers from those to the other channels.
  [[nodiscard]] Value request_id() const { return channel_.as_number() + 1; }

  [[nodiscard]] Message call(const std::string& method, const Value& parameters) const {
    Attributes request;
    request.add("id", request_id()).add("src", caller()).add("method", method).add("params", parameters);
    return {prefix_ + "/rpc", expr::to_json(request.take())};
  }

  /// A notification has only what changed.
  News read_output(const Value& status) {
    News news = at_position(status["current_pos"]);
    if (status["output"].is_bool()) news.state = status["output"];
    if (status["pos_control"].is_bool()) {
      is_uncalibrated_ = !status["pos_control"].as_bool();
      // It then knows only which way it last went.
      news.attributes.put("inexact", is_uncalibrated_ ? Value{true} : Value{});
      if (is_uncalibrated_) news.attributes.put("position", {});
    }
    if (const std::string word = text_of(status["state"]); !word.empty()) {
      if (word == "open" || word == "closed") news.state = word == "open";
      if (word == "opening" && is_uncalibrated_) news.state = true;
      news.attributes.put("moving", word.ends_with("ing") ? Value{word} : Value{});
    }
    news.is_report = !news.state.is_null() || status["brightness"].is_number();
    const expr::Items& rgb = status["rgb"].items();
    if (rgb.size() == 3) news.attributes.add("color", colour_from_rgb(rgb[0], rgb[1], rgb[2]));
    if (status["mode"].is_string()) news.attributes.add("color_mode", color_mode_of(is_text(status["mode"], "cct")));
    news.attributes.add("brightness", number_of(status["brightness"])).add("color_temp", number_of(status["ct"]));
    return news;
  }

  [[nodiscard]] News read_sensor(const Value& status) const {
    const Value* state = status.is_object() ? status.as_object().find(component_.own) : nullptr;
    return state == nullptr ? News{} : News{.state = or_unknown(*state), .is_report = true};
  }

  static void add_measures(const Value& status, Attributes& attributes) {
    for (const char* name : {"apower", "act_power", "total_act_power"})
      attributes.add("power", number_of(status[name]));
    for (const Value* watt_hours : {&status["aenergy"]["total"], &status["total_act"], &status["total_act_energy"]})
      attributes.add("energy", scaled(*watt_hours, 0.001, 3));
    attributes.add("voltage", number_of(status["voltage"])).add("current", number_of(status["current"]));
    attributes.add("current", number_of(status["total_current"]))
        .add("battery", number_of(status["battery"]["percent"]));
  }

  [[nodiscard]] News read_press(const Value& events) const {
    constexpr std::string_view kPush = "_push";
    for (const Value& each : events.items()) {
      const std::string event = text_of(each["event"]);
      if (is_text(each["component"], key_) && event.ends_with(kPush))
        return {.state = event.substr(0, event.size() - kPush.size()), .is_report = true};
    }
    return {};
  }

  std::string key_;
  /// The component that has its battery or its energy.
  std::string companion_;
  Value last_;
  bool is_uncalibrated_ = false;
  bool was_whole_ = false;
  expr::Millis heard_at_ = config::kLongAgo;
};

}  // namespace

std::unique_ptr<Device> make_rpc_shelly(const config::Entity& entity) { return std::make_unique<RpcShelly>(entity); }

}  // namespace lamplighter::adapters::mqtt
