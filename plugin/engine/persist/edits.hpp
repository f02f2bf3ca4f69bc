#pragma once

#include <optional>

#include "engine/persist/codec.hpp"

/// Fits what was saved of a rule to the rule as it has been edited. It goes by the records alone, since the old files
/// are gone if the edit was made while the program was stopped.
namespace lamplighter::engine {

/// A saved run, moved to the same actions of the edited rule; nothing if one of them cannot be found.
std::optional<Run> follow_edit(const House& house, Millis now, Decoder& decoder, const Value& saved, RuleId rule);

/// Gives an edited condition that was true the memories with which it stays true, for as long as its parts allow.
/// Its counts begin `now`, at the sequence number `begun`.
void keep_true(const config::Condition& condition, const Value& saved, Millis now, Sequence begun, Memories& memories);

}  // namespace lamplighter::engine
