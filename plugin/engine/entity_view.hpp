#pragma once

#include <span>
#include <string_view>

#include "engine/core.hpp"

/// Entities as expressions and the API see them, Multi-System Reactor's capabilities included.
namespace lamplighter::engine {

/// The attributes that a command can set, so that a change in one means that somebody did something.
std::span<const std::string_view> settable_attributes();

/// `lamp.name`: frozen; null if there is no such member.
Value entity_member(const Core& core, EntityId entity, std::string_view name);

/// Whether the house names a device, or any rule reads or commands it.
bool is_in_use(const Core& core, EntityId id);

/// By what the house says, or else its hub.
const Value& class_of(const Core& core, EntityId entity);
bool is_of_class(const Core& core, EntityId entity, std::string_view device_class);

/// What `getEntity()` gives: Reactor's members, then the flat ones. Frozen.
Value entity_object(const Core& core, EntityId entity);

/// The `capability.action` names that an entity takes.
Value entity_actions(const Core& core, EntityId entity);

/// The state or attributes that an action such as `dimming.set` or `toggle` asks for.
/// Throws expr::Error if the entity has no such action.
Value action_setting(const Core& core, EntityId entity, std::string_view action, const Value& arguments);

/// If so, the reason for a failure is for admins only, since it may quote a private variable.
bool has_private_values(const Core& core);

}  // namespace lamplighter::engine
