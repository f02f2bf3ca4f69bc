// What is in shadow by its file or its house.

#include <fmt/core.h>

#include "config/load/loader.hpp"
#include "expr/freeze.hpp"
#include "model/footprint.hpp"
#include "model/patterns.hpp"

namespace lamplighter::config {
namespace {

/// What would act on a change: live rules, constraints, and adapters that pass the house on to a broker.
struct Listeners {
  std::set<Thing> things;
  bool hears_all = false;

  void add(const House& house, const Footprint& footprint) {
    hears_all |= footprint.is_open;
    for (const Thing& each : footprint.reads) {
      if (!things.insert(each).second || each.kind != Thing::Kind::variable) continue;
      add(house, footprint_of_variable(house, each.index));
    }
  }
};

Listeners listeners_of(const House& house) {
  Listeners found;
  for (RuleId id = 0; id < house.rules.size(); ++id) {
    if (!house.rules[id].is_in_shadow) found.add(house, footprint_of_rule(house, id));
  }
  for (const Group& each : house.groups) {
    if (each.never != kNone) found.add(house, footprint_of_program(house, each.never));
    if (each.members != kNone) found.add(house, {.reads = {{Thing::Kind::variable, each.members}}});
  }
  for (const Adapter& adapter : house.adapters) {
    for (const char* key : {"expose", "read_only"}) {
      const Chosen shown = choose(house, adapter.settings[key]);
      for (const EntityId id : shown.entities) found.things.insert({Thing::Kind::entity, id});
      for (const VariableId id : shown.variables) found.add(house, {.reads = {{Thing::Kind::variable, id}}});
    }
  }
  return found;
}

}  // namespace

bool is_in_shadow(const Loader& loader, const Scope& scope, Place place) {
  return loader.house.is_in_shadow || scope.is_in_shadow || loader.files_in_shadow.contains(place.file);
}

void link_shadow(Loader& loader) {
  House& house = loader.house;
  if (house.is_in_shadow) {
    // With other settings, an adapter starts afresh when the house enters or leaves the shadow.
    for (Adapter& each : house.adapters) each.settings = expr::with_member(each.settings, "shadow", true);
    return;
  }
  if (loader.files_in_shadow.empty()) return;
  const auto is_shaded = [&](const std::string& name, Place place) {
    return std::ranges::any_of(loader.symbols.scopes(), [&](const Scope& scope) {
      return name.starts_with(scope.prefix) && is_in_shadow(loader, scope, place);
    });
  };
  const auto refuse = [&](Place place, const char* what) {
    loader.error(place, fmt::format("{} would act, although its file is in shadow", what),
                 "move it to another file, or put the whole house in shadow with home: {shadow: true}");
  };
  for (const Group& each : house.groups) {
    if (is_shaded(each.name, each.place)) refuse(each.place, "this constraint");
  }
  const Listeners live = listeners_of(house);
  for (EntityId id = 0; id < house.entities.size(); ++id) {
    Entity& entity = house.entities[id];
    if (!is_shaded(entity.name, entity.place)) continue;
    if (entity.is_virtual() && entity.partner != kNone) refuse(entity.place, "this `bind`");
    entity.is_open_to_shadow =
        entity.is_virtual() && !live.hears_all && !live.things.contains({Thing::Kind::entity, id});
    if (entity.off_after > 0 && !entity.is_open_to_shadow) refuse(entity.place, "this `off_after`");
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    Variable& variable = house.variables[id];
    variable.is_open_to_shadow =
        is_shaded(variable.name, variable.place) && !live.things.contains({Thing::Kind::variable, id});
  }
}

}  // namespace lamplighter::config
