#pragma once

#include "engine/core.hpp"

/// Real devices: commands and their echoes, reports, availability; and each entity's timers.
namespace lamplighter::engine {

/// Sends a command, unless the device is there already. Returns whether it was sent.
bool command(Core& core, EntityId entity, Pending pending, Sequence write);

/// Takes in what a hub says. A device that is new is added.
void take_reading(Core& core, const Reading& reading);
EntityId add_device(Core& core, const std::string& id);
void give_up_command(Core& core, EntityId entity, const Value& setting, const std::string& reason);
void make_unavailable(Core& core, EntityId entity);

/// Stamps `occurrence.after` with when and by whom it changed, stores it, and tells its readers.
void commit_facts(Core& core, Occurrence& occurrence);

/// Whether an entity has the state and attributes of a setting, as nearly as devices manage.
bool has_setting(const Facts& facts, const Value& setting);

/// Sets an entity's timer for the first of its deadlines and `also`.
void schedule_entity(Core& core, EntityId entity, Millis also = kNever);
/// Deals with the deadlines that have passed: unconfirmed commands, and `off_after`.
void wake_entity(Core& core, EntityId entity);

/// Keeps a bound switch and its device in step after something happened to either.
void follow_binding(Core& core, const Occurrence& occurrence);
/// Commands a switch's device to match it, if it does not.
void push_binding(Core& core, EntityId virtual_switch);

}  // namespace lamplighter::engine
