#pragma once

#include "engine/core.hpp"

namespace lamplighter::engine {

/// At the end of a step: raises the alert of each invariant that has broken, and clears that of each
/// that holds again. One without a `for` is not broken while a command to a device that it reads is
/// on its way, since no rule can be quicker than its devices.
void watch_invariants(Core& core);

}  // namespace lamplighter::engine
