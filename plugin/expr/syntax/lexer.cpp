#include "expr/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/limits.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

// Longest first, so that the first match is the right one.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"===", "!==", ">>>", "**", "<<", ">>", "..", "<=", ">=", "==", "!=", "<>", "&&", "||", "??", "?#",
     "?.",  "?[",  "+=",  "-=", "*=", "/=", "%=", "(",  ")",  "[",  "]",  "{",  "}",  ",",  ";",  ":",
     ".",   "?",   "=",   "+",  "-",  "*",  "/",  "%",  "<",  ">",  "&",  "|",  "^",  "~",  "!"});

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"true", "false", "null", "NaN",   "Infinity", "pi",     "and",   "or",    "not",  "in",
     "if",   "then",  "elif", "elsif", "elseif",   "else",   "endif", "case",  "when", "end",
     "each", "first", "with", "do",    "done",     "define", "local", "global"});

bool is_quote(char byte) { return byte == '"' || byte == '\'' || byte == '`'; }

class Lexer {
 public:
  Lexer(std::string_view source, const IdLength& id_length) : source_{source}, id_length_{id_length} {}

  std::vector<Token> run() {
    while (true) {
      const std::size_t after_last = at_;
      skip_blanks();
      // An error at the end points just past the last token, not at a blank line below it.
      if (at_ == source_.size()) {
        tokens_.push_back({.offset = static_cast<std::uint32_t>(after_last)});
        return std::move(tokens_);
      }
      Token token{.offset = offset()};
      read(token, at_ == after_last);
      tokens_.push_back(std::move(token));
    }
  }

