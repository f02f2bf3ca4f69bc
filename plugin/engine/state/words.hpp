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

/// Just what the hub last said that the state is, or `unavailable` or `unknown`. The loss of the hub changes nothing.
std::string hub_state_of(const Facts& facts, std::string_view device_class);
/// Likewise the hub's own attributes, as an object.
Value hub_attributes_of(const Facts& facts);
/// Likewise when that state began.
Millis hub_changed_at(const Facts& facts);
/// It is unavailable only because its hub is out of reach.
inline bool is_cut_off(const Facts& facts) { return !facts.attributes["cut_off"].is_null(); }
/// Whether an attribute is only there for the three above.
inline bool is_hub_detail(std::string_view name) {
  return name == "cut_off" || name == "hub_text" || name == "hub_bare" || name == "hub_changed_at";
}

}  // namespace lamplighter::engine
