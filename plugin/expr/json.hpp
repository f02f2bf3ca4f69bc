#pragma once

#include <string>
#include <string_view>

#include "expr/limits.hpp"
#include "expr/value.hpp"

namespace lamplighter::expr {

/// Keys in order; NaN, the infinities and unknown as null. With an `indent`, one entry a line.
/// Throws Error once the text passes `max_bytes`.
std::string to_json(const Value& value, std::string_view indent = {}, std::size_t max_bytes = limits::kTextBytes);

/// Strict JSON. Throws Error, saying where it goes wrong.
Value parse_json(std::string_view text, int max_depth = limits::kValueDepth);

/// A value as a message shows it: JSON, cut short if it is long.
std::string describe(const Value& value);

}  // namespace lamplighter::expr
