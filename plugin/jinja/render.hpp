#pragma once

#include <span>

#include "expr/error.hpp"
#include "jinja/tree.hpp"

/// Jinja's `undefined` is Value::unknown() here. Each of these throws expr::Error.
namespace lamplighter::jinja {

/// The template has read into something that is not there.
struct Undefined : expr::Error {
  Undefined() : Error{"the message lacks what the template reads"} {}
};

/// `variables` is an object.
std::string render(const Node& tree, const expr::Value& variables);

/// As Python prints it, except that a whole number never ends in `.0`.
std::string print(const expr::Value& value);
bool is_true(const expr::Value& value);
/// The element or member; undefined if there is none.
expr::Value member_of(const expr::Value& base, const expr::Value& index);
/// Applies a filter, function or method to the first of `arguments`.
expr::Value apply(std::string_view name, std::span<const expr::Value> arguments);
bool passes(std::string_view test, const expr::Value& subject);

}  // namespace lamplighter::jinja
