#pragma once

#include "model/house.hpp"

namespace lamplighter::config {

/// Checks all expressions, and the variables' first values, against the types that the house declares.
std::vector<Diagnostic> check_records(const House& house);

}  // namespace lamplighter::config
