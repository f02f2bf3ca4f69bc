#pragma once

#include <vector>

#include "engine/state/entities.hpp"

/// Which commands are owed, which are perishable and which are guarded. docs/outages.md says it for users.
namespace lamplighter::engine {

/// Whether a setting tells a cover or the like to stop where it is, which no report confirms.
inline bool is_stop(const Value& setting) { return expr::to_truth(setting["stop"]); }
/// A `travel` or a `transition`; 0 if there is none.
Millis seconds_in(const Value& value);

/// Whether a state or a setting puts an entity to rest: off, a valve shut, or locked.
bool is_rest(const Entities& entities, EntityId entity, const Value& setting);

/// `stated` is what the action says. `undoes` says that the write takes back what the same rule did.
/// A bound switch goes by its device.
Delivery delivery_of(const Entities& entities, EntityId entity, const Value& setting,
                     Delivery stated = Delivery::unstated, bool undoes = false);
/// Whether any command to it is guarded.
bool has_guarded_commands(const Entities& entities, EntityId entity);

/// The devices that a `call` may act on. `fields` are as in an Outgoing.
std::vector<EntityId> targets_of_call(const Entities& entities, AdapterId adapter, const Value& fields);
/// Whether a `call` unlocks, disarms, or moves a door or gate.
bool is_guarded_call(const Entities& entities, AdapterId adapter, const Value& fields);

}  // namespace lamplighter::engine
