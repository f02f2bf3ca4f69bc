#include "expr/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "expr/convert.hpp"

namespace lamplighter::expr {

void JsonWriter::grow(std::size_t bytes) {
  buffer_.resize(std::max({size_ + bytes, size_ * 2, size_ == 0 ? buffer_.capacity() : 128}));
}

void JsonWriter::text(std::string_view text) {
  static constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  static constexpr std::string_view kLetters = "\"\\bfnrt";
  const auto is_special = [](char byte) {
    return static_cast<unsigned char>(byte) < 0x20 || byte == '"' || byte == '\\';
  };
  separate();
  put('"');
  while (!text.empty()) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if(text, is_special) - text.begin());
    raw(text.substr(0, plain));
    if (plain == text.size()) break;
    if (const std::size_t at = kSpecial.find(text[plain]); at != std::string_view::npos) {
      put('\\');
      put(kLetters[at]);
    } else {
      raw(fmt::format("\\u{:04x}", static_cast<int>(text[plain])));
    }
    text.remove_prefix(plain + 1);
  }
  put('"');
}

void JsonWriter::integer(std::int64_t number) {
  constexpr std::size_t kMostDigits = 20;
  separate();
  char* start = room(kMostDigits);
  size_ += static_cast<std::size_t>(std::to_chars(start, start + kMostDigits, number).ptr - start);
}

void JsonWriter::number(double number) {
  if (!std::isfinite(number)) return null();
  NumberBuffer digits;
  word(spell_number(number, digits));
}

}  // namespace lamplighter::expr
