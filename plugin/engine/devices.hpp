#pragma once

#include "engine/core.hpp"

/// What is known of real devices: their reports and availability.
namespace lamplighter::engine {

/// Takes in what a hub says. A device that is new is added.
void take_reading(Core& core, const Reading& reading);
EntityId add_device(Core& core, const std::string& id);
void make_unavailable(Core& core, EntityId entity);

/// Whether the state differs, or an attribute that a command can set.
bool settings_differ(const Facts& before, const Facts& after);
/// Stamps `occurrence.after` with when and by whom it changed, stores it, and tells its readers.
void commit_facts(Core& core, Occurrence& occurrence);

}  // namespace lamplighter::engine
