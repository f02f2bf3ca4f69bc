#pragma once

#include <stdexcept>
#include <string>

#include "engine/engine.hpp"

namespace lamplighter::engine {

using config::BlockId;
using config::Delivery;
using config::GroupId;
using config::kLongAgo;
using config::Place;
using config::RoutineId;

/// The base of a class that works with other parts of its engine. `Parts` lists them as references, const unless it
/// changes them. Assigning one engine to another copies the state, and leaves each part using its own engine's.
template <class Parts>
struct Uses : Parts {
  explicit Uses(const Parts& parts) : Parts{parts} {}
  Uses(const Uses&) = delete;
  Uses& operator=(const Uses& /*other*/) { return *this; }  // NOLINT(bugprone-unhandled-self-assignment)
  ~Uses() = default;
};

/// For the `check()` of an owner. A failure is a fault in the engine, and never in its input.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) throw std::logic_error{std::string{"the engine has broken its invariant that "} + invariant};
}

/// Where the things of one house are in the house that replaces it. Each gives kNone for one that is gone.
struct Renumbering {
  using Map = std::function<std::uint32_t(std::uint32_t)>;

  Map adapter;
  Map entity;
  Map variable;
  Map rule;
  /// Only if what fires it has not been edited.
  Map instance;
  Map group;
  Map invariant;
  /// For the entities in a value.
  std::function<Value(const Value&)> value;
};

}  // namespace lamplighter::engine
