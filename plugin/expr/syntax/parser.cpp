#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <optional>
#include <set>

#include "expr/error.hpp"
#include "expr/limits.hpp"
#include "expr/syntax/lexer.hpp"
#include "expr/syntax/operators.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

using Kind = Node::Kind;

template <class Table>
const typename Table::value_type* look_up(const Table& table, const Token& token) {
  const auto* found = std::ranges::find_if(table, [&](const auto& row) { return token.is(row.spelling); });
  return found == table.end() ? nullptr : found;
}

bool is_any(const Token& token, std::initializer_list<std::string_view> spellings) {
  return std::ranges::any_of(spellings, [&](std::string_view spelling) { return token.is(spelling); });
}

bool starts_expression(const Token& token) {
  if (token.kind == Token::Kind::symbol) return is_any(token, {"(", "[", "{", "!", "~", "-", "+"});
  return token.kind != Token::Kind::end && !is_any(token, {"and", "or", "in", "then", "elif", "elsif", "elseif", "else",
                                                           "endif", "when", "end", "with", "done"});
}

std::optional<Value> keyword_value(const Token& token) {
  if (token.is("true") || token.is("false")) return token.is("true");
  if (token.is("null")) return Value{};
  if (token.is("NaN")) return std::numeric_limits<double>::quiet_NaN();
  if (token.is("Infinity")) return std::numeric_limits<double>::infinity();
  if (token.is("pi")) return std::numbers::pi;
  return std::nullopt;
}

/// The names that a program assigns, defines or takes as parameters or loop variables.
std::set<std::string, std::less<>> bound_names(const std::vector<Token>& tokens) {
  std::set<std::string, std::less<>> names;
  bool in_header = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (at > 0 && is_any(tokens[at - 1], {".", "?."})) continue;
    if (token.kind == Token::Kind::word && (in_header || look_up(kAssignments, tokens[at + 1]) != nullptr)) {
      names.insert(token.text);
    }
    if (is_any(token, {"each", "first", "define"}) && !tokens[at + 1].is(":")) in_header = true;
    if (is_any(token, {"in", ")"})) in_header = false;
  }
  return names;
}

/// For a token that follows a whole expression. Most are Jinja's.
const char* hint_for_surplus(const Token& token) {
  if (token.is("is")) return "to test for a value, write isnull(x) or isvalue(x)";
  if (token.is("if")) return "write test ? this : that";
  if (token.is("~")) return "text is joined with +";
  if (token.is("not")) return "for `not in`, write not contains(list, x)";
  if (token.is("AND") || token.is("OR")) return "`and` and `or` are in lower case";
  return starts_expression(token) ? "put an operator before it, or a ; between two statements" : "";
}

class Parser {
 public:
  Parser(std::string_view source, std::uint8_t shadowed_words, const IdLength& id_length)
      : tokens_{tokenize(source, id_length)}, shadowed_words_{shadowed_words} {}

  Syntax run() {
    if (peek().kind == Token::Kind::end) throw Error{"the expression is empty"};
    syntax_.root = list();
    if (peek().kind != Token::Kind::end) {
      throw Error{"unexpected " + spell(peek()), peek().offset, hint_for_surplus(peek())};
    }
    return std::move(syntax_);
  }

 private:
  /// Counts a level of nesting for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(Parser& parser) : parser_{parser}, outer_{parser.depth_} {}
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { parser_.depth_ = outer_; }
    void deepen() {
      if (++parser_.depth_ > limits::kSyntaxDepth) {
        throw Error{"the expression is nested more than 200 deep", parser_.peek().offset};
      }
    }

