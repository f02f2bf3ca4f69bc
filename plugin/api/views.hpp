#pragma once

#include "engine/core.hpp"

/// The state in the shapes that the REST API shows.
namespace lamplighter::api {

using expr::Value;

Value view_variable(const engine::Core& core, engine::VariableId id);
/// What an entity is owed; null if nothing.
Value view_debt(const engine::Core& core, engine::EntityId id);
Value view_entity(const engine::Core& core, engine::EntityId id);
Value view_rule(const engine::Core& core, engine::RuleId id);
Value view_alerts(const engine::Core& core, bool is_admin);
Value view_time(const engine::Core& core, engine::Millis wall);

}  // namespace lamplighter::api
