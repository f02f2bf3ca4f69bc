#include "expr/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <utility>

#include "expr/convert.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::size_t kCachedPatterns = 128;
constexpr std::uint32_t kFirstMatchLimit = 64;
constexpr std::uint32_t kLastMatchLimit = 1U << 24U;
constexpr std::uint32_t kHeapLimitKiB = 16 * 1024;
constexpr std::string_view kSpaces = R"(\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff)";

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string error_text(int code) {
  std::array<PCRE2_UCHAR, 200> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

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

/// Rewrites the places where the two dialects read the same text differently.
std::string translate(std::string_view pattern, bool dot_matches_all) {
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

std::uint32_t options_from(std::string_view flags) {
  std::uint32_t options = PCRE2_UTF | PCRE2_ALT_BSUX | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                          PCRE2_MATCH_UNSET_BACKREF | PCRE2_ALT_CIRCUMFLEX;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    if (std::string_view{"imsg"}.find(flags[at]) == std::string_view::npos || flags.find(flags[at]) != at) {
      throw Error{"bad flags " + in_quotes(flags), 0, "the flags are i, m, s and g, each at most once"};
    }
    if (flags[at] == 'i') options |= PCRE2_CASELESS;
    if (flags[at] == 'm') options |= PCRE2_MULTILINE;
    if (flags[at] == 's') options |= PCRE2_DOTALL;
  }
  return options;
}

}  // namespace

template <auto Free>
struct Release {
  template <class T>
  void operator()(T* pointer) const {
    Free(pointer);
  }
};

struct Regex::Compiled {
  std::unique_ptr<pcre2_code, Release<pcre2_code_free>> code;
  std::unique_ptr<pcre2_match_data, Release<pcre2_match_data_free>> match;
  std::unique_ptr<pcre2_match_context, Release<pcre2_match_context_free>> context{pcre2_match_context_create(nullptr)};

  [[nodiscard]] std::uint32_t info(std::uint32_t what) const {
    std::uint32_t value = 0;
    pcre2_pattern_info(code.get(), what, &value);
    return value;
  }
};

Regex::Regex(std::string_view pattern, std::string_view flags) : compiled_{std::make_unique<Compiled>()} {
  const std::unique_ptr<pcre2_compile_context, Release<pcre2_compile_context_free>> context{
      pcre2_compile_context_create(nullptr)};
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  const std::string translated = translate(pattern, flags.find('s') != std::string_view::npos);
  int code = 0;
  PCRE2_SIZE offset = 0;
  compiled_->code.reset(
      pcre2_compile(units_of(translated), translated.size(), options_from(flags), &code, &offset, context.get()));
  if (!compiled_->code) throw Error{"bad pattern " + in_quotes(pattern) + ": " + error_text(code)};
  compiled_->match.reset(pcre2_match_data_create_from_pattern(compiled_->code.get(), nullptr));
  pcre2_set_heap_limit(compiled_->context.get(), kHeapLimitKiB);
}

Regex::~Regex() = default;

bool Regex::search(std::string_view subject, std::size_t start, Budget& budget) {
  subject_ = subject;
  // PCRE2 does not say how much work a match took, so the limit rises until it is enough, and
  // each try is paid for. Only the first search of a subject needs to check its UTF-8.
  for (std::uint32_t limit = kFirstMatchLimit;; limit *= 8) {
    budget.spend(limit / 2);
    pcre2_set_match_limit(compiled_->context.get(), limit);
    const int code = pcre2_match(compiled_->code.get(), units_of(subject), subject.size(), start,
                                 start == 0 ? 0 : PCRE2_NO_UTF_CHECK, compiled_->match.get(), compiled_->context.get());
    if (code >= PCRE2_ERROR_NOMATCH) return code != PCRE2_ERROR_NOMATCH;
    if (code != PCRE2_ERROR_MATCHLIMIT || limit >= kLastMatchLimit) {
      throw Error{"the pattern was stopped: " + error_text(code)};
    }
  }
}

std::optional<std::string_view> Regex::group(std::size_t number) const {
  if (number > group_count()) return std::nullopt;
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(compiled_->match.get()) + (2 * number);
  if (ends[0] == PCRE2_UNSET) return std::nullopt;
  return subject_.substr(ends[0], ends[1] - ends[0]);
}

std::size_t Regex::group_count() const { return compiled_->info(PCRE2_INFO_CAPTURECOUNT); }

bool Regex::has_named_groups() const { return compiled_->info(PCRE2_INFO_NAMECOUNT) > 0; }

std::optional<std::size_t> Regex::group_named(const std::string& name) const {
  const int number = pcre2_substring_number_from_name(compiled_->code.get(), units_of(name));
  if (number < 0) return std::nullopt;
  return static_cast<std::size_t>(number);
}

Regex& RegexCache::get(std::string_view pattern, std::string_view flags) {
  std::pair<std::string, std::string> key{pattern, flags};
  if (patterns_.size() >= kCachedPatterns && !patterns_.contains(key)) patterns_.clear();
  return patterns_.try_emplace(std::move(key), pattern, flags).first->second;
}

}  // namespace lamplighter::expr
