#pragma once

#include <vector>

#include "adapters/mqtt/device.hpp"

namespace lamplighter::adapters::mqtt {

/// A Zigbee bridge echoes a command at once, and the device reports it again in its own time. After a quick on and off,
/// that late "on" looks like a person's. It is held back, and stands only if the "off" does not follow.
class LateReports {
 public:
  /// `state` is null for a command that leaves that alone.
  void note_command(const Value& state);
  /// May put the state in `news` off until later.
  void sift(News& news, expr::Millis now);

 private:
  /// A command that has not been heard twice.
  struct Awaited {
    bool state = false;
    expr::Millis echoed_at = engine::kNever;
  };

  std::vector<Awaited> awaited_;
  /// The last state that was let through.
  bool shown_ = false;
  expr::Millis held_until_ = config::kLongAgo;
};

}  // namespace lamplighter::adapters::mqtt
