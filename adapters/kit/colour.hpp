#pragma once

#include <array>

#include "expr/value.hpp"

/// The attribute `color` is text like `#ff8000`. Each of these gives null for what is no colour.
namespace lamplighter::adapters {

/// Each from 0 to 255.
expr::Value colour_from_rgb(const expr::Value& red, const expr::Value& green, const expr::Value& blue);
/// Degrees and percent.
expr::Value colour_from_hs(const expr::Value& hue, const expr::Value& saturation);
/// CIE 1931.
expr::Value colour_from_xy(const expr::Value& x, const expr::Value& y);

/// These throw expr::Error.
std::array<int, 3> rgb_of(const expr::Value& colour);
std::array<double, 2> hs_of(const expr::Value& colour);
std::array<double, 2> xy_of(const expr::Value& colour);

}  // namespace lamplighter::adapters
