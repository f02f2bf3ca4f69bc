#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lamplighter::expr {

std::string base64_encode(std::string_view bytes);
/// Accepts missing padding and white space.
std::optional<std::string> base64_decode(std::string_view text);

/// Spares `A-Za-z0-9-_.!~*'()`.
std::string percent_encode(std::string_view text);
/// Leaves `+` alone. Nothing for a bad escape or a result that is not UTF-8.
std::optional<std::string> percent_decode(std::string_view text);

/// A finite number in base 2, 8 or 16, in lower case, with any fraction after a point.
std::string in_radix(double number, int radix);

}  // namespace lamplighter::expr
