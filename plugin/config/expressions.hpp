#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/house.hpp"

/// Expressions that come after a house is loaded, such as a scenario's.
namespace lamplighter::config {

/// Compiles one that may read anything by its full name, and change nothing. Throws expr::Error.
expr::Program compile_question(const House& house, std::string_view source);

/// The entities and variables that it names, in order.
std::vector<std::string> names_in(const House& house, std::string_view source);

}  // namespace lamplighter::config
