#pragma once

#include <deque>
#include <optional>
#include <set>

#include "adapters/mqtt/devices.hpp"
#include "adapters/mqtt/mirror.hpp"

namespace lamplighter::adapters::mqtt {

/// What is said to a broker over one connection after another. It has no socket and no clock.
///
/// MQTT does not mark the end of the retained messages. So after the last subscription it sends
/// something that the broker must answer, and has caught up once that answer has come and the
/// retained messages have stopped. Live messages wait until then.
class Session {
 public:
  Session(const config::Adapter& adapter, Port& port, Reporter& reporter, Wire& wire);

  [[nodiscard]] std::optional<Message> will() const;
  void attach(engine::Now now);

  void on_connected();
  void on_subscribed(const std::vector<std::size_t>& refused);
  void on_unsubscribed(engine::Now now);
  void on_message(Message message, engine::Now now);
  void on_disconnected();
  /// Does what is due, and returns the steady time at which to call again.
  Millis on_time(engine::Now now);

  [[nodiscard]] Millis next_deadline() const { return std::min(settled_at_, devices_.next_deadline()); }

  void command(std::string_view id, const Value& setting, engine::Now now, engine::EntityId handle = engine::kNone) {
    devices_.command(handle, id, setting, now);
  }
  void observe(const engine::Outcome& outcome);

 private:
  enum class Phase : std::uint8_t { down, subscribing, settling, up };

  void resubscribe(const std::vector<std::string>& to_replay);
  void subscribe_next();
  void deliver(Message message, engine::Now now);
  void catch_up(engine::Now now);

  std::string name_;
  Reporter& reporter_;
  Port& port_;
  Wire& wire_;
  Devices devices_;
  std::optional<Mirror> mirror_;
  /// What `mqtt` events listen for.
  std::set<std::string> event_topics_;
  std::vector<std::string> event_filters_;

  Phase phase_ = Phase::down;
  std::set<std::string> subscribed_;
  std::deque<std::string> to_subscribe_;
  std::vector<std::string> unacknowledged_;
  int unsubscribing_ = 0;
  Millis settled_at_ = engine::kNever;
  std::vector<Message> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace lamplighter::adapters::mqtt
