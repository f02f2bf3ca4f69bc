#pragma once

#include "engine/core.hpp"

namespace lamplighter::engine {

/// Works out again every derived variable, condition, selection and roster whose inputs changed,
/// inputs first.
void refresh_variables(Core& core);

}  // namespace lamplighter::engine
