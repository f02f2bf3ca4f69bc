#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "expr/time/zone.hpp"

namespace lamplighter::verify {

/// That one countdown has at most so much more left than another. Countdowns are numbered from 1, and 0 is the present.
struct Constraint {
  std::uint8_t later = 0;
  std::uint8_t sooner = 0;
  bool is_strict = false;
  expr::Millis most = 0;

  friend auto operator<=>(const Constraint&, const Constraint&) = default;
};

/// Where a countdown comes from: it goes on from an earlier one, or else starts with so much left.
struct Countdown {
  /// 0 for a new one.
  std::uint8_t earlier = 0;
  expr::Millis least = 0;
  expr::Millis most = 0;

  friend auto operator<=>(const Countdown&, const Countdown&) = default;
};

/// All the times that some countdowns can have left together, as a bound on the difference of each two: David Dill's
/// difference-bound matrix, always in its tightest form.
class Zone {
 public:
  Zone() : bounds_{kEqual} {}

  /// Any time passes, so that the countdowns may go below zero.
  void elapse();
  /// Returns whether anything is left.
  bool constrain(const Constraint& constraint);
  [[nodiscard]] Zone with(std::span<const Countdown> countdowns) const;
  [[nodiscard]] bool includes(const Zone& other) const;

 private:
  /// Twice the most, and one more if that may be reached.
  using Bound = std::int64_t;
  static constexpr Bound kEqual = 1;
  static constexpr Bound kUnbounded = INT64_MAX;

  static Bound sum(Bound a, Bound b) { return a == kUnbounded || b == kUnbounded ? kUnbounded : a + b - ((a | b) & 1); }
  Bound& at(std::size_t later, std::size_t sooner) { return bounds_[(later * size_) + sooner]; }
  [[nodiscard]] Bound at(std::size_t later, std::size_t sooner) const { return bounds_[(later * size_) + sooner]; }

  std::size_t size_ = 1;
  std::vector<Bound> bounds_;
};

}  // namespace lamplighter::verify