   private:
    Parser& parser_;
    int outer_;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() { return tokens_[std::min(at_++, tokens_.size() - 1)]; }
  bool accept(std::string_view spelling) {
    const bool found = peek().is(spelling);
    if (found) ++at_;
    return found;
  }
  static std::string spell(const Token& token) {
    if (token.kind == Token::Kind::end) return "the end of the expression";
    return (token.kind == Token::Kind::string ? "text " : "") + in_quotes(token.text);
  }
  [[noreturn]] void expected(const std::string& what) const {
    const bool unseparated = what.starts_with("\"end") || what == "\"done\"";
    throw Error{"expected " + what + ", but found " + spell(peek()), peek().offset,
                unseparated && starts_expression(peek()) ? "put a ; between two statements" : ""};
  }
  void expect(std::string_view spelling) {
    if (!accept(spelling)) expected(in_quotes(spelling));
  }
  std::string variable_name() {
    if (peek().kind != Token::Kind::word || is_keyword(peek().text)) expected("a name");
    return take().text;
  }

  Node* make(Kind kind, std::uint32_t offset, std::vector<const Node*> children = {}, Op op = Op::constant) {
    return &syntax_.nodes.emplace_back(Node{.kind = kind, .op = op, .offset = offset, .children = std::move(children)});
  }
  Node* literal(Value value, std::uint32_t offset) {
    Node* node = make(Kind::literal, offset);
    node->value = std::move(value);
    return node;
  }
  Node* named(Kind kind, std::string name, std::uint32_t offset) {
    Node* node = make(kind, offset);
    node->name = std::move(name);
    return node;
  }

  const Node* list() {
    Node* node = make(Kind::list, peek().offset, {expression()});
    while (accept(",") || (accept(";") && starts_expression(peek()))) node->children.push_back(expression());
    return node->children.size() == 1 ? node->children[0] : node;
  }

  /// A chain of `?:` becomes one node, however long it is.
  const Node* expression() {
    Nesting nesting{*this};
    nesting.deepen();
    const Node* test = infix(1);
    if (!peek().is("?")) return test;
    Node* choice = make(Kind::choice, peek().offset, {test});
    while (accept("?")) {
      choice->children.push_back(expression());
      expect(":");
      choice->children.push_back(infix(1));
    }
    return choice;
  }

  const Node* infix(int lowest) {
    const Node* left = prefix();
    for (const Infix* row = look_up(kInfix, peek()); row != nullptr && row->level >= lowest;) {
      const std::uint32_t offset = take().offset;
      Nesting nesting{*this};
      nesting.deepen();
      const Node* right = infix(row->grouping == Grouping::right ? row->level : row->level + 1);
      left = make(row->kind, offset, {left, right}, row->op);
      const Infix* next = look_up(kInfix, peek());
      if (next != nullptr && next->level == row->level && row->grouping == Grouping::none) {
        throw Error{spell(peek()) + " cannot follow " + in_quotes(row->spelling), peek().offset,
                    R"(join two tests with "and", or use parentheses)"};
      }
      row = next;
    }
    return left;
  }

  const Node* prefix() {
    const Spelled* row = look_up(kPrefix, peek());
    if (row == nullptr) return assignment(postfix());
    Nesting nesting{*this};
    nesting.deepen();
    const std::uint32_t offset = take().offset;
    const Node* operand = prefix();
    if (row->op == Op::negate && operand->kind == Kind::literal && operand->value.is_number()) {
      return literal(-operand->value.as_number(), offset);
    }
    return make(Kind::unary, offset, {operand}, row->op);
  }

  const Node* assignment(const Node* target) {
    const Spelled* row = look_up(kAssignments, peek());
    if (row == nullptr) return target;
    const bool parenthesised = tokens_[at_ - 1].is(")");
    const std::uint32_t offset = take().offset;
    if (parenthesised || (target->kind != Kind::name && target->kind != Kind::member)) {
      throw Error{"only a variable or a member can be assigned", offset, "to compare, write =="};
    }
    const Node* value = expression();
    if (target->kind == Kind::member) {
      return make(Kind::assign_member, target->offset, {value, target->children[0], target->children[1]}, row->op);
    }
    if (row->op != Op::constant) value = make(Kind::binary, offset, {target, value}, row->op);
    return assign(Kind::assign, target->name, target->offset, value);
  }

