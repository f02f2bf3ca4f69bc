#pragma once

#include "config/analysis/typing.hpp"

namespace lamplighter::config {

/// Fills in `known.variables`: the stored ones by their `initial` and all that rules write to them, the others by their
/// definitions.
void find_variable_types(Known& known);

/// Sets each variable's `plain_type`.
void find_plain_types(House& house);

}  // namespace lamplighter::config
