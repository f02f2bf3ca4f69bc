#pragma once

#include "adapters/mqtt/device.hpp"
#include "engine/view.hpp"

namespace lamplighter::adapters::mqtt {

/// A device, and the last that was heard of it. A broker keeps no state of its own, so after an outage or a restart
/// this says what still stands. Its times are steady ones, and its readings have no id.
class DeviceState {
 public:
  /// What a message came to.
  struct Taken {
    /// Nothing if it changes nothing.
    std::optional<engine::Reading::Kind> kind;
    std::optional<engine::Actor> by;
    /// It is online again, and has not said how it is.
    bool should_ask = false;
    /// It was taken to be back as it had been, and is not. So this is how it came back, and no change by a person.
    bool was_away = false;
  };

  /// `saved` is what the engine knows of it, if anything, and `age` how old that is.
  DeviceState(std::unique_ptr<Device> device, const engine::Facts* saved, expr::Millis age, bool is_guessed,
              expr::Millis now);

  [[nodiscard]] const Device::Traits& traits() const { return device_->traits; }
  [[nodiscard]] Device& device() { return *device_; }
  [[nodiscard]] const Value& state() const { return state_; }

  /// A new subscription plays old messages again, which are older than any that came live.
  [[nodiscard]] bool ignores(const Message& message) const { return message.retained && has_spoken_; }
  [[nodiscard]] bool awaits_answer(expr::Millis now) const;
  Taken take(News news, const Delivery& delivery);
  /// At the end of catching up. Returns whether it should be asked for its state.
  bool take_stock(expr::Millis now);
  void note_asked(expr::Millis now) { asked_at_ = now; }
  /// It has been without power or network, so it may not be as it last said.
  void note_return(expr::Millis now) { returned_at_ = now; }
  /// Returns whether that has changed it, as one that is taken to obey.
  bool note_commanded(const Value& setting, expr::Millis now);
  /// Until this time, its changes come of a command to another device.
  void expect_side_effects(expr::Millis until) { affected_until_ = until; }
  void lose_track();

  /// When it expires, or changes by itself.
  [[nodiscard]] expr::Millis deadline() const;
  /// Returns whether that has changed it.
  bool reach_deadline(expr::Millis now);
  /// With the attributes that have not been reported yet.
  engine::Reading reading(engine::Reading::Kind kind);

 private:
  void note_presence(const News& news, const Message& message);
  /// Whether this is the state in which it has just come back, and another than it had.
  bool take_return(const Value& state, expr::Millis now);
  /// No command is left out on the strength of its state, until it has spoken.
  void doubt();
  void expire_if_due(expr::Millis now);

  std::unique_ptr<Device> device_;
  Value state_ = Value::unknown();
  /// The last state that was known, also once it has expired.
  Value known_;
  Attributes unreported_;
  /// The topics that say that it is offline.
  std::vector<std::string> offline_;
  /// Its `delay` is the time at which it happens.
  std::unique_ptr<Later> later_;
  expr::Millis heard_at_ = config::kLongAgo;
  expr::Millis asked_at_ = config::kLongAgo;
  expr::Millis returned_at_ = config::kLongAgo;
  expr::Millis affected_until_ = config::kLongAgo;
  bool is_expired_ = false;
  /// It has been reported as `inexact`, since its state is from before an outage.
  bool is_doubted_ = false;
  /// Since the connection was made.
  bool is_heard_ = false;
  bool has_spoken_ = false;
};

}  // namespace lamplighter::adapters::mqtt
