#pragma once

#include <string_view>
#include <vector>

#include "engine/state/entities.hpp"

/// Entities as expressions and the API see them, Multi-System Reactor's capabilities included.
namespace lamplighter::engine {

/// `lamp.name`: frozen; null if there is no such member.
Value entity_member(const Entities& entities, EntityId entity, std::string_view name);
/// What `getEntity()` gives: Reactor's members, then the flat ones. Frozen.
Value entity_object(const Entities& entities, EntityId entity);
/// The keys of an entity that have a history: of one that the house names, its state if that is a number, and what
/// it measures besides.
std::vector<std::string_view> series_of(const Entities& entities, EntityId entity);

}  // namespace lamplighter::engine
