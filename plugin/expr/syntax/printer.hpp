#pragma once

#include <string>

#include "expr/syntax/tree.hpp"

namespace lamplighter::expr {

/// Source text on one line that parses to the same tree, with only the brackets that this needs.
std::string print(const Node& node);

}  // namespace lamplighter::expr
