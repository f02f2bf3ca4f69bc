#include "engine/invariants.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lamplighter::engine {

void watch_invariants(Core& core) {
  if (core.starting) return;
  for (std::uint32_t id = 0; id < core.house->invariants.size(); ++id) {
    const config::Invariant& invariant = core.house->invariants[id];
    const auto is_moving = [&](EntityId entity) {
      return !core.state.entities[entity].unconfirmed.empty() || !core.state.entities[entity].deferred.empty();
    };
    if (!core.state.variables[invariant.condition].facts.is_on()) {
      if (core.broken.erase(id) > 0 || core.replan) core.clear_alert("invariant " + invariant.name);
    } else if (!core.broken.contains(id) &&
               (invariant.has_duration || std::ranges::none_of(invariant.entities, is_moving))) {
      core.broken.insert(id);
      core.alert("invariant " + invariant.name,
                 fmt::format("the invariant {} is broken: {}", invariant.name, invariant.text));
    }
  }
}

}  // namespace lamplighter::engine
