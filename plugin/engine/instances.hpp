#pragma once

#include <string>

#include "engine/core.hpp"

/// The instances of rules: one for each rule, or for each member of its `for_each`.
namespace lamplighter::engine {

InstanceId add_instance(Core& core, RuleId id, std::string key, Value item);
/// Gives a rule with `for_each` one instance for each member.
void sync_roster(Core& core, RuleId id);
/// Rebuilds Core::instances_of and the list of free rows.
void index_instances(Core& core);
/// The key of an instance's record in the store.
void set_instance_record_key(const Core& core, InstanceId id, std::string& key);
/// Sets or resets an instance, and tells those who read its rule.
void set_flag(Core& core, InstanceId id, bool is_set);

}  // namespace lamplighter::engine
