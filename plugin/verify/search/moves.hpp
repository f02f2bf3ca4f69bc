#pragma once

#include "verify/search/world.hpp"

namespace lamplighter::verify {

/// Returns whether to go on.
using MoveVisitor = std::function<bool(const Move&)>;

/// Visits all that the world can do next in its weather, but for waits and restarts, the plainest first. Returns
/// whether it got to the end.
bool for_each_input(const World& world, const MoveVisitor& visit);
/// No time passes before the next of those.
bool is_urgent(const World& world);

}  // namespace lamplighter::verify
