#pragma once

#include <string>
#include <string_view>

#include "engine/state/entities.hpp"

/// The words by which hubs know a state, such as `locked` or `unavailable`, beside the engine's own true and false.
namespace lamplighter::engine {

/// What the house, the hub or the id says an entity is; empty if none does.
std::string_view class_of(const Entities& entities, EntityId entity);

/// Why there is no state: `unavailable`, `unknown` or `jammed`. Empty if there is one.
std::string_view absence_of(const Facts& facts);

/// The word for the last state that was known.
std::string last_word_of(const Facts& facts, std::string_view device_class);

/// Whether the last state that was known goes by a word. Null if that state is text or a number, which speaks for
/// itself.
Value was_last_in_state(const Facts& facts, std::string_view device_class, std::string_view word);

/// See expr::Host::is_in_state.
Value is_in_state(const Facts& facts, std::string_view device_class, std::string_view word);

}  // namespace lamplighter::engine
