#include "expr/syntax/script.hpp"

#include <algorithm>
#include <span>

#include "expr/limits.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

/// The comments of a file, as found from the tokens beside them.
class Comments {
 public:
  explicit Comments(std::string_view source) : source_{source} {}

  /// Where the comment lines begin that stand directly above the line of `offset`.
  [[nodiscard]] std::size_t start_above(std::size_t offset) const {
    std::size_t start = line_start(offset);
    while (start > 0 && offset - start < kLongestDoc && trim(line_from(line_start(start - 1))).starts_with('#'))
      start = line_start(start - 1);
    return start;
  }

  /// Those lines, without their marks.
  [[nodiscard]] std::string above(std::size_t offset) const {
    std::string text;
    for (std::size_t at = start_above(offset); at < line_start(offset); at += line_from(at).size() + 1)
      text += (text.empty() ? "" : "\n") + in(line_from(at));
    return text;
  }

  /// The comment at the end of a field's line, or else those above it, unless they tell of the record.
  [[nodiscard]] std::string of_field(std::size_t offset, std::size_t record) const {
    std::string text = in(line_from(offset));
    return text.empty() && line_start(offset) > record ? above(offset) : text;
  }

 private:
  /// About so much of a comment is kept.
  static constexpr std::size_t kLongestDoc = 2'000;

  static std::string in(std::string_view line) {
    line = line.substr(0, byte_of_character(line, kLongestDoc));
    return std::string{trim(line.substr(std::min(line.find_first_not_of('#', line.find('#')), line.size())))};
  }
  [[nodiscard]] std::size_t line_start(std::size_t offset) const { return source_.substr(0, offset).rfind('\n') + 1; }
  [[nodiscard]] std::string_view line_from(std::size_t offset) const {
    return source_.substr(offset, source_.find('\n', offset) - offset);
  }

  std::string_view source_;
};

/// Reads the tokens of one definition. The last of them is the first that is not its own.
class HeadParser {
 public:
  explicit HeadParser(std::span<const Token> tokens) : tokens_{tokens} {}

  Declaration record(const Comments& comments) {
    const std::uint32_t start = take().offset;
    Declaration made = named("the record's name");
    made.doc = comments.above(start);
    if (accept("extends")) {
      const Declaration base = named("a record's name");
      made.type = {.name = base.name, .offset = base.offset};
    }
    expect("{");
    while (!accept("}")) {
      Declaration& field = add_part(made, "field");
      field.doc = comments.of_field(field.offset, start);
      if (!accept(",") && !peek().is("}")) expected(R"("," or "}")");
    }
    accept(";");
    expect_end("the next `define` or `record`, at the start of a line");
    return made;
  }

  Declaration function(const Comments& comments) {
    const std::uint32_t start = take().offset;
    Declaration made = named("the function's name");
    made.doc = comments.above(start);
    expect("(");
    while (!accept(")")) {
      add_part(made, "parameter");
      if (!accept(",") && !peek().is(")")) expected("\",\" or \")\"");
    }
    if (peek().is(":"))
      throw Error{"a function's head does not end with a colon", peek().offset, "the type of its result follows ->"};
    if (peek().is("-") && tokens_[std::min(at_ + 1, tokens_.size() - 1)].is(">")) {
      at_ += 2;
      made.type = type();
    }
    if (is_at_end()) throw Error{in_quotes(made.name) + " has no body", made.offset};
    if (peek().is("{") && at_ + 2 < tokens_.size() && (tokens_[at_ + 1].is("return") || tokens_[at_ + 1].is("local")) &&
        !tokens_[at_ + 2].is(":"))
      throw Error{"braces make an object", peek().offset, "put several statements between `do` and `done`"};
    made.body = peek().offset;
    return made;
  }

  WrittenType type(int depth = 0) {
    if (depth == limits::kSyntaxDepth) throw Error{"the type is nested more than 200 deep", peek().offset};
    WrittenType made{.offset = peek().offset};
    if (const bool is_list = accept("["); is_list || accept("{")) {
      made.kind = is_list ? WrittenType::Kind::list : WrittenType::Kind::map;
      made.element.push_back(type(depth + 1));
      expect(is_list ? "]" : "}");
    } else {
      if (is_keyword(peek().text)) expected("a type");
      made.name = named("a type").name;
    }
    made.may_be_null = accept("?");
    return made;
  }

  void expect_end(const char* what) const {
    if (!is_at_end()) expected(what);
  }

 private:
  static constexpr std::size_t kMostParts = 1'000;

  [[nodiscard]] bool is_at_end() const { return at_ + 1 >= tokens_.size(); }
  [[nodiscard]] const Token& peek() const { return tokens_[at_]; }
  const Token& take() { return tokens_[at_++]; }
  bool accept(std::string_view spelling) {
    const bool found = !is_at_end() && peek().is(spelling);
    if (found) ++at_;
    return found;
  }
  [[noreturn]] void expected(const std::string& what) const {
    throw Error{
        "expected " + what + ", but found " + (peek().kind == Token::Kind::end ? "the end" : in_quotes(peek().text)),
        peek().offset};
  }
  void expect(std::string_view spelling) {
    if (!accept(spelling)) expected(in_quotes(spelling));
  }
  Declaration named(const std::string& what) {
    if (is_at_end() || peek().kind != Token::Kind::word) expected(what);
    const Token& token = take();
    return {.name = token.text, .offset = token.offset};
  }
  Declaration& add_part(Declaration& whole, const std::string& what) {
    Declaration part = named("a " + what + "'s name");
    if (std::ranges::count(whole.parts, part.name, &Declaration::name) > 0)
      throw Error{"the " + what + ' ' + in_quotes(part.name) + " is given twice", part.offset};
    if (whole.parts.size() == kMostParts) throw Error{"there are more than 1,000 " + what + 's', part.offset};
    if (peek().is("?")) throw Error{"the ? comes after the type", peek().offset, "write " + part.name + ": Type?"};
    if (accept(":")) part.type = type();
    if (peek().is("[")) throw Error{"a list's type is written [Type]", peek().offset};
    return whole.parts.emplace_back(std::move(part));
  }

  std::span<const Token> tokens_;
  std::size_t at_ = 0;
};

}  // namespace

