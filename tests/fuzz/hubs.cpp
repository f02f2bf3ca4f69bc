// Each line of an input is one message from a hub. But `!JSON` is written to every device, `+` lets
// a minute pass, and `-` drops the connection.

#include "adapters/home_assistant/session.hpp"
#include "adapters/mqtt/session.hpp"
#include "adapters/vera/session.hpp"
#include "expr/text/unicode.hpp"
#include "fuzz/rig.hpp"
#include "fuzz/targets.hpp"

namespace lamplighter::fuzz {
namespace {

struct Hub {
  std::function<void()> connect;
  std::function<void()> disconnect;
  std::function<void(std::string_view line)> hear;
  std::function<void()> keep_time;
  std::function<void(const std::string& id, const expr::Value& setting)> command;
};

bool play(Rig& rig, const Hub& hub, std::string_view input) {
  rig.on_effect = [&](const engine::Effect& effect) {
    if (const auto* command = std::get_if<engine::Command>(&effect))
      hub.command(rig.engine().core().id_of(command->entity).substr(4), command->setting);
  };
  hub.connect();
  for (const std::string_view line : lines_of(input)) {
    if (line.starts_with('!')) {
      rig.command_all(line.substr(1));
    } else if (line != "+" && line != "-") {
      hub.hear(line);
    }
    rig.advance(line == "+" ? expr::kMinute : 100);
    hub.keep_time();
    if (!rig.take_loss() && line != "-") continue;
    hub.disconnect();
    hub.connect();
  }
  rig.settle();
  rig.check_records();
  return rig.engine().core().entity_count() > rig.engine().house().entities.size() + 1;
}

/// Acknowledges what it is asked.
struct Broker final : adapters::mqtt::Wire {
  void publish(const adapters::mqtt::Message& /*message*/) override {}
  void subscribe(const std::vector<std::string>& /*filters*/) override { ++subscribing; }
  void unsubscribe(const std::string& /*filter*/) override { ++unsubscribing; }

  int subscribing = 0;
  int unsubscribing = 0;
};

}  // namespace

/// A message is `TOPIC|PAYLOAD`, after a `*` if it is retained.
bool mqtt(std::string_view input) {
  static const auto house = load_house("mqtt");
  Rig rig{house};
  Broker broker;
  adapters::mqtt::Session session{house->adapters[0], rig, rig, broker};
  rig.on_outcome = [&](const engine::Outcome& outcome) { session.observe(outcome); };
  session.attach(rig.now());
  const auto hear = [&](std::string_view line) {
    const bool is_retained = line.starts_with('*');
    line.remove_prefix(is_retained ? 1 : 0);
    const std::string_view topic = line.substr(0, line.find('|'));
    // The library refuses a topic that is not UTF-8.
    session.on_message(
        {expr::repair_utf8(topic), std::string{line.substr(std::min(topic.size() + 1, line.size()))}, is_retained},
        rig.now());
  };
  const auto keep_time = [&] {
    for (; broker.subscribing > 0; --broker.subscribing) session.on_subscribed({});
    for (; broker.unsubscribing > 0; --broker.unsubscribing) session.on_unsubscribed(rig.now());
    session.on_time(rig.now());
  };
  return play(rig,
              {[&] { session.on_connected(); },
               [&] {
                 session.on_disconnected();
                 broker.subscribing = broker.unsubscribing = 0;
               },
               hear, keep_time,
               [&](const std::string& id, const expr::Value& setting) { session.command(id, setting, rig.now()); }},
              input);
}

bool home_assistant(std::string_view input) {
  static const auto house = load_house("home_assistant");
  Rig rig{house};
  adapters::hass::Session session{"hub", "token", expr::kHour, rig, [](const std::string& /*text*/) {}};
  session.attach(house->adapters[0]);
  return play(
      rig,
      {[&] { session.on_connecting(rig.now().steady); }, [&] { session.on_disconnected(); },
       [&](std::string_view line) { session.on_text(line, rig.now().steady); },
       [&] { session.on_time(rig.now().steady); },
       [&](const std::string& id, const expr::Value& setting) { session.command(id, setting, rig.now().steady); }},
      input);
}

/// A message answers the poll, or after a `>` the action, if one is under way.
bool vera(std::string_view input) {
  using Lane = adapters::vera::Session::Lane;
  static const auto house = load_house("vera");
  Rig rig{house};
  std::set<Lane> asked;
  adapters::vera::Session session{
      0, rig, [&](Lane lane, const std::string& /*query*/, engine::Millis /*timeout*/) { asked.insert(lane); }};
  const auto hear = [&](std::string_view line) {
    const Lane lane = line.starts_with('>') ? Lane::action : Lane::poll;
    if (asked.erase(lane) > 0)
      session.on_reply(lane, {.body = std::string{line.substr(lane == Lane::action ? 1 : 0)}}, {}, rig.now().steady);
  };
  const auto connect = [&] {
    asked.clear();
    session.on_connecting(rig.now().steady);
    session.on_time(rig.now().steady);
  };
  return play(rig,
              {connect, [&] { session.on_disconnected(); }, hear, [&] { session.on_time(rig.now().steady); },
               [&](const std::string& id, const expr::Value& setting) { session.command(id, setting); }},
              input);
}

}  // namespace lamplighter::fuzz
