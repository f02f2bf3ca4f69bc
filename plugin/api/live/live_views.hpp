#pragma once

#include <filesystem>

#include "engine/engine.hpp"

/// The state in the shapes that the live feed adds to those of the REST API.
namespace lamplighter::api {

/// Who is looking, and from where.
struct Viewer {
  bool is_admin = false;
  std::filesystem::path house;
};

/// Without `raw` and Reactor's members, which would be most of its size.
expr::Value live_entity(const engine::HouseView& live, engine::EntityId id);
expr::Value live_rule(const engine::HouseView& live, engine::RuleId id, const Viewer& viewer);
expr::Value live_packs(const config::House& house);
/// For each of a rule's instances, how its tests stand and what its runs wait for.
expr::Value rule_details(engine::Engine& engine, engine::RuleId id, const Viewer& viewer);

}  // namespace lamplighter::api