Script parse_script(std::string_view source, const IdLength& id_length) {
  Script script;
  std::vector<Token> tokens;
  try {
    if (source.size() > limits::kSourceBytes) throw Error{"a script file is at most 1 MiB"};
    tokens = tokenize(source, id_length);
  } catch (const Error& error) {
    return {.errors = {error}};
  }
  // Of the words in a body, only those of the language, such as `done`, may stand at the start of a line.
  const auto begins_definition = [&](std::size_t at) {
    const Token& token = tokens[at];
    return (token.offset == 0 || source[token.offset - 1] == '\n') && token.kind == Token::Kind::word &&
           (token.is("define") || !is_keyword(token.text));
  };
  const Comments comments{source};
  for (std::size_t first = 0, next = 1; first + 1 < tokens.size(); first = next++) {
    while (next + 1 < tokens.size() && !begins_definition(next)) ++next;
    HeadParser parser{std::span{tokens}.subspan(first, next + 1 - first)};
    try {
      if (!begins_definition(first) || (!tokens[first].is("define") && !tokens[first].is("record")))
        throw Error{"expected `define` or `record`, at the start of a line", tokens[first].offset,
                    "indent the lines of a function; constants and variables belong in YAML"};
      if (tokens[first].is("record")) {
        script.records.push_back(parser.record(comments));
      } else {
        for (std::size_t at = first; at + 2 < next; ++at) {
          if (tokens[at].is("record") && tokens[at + 1].kind == Token::Kind::word && !is_keyword(tokens[at + 1].text) &&
              tokens[at + 2].is("{"))
            throw Error{"a record begins at the start of a line", tokens[at].offset};
        }
        script.functions.push_back(parser.function(comments));
        script.functions.back().end = tokens[next].offset;
      }
    } catch (const Error& error) {
      script.errors.push_back(error);
    }
  }
  return script;
}

WrittenType parse_type(std::string_view source) {
  const std::vector<Token> tokens = tokenize(source);
  HeadParser parser{tokens};
  WrittenType type = parser.type();
  parser.expect_end("the end of the type");
  return type;
}

}  // namespace lamplighter::expr
