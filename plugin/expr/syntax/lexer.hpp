#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lamplighter::expr {

struct Token {
  /// A keyword is a `word` too: the parser tells them apart, since `o.end` is a member.
  enum class Kind : std::uint8_t { number, string, word, symbol, end };

  Kind kind = Kind::end;
  std::uint32_t offset = 0;
  /// For a string, its contents with the escapes undone.
  std::string text;
  double number = 0;

  /// Whether this is the given word or symbol.
  [[nodiscard]] bool is(std::string_view spelling) const { return kind != Kind::string && text == spelling; }
};

/// The length of the device's id, such as `hub>lamp`, with which some source begins; 0 if it is a comparison.
using IdLength = std::function<std::size_t(std::string_view source)>;

/// The last token is always `end`. An id is one word. Throws Error.
std::vector<Token> tokenize(std::string_view source, const IdLength& id_length = {});

/// The offset of the `}}` that ends the expression at the start of `source`, skipping the braces
/// and strings inside it; npos if there is none.
std::size_t find_substitution_end(std::string_view source);

bool is_keyword(std::string_view word);

}  // namespace lamplighter::expr
