#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/program.hpp"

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
  [[nodiscard]] bool is_text() const { return kind == Kind::literal && value.is_string(); }
};

struct Syntax {
  std::deque<Node> nodes;
  const Node* root = nullptr;
};

/// Throws Error. `while`, `break`, `continue` and `return` are statements only where they are not
/// names: `is_declared` says which names exist outside the program.
Syntax parse(std::string_view source, const std::function<bool(std::string_view)>& is_declared);

}  // namespace lamplighter::expr
