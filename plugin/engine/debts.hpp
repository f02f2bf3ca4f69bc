#pragma once

#include <string>

#include "engine/core.hpp"

/// Owed commands that could not be delivered. Each is tried again, less and less often, until the device obeys or
/// somebody decides otherwise.
namespace lamplighter::engine {

/// What an alert or a reply adds about a command that has become a debt.
inline constexpr const char* kOwedWords = "; the command is owed, and is sent again until it takes effect";

/// The pause after a try doubles this often, and then stays the same.
inline constexpr int kTriesThatBackOff = 7;

void owe(Core& core, EntityId entity, const Pending& command);
/// A later write has taken the place of what was owed, as far as it sets the same things.
void supersede_debt(Core& core, EntityId entity, const Value& setting);
void drop_debt(Core& core, EntityId entity);
/// Settles a debt, or brings its next try forward, by what the device has just said. `is_back` says that it had been
/// out of reach.
void hear_debtor(Core& core, const Occurrence& report, bool is_back);
/// Sends what is owed, if its time has come.
void try_debt(Core& core, EntityId entity);

/// Null if nothing is owed, or if the device seems to be there already.
const Debt* open_debt(const Core& core, EntityId entity);

}  // namespace lamplighter::engine
