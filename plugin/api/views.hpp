#pragma once

#include "engine/view.hpp"

/// The state in the shapes that the REST API shows.
namespace lamplighter::api {

using expr::Value;

inline Value time_or_null(engine::Millis time) { return time == 0 ? Value{} : Value{time}; }

Value view_variable(const engine::HouseView& live, engine::VariableId id);
Value view_entity(const engine::HouseView& live, engine::EntityId id);
Value view_rule(const engine::HouseView& live, engine::RuleId id);
Value view_alerts(const engine::HouseView& live, bool is_admin);
Value view_time(const engine::HouseView& live, engine::Millis wall);

}  // namespace lamplighter::api
