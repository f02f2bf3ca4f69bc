// The adapter's keys, and the joining of its session to a connection.

#include "adapters/mqtt/mqtt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "adapters/kit/uplink.hpp"
#include "adapters/mqtt/client.hpp"
#include "adapters/mqtt/filters.hpp"
#include "adapters/mqtt/session.hpp"
#include "adapters/mqtt/supervisor.hpp"

namespace lamplighter::adapters {
namespace mqtt {
namespace {

using config::Is;
using expr::Error;

constexpr std::string_view kSchemes = "mqtt mqtts";

bool is_supervised(const Value& settings) { return is_text(settings["url"], kSupervisorUrl); }

Login login_from(const Value& settings, bool is_survey) {
  const net::Url url = checked_url(settings, kSchemes);
  return {.endpoint = url.endpoint,
          .trust = trust_from(settings),
          .cert_file = text_of(settings["cert_file"]),
          .key_file = text_of(settings["key_file"]),
          // Two clients with one id throw each other out.
          .client_id = is_survey ? "" : text_of(settings["client_id"]),
          .user = settings["user"].is_null() ? url.user : text_of(settings["user"]),
          .password = settings["password"].is_null() ? url.password : text_of(settings["password"]),
          .version_5 = is_text(settings["protocol"], "5")};
}

class MqttAdapter final : public Adapter, Wire {
 public:
  MqttAdapter(const config::Adapter& adapter, Port& port, net::Loop& loop)
      : loop_{loop},
        settings_{adapter.settings},
        is_survey_{port.is_survey()},
        login_{is_supervised(settings_) ? Login{} : login_from(settings_, is_survey_)},
        qos_{expr::to_int32(expr::to_number(adapter.settings["qos"]))},
        uplink_{adapter.name,
                is_supervised(settings_)
                    ? "the Supervisor's broker"
                    : fmt::format("the broker at {}:{}", login_.endpoint.host, login_.endpoint.port),
                port,
                loop,
                {.connect = [this] { connect(); },
                 .disconnect = [this] { disconnect(); },
                 .wake = [this] { keep_time(); }}},
        session_{adapter, port, uplink_, *this} {}

  void attach() override {
    session_.attach(read_time());
    uplink_.start();
    keep_time();
  }

  void command(const std::string& id, const Value& setting) override { command_device(engine::kNone, id, setting); }
  void command_device(engine::EntityId handle, std::string_view id, const Value& setting) override {
    session_.command(id, setting, read_time(), handle);
    uplink_.wake_at(session_.next_deadline());
  }
  void observe(const engine::Outcome& outcome) override { session_.observe(outcome); }

  void send(const engine::Outgoing& outgoing, OnSent done) override {
    if (outgoing.kind != engine::Outgoing::Kind::publish) return done({}, "a broker has no services; use `publish`");
    if (!uplink_.is_up()) return done({}, uplink_.not_connected());
    const Value& fields = outgoing.fields;
    const Value& payload = fields["payload"];
    const std::string text = payload.is_string() || payload.is_null() ? text_of(payload) : expr::to_json(payload);
    client_->publish({text_of(fields["topic"]), text, expr::to_truth(fields["retain"])},
                     expr::to_int32(expr::to_number(fields["qos"])),
                     [done = std::move(done)](const std::string& error) { done({}, error); });
  }

 private:
  /// The Supervisor is asked each time, since the broker makes up a new password when it is installed again.
  void connect() {
    if (!is_supervised(settings_)) return log_in();
    asking_ = ask_supervisor(loop_, [this](const Value& login, const std::string& problem) {
      if (!problem.empty()) return uplink_.lost(problem, Cure::time);
      try {
        login_ = login_from(Attributes{settings_}.add_all(login).take(), is_survey_);
      } catch (const Error& error) {
        return uplink_.lost(error.what(), Cure::settings);
      }
      log_in();
    });
  }

  void log_in() {
    login_.will = session_.will();
    Client::Events events{
        .connected = [this] { session_.on_connected(); },
        .message =
            [this](Message message) {
              const engine::Now now = read_time();
              session_.on_message(std::move(message), now);
              uplink_.wake_at(session_.on_time(now));
            },
        .subscribed = [this](const std::vector<std::size_t>& refused) { session_.on_subscribed(refused); },
        .unsubscribed =
            [this] {
              session_.on_unsubscribed(read_time());
              keep_time();
            },
        .failed =
            [this](const std::string& problem, Cure cure) {
              session_.on_disconnected();
              uplink_.lost(problem, cure);
            }};
    client_ = std::make_unique<Client>(loop_, login_, std::move(events));
  }

