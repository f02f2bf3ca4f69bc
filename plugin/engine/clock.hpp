#pragma once

#include "engine/state.hpp"

namespace lamplighter::engine {

/// Relates the driver's two clocks to the engine's elapsed time.
///
/// Only the wall clock can say how long the engine was down. A Raspberry Pi boots with it unset or
/// stale, so the outage is credited again when the clock is first stepped.
class Clock {
 public:
  /// `saved` says whether `counters` come from an earlier run.
  void start(Counters& counters, Now now, bool saved);
  /// Returns whether the wall clock was stepped, or has become usable.
  bool advance(Counters& counters, Now now);

  [[nodiscard]] Millis wall_at(Millis elapsed) const { return elapsed + skew_; }
  [[nodiscard]] Millis elapsed_at(Millis wall) const { return wall - skew_; }
  [[nodiscard]] Millis steady_at(Millis elapsed) const { return elapsed - steady_offset_; }
  /// Until it is, schedules wait and windows are unknown.
  [[nodiscard]] bool is_set() const { return set_; }
  /// When the clock will be taken as set though nobody has corrected it; otherwise kNever.
  [[nodiscard]] Millis trusted_from() const;

 private:
  Millis steady_offset_ = 0;
  Millis skew_ = 0;
  Millis started_ = 0;
  /// The wall time at the last save.
  Millis seen_ = 0;
  bool set_ = true;
  bool outage_open_ = false;
};

}  // namespace lamplighter::engine
