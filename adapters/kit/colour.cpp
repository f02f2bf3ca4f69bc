#include "adapters/kit/colour.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "adapters/kit/values.hpp"
#include "expr/error.hpp"

namespace lamplighter::adapters {
namespace {

/// Each from 0 to 1.
Value colour_of(const std::array<double, 3>& levels) {
  std::string text = "#";
  for (const double level : levels)
    text += fmt::format("{:02x}", level > 0 ? std::lround(std::min(level, 1.0) * 255) : 0);
  return text;
}

}  // namespace

Value colour_from_rgb(const Value& red, const Value& green, const Value& blue) {
  if (number_of(red).is_null() || number_of(green).is_null() || number_of(blue).is_null()) return {};
  return colour_of({expr::to_number(red) / 255, expr::to_number(green) / 255, expr::to_number(blue) / 255});
}

Value colour_from_hs(const Value& hue, const Value& saturation) {
  if (!hue.is_number() || !saturation.is_number()) return {};
  const auto level = [&](double offset) {
    const double sector = std::fmod(offset + (hue.as_number() / 60), 6);
    return 1 - (saturation.as_number() / 100 * std::max(0.0, std::min({sector, 4 - sector, 1.0})));
  };
  return colour_of({level(5), level(3), level(1)});
}

Value colour_from_xy(const Value& x, const Value& y) {
  if (!x.is_number() || !y.is_number() || y.as_number() <= 0) return {};
  const double big_x = x.as_number() / y.as_number();
  const double big_z = (1 - x.as_number() - y.as_number()) / y.as_number();
  // From XYZ to the wide-gamut RGB that Zigbee lamps are driven in, at full brightness, and then sRGB's curve.
  std::array<double, 3> levels{(1.656492 * big_x) - 0.354851 - (0.255038 * big_z),
                               (-0.707196 * big_x) + 1.655397 + (0.036152 * big_z),
                               (0.051713 * big_x) - 0.121364 + (1.011530 * big_z)};
  const double most = std::ranges::max(levels);
  for (double& level : levels) {
    level /= most;
    level = level <= 0.0031308 ? 12.92 * level : (1.055 * std::pow(level, 1 / 2.4)) - 0.055;
  }
  return colour_of(levels);
}

std::array<int, 3> rgb_of(const Value& colour) {
  const std::string text = text_of(colour);
  if (text.size() != 7 || text[0] != '#' ||
      !std::all_of(text.begin() + 1, text.end(), [](char digit) { return expr::digit_value(digit) < 16; })) {
    throw expr::Error{expr::describe(colour) + " is not a colour like \"#ff8000\""};
  }
  const auto level = [&](std::size_t at) {
    return (expr::digit_value(text[at]) * 16) + expr::digit_value(text[at + 1]);
  };
  return {level(1), level(3), level(5)};
}

std::array<double, 2> hs_of(const Value& colour) {
  const auto [red, green, blue] = rgb_of(colour);
  const double most = std::max({red, green, blue});
  const double spread = most - std::min({red, green, blue});
  if (spread == 0) return {0, 0};
  const double sixths = most == red     ? (green - blue) / spread
                        : most == green ? 2 + ((blue - red) / spread)
                                        : 4 + ((red - green) / spread);
  return {std::round(std::fmod((sixths * 60) + 360, 360)), std::round(spread * 100 / most)};
}

std::array<double, 2> xy_of(const Value& colour) {
  const auto linear = [](int channel) {
    const double share = channel / 255.0;
    return share > 0.04045 ? std::pow((share + 0.055) / 1.055, 2.4) : share / 12.92;
  };
  const auto [red, green, blue] = rgb_of(colour);
  // The wide gamut that lamps use.
  const double x = (linear(red) * 0.664511) + (linear(green) * 0.154324) + (linear(blue) * 0.162028);
  const double y = (linear(red) * 0.283881) + (linear(green) * 0.668433) + (linear(blue) * 0.047685);
  const double sum = x + y + (linear(red) * 0.000088) + (linear(green) * 0.072310) + (linear(blue) * 0.986039);
  if (sum == 0) return {0, 0};
  return {std::round(x / sum * 1'000) / 1'000, std::round(y / sum * 1'000) / 1'000};
}

}  // namespace lamplighter::adapters