  const Node* assign(Kind kind, const std::string& name, std::uint32_t offset, const Node* value) {
    if (name.starts_with("__")) throw Error{"names that begin with __ cannot be assigned", offset};
    Node* node = named(kind, name, offset);
    node->children = {value};
    return node;
  }

  const Node* postfix() {
    const Node* base = primary();
    Nesting nesting{*this};
    while (is_any(peek(), {".", "?.", "[", "?["})) {
      nesting.deepen();
      const Token& opener = take();
      const Node* index = nullptr;
      if (opener.text.ends_with('[')) {
        index = expression();
        expect("]");
      } else {
        if (peek().kind != Token::Kind::word) expected("a member's name");
        index = literal(peek().text, peek().offset);
        take();
      }
      base = make(opener.text.starts_with('?') ? Kind::maybe_member : Kind::member, opener.offset, {base, index});
    }
    return base;
  }

  const Node* primary() {
    if (!starts_expression(peek())) expected("a value");
    const Token& token = take();
    if (token.kind == Token::Kind::number) return literal(token.number, token.offset);
    if (token.kind == Token::Kind::string) return literal(token.text, token.offset);
    if (token.is("(")) {
      const Node* inner = expression();
      expect(")");
      return inner;
    }
    if (token.is("[")) return elements(make(Kind::array, token.offset), "]");
    if (token.is("{")) return elements(make(Kind::object, token.offset), "}");
    if (is_keyword(token.text)) return statement(token);
    if (const Node* added = added_statement(token)) return added;
    // A function of a pack has dots in its name.
    std::string name = token.text;
    std::size_t ahead = 0;
    for (; peek(ahead).is(".") && peek(ahead + 1).kind == Token::Kind::word; ahead += 2)
      name += '.' + peek(ahead + 1).text;
    if (peek(ahead).is("(")) {
      at_ += ahead + 1;
      return elements(named(Kind::call, name, token.offset), ")");
    }
    return named(Kind::name, token.text, token.offset);
  }

  const Node* elements(Node* node, std::string_view closer) {
    while (!accept(closer)) {
      if (node->kind == Kind::object) node->children.push_back(key());
      node->children.push_back(expression());
      if (peek().is(closer)) continue;
      if (!accept(",")) expected("\",\" or " + in_quotes(closer));
      if (node->kind == Kind::call && peek().is(closer)) expected("a value");
    }
    return node;
  }

  const Node* key() {
    const Node* node = nullptr;
    if (accept("[")) {
      node = expression();
      expect("]");
    } else if (peek().kind == Token::Kind::word || peek().kind == Token::Kind::string) {
      node = literal(peek().text, peek().offset);
      take();
    } else {
      expected("a key");
    }
    expect(":");
    return node;
  }

  const Node* statement(const Token& keyword) {
    if (auto value = keyword_value(keyword)) return literal(std::move(*value), keyword.offset);
    if (keyword.is("if")) return if_statement(make(Kind::choice, keyword.offset));
    if (keyword.is("case")) return case_statement(make(Kind::choice, keyword.offset));
    if (keyword.is("each")) return walk(make(Kind::each, keyword.offset));
    if (keyword.is("first")) return walk(make(Kind::first, keyword.offset));
    if (keyword.is("define")) return definition(make(Kind::define, keyword.offset));
    if (keyword.is("do")) {
      const Node* block = make(Kind::block, keyword.offset, {list()});
      expect("done");
      return block;
    }
    const std::uint32_t offset = peek().offset;
    const std::string name = variable_name();
    expect("=");
    return assign(keyword.is("local") ? Kind::assign_local : Kind::assign_global, name, offset, expression());
  }

  const Node* if_statement(Node* node) {
    do {
      node->children.push_back(expression());
      expect("then");
      node->children.push_back(list());
    } while (accept("elif") || accept("elsif") || accept("elseif"));
    node->children.push_back(accept("else") ? list() : literal({}, node->offset));
    expect("endif");
    return node;
  }

