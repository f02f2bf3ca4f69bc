#pragma once

#include <set>
#include <string>

#include "expr/value.hpp"

namespace lamplighter::importer {

/// Adds the names of the functions of functions.yaml that these rules or routines call.
void find_called_functions(const expr::Value& definitions, std::set<std::string>& names);

/// The section `functions` with these, and those that they call; empty if there are none.
std::string functions_section(const std::set<std::string>& names, const std::string& hub);

}  // namespace lamplighter::importer
