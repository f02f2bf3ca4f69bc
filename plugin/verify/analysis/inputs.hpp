#pragma once

#include "verify/analysis/cone.hpp"

namespace lamplighter::verify {

/// Fills in the inputs of a cone that has its scope. `all` is what its parts do together.
void add_inputs(const House& house, const Ranges& ranges, const Conduct& all, Cone& cone);

}  // namespace lamplighter::verify
