#pragma once

#include "engine/state.hpp"

namespace lamplighter::engine {

/// Relates the driver's two clocks to the engine's elapsed time.
///
/// Only the wall clock can say how long the engine was down, and a board without a clock battery boots with it unset
/// or stale. So after a boot it is doubted until the network has set it, and the outage is then reckoned again.
class Clock {
 public:
  /// `saved` says whether `counters` come from an earlier run.
  void start(Counters& counters, Now now, bool saved);

  struct Movement {
    /// The wall clock was stepped, or has become usable.
    bool is_news = false;
    /// By how much the outage was longer than it seemed at the start.
    Millis further_outage = 0;
  };
  Movement advance(Counters& counters, Now now);

  [[nodiscard]] Millis wall_at(Millis elapsed) const { return elapsed + skew_; }
  [[nodiscard]] Millis elapsed_at(Millis wall) const { return wall - skew_; }
  [[nodiscard]] Millis steady_at(Millis elapsed) const { return elapsed - steady_offset_; }
  /// Until it is, schedules wait and windows are unknown.
  [[nodiscard]] bool is_set() const { return set_; }
  /// When the clocks must be read again, since nothing says when one has become synchronised; otherwise kNever.
  [[nodiscard]] Millis next_look(Millis elapsed) const;
  /// Whether it is known how long the engine was down before this start.
  [[nodiscard]] bool knows_outage() const { return !outage_open_; }

 private:
  /// When the clock will be taken as set though nobody has corrected it.
  [[nodiscard]] Millis trusted_from() const;
  void remember(Counters& counters) const;

  Millis steady_offset_ = 0;
  Millis skew_ = 0;
  Millis started_ = 0;
  /// The wall time at the last save.
  Millis seen_ = 0;
  bool set_ = true;
  bool outage_open_ = false;
  bool awaits_network_ = false;
};

}  // namespace lamplighter::engine
