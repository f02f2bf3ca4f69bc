#pragma once

#include <string>

#include "engine/step/uses.hpp"

namespace lamplighter::engine {

/// Something that happened in this step, for the next round to react to.
struct Occurrence {
  enum class Kind : std::uint8_t { entity, variable, named, message, request, start, result, hangup, run, run_reset };

  Kind kind = Kind::entity;
  /// The entity, variable or rule; for an event or message, its adapter.
  std::uint32_t subject = kNone;
  Sequence sequence = 0;
  /// The number of the write that it comes from, if that can be refused.
  Sequence write = 0;
  Actor by = Actor::person;
  /// Only rules in shadow hear it.
  bool is_from_shadow = false;
  bool written = false;
  bool reported = false;
  /// It is no event: a retained value, or a command that timed out.
  bool quiet = false;
  /// A device did something that no command asked for.
  bool uncommanded = false;
  /// Its hub has said who `by` is.
  bool is_attested = false;
  /// See Reading.
  bool is_result = false;
  /// A change that passed for part of a command has turned out to be a person's. Only events with a `by` that did not
  /// match it then do so now.
  std::optional<Actor> taken_for;
  Facts before;
  Facts after;
  /// What was written; an event's data; a payload; a request's details; a result.
  Value data;
  std::string name;
  /// A result's ticket, or a request.
  std::uint64_t ticket = 0;
  /// The setting of the command that a report answers.
  Value echoed;
  NoteId note = kNone;
  /// Of a write to a switch, for the device that it is bound to.
  Delivery delivery = Delivery::unstated;
  /// See Reading.
  std::string who = {};
  /// It is how a hub finds things at a start.
  bool is_found = false;
  /// The device is already as a command that waited for it would have set it.
  bool is_awaited = false;

  [[nodiscard]] bool came_back() const { return after.available && !before.available; }
  [[nodiscard]] bool came_within_reach() const { return after.is_reachable() && !before.is_reachable(); }
};

}  // namespace lamplighter::engine
