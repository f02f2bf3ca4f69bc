#pragma once

#include "engine/core.hpp"

namespace lamplighter::engine {

/// Plays rounds until nothing is left to react to. In each, every affected rule is judged against
/// the same state, and then the reactions run in the order of their rules' names.
void settle(Core& core);

}  // namespace lamplighter::engine
