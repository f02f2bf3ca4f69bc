#pragma once

#include <string_view>

#include "engine/core.hpp"

/// Where entities are heading, by the commands that are on their way.
namespace lamplighter::engine {

/// The state that an entity will have once its pending commands come true.
Value intended_state(const Core& core, EntityId entity);
Value intended_attribute(const Core& core, EntityId entity, std::string_view name);
/// Whether a device needs a command though its state is the one asked for: that is only a guess, or
/// it is a cover that is part open.
bool is_in_doubt(const Core& core, EntityId entity, const Value& setting);
bool is_heading_for(const Core& core, EntityId entity, const Value& setting);

/// What the house says an entity takes. A device of no stated kind whose state is text takes
/// `off` as text.
const config::Domain& domain_for_writes(const Core& core, EntityId entity);

/// The other way from where an entity is heading. Throws expr::Error if that is unknown.
Value toggled(const Core& core, EntityId entity);

}  // namespace lamplighter::engine
