#pragma once

#include "engine/devices/commands.hpp"

/// The actions that REST and `performAction()` know, Multi-System Reactor's included.
namespace lamplighter::engine {

/// The `capability.action` names that an entity takes.
Value entity_actions(const Entities& entities, EntityId entity);

/// The state or attributes that an action such as `dimming.set` or `toggle` asks for.
/// Throws expr::Error if the entity has no such action.
Value action_setting(const Entities& entities, const Commands& commands, EntityId entity, std::string_view action,
                     const Value& arguments);

}  // namespace lamplighter::engine
