#include "engine/step/clock.hpp"

#include <algorithm>
#include <cstdlib>

namespace lamplighter::engine {
namespace {

/// The start of 2026. A clock before that has not been set.
constexpr Millis kEarliestPlausible = 1'767'225'600'000;
/// The two clocks are read one after the other, so they may differ by this much without a step.
constexpr Millis kJitter = 250;
/// A clock that is behind the last save is doubted this long: the save may have been the wrong one.
constexpr Millis kDoubt = 10 * expr::kMinute;
/// After a power cut, a router and its line may take this long. A later step is not the one that sets the clock.
constexpr Millis kBootWindow = expr::kHour;
constexpr Millis kBetweenLooks = 10 * expr::kSecond;

}  // namespace

void Clock::restore(Millis elapsed, Calibration calibration) {
  elapsed_ = elapsed;
  calibration_ = calibration;
  has_run_ = true;
}

void Clock::start(Now now) {
  seen_ = has_run_ ? elapsed_ + calibration_.skew : 0;
  const bool has_booted = std::abs(now.wall - now.steady - calibration_.booted) > kJitter;
  elapsed_ = has_run_ ? std::max(elapsed_, now.wall - calibration_.skew) : now.wall;
  calibration_.has_network_time |= now.synchronised;
  started_ = elapsed_;
  steady_offset_ = elapsed_ - now.steady;
  skew_ = now.wall - elapsed_;
  outage_open_ = has_run_ && has_booted && !now.synchronised && seen_ >= kEarliestPlausible;
  awaits_network_ = outage_open_ && calibration_.has_network_time;
  set_ = now.synchronised || (!awaits_network_ && now.wall >= std::max(seen_, kEarliestPlausible));
  calibrate();
}

Clock::Movement Clock::advance(Now now) {
  elapsed_ = std::max(elapsed_, now.steady + steady_offset_);
  calibration_.has_network_time |= now.synchronised;
  const bool stepped = std::abs(now.wall - (now.steady + steady_offset_) - skew_) > kJitter;
  if (!stepped && set_ && !outage_open_) return {};

  Movement movement{stepped};
  const bool is_long_up = elapsed_ - started_ >= kBootWindow;
  if (set_ && is_long_up) outage_open_ = false;
  if (stepped) skew_ = now.wall - (now.steady + steady_offset_);
  if (stepped && outage_open_ && skew_ > calibration_.skew) {
    movement.further_outage = skew_ - calibration_.skew;
    calibration_.skew = skew_;
  }
  // A machine that has waited in vain does not wait again, until it has had network time once more.
  if (awaits_network_ && is_long_up && !stepped) calibration_.has_network_time = now.synchronised;
  if (stepped || now.synchronised || is_long_up) awaits_network_ = false;
  if (!set_ && (now.synchronised || elapsed_ >= trusted_from())) set_ = movement.is_news = true;
  if (set_ && (stepped || now.synchronised || is_long_up)) outage_open_ = false;
  calibrate();
  return movement;
}

void Clock::calibrate() {
  if (outage_open_) return;
  calibration_.skew = skew_;
  calibration_.booted = skew_ + steady_offset_;
}

Millis Clock::trusted_from() const {
  const Millis doubted = awaits_network_ ? started_ + kBootWindow : std::min(elapsed_at(seen_), started_ + kDoubt);
  return std::max(elapsed_at(kEarliestPlausible), doubted);
}

Millis Clock::next_look() const {
  if (set_) return kNever;
  const Millis look = elapsed_ + kBetweenLooks - ((elapsed_ - started_) % kBetweenLooks);
  return awaits_network_ ? std::min(look, trusted_from()) : trusted_from();
}

}  // namespace lamplighter::engine
