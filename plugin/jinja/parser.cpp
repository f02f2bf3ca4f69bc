#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/text/unicode.hpp"
#include "jinja/tree.hpp"

namespace lamplighter::jinja {
namespace {

using expr::Value;
using Kind = Node::Kind;

constexpr std::size_t kLongestTemplate = 16U << 10U;
/// A chain of operators or filters nests too.
constexpr int kDeepestTemplate = 200;

/// In nodes. The middle of `a < b < c` is copied, so chains within chains would double the tree.
constexpr std::size_t kLargestMiddle = 32;

/// From the loosest. The longer of two that start alike comes first.
constexpr auto kLevels =
    std::to_array<std::array<std::string_view, 8>>({{"or"},
                                                    {"and"},
                                                    {"==", "!=", "<=", ">=", "<", ">", "in", "not"},
                                                    {"+", "-"},
                                                    {"~"},
                                                    {"*", "//", "/", "%"},
                                                    {"**"}});
constexpr std::size_t kComparisons = 2;

bool is_name_byte(char byte) { return expr::digit_value(byte) < 36 || byte == '_'; }

template <class... Children>
Node make(Kind kind, std::string_view name, Children... children) {
  Node node{kind, std::string{name}};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

Node literal(Value value) { return {.value = std::move(value)}; }

std::size_t count_nodes(const Node& node) {
  std::size_t count = 1;
  for (const Node& each : node.children) count += count_nodes(each);
  return count;
}

class Parser {
 public:
  Parser(std::string_view source, Dialect dialect)
      : rest_{source}, is_whole_language_{dialect == Dialect::automation} {}

  Node whole() {
    Node body = sequence();
    if (!rest_.empty() || is_inside_tag_) fail();
    return body;
  }

 private:
  /// Counts the nesting of what is parsed until it goes.
  class Depth {
   public:
    explicit Depth(int& depth) : depth_{depth}, outer_{depth} { add(); }
    Depth(const Depth&) = delete;
    Depth& operator=(const Depth&) = delete;
    ~Depth() { depth_ = outer_; }
    void add() {
      if (++depth_ > kDeepestTemplate) throw expr::Error{"the template is nested too deeply"};
    }

   private:
    int& depth_;
    int outer_;
  };

  [[noreturn]] void fail() const { throw expr::Error{"the template is not understood at " + expr::in_quotes(rest_)}; }

  [[nodiscard]] bool is_at_end_of_tag() const {
    const std::string_view text = rest_.substr(rest_.starts_with('-') ? 1 : 0);
    return text.starts_with("%}") || (text.starts_with("}}") && braces_ == 0);
  }

  bool take(std::string_view token) {
    rest_ = expr::trim_start(rest_);
    const bool goes_on = is_name_byte(token.back()) && rest_.size() > token.size() && is_name_byte(rest_[token.size()]);
    if (!rest_.starts_with(token) || goes_on || is_at_end_of_tag()) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail();
  }

  std::string_view name() {
    rest_ = expr::trim_start(rest_);
    const std::string_view word{rest_.begin(), std::ranges::find_if_not(rest_, is_name_byte)};
    if (word.empty()) fail();
    rest_.remove_prefix(word.size());
    return word;
  }

  void end_tag(std::string_view closing) {
    is_inside_tag_ = false;
    rest_ = expr::trim_start(rest_);
    const bool trims = rest_.starts_with('-');
    if (!rest_.substr(trims ? 1 : 0).starts_with(closing)) fail();
    rest_.remove_prefix(closing.size() + (trims ? 1 : 0));
    if (trims) rest_ = expr::trim_start(rest_);
  }

  /// Up to the end, or to the word of a tag that goes on with an outer `if`.
  Node sequence() {
    const Depth depth{depth_};
    Node parts{Kind::sequence};
    while (!rest_.empty()) {
      const std::size_t tag = std::min({rest_.find("{{"), rest_.find("{%"), rest_.find("{#"), rest_.size()});
      const std::string_view opening = rest_.substr(tag, 2);
      const bool trims = rest_.substr(tag + opening.size()).starts_with('-');
      if (tag > 0)
        parts.children.push_back(
            {Kind::literal, "text", trims ? expr::trim_end(rest_.substr(0, tag)) : rest_.substr(0, tag)});
      rest_.remove_prefix(tag + opening.size() + (trims ? 1 : 0));
      if (opening == "{#") {
        const std::size_t end = std::min(rest_.find("#}"), rest_.size());
        rest_.remove_prefix(end - (rest_.substr(0, end).ends_with('-') ? 1 : 0));
        end_tag("#}");
      } else if (opening == "{{") {
        parts.children.push_back(expression());
        end_tag("}}");
      } else if (opening.empty() || !statement(parts)) {
        is_inside_tag_ = !opening.empty();
        break;
      }
    }
    return parts;
  }

  bool statement(Node& parts) {
    if (take("set")) {
      std::string variable{name()};
      if (is_whole_language_ && take(".")) (variable += '.') += name();
      parts.children.push_back(make(Kind::assign, variable, take("=") ? expression() : block("endset")));
    } else if (is_whole_language_ && take("for")) {
      parts.children.push_back(loop());
    } else if (take("if")) {
      Node choice{Kind::choice, "if"};
      do {
        choice.children.push_back(expression());
        end_tag("%}");
        choice.children.push_back(sequence());
      } while (take("elif"));
      if (take("else")) {
        end_tag("%}");
        choice.children.push_back(sequence());
      }
      expect("endif");
      parts.children.push_back(std::move(choice));
    } else {
      return false;
    }
    end_tag("%}");
    return true;
  }

  /// From the end of a tag up to the word of the one that closes it.
  Node block(std::string_view closing) {
    end_tag("%}");
    Node body = sequence();
    expect(closing);
    return body;
  }

  Node loop() {
    Node names{Kind::list};
    do {
      names.children.push_back(make(Kind::name, name()));
    } while (take(","));
    expect("in");
    Node loop = make(Kind::loop, {}, std::move(names), binary(0));
    loop.children.push_back(take("if") ? expression() : literal(true));
    loop.children.push_back(block("endfor"));
    return loop;
  }

  /// A test's one argument needs no brackets.
  void test_arguments(Node& test) {
    if (!is_whole_language_) return;
    if (take("(")) return items(test, ")");
    const std::string_view next = expr::trim_start(rest_);
    const std::string_view word{next.begin(), std::ranges::find_if_not(next, is_name_byte)};
    const bool is_keyword = word == "else" || word == "or" || word == "and" || word == "if" || word == "is";
    if (word.empty() ? next.find_first_of("'\"[") == 0 : !is_keyword) test.children.push_back(postfix());
  }

  Node argument() {
    const std::string_view next = expr::trim_start(rest_);
    const std::string_view word{next.begin(), std::ranges::find_if_not(next, is_name_byte)};
    const std::string_view after = expr::trim_start(next.substr(word.size()));
    if (!is_whole_language_ || word.empty() || !after.starts_with('=') || after.starts_with("==")) return expression();
    rest_ = after.substr(1);
    return make(Kind::keyword, word, expression());
  }

  Node expression() {
    const Depth depth{depth_};
    Node result = binary(0);
    if (!take("if")) return result;
    Node choice = make(Kind::choice, {}, binary(0));
    choice.children.push_back(std::move(result));
    if (take("else")) choice.children.push_back(expression());
    return choice;
  }

  Node binary(std::size_t level) {
    if (level == kLevels.size()) return filtered();
    Depth depth{depth_};
    if (level == kComparisons && take("not")) return make(Kind::unary, "not", binary(level));
    Node left = binary(level + 1);
    for (bool is_first = true;; is_first = false) {
      const auto* found =
          std::ranges::find_if(kLevels[level], [&](std::string_view token) { return !token.empty() && take(token); });
      if (found == kLevels[level].end()) return left;
      depth.add();
      if (*found == "not") expect("in");
      const std::string_view operation = *found == "not" ? "not in" : *found;
      Node right = binary(level + 1);
      if (level != kComparisons || is_first) {
        left = make(Kind::binary, operation, std::move(left), std::move(right));
        continue;
      }
      // `a < b < c` compares b with both.
      Node middle = (left.name == "and" ? left.children[1] : left).children[1];
      if (count_nodes(middle) > kLargestMiddle) throw expr::Error{"the template has too much between two comparisons"};
      left = make(Kind::binary, "and", std::move(left),
                  make(Kind::binary, operation, std::move(middle), std::move(right)));
    }
  }

  Node filtered() {
    Depth depth{depth_};
    Node subject = take("-") ? make(Kind::unary, "-", postfix()) : postfix();
    for (;; depth.add()) {
      if (take("|")) {
        subject = make(Kind::apply, name(), std::move(subject));
        if (take("(")) items(subject, ")");
      } else if (take("is")) {
        const bool is_negated = take("not");
        subject = make(Kind::test, name(), std::move(subject));
        test_arguments(subject);
        if (is_negated) subject = make(Kind::unary, "not", std::move(subject));
      } else {
        return subject;
      }
    }
  }

  Node postfix() {
    Depth depth{depth_};
    Node base = primary();
    for (;; depth.add()) {
      if (take(".")) {
        const std::string_view member = name();
        const bool is_method = take("(");
        base = is_method ? make(Kind::method, member, std::move(base))
                         : make(Kind::member, {}, std::move(base),
                                is_whole_language_ && expr::is_digit(member[0])
                                    ? literal(expr::parse_decimal(member).value_or(0))
                                    : literal(member));
        if (is_method) items(base, ")");
      } else if (take("[")) {
        base = subscript(std::move(base));
      } else {
        return base;
      }
    }
  }

  Node subscript(Node base) {
    const bool starts_open = take(":");
    Node node = make(Kind::slice, {}, std::move(base), starts_open ? Node{} : expression());
    if (!starts_open && !take(":")) node.kind = Kind::member;
    if (node.kind == Kind::slice)
      node.children.push_back(expr::trim_start(rest_).starts_with(']') ? Node{} : expression());
    expect("]");
    return node;
  }

  void items(Node& node, std::string_view closing) {
    while (!take(closing)) {
      node.children.push_back(node.kind == Kind::list || node.kind == Kind::map ? expression() : argument());
      if (node.kind == Kind::map) {
        expect(":");
        node.children.push_back(expression());
      }
      if (!take(",")) return expect(closing);
    }
  }

  /// After a backslash. As in Python, one that begins no escape stays.
  void unescape(std::string& bytes) {
    constexpr std::string_view kLetters = "ntrbfva\\'\"";
    constexpr std::string_view kMeanings = "\n\t\r\b\f\v\a\\'\"";
    const std::size_t digits = rest_.starts_with('x') ? 2 : rest_.starts_with('u') ? 4 : rest_.starts_with('U') ? 8 : 0;
    if (const std::size_t known = kLetters.find(rest_.front()); known != std::string_view::npos) {
      bytes += kMeanings[known];
      rest_.remove_prefix(1);
    } else if (digits > 0) {
      const std::string_view hex = rest_.substr(1, digits);
      std::uint32_t code = 0;
      if (std::from_chars(hex.begin(), hex.end(), code, 16).ptr != hex.begin() + digits || code > 0x10FFFF ||
          (code >= 0xD800 && code < 0xE000))
        fail();
      expr::append_character(bytes, code);
      rest_.remove_prefix(digits + 1);
    } else {
      if (expr::is_digit(rest_.front()) && is_whole_language_) fail();
      bytes += '\\';
    }
  }

  Node text(char quote) {
    std::string bytes;
    while (!rest_.empty() && rest_.front() != quote) {
      const char byte = rest_.front();
      rest_.remove_prefix(1);
      if (byte == '\\' && !rest_.empty()) {
        unescape(bytes);
      } else {
        bytes += byte;
      }
    }
    if (rest_.empty()) fail();
    rest_.remove_prefix(1);
    return literal(bytes);
  }

  Node primary() {
    if (take("'")) return text('\'');
    if (take("\"")) return text('"');
    if (const bool is_map = take("{"); is_map || take("[")) {
      Node node{is_map ? Kind::map : Kind::list};
      ++braces_;
      items(node, is_map ? "}" : "]");
      --braces_;
      return node;
    }
    if (take("(")) {
      Node tuple{Kind::list};
      const std::string_view start = rest_;
      items(tuple, ")");
      const bool has_comma = expr::trim_end(start.substr(0, start.size() - rest_.size() - 1)).ends_with(',');
      return tuple.children.size() == 1 && !has_comma ? std::move(tuple.children.front()) : std::move(tuple);
    }
    if (!rest_.empty() && expr::is_digit(rest_.front())) {
      double number = 0;
      const std::string_view digits{rest_.begin(), std::from_chars(rest_.begin(), rest_.end(), number).ptr};
      rest_.remove_prefix(digits.size());
      return {Kind::literal, digits.find_first_of(".eE") == std::string_view::npos ? "" : "decimal", number};
    }
    const std::string_view word = name();
    const std::string lower = expr::to_lower(word);
    if ((lower == "true" || lower == "false" || lower == "none") && word.substr(1) == lower.substr(1))
      return literal(lower == "none" ? Value{} : Value{lower == "true"});
    if (!take("(")) return make(Kind::name, word);
    Node call = make(Kind::apply, word);
    items(call, ")");
    if (call.children.empty() && !is_whole_language_)
      throw expr::Error{"the template uses " + std::string{word} + "(), which is not supported"};
    return call;
  }

  std::string_view rest_;
  bool is_whole_language_;
  /// A sequence has ended at a tag that nothing has finished yet.
  bool is_inside_tag_ = false;
  int depth_ = 0;
  /// Inside a map, `}}` closes two of them.
  int braces_ = 0;
};

}  // namespace

Node parse(std::string_view source, Dialect dialect) {
  if (source.size() > kLongestTemplate) throw expr::Error{"the template is longer than 16 KiB"};
  return Parser{source, dialect}.whole();
}

}  // namespace lamplighter::jinja
