#include "engine/clock.hpp"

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
/// A step later than this after the start is not the one that sets the clock at boot.
constexpr Millis kBootWindow = expr::kHour;

}  // namespace

void Clock::start(Counters& counters, Now now, bool saved) {
  seen_ = saved ? counters.elapsed + counters.skew : 0;
  counters.elapsed = saved ? std::max(counters.elapsed, now.wall - counters.skew) : now.wall;
  started_ = counters.elapsed;
  steady_offset_ = counters.elapsed - now.steady;
  skew_ = now.wall - counters.elapsed;
  set_ = now.synchronised || now.wall >= std::max(seen_, kEarliestPlausible);
  outage_open_ = saved && !now.synchronised && seen_ >= kEarliestPlausible;
  if (!outage_open_) counters.skew = skew_;
}

bool Clock::advance(Counters& counters, Now now) {
  counters.elapsed = std::max(counters.elapsed, now.steady + steady_offset_);
  const bool stepped = std::abs(now.wall - (now.steady + steady_offset_) - skew_) > kJitter;
  if (!stepped && set_ && !outage_open_) return false;

  if (set_ && counters.elapsed - started_ > kBootWindow) outage_open_ = false;
  if (stepped) {
    if (outage_open_ && now.wall - counters.skew > counters.elapsed) {
      counters.elapsed = now.wall - counters.skew;
      steady_offset_ = counters.elapsed - now.steady;
    }
    skew_ = now.wall - (now.steady + steady_offset_);
  }
  const bool was_set = set_;
  set_ = set_ || now.synchronised || counters.elapsed >= trusted_from();
  if (set_ && (stepped || now.synchronised)) outage_open_ = false;
  if (!outage_open_) counters.skew = skew_;
  return stepped || set_ != was_set;
}

Millis Clock::trusted_from() const {
  if (set_) return kNever;
  return std::max(elapsed_at(kEarliestPlausible), std::min(elapsed_at(seen_), started_ + kDoubt));
}

}  // namespace lamplighter::engine
