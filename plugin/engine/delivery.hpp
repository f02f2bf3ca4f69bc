#pragma once

#include <string>

#include "engine/core.hpp"

/// Which commands are owed, which are perishable and which are guarded. docs/outages.md says it for users.
namespace lamplighter::engine {

/// How long a perishable command may be held up.
inline constexpr Millis kPerishableLife = expr::kMinute;
/// What happened longer ago than this is too old a reason for a guarded command.
inline constexpr Millis kGuardedLife = 30 * expr::kSecond;
/// A run that an outage has held up for longer than this sends no perishable command as it goes on.
inline constexpr Millis kOverdue = 15 * expr::kMinute;

/// Whether a state or a setting puts an entity to rest: off, a valve shut, or locked.
bool is_rest(const Core& core, EntityId entity, const Value& setting);

/// `stated` is what the action says. `undoes` says that the write takes back what the same rule did.
/// A bound switch goes by its device.
Delivery delivery_of(const Core& core, EntityId entity, const Value& setting, Delivery stated = Delivery::unstated,
                     bool undoes = false);
/// Whether any command to it is guarded.
bool has_guarded_commands(const Core& core, EntityId entity);
/// Whether a `call` unlocks, disarms, or moves a door or gate. `fields` are as in an Outgoing.
bool is_guarded_call(const Core& core, AdapterId adapter, const Value& fields);

/// What a `call` does to its devices goes back to whatever this step does.
void expect_work_of_call(Core& core, AdapterId adapter, const Value& fields);

/// The last moment at which a write that has been held up may be sent; kNever if it is owed.
Millis perishes_at(const Pending& pending);

/// Says, in an alert too, that a guarded command does not leave in this step, and why. `what` names the command.
std::string hold_back(Core& core, const std::string& subject, const std::string& what);

}  // namespace lamplighter::engine
