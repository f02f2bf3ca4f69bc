#pragma once

#include <cstdint>

namespace lamplighter::expr {

/// Sebastiano Vigna's SplitMix64. Its whole state is one number, so it saves with the house and
/// gives the same draws on every platform. Not for secrets.
struct Random {
  std::uint64_t state = 0;

  std::uint64_t next() {
    std::uint64_t mixed = state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }
  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
};

}  // namespace lamplighter::expr
