#include "expr/text/unicode.hpp"

#include <unicase.h>
#include <uniconv.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace lamplighter::expr {
namespace {

const std::uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const std::uint8_t*>(text.data()); }

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
}

/// Calls a libunistring conversion, which returns memory from malloc.
template <class Convert>
std::string converted(Convert convert) {
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> result{convert(&size), std::free};
  if (!result) throw std::bad_alloc{};
  return {reinterpret_cast<const char*>(result.get()), size};
}

std::string shift_letters(std::string_view text, char from, char to) {
  std::string result{text};
  for (char& byte : result) {
    if (byte >= from && byte < from + 26) byte = static_cast<char>(byte - from + to);
  }
  return result;
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  // Every new string is counted, so ASCII is passed over eight bytes at a time.
  const std::size_t size = text.size();
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    if ((word & 0x8080808080808080U) != 0) break;
  }
  return size - static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return is_continuation(byte); }));
}

std::size_t byte_of_character(std::string_view text, std::size_t position) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_continuation(text[at]) && position-- == 0) return at;
  }
  return text.size();
}

char32_t next_character(std::string_view text, std::size_t& at) {
  if (static_cast<unsigned char>(text[at]) < 0x80) return static_cast<unsigned char>(text[at++]);
  ucs4_t character = 0;
  at += static_cast<std::size_t>(u8_mbtouc(&character, bytes_of(text) + at, text.size() - at));
  return character;
}

void append_character(std::string& text, char32_t character) {
  std::array<std::uint8_t, 4> bytes{};
  const int size = u8_uctomb(bytes.data(), character, bytes.size());
  if (size > 0) {
    text.append(bytes.begin(), bytes.begin() + size);
  } else {
    text += "\uFFFD";
  }
}

std::size_t find_invalid_utf8(std::string_view text) {
  const std::uint8_t* invalid = text.empty() ? nullptr : u8_check(bytes_of(text), text.size());
  return invalid == nullptr ? std::string_view::npos : static_cast<std::size_t>(invalid - bytes_of(text));
}

std::string repair_utf8(std::string_view text) {
  if (find_invalid_utf8(text) == std::string_view::npos) return std::string{text};
  std::string result;
  for (std::size_t at = 0; at < text.size();) append_character(result, next_character(text, at));
  return result;
}

std::string to_utf8(std::string_view bytes, const char* encoding) {
  return converted([&](std::size_t* size) {
    return u8_conv_from_encoding(encoding, iconveh_question_mark, bytes.data(), bytes.size(), nullptr, nullptr, size);
  });
}

bool is_white_space(char32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  return character == 0xFEFF || uc_is_general_category_withtable(character, UC_CATEGORY_MASK_Z);
}

bool starts_name(char32_t character) {
  return character == '_' || character == '$' || uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L);
}

bool continues_name(char32_t character) {
  return starts_name(character) ||
         uc_is_general_category_withtable(character, UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_Nd);
}

bool is_name(std::string_view text) {
  std::size_t at = 0;
  if (text.empty() || !starts_name(next_character(text, at))) return false;
  while (at < text.size()) {
    if (!continues_name(next_character(text, at))) return false;
  }
  return true;
}

std::string normalise_name(std::string_view text) {
  if (is_ascii(text)) return std::string{text};
  return converted(
      [&](std::size_t* size) { return u8_normalize(UNINORM_NFC, bytes_of(text), text.size(), nullptr, size); });
}

std::string without_accents(std::string_view text) {
  const std::string decomposed = converted(
      [&](std::size_t* size) { return u8_normalize(UNINORM_NFKD, bytes_of(text), text.size(), nullptr, size); });
  std::string plain;
  for (std::size_t at = 0; at < decomposed.size();) {
    if (const char32_t each = next_character(decomposed, at); !uc_is_general_category(each, UC_CATEGORY_Mn))
      append_character(plain, each);
  }
  return plain;
}

std::string_view trim_start(std::string_view text) {
  while (!text.empty()) {
    std::size_t after = 0;
    if (!is_white_space(next_character(text, after))) break;
    text.remove_prefix(after);
  }
  return text;
}

std::string_view trim_end(std::string_view text) {
  while (!text.empty()) {
    std::size_t start = text.size() - 1;
    while (start > 0 && is_continuation(text[start])) --start;
    std::size_t at = start;
    if (!is_white_space(next_character(text, at))) break;
    text = text.substr(0, start);
  }
  return text;
}

std::string to_upper(std::string_view text) {
  if (is_ascii(text)) return shift_letters(text, 'a', 'A');
  return converted(
      [&](std::size_t* size) { return u8_toupper(bytes_of(text), text.size(), nullptr, nullptr, nullptr, size); });
}

std::string to_lower(std::string_view text) {
  if (is_ascii(text)) return shift_letters(text, 'A', 'a');
  return converted(
      [&](std::size_t* size) { return u8_tolower(bytes_of(text), text.size(), nullptr, nullptr, nullptr, size); });
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, is_control, ' ');
  return text;
}

std::string escape_controls(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string escaped;
  for (const char byte : text) {
    if (!is_control(byte)) {
      escaped += byte;
    } else if (byte == '\n') {
      escaped += "\\n";
    } else {
      const auto code = static_cast<unsigned char>(byte);
      escaped += {'\\', 'x', kDigits[code / 16U], kDigits[code % 16U]};
    }
  }
  return escaped;
}

std::string in_quotes(std::string_view text) {
  const std::size_t cut = byte_of_character(text, 80);
  return '"' + escape_controls(repair_utf8(text.substr(0, cut))) + (cut < text.size() ? "...\"" : "\"");
}

}  // namespace lamplighter::expr
