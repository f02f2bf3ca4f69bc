#include "model/time/sun.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace lamplighter::config {
namespace {

using expr::kDay;
using expr::Millis;

constexpr double kRadians = std::numbers::pi / 180;
/// The height of the sun's centre in degrees, by distance from SunEvent::noon.
constexpr std::array kHeights{0.0, -0.833, -6.0, -12.0, -18.0};

struct SunPosition {
  /// In radians.
  double declination = 0;
  /// How far the sun is ahead of mean time, in days.
  double ahead = 0;
};

/// `time` is in days since 1970.
SunPosition position_at(double time) {
  const double centuries = (time - 10'957.5) / 36'525;
  const double mean_longitude = (280.46646 + centuries * (36'000.76983 + centuries * 0.0003032)) * kRadians;
  const double anomaly = (357.52911 + centuries * (35'999.05029 - centuries * 0.0001537)) * kRadians;
  const double centre = (std::sin(anomaly) * (1.914602 - centuries * 0.004817)) +
                        (std::sin(2 * anomaly) * (0.019993 - centuries * 0.000101)) +
                        (std::sin(3 * anomaly) * 0.000289);
  const double node = (125.04 - 1934.136 * centuries) * kRadians;
  const double longitude = mean_longitude + ((centre - 0.00569 - 0.00478 * std::sin(node)) * kRadians);
  const double tilt = (23.439291 - centuries * 0.0130042 + 0.00256 * std::cos(node)) * kRadians;
  const double ascension = std::atan2(std::cos(tilt) * std::sin(longitude), std::cos(longitude));
  const double turns = (mean_longitude - 0.0057183 * kRadians - ascension) / (2 * std::numbers::pi);
  return {std::asin(std::sin(tilt) * std::sin(longitude)), turns - std::round(turns)};
}

/// The moment nearest to `time` at which the sun is `angle` days past the meridian.
double at_hour_angle(double time, double angle, double longitude) {
  const double of_day = 0.5 - (longitude / 360) - position_at(time).ahead + angle;
  return of_day + std::round(time - of_day);
}

Millis to_wall(double time) { return std::llround(time * 86'400) * expr::kSecond; }

}  // namespace

SunTime sun_time(SunEvent event, std::int64_t day, Location location, const expr::Zone& zone) {
  const auto noon_of = [&](std::int64_t which) {
    const double near = static_cast<double>(zone.to_utc((which * kDay) + (kDay / 2))) / kDay;
    return at_hour_angle(at_hour_angle(near, 0, location.longitude), 0, location.longitude);
  };
  const double noon = noon_of(day);
  const int steps = static_cast<int>(event) - static_cast<int>(SunEvent::noon);
  if (steps == 0) return {to_wall(noon)};
  const int side = steps < 0 ? -1 : 1;
  const double height = kHeights[static_cast<std::size_t>(std::abs(steps))] * kRadians;
  const double latitude = location.latitude * kRadians;

  double time = noon;
  double cosine = 0;
  for (int refinement = 0; refinement < 4; ++refinement) {
    const double declination = position_at(time).declination;
    cosine =
        (std::sin(height) - std::sin(latitude) * std::sin(declination)) / (std::cos(latitude) * std::cos(declination));
    const double angle = side * std::acos(std::clamp(cosine, -1.0, 1.0)) / (2 * std::numbers::pi);
    time = at_hour_angle(noon + angle, angle, location.longitude);
  }
  if (cosine > 1) return {to_wall(noon), false};
  // Halfway to the neighbouring noon, so that one day's end is exactly the next one's start.
  if (cosine < -1) return {to_wall((noon + noon_of(day + side)) / 2), false};
  return {to_wall(time)};
}

}  // namespace lamplighter::config
