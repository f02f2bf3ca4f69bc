#pragma once

#include <vector>

#include "engine/parts.hpp"

/// What passes from one engine to the next at a reload, besides its records.
namespace lamplighter::engine {

/// The instances whose runs have a `finally` that no rule of `next` would run for them.
std::vector<InstanceId> losing_their_finally(const Parts& parts, const House& next);
/// Only the old house knows what such a `finally` would put right. It cannot wait, as that house is going.
void end_removed_runs(Parts& parts, const House& next);

/// Has each part of `next` take over what its predecessor keeps in memory alone. Returns what the old rules did as
/// they ended, for the new ones to react to.
std::vector<Occurrence> carry_over(const Parts& old, Parts& next);

}  // namespace lamplighter::engine
