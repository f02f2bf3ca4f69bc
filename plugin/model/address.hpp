#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lamplighter::config {

/// An IPv6 address, or an IPv4 one mapped into it.
using Address = std::array<std::uint8_t, 16>;

std::optional<Address> parse_address(const std::string& text);
/// Whether it starts with `http://` or `https://`.
bool is_web_address(std::string_view text);

}  // namespace lamplighter::config
