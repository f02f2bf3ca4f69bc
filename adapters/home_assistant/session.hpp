#pragma once

#include <functional>
#include <map>
#include <set>

#include "adapters/home_assistant/entities.hpp"
#include "adapters/kit/reporter.hpp"

namespace lamplighter::adapters::hass {

/// Home Assistant's WebSocket protocol, over one connection after another. It has no socket and no
/// clock; its times are those of the steady one.
///
/// Home Assistant lets clients in before it has loaded anything, so this waits until it is running,
/// reads the registries, and only then asks for the entities.
class Session {
 public:
  using Send = std::function<void(std::string text)>;

  /// After a silence of `timeout` it pings, and soon after that gives up.
  Session(std::string name, std::string token, Millis timeout, Reporter& reporter, Send send);

  /// The hub's events that rules listen for.
  void listen_for(const std::vector<std::string>& events);
  void on_connecting(Millis now);
  void on_text(std::string_view text, Millis now);
  void on_disconnected();
  /// Does what is due, and returns when to call again.
  Millis on_time(Millis now);

  void command(const std::string& id, const Value& setting, Millis now);
  void send(const engine::Outgoing& outgoing, const Adapter::OnSent& done, Millis now);

 private:
  enum class Phase : std::uint8_t { down, logging_in, waiting, listing, up };
  /// `error` is empty if it went well.
  using OnResult = std::function<void(const Value& result, const std::string& error)>;
  struct Asked {
    OnResult done;
    Millis deadline = 0;
  };

  std::int64_t ask(Attributes message, OnResult done = {});
  void take(const Value& message);
  void take_event(std::int64_t id, const Value& event);
  void ask_if_running();
  void locate(const Value& config);
  void read_registries();
  void registries_read(const Registries& registries);
  void subscribe_events();
  void call(const ServiceCall& service, const Value& entities, OnResult done);

  std::string name_;
  std::string token_;
  Millis timeout_;
  Reporter& reporter_;
  Send send_;
  Entities entities_;
  std::set<std::string> wanted_events_;
  /// The services that can answer, as `domain.service`.
  std::set<std::string> answering_;

  Phase phase_ = Phase::down;
  Millis now_ = 0;
  Millis heard_at_ = 0;
  bool has_pinged_ = false;
  std::int64_t last_id_ = 0;
  std::map<std::int64_t, Asked> asked_;
  std::int64_t entity_subscription_ = 0;
  std::map<std::string, std::int64_t> event_subscriptions_;
  bool is_reading_registries_ = false;
  Millis poll_at_ = engine::kNever;
  Millis reread_at_ = engine::kNever;
  Millis forget_at_ = engine::kNever;
};

}  // namespace lamplighter::adapters::hass
