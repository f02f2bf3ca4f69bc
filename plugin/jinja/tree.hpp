#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/value.hpp"

/// Jinja as Home Assistant's users and devices write it: expressions, `if`, `set` and `for`, and no macros.
namespace lamplighter::jinja {

struct Node {
  // Beside each kind: its children.
  enum class Kind : std::uint8_t {
    literal,  // `name` is "decimal" for a number with a point, and "text" for what stands outside the tags
    name,
    list,      // items
    map,       // key, value, key, value...
    member,    // base, index
    slice,     // base, first, end; a bound that is left out is a null literal
    unary,     // operand; `name` is the operator
    binary,    // left, right
    choice,    // test, result, test, result..., perhaps otherwise: the expression `if`, and with `name` "if" the
               // statement
    apply,     // subject, arguments: the filter or function `name`
    method,    // subject, arguments
    test,      // subject, arguments: `is name`
    sequence,  // parts, which are printed one after another
    assign,    // value; `name` has a dot for a member of a namespace
    loop,      // a list of the names, the source, the test or a literal true, the body
    keyword,   // value: the argument `name`
  };

  Kind kind = Kind::literal;
  std::string name;
  expr::Value value;
  std::vector<Node> children;
};

enum class Dialect : std::uint8_t {
  /// What render() can work out, for devices' MQTT announcements. It has no loops, and calls only filters.
  announcement,
  automation,
};

/// Throws expr::Error, also for what is Jinja but not of this dialect.
Node parse(std::string_view source, Dialect dialect = Dialect::announcement);

}  // namespace lamplighter::jinja
