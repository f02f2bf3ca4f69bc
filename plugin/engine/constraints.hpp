#pragma once

#include <string>
#include <vector>

#include "engine/evaluation.hpp"

/// Group constraints. They judge the states that entities are heading for, so a command counts
/// from the moment it is asked for.
namespace lamplighter::engine {

enum class Planning : std::uint8_t {
  write,   ///< Other members give way where their group allows it.
  strict,  ///< Nothing is added.
};

/// Adds the writes that keep every constraint, or refuses. A constraint that is broken already
/// refuses only what would make it worse. The writes must be normalised.
Verdict plan(Core& core, std::vector<Write>& writes, Planning planning);

/// Why a write that turns an entity on cannot go out yet.
struct Hold {
  bool holds = false;
  /// When the wait will be over, if only time is missing.
  Millis until = kNever;
  /// How long it is worth waiting.
  Millis patience = 0;
  std::string group;
};
Hold hold_on(Core& core, const Write& write);

/// Puts right, or reports, a breach that no write caused. `cause` is the entity whose change it
/// was, which gives way last; or kNone.
void mend(Core& core, GroupId id, EntityId cause);

/// Brings the members of a `same` group into line with `leader`. If that one has just come back,
/// or is kNone, the member that changed last leads instead.
void align(Core& core, GroupId id, EntityId leader, bool came_back);

/// The constraints that a change to an entity or variable concerns.
std::vector<GroupId> groups_concerned(const Core& core, EntityId entity, VariableId variable);

}  // namespace lamplighter::engine
