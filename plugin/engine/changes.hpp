#pragma once

#include "engine/core.hpp"

/// What each rule has switched and has yet to switch back. It says which writes undo something, and so are owed, and
/// what to put back when an edit takes the rule's own undoing away.
namespace lamplighter::engine {

/// Before a rule's write is made, and once it is the entity's latest decision; `earlier` was the one before. Returns
/// whether it undoes a change of the same instance.
bool note_change(Core& core, InstanceId id, Sequence run, EntityId entity, const Value& setting, Sequence earlier);

/// Whether tidy_changes() has anything to do.
bool has_loose_changes(const Core& core, InstanceId id);
/// Forgets the changes that the instance is done with, and puts back those that an edit has left undone.
void tidy_changes(Core& core, InstanceId id);
/// Gives all of an instance's changes this fate, unless they have a worse one.
void mark_changes(Core& core, InstanceId id, Change::Fate fate);
/// The instance's runs have been stopped for good, so what they would have switched back is put back.
void abandon_temporary_changes(Core& core, InstanceId id);

/// Undoes a change of the rule with this name, unless somebody has decided since.
void put_back(Core& core, const Change& change, const std::string& rule);

}  // namespace lamplighter::engine
