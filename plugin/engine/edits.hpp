#pragma once

#include <optional>
#include <string>

#include "engine/codec.hpp"

/// Fits what was saved of a rule to the rule as it has been edited. It goes by the records alone, since the old files
/// are gone if the edit was made while the program was stopped.
namespace lamplighter::engine {

/// Says which action of a block this is, in terms that outlast edits to the others: its `hash`, and which of how
/// many with that hash it is.
std::string landmark(const config::Block& block, std::uint32_t at, std::uint32_t config::Action::* hash);

/// A saved run, moved to the same actions of the edited rule; nothing if one of them cannot be found.
std::optional<Run> follow_edit(const Core& core, Decoder& decoder, const Value& saved, RuleId rule);

/// Changes with the kinds and the order of a test's parts, but not with its expressions or durations.
std::uint64_t outline_of(const config::Test& test);
/// Gives an edited test that was true the memories with which it stays true, for as long as its parts allow.
void keep_true(const Core& core, const config::Test& test, const Value& saved, Memories& memories);

}  // namespace lamplighter::engine