  const Node* case_statement(Node* node) {
    expect("when");
    do {
      node->children.push_back(expression());
      expect(":");
      node->children.push_back(expression());
      if (peek(1).is("else")) accept(";");
    } while (accept("when"));
    node->children.push_back(accept("else") ? expression() : literal({}, node->offset));
    expect("end");
    return node;
  }

  const Node* loop_part() {
    ++loops_;
    const Node* part = expression();
    --loops_;
    return part;
  }

  const Node* walk(Node* node) {
    node->names.push_back(variable_name());
    if (accept(",")) node->names.push_back(variable_name());
    expect("in");
    node->children.push_back(expression());
    const Node* filter = node->kind == Kind::each && accept("with") ? loop_part() : nullptr;
    if (filter != nullptr) {
      const Node* body = accept(":") ? loop_part() : named(Kind::name, node->names[0], node->offset);
      // A filter that is unknown leaves the element out, as the test of `first` passes it by.
      const Node* holds = make(Kind::lazy, filter->offset, {filter, literal(false, filter->offset)}, Op::if_present);
      node->children.push_back(make(Kind::choice, filter->offset, {holds, body, literal({}, filter->offset)}));
      return node;
    }
    expect(node->kind == Kind::each ? ":" : "with");
    node->children.push_back(loop_part());
    if (node->kind == Kind::first) {
      node->children.push_back(accept(":") ? loop_part() : named(Kind::name, node->names[0], node->offset));
    }
    return node;
  }

  const Node* definition(Node* node) {
    node->name = variable_name();
    expect("(");
    while (!accept(")")) {
      if (!node->names.empty()) expect(",");
      const std::uint32_t offset = peek().offset;
      std::string parameter = variable_name();
      if (std::ranges::find(node->names, parameter) != node->names.end()) {
        throw Error{"the parameter " + in_quotes(parameter) + " is given twice", offset};
      }
      node->names.push_back(std::move(parameter));
    }
    const int outer_loops = std::exchange(loops_, 0);
    node->children = {expression()};
    loops_ = outer_loops;
    return node;
  }

  /// The statements that lexpjs lacks. Their words stay usable as names, so that a program
  /// written for it means the same here.
  const Node* added_statement(const Token& word) {
    const auto* soft = std::ranges::find(kSoftKeywords, word.text);
    if (soft == kSoftKeywords.end()) return nullptr;
    if (!bound_) bound_ = bound_names(tokens_);
    if (bound_->contains(word.text) || (shadowed_words_ & (1U << (soft - kSoftKeywords.begin()))) != 0) return nullptr;
    const bool has_operand = starts_expression(peek());
    if (word.is("while")) {
      if (!has_operand) return nullptr;
      Node* node = make(Kind::loop, word.offset, {loop_part()});
      expect(":");
      node->children.push_back(loop_part());
      return node;
    }
    if (word.is("return") && has_operand) return make(Kind::leave_function, word.offset, {expression()});
    if (has_operand || look_up(kInfix, peek()) != nullptr || is_any(peek(), {"?", "?.", "?[", ".", "]", "}"})) {
      return nullptr;
    }
    if (word.is("return")) return make(Kind::leave_function, word.offset, {literal({}, word.offset)});
    if (loops_ == 0) return nullptr;
    return make(word.is("break") ? Kind::leave_loop : Kind::next_pass, word.offset);
  }

  std::vector<Token> tokens_;
  std::uint8_t shadowed_words_;
  std::optional<std::set<std::string, std::less<>>> bound_;
  Syntax syntax_;
  std::size_t at_ = 0;
  int depth_ = 0;
  int loops_ = 0;
};

}  // namespace

Syntax parse(std::string_view source, std::uint8_t shadowed_words, const IdLength& id_length) {
  return Parser{source, shadowed_words, id_length}.run();
}

}  // namespace lamplighter::expr
