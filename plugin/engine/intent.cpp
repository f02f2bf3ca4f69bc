#include "engine/intent.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/entity_view.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {

Value intended_attribute(const Core& core, EntityId entity, std::string_view name) {
  const EntityState& own = core.state.entities[entity];
  for (const std::vector<Pending>* writes : {&own.deferred, &own.unconfirmed}) {
    for (std::size_t at = writes->size(); at > 0 && own.facts.available; --at) {
      if (const Value& asked = (*writes)[at - 1].setting[name]; !asked.is_null()) return asked;
    }
  }
  return name == "state" ? own.facts.current() : own.facts.attributes[name];
}

Value intended_state(const Core& core, EntityId entity) { return intended_attribute(core, entity, "state"); }

bool is_in_doubt(const Core& core, EntityId entity, const Value& setting) {
  const EntityState& own = core.state.entities[entity];
  if (own.facts.attributes.is_null() || !own.unconfirmed.empty()) return false;
  const Value& position = own.facts.attributes["position"];
  return expr::to_truth(own.facts.attributes["guessed"]) ||
         (position.is_number() && position.as_number() < 100 && expr::to_truth(setting["state"]) &&
          setting["position"].is_null() && is_of_class(core, entity, "cover") &&
          core.house->adapters[own.adapter].shows_health);
}

bool is_heading_for(const Core& core, EntityId entity, const Value& setting) {
  if (expr::to_truth(core.facts(entity).attributes["guessed"]) && is_in_doubt(core, entity, setting)) return false;
  return std::ranges::all_of(setting.members(), [&](const expr::Member& wanted) {
    return same_data(intended_attribute(core, entity, wanted.key.as_text()), wanted.value);
  });
}

const config::Domain& domain_for_writes(const Core& core, EntityId entity) {
  static const config::Domain text{.kind = config::EntityKind::text};
  const config::Domain& stated = *core.spec(entity).domain;
  return stated.kind == config::EntityKind::other && core.facts(entity).value.is_string() ? text : stated;
}

Value toggled(const Core& core, EntityId entity) {
  if (core.spec(entity).domain->kind == config::EntityKind::button || is_of_class(core, entity, "scene")) return true;
  const Value state = intended_state(core, entity);
  if (!state.is_bool() && !state.is_unknown()) {
    throw expr::Error{fmt::format("{} is {}, which cannot be toggled", core.name_of(entity), expr::describe(state))};
  }
  // A write to an unavailable device fails for that reason, whatever it asks.
  return !expr::to_truth(state);
}

}  // namespace lamplighter::engine