 private:
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(at_); }
  [[nodiscard]] std::string_view rest() const { return source_.substr(at_); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool take_if(bool (*test)(char32_t)) {
    std::size_t after = at_;
    if (at_ == source_.size() || !test(next_character(source_, after))) return false;
    at_ = after;
    return true;
  }
  void take_all(bool (*test)(char32_t)) {
    while (take_if(test)) {
    }
  }
  void take_digits() {
    while (is_digit(peek())) ++at_;
  }

  void skip_blanks() {
    for (take_all(is_white_space); peek() == '#' || rest().starts_with("/*"); take_all(is_white_space)) {
      if (peek() == '#') {
        at_ = std::min(source_.find('\n', at_), source_.size());
        continue;
      }
      const std::size_t close = source_.find("*/", at_ + 2);
      if (close == std::string_view::npos) throw Error{"this comment is never closed", offset()};
      at_ = close + 2;
    }
  }

  /// Whether a dot here would be a member access, as in `zones.0`, and not start a number.
  [[nodiscard]] bool follows_operand() const {
    if (tokens_.empty()) return false;
    const Token& last = tokens_.back();
    return (last.kind == Token::Kind::word && !is_keyword(last.text)) || last.is(")") || last.is("]");
  }

  void read(Token& token, bool adjacent) {
    const bool bank_index = adjacent && is_digit(peek()) && !tokens_.empty() && tokens_.back().is(".");
    if (bank_index || take_if(starts_name)) {
      take_all(continues_name);
      const bool is_member = !tokens_.empty() && (tokens_.back().is(".") || tokens_.back().is("?."));
      if (peek() == '>' && id_length_ && !is_member)
        at_ = std::max(at_, token.offset + id_length_(source_.substr(token.offset)));
      token.kind = Token::Kind::word;
      token.text = normalise_name(source_.substr(token.offset, at_ - token.offset));
    } else if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)) && !(adjacent && follows_operand()))) {
      read_number(token);
    } else if (is_quote(peek())) {
      read_string(token);
    } else {
      read_symbol(token);
    }
  }

  void read_number(Token& token) {
    const bool prefixed = peek() == '0' && std::string_view{"xXoObB"}.find(peek(1)) != std::string_view::npos;
    take_digits();
    if (peek() == '.' && peek(1) != '.') {
      ++at_;
      take_digits();
    }
    if ((peek() == 'e' || peek() == 'E') && (peek(1) == '+' || peek(1) == '-') && is_digit(peek(2))) at_ += 2;
    take_all(continues_name);
    token.kind = Token::Kind::number;
    token.text = source_.substr(token.offset, at_ - token.offset);
    token.number = to_number(token.text);
    if (std::isnan(token.number)) {
      const bool unit = !prefixed && std::string_view{"smhd"}.find(token.text.back()) != std::string_view::npos;
      throw Error{in_quotes(token.text) + " is not a number", token.offset,
                  unit ? "in an expression, write duration(" + in_quotes(token.text) + ")" : ""};
    }
  }

  void read_string(Token& token) {
    token.kind = Token::Kind::string;
    const char quote = source_[at_++];
    while (at_ < source_.size() && peek() != quote) {
      if (peek() == '\\' && at_ + 1 < source_.size()) {
        read_escape(token.text);
      } else {
        token.text += source_[at_++];
      }
    }
    if (at_++ == source_.size()) throw Error{"this quote is never closed", token.offset};
  }

  void read_escape(std::string& out) {
    static constexpr std::string_view kLetters = "nrtbfv0";
    static constexpr std::string_view kMeanings{"\n\r\t\b\f\v\0", 7};
    const char letter = peek(1);
    at_ += 2;
    if (letter == '\n' || letter == '\r') {
      take_all(is_white_space);
    } else if (const std::optional<char32_t> character = take_character_code(letter)) {
      append_character(out, *character);
    } else {
      const std::size_t known = kLetters.find(letter);
      out += known == std::string_view::npos ? letter : kMeanings[known];
    }
  }

  /// Reads what follows `\x` or `\u`, if it is well formed.
  std::optional<char32_t> take_character_code(char letter) {
    if (letter == 'x') return take_hex(0, 2, 0);
    if (letter != 'u') return std::nullopt;
    if (peek() == '{') return take_hex(1, rest().substr(1, 16).find('}'), 1);
    const std::optional<char32_t> high = take_hex(0, 4, 0);
    const bool paired = high >= 0xD800 && high <= 0xDBFF && rest().starts_with("\\u") && digit_value(peek(2)) == 0xD &&
                        digit_value(peek(3)) >= 0xC;
    const std::optional<char32_t> low = paired ? take_hex(2, 4, 0) : std::nullopt;
    return high && low ? 0x10000 + ((*high - 0xD800) << 10U) + (*low - 0xDC00) : high;
  }

  std::optional<char32_t> take_hex(std::size_t before, std::size_t digits, std::size_t after) {
    char32_t value = 0;
    for (std::size_t count = 0; count < std::max<std::size_t>(digits, 1); ++count) {
      const int digit = digit_value(peek(before + count));
      value = (value * 16) + static_cast<char32_t>(digit);
      if (digit > 15 || value > 0x10FFFF) return std::nullopt;
    }
    at_ += before + digits + after;
    return value;
  }

  void read_symbol(Token& token) {
    const auto* symbol = std::ranges::find_if(kSymbols, [&](std::string_view candidate) {
      // `c ?.5 : 1` is a choice between numbers.
      return rest().starts_with(candidate) && !(candidate == "?." && is_digit(peek(2)));
    });
    if (symbol == kSymbols.end()) {
      const char32_t character = next_character(source_, at_);
      const bool curly = character >= 0x2018 && character <= 0x201E;
      throw Error{"unexpected character " + in_quotes(source_.substr(token.offset, at_ - token.offset)), token.offset,
                  curly ? "use straight quotes" : ""};
    }
    at_ += symbol->size();
    token.kind = Token::Kind::symbol;
    token.text = *symbol;
  }

  std::string_view source_;
  const IdLength& id_length_;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source, const IdLength& id_length) {
  if (source.size() > limits::kSourceBytes) throw Error{"an expression is at most 1 MiB long"};
  if (const std::size_t at = find_invalid_utf8(source); at != std::string_view::npos) {
    throw Error{"the expression is not valid UTF-8", static_cast<std::uint32_t>(at)};
  }
  return Lexer{source, id_length}.run();
}

std::size_t find_substitution_end(std::string_view source) {
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const char byte = source[at];
    if (quote != 0) {
      if (byte == quote) quote = 0;
      if (byte == '\\') ++at;
    } else if (is_quote(byte)) {
      quote = byte;
    } else if (depth <= 0 && source.substr(at).starts_with("}}")) {
      return at;
    } else if (byte == '{' || byte == '}') {
      depth += byte == '{' ? 1 : -1;
    }
  }
  // A stray quote, say in a comment, must not hide the end.
  return source.find("}}");
}

bool is_keyword(std::string_view word) { return std::ranges::find(kKeywords, word) != kKeywords.end(); }

}  // namespace lamplighter::expr
