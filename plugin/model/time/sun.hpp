#pragma once

#include "model/house.hpp"

namespace lamplighter::config {

struct SunTime {
  /// Wall time, to the second.
  expr::Millis at = 0;
  /// False on a day when the sun does not cross that height. `at` is then where the event would
  /// close up: solar noon if the sun stays below, solar midnight if it stays above.
  bool happens = true;
};

/// The time of a sun event on a local day, by the low-precision solar position of Jean Meeus's
/// Astronomical Algorithms, as NOAA uses it.
SunTime sun_time(SunEvent event, std::int64_t day, Location location, const expr::Zone& zone);

}  // namespace lamplighter::config
