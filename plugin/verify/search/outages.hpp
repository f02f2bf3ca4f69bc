#pragma once

#include "engine/probe.hpp"
#include "verify/search/calendar.hpp"
#include "verify/search/move.hpp"
#include "verify/search/zone.hpp"

namespace lamplighter::verify {

/// Returns whether to go on.
using GuardedVisitor = std::function<bool(const Move&, const std::vector<Constraint>&)>;

/// Visits each way in which an outage can pass over an engine's deadlines: which of them, in what order, and on which
/// side of each limit beyond which a late one is treated otherwise. `base` has what is common to them all, and `limits`
/// are how late the times of schedules are. Returns whether it got to the end.
bool for_each_outage(std::span<const engine::Deadline> deadlines, bool has_guards, std::vector<Millis> limits,
                     Move base, std::vector<Constraint> guard, const GuardedVisitor& visit);

}  // namespace lamplighter::verify
