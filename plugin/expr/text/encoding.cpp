#include "expr/text/encoding.hpp"

#include <algorithm>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string base64_encode(std::string_view bytes) {
  std::string out;
  unsigned pending = 0;
  unsigned bits = 0;
  for (const char byte : bytes) {
    pending = (pending << 8U) | static_cast<unsigned char>(byte);
    for (bits += 8; bits >= 6; bits -= 6) out += kBase64[(pending >> (bits - 6)) & 63U];
  }
  if (bits > 0) out += kBase64[(pending << (6 - bits)) & 63U];
  out.append((4 - out.size() % 4) % 4, '=');
  return out;
}

std::optional<std::string> base64_decode(std::string_view text) {
  std::string out;
  unsigned pending = 0;
  unsigned bits = 0;
  for (const char letter : text.substr(0, text.find_last_not_of("= \t\r\n") + 1)) {
    if (is_white_space(static_cast<unsigned char>(letter))) continue;
    const std::size_t value = kBase64.find(letter);
    if (value == std::string_view::npos) return std::nullopt;
    pending = (pending << 6U) | static_cast<unsigned>(value);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    out += static_cast<char>(pending >> bits);
  }
  if (bits == 6) return std::nullopt;
  return out;
}

std::string percent_encode(std::string_view text) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string out;
  for (const char byte : text) {
    if (digit_value(byte) < 36 || std::string_view{"-_.!~*'()"}.find(byte) != std::string_view::npos) {
      out += byte;
    } else {
      const auto code = static_cast<unsigned char>(byte);
      out += {'%', kHex[code >> 4U], kHex[code & 15U]};
    }
  }
  return out;
}

std::optional<std::string> percent_decode(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      out += text[at];
      continue;
    }
    if (at + 2 >= text.size() || digit_value(text[at + 1]) > 15 || digit_value(text[at + 2]) > 15) return std::nullopt;
    out += static_cast<char>((digit_value(text[at + 1]) * 16) + digit_value(text[at + 2]));
    at += 2;
  }
  if (find_invalid_utf8(out) != std::string_view::npos) return std::nullopt;
  return out;
}

std::string in_radix(double number, int radix) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  double whole = 0;
  double fraction = std::modf(std::abs(number), &whole);
  std::string out;
  do {
    // Exact, as the radix is a power of two.
    const double higher = std::floor(whole / radix);
    out += kDigits[static_cast<std::size_t>(whole - (higher * radix))];
    whole = higher;
  } while (whole > 0);
  if (number < 0) out += '-';
  std::ranges::reverse(out);
  if (fraction > 0) out += '.';
  while (fraction > 0) {
    fraction = std::modf(fraction * radix, &whole);
    out += kDigits[static_cast<std::size_t>(whole)];
  }
  return out;
}

}  // namespace lamplighter::expr
