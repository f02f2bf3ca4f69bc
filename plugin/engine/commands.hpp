#pragma once

#include "engine/core.hpp"

/// Commands to devices, their echoes and retries; and each entity's timer.
namespace lamplighter::engine {

/// Sends a command, unless the device is there already. Returns whether it was sent.
bool command(Core& core, EntityId entity, Pending pending, Sequence write);
/// Matches a report with the unconfirmed commands, and says who is behind it.
void match_echo(Core& core, Occurrence& occurrence);
/// What was on its way when a hub dropped out may never have arrived, so the latest goes again.
void repeat_lost_command(Core& core, EntityId entity);
void give_up_command(Core& core, EntityId entity, const Value& setting, const std::string& reason);

/// It has no state to confirm, and takes every command.
bool is_button(const Core& core, EntityId entity);

/// Whether an entity has the state and attributes of a setting, as nearly as devices manage.
bool has_setting(const Facts& facts, const Value& setting);

/// Sets an entity's timer for the first of its deadlines and `also`.
void schedule_entity(Core& core, EntityId entity, Millis also = kNever);
/// Deals with the deadlines that have passed: unconfirmed commands, debts and `off_after`.
void wake_entity(Core& core, EntityId entity);

}  // namespace lamplighter::engine
