#pragma once

#include <span>
#include <string>

#include "engine/judge.hpp"

/// `keep`: who owns an entity. Each kept entity has an instance, like a rule's.
namespace lamplighter::engine {

/// Why `keep` refuses somebody else's write; empty if it does not.
std::string keep_objection(Core& core, EntityId entity, const Value& setting);

/// Somebody else has set the entity. That stands for a while if a `manual` line outranks the winner.
void note_manual(Core& core, EntityId entity);

/// Finds the line that wins. Returns the setting to apply, or null.
Value judge_keep(Evaluation& evaluation, Judge& judge, std::span<const std::uint32_t> inbox);

void apply_keep(Core& core, InstanceId id, const Value& setting);

}  // namespace lamplighter::engine