  void disconnect() { client_.reset(); }
  void keep_time() { uplink_.wake_at(session_.on_time(read_time())); }

  void publish(const Message& message) override {
    if (client_) client_->publish(message, qos_);
  }
  void subscribe(const std::vector<std::string>& filters) override { client_->subscribe(filters, qos_); }
  void unsubscribe(const std::string& filter) override { client_->unsubscribe(filter); }

  net::Loop& loop_;
  Value settings_;
  bool is_survey_;
  Login login_;
  int qos_;
  Uplink uplink_;
  Session session_;
  std::unique_ptr<net::Fetch> asking_;
  std::unique_ptr<Client> client_;
};

void check_settings(const Value& settings) {
  const bool is_secure = is_supervised(settings) || checked_url(settings, kSchemes).endpoint.secure;
  for (const char* key : {"ca_file", "verify", "cert_file", "key_file"}) {
    if (!is_secure && !settings[key].is_null()) throw Error{fmt::format("{} is for an mqtts:// address", key)};
  }
  if (settings["cert_file"].is_null() != settings["key_file"].is_null())
    throw Error{"cert_file and key_file go together"};
  if (is_supervised(settings) && (!settings["user"].is_null() || !settings["password"].is_null()))
    throw Error{"the Supervisor gives the user and the password"};
  if (!settings["password"].is_null() && login_from(settings, false).user.empty())
    throw Error{"a password needs a user"};
  if (!settings["qos"].is_null()) config::check_range("qos", settings["qos"]);
  const Value& zigbee = settings["zigbee2mqtt"];
  if (!zigbee.is_null() && !zigbee.is_bool() && (!zigbee.is_string() || config::parse_switch_word(zigbee.as_text())))
    throw Error{"zigbee2mqtt is true, false, or the bridge's base topic"};
  for (const char* key : {"base_topic", "discovery_prefix", "zigbee2mqtt"}) {
    if (!settings[key].is_string()) continue;
    check_topic(key, settings[key].as_text());
    if (settings[key].as_text().ends_with('/')) throw Error{fmt::format("leave out the / at the end of {}", key)};
  }
  if (expr::to_truth(settings["discovery"]) && settings["expose"].is_null() && settings["read_only"].is_null())
    throw Error{"discovery shows what is exposed, and nothing is", 0,
                "list names under `expose`, or write expose: \"*\""};
}

void check_device(const Value& adapter, const config::Entity& device) {
  const Value& settings = device.settings;
  const auto has = [&](const char* key) { return !settings[key].is_null(); };
  const auto allow_only = [&](std::string_view keys, const char* why) {
    const std::vector<std::string_view> allowed = config::words_of(keys);
    for (const auto& [key, value] : settings.members()) {
      if (std::ranges::find(allowed, key.as_text()) == allowed.end())
        throw Error{fmt::format("{} {}", expr::describe(key), why)};
    }
  };
  if (device.native_id() == config::kHealth && !settings.members().empty())
    throw Error{"the id \"system\" is taken by the adapter's health", 0, "give this device another `id`"};
  if (has("tasmota")) {
    allow_only("tasmota channel class value expire_after", "does not go with \"tasmota\"");
  } else if (has("shelly")) {
    allow_only("shelly channel component class expire_after", "does not go with \"shelly\"");
    make_shelly(device);
  } else if (has("topic")) {
    if (has("channel")) throw Error{"a channel is for tasmota or shelly"};
    if (has("component")) throw Error{"a component is for shelly"};
    if (has("command") && !has("command_topic")) throw Error{"a command needs a command_topic"};
  } else if (has("command_topic")) {
    allow_only("command_topic command payload_on payload_off availability_topic initial class",
               "needs a topic to read");
  } else {
    allow_only("", "needs a topic, a command_topic, tasmota or shelly");
    if (!expr::to_truth(adapter["zigbee2mqtt"]) && !expr::to_truth(adapter["read_discovery"]) &&
        device.native_id() != config::kHealth)
      throw Error{"this device needs a topic, a command_topic, tasmota or shelly", 0,
                  "for a Zigbee device, give the adapter `zigbee2mqtt: true`; for one that announces itself, "
                  "`read_discovery: true`"};
  }
  for (const char* key : {"topic", "command_topic", "availability_topic", "tasmota", "shelly"}) {
    if (has(key)) check_topic(key, settings[key].as_text(), key == std::string_view{"topic"});
  }
  const int first = has("tasmota") ? 1 : 0;
  // Shelly counts an add-on's parts from 100, and virtual ones from 200.
  const int last = has("tasmota") ? 32 : 299;
  if (has("channel") && (settings["channel"].as_number() < first || settings["channel"].as_number() > last))
    throw Error{fmt::format("a channel is from {} to {}", first, last)};
  if (has("initial")) config::to_setting(*device.domain, false, settings["initial"]);
}

}  // namespace
}  // namespace mqtt

AdapterType mqtt_type() {
  using config::Is;
  constexpr std::string_view kShown = "switches variables rules";
  return {
      {.type = "mqtt",
       .keys = {{"url",
                 Is::text,
                 "The broker: `mqtt://host:1883`, or with TLS, `mqtts://host:8883`. In the add-on, `supervisor`.",
                 {},
                 true},
                {"user", Is::text, "The name to log in with."},
                {"password", Is::text, "Its password."},
                {"protocol", Is::choice, "The version of MQTT. By default `3.1.1`.", "3.1.1 5"},
                {"client_id", Is::text, "By default a random one."},
                {"qos", Is::integer,
                 "For subscriptions, commands and the engine's own topics: 0 (the default), 1 or 2."},
                kCaFileKey,
                kVerifyKey,
                {"cert_file", Is::text, "The full path of a certificate to log in with."},
                {"key_file", Is::text, "The full path of its key."},
                {"zigbee2mqtt", Is::value, "`true`, or the bridge's base topic: its devices appear by themselves."},
                {"read_discovery", Is::boolean, "Devices that announce themselves to Home Assistant appear here too."},
                {"expose", Is::names, "Switches, variables and rules to show and drive on the broker. `*` is any text.",
                 kShown},
                {"read_only", Is::names, "Those to show but not drive. It overrules `expose`.", kShown},
                {"base_topic", Is::text, "What the engine's own topics start with. By default `lamplighter`."},
                {"discovery", Is::boolean, "Make what is exposed appear in Home Assistant."},
                {"discovery_prefix", Is::text, "By default `homeassistant`."}},
       .device_keys = {{"topic", Is::text, "Where it reports. Without this it is assumed to obey."},
                       {"value", Is::expression,
                        "Its state, or a map of `state` and attributes, from `payload` and `topic`.", "payload topic"},
                       {"command_topic", Is::text, "Where it takes commands."},
                       {"command", Is::expression, "The payload of a command, from `state` and the whole `setting`.",
                        "state setting"},
                       {"payload_on", Is::text, "By default `ON`."},
                       {"payload_off", Is::text, "By default `OFF`."},
                       {"availability_topic", Is::text, "Where it says `online` and `offline`."},
                       {"expire_after", Is::duration, "It is unknown after a silence this long."},
                       {"initial", Is::value, "Its state until it first reports or is commanded."},
                       {"class", Is::text, "What it is, such as `motion`, `temperature`, `lock` or `cover`."},
                       {"tasmota", Is::text, "Instead of topics: a Tasmota device's topic."},
                       {"shelly", Is::text,
                        "Instead of topics: a Shelly's prefix. The first generation's starts with `shellies/`."},
                       {"component", Is::text,
                        "Which part of a Shelly, such as `input`, `rgbw`, `em1` or `temperature`."},
                       {"channel", Is::integer,
                        "Which of its relays or buttons: Tasmota counts from 1, Shelly from 0."}},
       .carries_messages = true,
       .check = mqtt::check_settings,
       .check_device = mqtt::check_device,
       .shows_health = true},
      [](const config::Adapter& settings, Port& port, net::Loop& loop) {
        return std::make_unique<mqtt::MqttAdapter>(settings, port, loop);
      }};
}

}  // namespace lamplighter::adapters
