#pragma once

#include "engine/writes.hpp"

namespace lamplighter::engine {

/// The writes that give a value to a variable, an entity, or the members of a bank or group.
/// Throws expr::Error if there is nothing of that name.
std::vector<Write> writes_for(const Core& core, const std::string& name, const Value& value);

/// Makes an input's own change to the state, and sets the step's verdict. The rounds that react
/// to it come after.
void apply_input(Core& core, const Input& input);

}  // namespace lamplighter::engine
