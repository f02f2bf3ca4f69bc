#include "expr/text/regex_syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::string_view kSpaces = R"(\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff)";

void translate_escape(std::string& out, char letter, bool in_class) {
  // PCRE2 gives these a meaning; in ECMAScript they are just letters.
  constexpr std::string_view kPlain = "aeghijlmopqyzACEFGHIJKLMNOPQRTUVXYZ";
  if (letter == 's' && in_class) {
    out += kSpaces;
  } else if (letter == 'S' && in_class) {
    out += R"(\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e)";
    out += R"(\u2060-\u2fff\u3001-\ufefe\uff00-)"
           "\U0010FFFF";
  } else if (letter == 's' || letter == 'S') {
    out += letter == 's' ? "[" : "[^";
    out += kSpaces;
    out += ']';
  } else if (letter == 'v') {
    out += "\\x0b";
  } else {
    if (kPlain.find(letter) == std::string_view::npos) out += '\\';
    out += letter;
  }
}

constexpr std::size_t kPairSize = 12;

/// The character that two `\u` escapes at the start of `text` make together, or 0.
char32_t surrogate_pair(std::string_view text) {
  if (text.size() < kPairSize || !text.starts_with("\\u") || !text.substr(6).starts_with("\\u")) return 0;
  const auto high = static_cast<char32_t>(to_integer(leading_integer(text.substr(2, 4), 16)));
  const auto low = static_cast<char32_t>(to_integer(leading_integer(text.substr(8, 4), 16)));
  return high >> 10U == 0x36 && low >> 10U == 0x37 ? 0x10000 + ((high & 0x3FFU) << 10U) + (low & 0x3FFU) : 0;
}

constexpr std::size_t kEscapeSize = 6;

bool starts_with_code_point(std::string_view text) {
  return text.size() >= kEscapeSize && text.starts_with("\\u") &&
         std::ranges::all_of(text.substr(2, 4), [](char digit) { return digit_value(digit) < 16; });
}

/// Reads a character, or a `\u` escape.
char32_t next_written(std::string_view text, std::size_t& at) {
  if (!starts_with_code_point(text.substr(at))) return next_character(text, at);
  at += kEscapeSize;
  return static_cast<char32_t>(to_integer(leading_integer(text.substr(at - 4, 4), 16)));
}

}  // namespace

std::string for_pcre2(std::string_view pattern, bool dot_matches_all) {
  std::string out;
  bool in_class = false;
  bool after_set = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char byte = pattern[at];
    const auto starts_set = [&](std::size_t where) {
      return where + 1 < pattern.size() && pattern[where] == '\\' &&
             std::string_view{"dDwWsS"}.find(pattern[where + 1]) != std::string_view::npos;
    };
    const bool follows_set = std::exchange(after_set, starts_set(at));
    if (const char32_t character = surrogate_pair(pattern.substr(at)); character != 0) {
      append_character(out, character);
      at += kPairSize - 1;
      continue;
    }
    if (byte == '.' && !in_class && !dot_matches_all) {
      out += R"([^\n\r\u2028\u2029])";
      continue;
    }
    if (byte == '\\' && at + 1 < pattern.size()) {
      translate_escape(out, pattern[++at], in_class);
      continue;
    }
    // `[\w-.]` has a plain hyphen, and `[[:x:]]` is no POSIX class.
    if (in_class && (byte == '[' || byte == ':' || byte == '.' || byte == '=' ||
                     (byte == '-' && (follows_set || starts_set(at + 1))))) {
      out += '\\';
    }
    if (byte == '[' || byte == ']') in_class = byte == '[';
    if (!in_class && pattern.substr(at).starts_with("(*")) throw Error{"bad pattern: nothing to repeat"};
    out += byte;
  }
  return out;
}

std::optional<std::string> for_re2(std::string_view pattern) {
  std::string out;
  bool in_class = false;
  while (!pattern.empty()) {
    std::size_t taken = 1;
    // RE2 finds `\B` between the bytes of one character.
    if (pattern.starts_with("\\B") || pattern.starts_with("\\x{")) return std::nullopt;
    if (starts_with_code_point(pattern)) {
      out += fmt::format("\\x{{{}}}", pattern.substr(2, 4));
      taken = kEscapeSize;
    } else if (pattern[0] == '\\') {
      out += pattern.substr(0, taken = 2);
    } else if (!in_class && (pattern.starts_with("[]") || pattern.starts_with("[^]"))) {
      out += pattern[1] == '^' ? R"([\x00-\x{10ffff}])" : R"([^\x00-\x{10ffff}])";
      taken = pattern.find(']') + 1;
    } else if (!in_class && pattern.starts_with("(?<")) {
      // A look-behind becomes a bad name, which RE2 refuses as it would the look-behind.
      out += "(?P<";
      taken = 3;
    } else {
      if (pattern[0] == '[' || pattern[0] == ']') in_class = pattern[0] == '[';
      out += pattern[0];
    }
    pattern.remove_prefix(std::min(taken, pattern.size()));
  }
  return out;
}

std::size_t characters_in_ranges(std::string_view pattern) {
  std::size_t count = 0;
  char32_t first = 0;
  char32_t middle = 0;
  for (std::size_t at = 0; at < pattern.size();) {
    const char32_t last = next_written(pattern, at);
    if (middle == '-' && last > first) count += last - first;
    first = std::exchange(middle, last);
  }
  return count;
}

}  // namespace lamplighter::expr
