#pragma once

#include <functional>

#include "engine/core.hpp"

namespace lamplighter::engine {

/// Plays one step, the unit that budgets are counted in and that clients see whole: `begin` makes
/// its first change, and rounds follow until the house is at rest.
///
/// If a rule refuses a write, the step is undone and played again with that write turned down
/// where it is made. So its writer gets the reason, and nothing else ever sees it.
void play_step(Core& core, const std::function<void()>& begin);

}  // namespace lamplighter::engine
