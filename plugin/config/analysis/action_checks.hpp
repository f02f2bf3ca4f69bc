#pragma once

#include "config/analysis/findings.hpp"
#include "config/analysis/typing.hpp"

namespace lamplighter::config {

/// Finds why an action can never be carried out. Its expressions are checked elsewhere.
void check_action(const Known& known, const Action& action, Findings& findings);
/// The same for the entity ids in a call's data, or in one of a hub's own triggers or conditions.
void check_hub_ids(const Known& known, AdapterId adapter, const Value& data, Place place, Findings& findings);
/// The same for giving an entity a state, or a map of attributes.
void check_setting(const Known& known, EntityId entity, const Field& setting, Place place, Findings& findings);

}  // namespace lamplighter::config
