#pragma once

#include "engine/state/entities.hpp"

namespace lamplighter::engine {

/// What a write of `value` asks of an entity, by what the house and its hub say that it takes. Throws expr::Error, with
/// the range or the options, if it takes no such thing.
Value setting_for(const Entities& entities, EntityId entity, Value value);

}  // namespace lamplighter::engine
