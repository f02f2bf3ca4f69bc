#include "adapters/protocols.hpp"

#include <fmt/core.h>

#include <set>

#include "adapters/home_assistant/session.hpp"
#include "adapters/mqtt/session.hpp"
#include "adapters/vera/session.hpp"
#include "expr/convert.hpp"

namespace lamplighter::test {
namespace {

using adapters::Adapter;
using adapters::Reporter;
using expr::Millis;
using expr::Value;

std::string_view take_word(std::string_view& line, char separator = ' ') {
  const std::string_view word = line.substr(0, line.find(separator));
  line.remove_prefix(std::min(word.size() + 1, line.size()));
  return word;
}

Millis duration_or(const Value& setting, Millis usual) {
  return setting.is_null() ? usual : expr::to_integer(setting.as_number());
}

/// A message is `TOPIC|PAYLOAD`, after a `*` if it is retained. Subscriptions are granted.
class Mqtt final : public Protocol, adapters::mqtt::Wire {
 public:
  Mqtt(const config::Adapter& settings, adapters::Port& port, Reporter& reporter, const engine::Now& now)
      : now_{now}, session_{settings, port, reporter, *this} {}

  void attach(const config::Adapter& /*settings*/) override { session_.attach(now_); }
  void connect() override {
    is_connected_ = true;
    session_.on_connected();
  }
  void disconnect() override {
    is_connected_ = false;
    subscribing_ = unsubscribing_ = 0;
    session_.on_disconnected();
  }
  void hear(std::string_view line) override {
    const bool is_retained = line.starts_with('*');
    line.remove_prefix(is_retained ? 1 : 0);
    const std::string topic{take_word(line, '|')};
    session_.on_message({topic, std::string{line}, is_retained}, now_);
  }
  Millis keep_time() override {
    session_.on_time(now_);
    for (; subscribing_ > 0; --subscribing_) session_.on_subscribed({});
    for (; unsubscribing_ > 0; --unsubscribing_) session_.on_unsubscribed(now_);
    return session_.next_deadline();
  }
  void command(const std::string& id, const Value& setting) override { session_.command(id, setting, now_); }
  void send(const engine::Outgoing& /*outgoing*/, const Adapter::OnSent& /*done*/) override {
    throw expr::Error{"a `publish` goes straight to the socket, so no transcript can show it"};
  }
  void observe(const engine::Outcome& outcome) override { session_.observe(outcome); }

 private:
  void publish(const adapters::mqtt::Message& message) override {
    if (is_connected_)
      said.push_back(fmt::format("{}{}|{}", message.retained ? "*" : "", message.topic, message.payload));
  }
  void subscribe(const std::vector<std::string>& /*filters*/) override { ++subscribing_; }
  void unsubscribe(const std::string& /*filter*/) override { ++unsubscribing_; }

  const engine::Now& now_;
  adapters::mqtt::Session session_;
  bool is_connected_ = false;
  int subscribing_ = 0;
  int unsubscribing_ = 0;
};

/// A message is the JSON of one WebSocket frame.
class HomeAssistant final : public Protocol {
 public:
  HomeAssistant(const config::Adapter& settings, adapters::Port& port, Reporter& reporter, const engine::Now& now)
      : now_{now},
        port_{port},
        session_{settings.name, expr::to_text(settings.settings["token"]),
                 duration_or(settings.settings["timeout"], expr::kHour), reporter,
                 [this](std::string text) { said.push_back(std::move(text)); }} {}

  void attach(const config::Adapter& settings) override {
    session_.attach(settings);
    session_.follow_shadow(port_.view());
  }
  void connect() override { session_.on_connecting(now_.steady); }
  void disconnect() override { session_.on_disconnected(); }
  void hear(std::string_view line) override { session_.on_text(line, now_.steady); }
  Millis keep_time() override { return session_.on_time(now_.steady); }
  void command(const std::string& id, const Value& setting) override { session_.command(id, setting, now_.steady); }
  void send(const engine::Outgoing& outgoing, const Adapter::OnSent& done) override {
    session_.send(outgoing, done, now_.steady);
  }

 private:
  const engine::Now& now_;
  adapters::Port& port_;
  adapters::hass::Session session_;
};

/// A request is `poll QUERY` or `action QUERY`. Its answer is `poll STATUS BODY`, or `poll failed CAUSE`.
class Vera final : public Protocol {
 public:
  using Lane = adapters::vera::Session::Lane;

  Vera(const config::Adapter& settings, Reporter& reporter, const engine::Now& now)
      : now_{now},
        session_{duration_or(settings.settings["pace"], 0), reporter,
                 [this](Lane lane, const std::string& query, Millis) {
                   asked_.insert(lane);
                   said.push_back((lane == Lane::poll ? "poll " : "action ") + query);
                 }} {}

  void connect() override { session_.on_connecting(now_.steady); }
  void disconnect() override {
    asked_.clear();
    session_.on_disconnected();
  }
  void hear(std::string_view line) override {
    const Lane lane = take_word(line) == "poll" ? Lane::poll : Lane::action;
    if (asked_.erase(lane) == 0) throw expr::Error{"no such request is under way"};
    const std::string_view status = take_word(line);
    if (status == "failed") return session_.on_reply(lane, {}, std::string{line}, now_.steady);
    session_.on_reply(lane, {.status = std::stoi(std::string{status}), .body = std::string{line}}, {}, now_.steady);
  }
  Millis keep_time() override { return session_.on_time(now_.steady); }
  void command(const std::string& id, const Value& setting) override { session_.command(id, setting); }
  void send(const engine::Outgoing& outgoing, const Adapter::OnSent& done) override {
    session_.call(outgoing.fields, done);
  }

 private:
  const engine::Now& now_;
  std::set<Lane> asked_;
  adapters::vera::Session session_;
};

}  // namespace

std::unique_ptr<Protocol> make_protocol(const config::Adapter& settings, adapters::Port& port, Reporter& reporter,
                                        const engine::Now& now) {
  if (settings.type == "mqtt") return std::make_unique<Mqtt>(settings, port, reporter, now);
  if (settings.type == "home_assistant") return std::make_unique<HomeAssistant>(settings, port, reporter, now);
  if (settings.type == "vera") return std::make_unique<Vera>(settings, reporter, now);
  throw expr::Error{"the house's first adapter has no session"};
}

}  // namespace lamplighter::test
