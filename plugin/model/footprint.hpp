#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/house.hpp"

/// What a part of a house may read and write, as far as its text tells.
namespace lamplighter::config {

/// An entity or a variable; or an event, by its name.
struct Thing {
  enum class Kind : std::uint8_t { entity, variable, rule, event };

  Kind kind = Kind::entity;
  std::uint32_t index = kNone;
  std::string name = {};

  friend auto operator<=>(const Thing&, const Thing&) = default;
};

/// One place where an expression names an entity or a variable.
struct Mention {
  /// It is only taken for true or false, or compared with a constant; or else anything may be done with it.
  enum class Use : std::uint8_t { other, truth, beside_number, beside_word };

  Thing thing;
  ProgramId program = kNone;
  /// Of its name in the program's source.
  std::uint32_t offset = 0;
  /// The attribute that is read of an entity, if one is.
  std::string member;
  Use use = Use::other;
  /// Its value goes nowhere that a rule could read it, which counts as `truth`.
  bool is_only_named = false;
};

struct Footprint {
  /// A bank or group stands for itself and its members.
  std::set<Thing> reads;
  std::set<Thing> writes;
  std::vector<Mention> mentions;
  /// The members that are read of anything but an entity that is named on the spot.
  std::set<std::string> loose_members;
  std::set<ProgramId> programs;
  std::set<RoutineId> routines;
  std::vector<const Event*> events;
  std::vector<const Condition*> tests;
  std::vector<const Action*> actions;
  /// It finds entities by their names or kinds while it runs, so it may touch any.
  bool is_open = false;
};

/// With the routines and functions that it calls.
Footprint footprint_of_rule(const House& house, RuleId id);
Footprint footprint_of_routine(const House& house, RoutineId id);
/// Of its own definition, and not of the variables that this reads.
Footprint footprint_of_variable(const House& house, VariableId id);
Footprint footprint_of_program(const House& house, ProgramId id);

/// All that a variable is worked out from, however indirectly, and itself.
std::set<Thing> sources_of(const House& house, VariableId id);
/// Whether anything in the house names an attribute: as a member, as text that could become one, or in an event.
bool may_read_attribute(const House& house, std::string_view name);
/// The entities of a target that is written out; none if it is worked out while running.
std::vector<EntityId> fixed_targets(const House& house, const Field& field);
/// Likewise for what an event is about.
std::vector<EntityId> fixed_subjects(const House& house, const Subject& subject);

}  // namespace lamplighter::config
