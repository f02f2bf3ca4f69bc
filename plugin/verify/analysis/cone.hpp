#pragma once

#include <memory>

#include "engine/probe.hpp"
#include "verify/analysis/survey.hpp"

namespace lamplighter::verify {

/// Something by which the world can reach a house, with values that stand for all.
struct Input {
  enum class Kind : std::uint8_t { device, virtual_switch, variable, press, event, message };

  Kind kind = Kind::device;
  /// Of the entity or the variable; for an event or a message, its adapter.
  std::uint32_t index = kNone;
  std::string name;
  /// For an entity, settings; for an event, its data. The usual one comes first.
  std::vector<Value> values = {};
  /// Otherwise only rules change it, and `values` are what it can start with.
  bool varies = true;
  /// What `given` says.
  std::optional<Value> given = {};

  // Of a device.
  bool is_commanded = false;
  /// It matters whether it is live, and so a report counts even if it changes nothing.
  bool minds_reports = false;
  bool minds_actor = false;
  /// It matters whether it is unavailable or only has no state.
  bool minds_absence = false;
  /// Its hub may play an old message again.
  bool has_retained = false;

  /// What it is taken to be, in words.
  std::string range = {};
};

/// The part of a house that can affect some of its parts.
struct Cone {
  /// Moves number them in 16 bits.
  [[nodiscard]] std::uint16_t input_count() const { return static_cast<std::uint16_t>(inputs.size()); }
  /// A copy of the house in which all else does nothing.
  std::shared_ptr<const House> house;
  engine::Scope scope;
  std::vector<Input> inputs;
  std::vector<Timetable> timetables;
  bool checks_results = false;
  /// Some rule of the whole house may turn these off through a scene, a script or an area.
  std::set<EntityId> turned_off_unseen;
  /// What no search can cover, in words.
  std::set<std::string> doubts;
};

/// `invariant` is the only one that the cone's house keeps, or kNone.
Cone cone_of(const House& house, const Survey& survey, std::vector<Part> roots, std::uint32_t invariant = kNone);

}  // namespace lamplighter::verify
