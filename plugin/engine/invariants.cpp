#include "engine/invariants.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lamplighter::engine {

namespace {

/// The alerts of invariants that the house no longer has.
void clear_orphans(Core& core) {
  for (const Alert& alert : std::vector{core.state.alerts[0]}) {
    const auto is_its = [&](const config::Invariant& each) { return alert.key == "invariant " + each.name; };
    if (alert.key.starts_with("invariant ") && std::ranges::none_of(core.house->invariants, is_its))
      core.clear_alert(alert.key);
  }
}

}  // namespace

void watch_invariants(Core& core) {
  // What another timer puts right at this same instant is no breach.
  if (core.starting || (core.horizon != kNever && core.timers.next() <= core.horizon)) return;
  if (core.replan) clear_orphans(core);
  for (std::uint32_t id = 0; id < core.house->invariants.size(); ++id) {
    const config::Invariant& invariant = core.house->invariants[id];
    const auto is_moving = [&](EntityId entity) {
      return !core.state.entities[entity].unconfirmed.empty() || !core.state.entities[entity].deferred.empty();
    };
    if (!core.state.variables[invariant.condition].facts.is_on()) {
      if (core.broken.erase(id) > 0 || core.replan) core.clear_alert("invariant " + invariant.name);
    } else if (!core.broken.contains(id) && std::ranges::none_of(invariant.entities, is_moving)) {
      core.broken.insert(id);
      // One that was broken before a restart has its alert still.
      if (const std::string key = "invariant " + invariant.name; !core.has_alert(key))
        core.alert(key, fmt::format("the invariant {} is broken: {}", invariant.name, invariant.text));
    }
  }
}

}  // namespace lamplighter::engine
