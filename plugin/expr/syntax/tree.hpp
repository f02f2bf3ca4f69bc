#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/syntax/lexer.hpp"
#include "expr/vm/program.hpp"

namespace lamplighter::expr {

struct Node {
  // Beside each kind: its children.
  enum class Kind : std::uint8_t {
    literal,
    name,
    array,          // items
    object,         // key, value, key, value...
    unary,          // operand
    binary,         // left, right
    lazy,           // left, right: `and`, `or`, `??`, `?#`, told apart by `op`
    member,         // base, index
    maybe_member,   // base, index: `?.` and `?[`
    call,           // arguments
    assign,         // value; the target is `name`
    assign_local,   // value
    assign_global,  // value
    assign_member,  // value, base, index; `op` is set for `+=` and the like
    choice,         // test, result, test, result..., otherwise: `?:`, `if` and `case`
    list,           // expressions
    block,          // list: `do`
    each,           // source, body
    first,          // source, test, body
    loop,           // test, body: `while`
    define,         // body
    leave_loop,
    next_pass,
    leave_function,  // value
  };

  Kind kind = Kind::literal;
  Op op = Op::constant;
  std::uint32_t offset = 0;
  Value value;
  std::string name;
  /// Loop variables or parameters.
  std::vector<std::string> names;
  std::vector<const Node*> children;

  [[nodiscard]] const Node& child(std::size_t index) const { return *children[index]; }
  [[nodiscard]] bool is_member() const { return kind == Kind::member || kind == Kind::maybe_member; }
  [[nodiscard]] bool is_text() const { return kind == Kind::literal && value.is_string(); }
};

/// Where they are not names, these begin statements.
inline constexpr auto kSoftKeywords = std::to_array<std::string_view>({"while", "break", "continue", "return"});

struct Syntax {
  std::deque<Node> nodes;
  const Node* root = nullptr;
};

/// Throws Error. `shadowed_words` has a bit for each of kSoftKeywords that is a name outside the program.
Syntax parse(std::string_view source, std::uint8_t shadowed_words = 0, const IdLength& id_length = {});

/// The tree that a program was compiled from. Parsing it again takes a microsecond or two, where keeping the trees of
/// a large house would take more memory than its bytecode.
Syntax syntax_of(const Program& program);

/// Calls `visit` with each node, parents first, and its parent or nullptr.
void for_each_node(const Node& node, const std::function<void(const Node&, const Node*)>& visit);

/// `a`, `b` and `0` for `a.b[0]`; empty for anything but a name and constant members of it.
std::vector<std::string> path_of(const Node& node);

}  // namespace lamplighter::expr
