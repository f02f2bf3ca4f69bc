#pragma once

#include "engine/step/uses.hpp"

namespace lamplighter::engine {

/// The engine's time: a line of elapsed time that goes on across restarts and is never stepped. All times in the
/// engine are on it, unless they say "wall". It stands still during a step.
///
/// Only the wall clock can say how long the engine was down, and a board without a clock battery boots with it unset
/// or stale. So after a boot it is doubted until the network has set it, and the outage is then measured again.
class Clock {
 public:
  /// How elapsed time lies against the machine's clocks.
  struct Calibration {
    /// Wall time minus elapsed time, when the wall clock was last trusted.
    Millis skew = 0;
    /// The wall time at which the steady clock read zero. It tells one boot of the machine from another.
    Millis booted = 0;
    /// The machine's clock has been synchronised, and can be expected to be again after a boot.
    bool has_network_time = false;

    friend bool operator==(const Calibration&, const Calibration&) = default;
  };

  /// Before start(), if the engine has run before.
  void restore(Millis elapsed, Calibration calibration);
  void start(Now now);

  struct Movement {
    /// The wall clock was stepped, or has become usable.
    bool is_news = false;
    /// By how much the outage was longer than it seemed at the start.
    Millis further_outage = 0;
  };
  Movement advance(Now now);
  /// For `verify`: as if it had always gone so.
  void set(Now now) {
    elapsed_ = now.steady + steady_offset_;
    skew_ = now.wall - elapsed_;
    calibrate();
  }

  [[nodiscard]] Millis now() const { return elapsed_; }
  [[nodiscard]] Millis wall() const { return wall_at(elapsed_); }
  [[nodiscard]] Millis wall_at(Millis elapsed) const { return elapsed + skew_; }
  [[nodiscard]] Millis elapsed_at(Millis wall) const { return wall - skew_; }
  [[nodiscard]] Millis steady_at(Millis elapsed) const { return elapsed - steady_offset_; }
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  /// Until it is, schedules wait and windows are unknown.
  [[nodiscard]] bool is_set() const { return set_; }
  /// When the clocks must be read again, since nothing says when one has become synchronised; otherwise kNever.
  [[nodiscard]] Millis next_look() const;
  /// Whether it is known how long the engine was down before this start.
  [[nodiscard]] bool knows_outage() const { return !outage_open_; }

 private:
  /// When the clock will be taken as set though nobody has corrected it.
  [[nodiscard]] Millis trusted_from() const;
  void calibrate();

  Millis elapsed_ = 0;
  Calibration calibration_;
  bool has_run_ = false;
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
