#pragma once

#include "engine/core.hpp"

/// Virtual switches that are bound to devices.
namespace lamplighter::engine {

/// Keeps a bound switch and its device in step after something happened to either.
void follow_binding(Core& core, const Occurrence& occurrence);
/// Commands a switch's device to match it, if it does not. `delivery` is that of the write to the switch.
void push_binding(Core& core, EntityId virtual_switch, Delivery delivery = Delivery::unstated);

}  // namespace lamplighter::engine
