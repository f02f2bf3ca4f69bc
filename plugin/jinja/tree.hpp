#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/value.hpp"

/// The part of Jinja that devices use in Home Assistant's MQTT discovery: expressions, `if` and `set`, and no loops.
namespace lamplighter::jinja {

struct Node {
  // Beside each kind: its children.
  enum class Kind : std::uint8_t {
    literal,
    name,
    list,      // items
    map,       // key, value, key, value...
    member,    // base, index
    slice,     // base, first, end; a bound that is left out is a null literal
    unary,     // operand; `name` is the operator
    binary,    // left, right
    choice,    // test, result, test, result..., perhaps otherwise: the expression `if`, and the statement
    apply,     // subject, arguments: the filter or function `name`
    method,    // subject, arguments
    test,      // subject: `is name`
    sequence,  // parts, which are printed one after another
    assign,    // value
  };

  Kind kind = Kind::literal;
  std::string name;
  expr::Value value;
  std::vector<Node> children;
};

/// Throws expr::Error, also for what is Jinja but not of this part of it.
Node parse(std::string_view source);

}  // namespace lamplighter::jinja
