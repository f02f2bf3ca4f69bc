#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/writes/planner.hpp"

namespace lamplighter::engine {

struct ConstraintsUses {
  const House& house_;
  const Clock& clock_;
  const Step& step_;
  const Startup& startup_;
  const Scheduler& scheduler_;
  const Entities& entities_;
  const Variables& variables_;
  const Commands& commands_;
  const Evaluator& evaluator_;
  const Keeps& keeps_;
  UndoLog& undo_;
  Alerts& alerts_;
};

/// Group constraints and invariants: what they allow, what would repair them, and which are broken. It writes nothing
/// itself.
class Constraints : Uses<ConstraintsUses> {
 public:
  using Uses::Uses;

  enum class Planning : std::uint8_t {
    write,   ///< Other members give way where their group allows it.
    strict,  ///< Nothing is added.
  };
  /// Why a write that turns an entity on cannot go out yet.
  struct Hold {
    bool holds = false;
    /// When the wait will be over, if only time is missing.
    Millis until = kNever;
    /// How long it is worth waiting.
    Millis patience = 0;
    std::string group;
  };

  [[nodiscard]] std::vector<GroupId> concerning(EntityId entity, VariableId variable = kNone) const {
    return groups_concerned(evaluator_, entity, variable);
  }
  /// A bound switch and its device are one thing, so the groups of either apply to a write to both.
  void include_partners(std::vector<Write>& writes) const;
  /// Adds the writes that keep every constraint, or refuses. The writes must be normalised.
  Verdict plan(std::vector<Write>& writes, Planning planning) const;
  [[nodiscard]] Hold hold_on(const Write& write) const;
  /// Whether plan() would allow a write. The evaluation comes to watch all that this depends on.
  bool has_room(Evaluation& evaluation, const Write& write) const;

  /// The writes that would repair a breach which no write caused; nothing if there is none, or the group does not say
  /// `replace`. `cause` is the entity whose change it was, which gives way last; or kNone.
  [[nodiscard]] std::optional<std::vector<Write>> repair(GroupId id, EntityId cause) const;
  /// The member of a `same` group that the others follow after a change to `changed`. If that one has just come back,
  /// or is kNone, it is the member that changed last. kNone if there is none.
  [[nodiscard]] EntityId leader_of(GroupId id, EntityId changed, bool came_back) const;
  /// The writes that bring the members into line with it.
  [[nodiscard]] std::vector<Write> follow(GroupId id, EntityId leader) const;

  [[nodiscard]] bool is_breached(GroupId id) const { return breached_->contains(id); }
  [[nodiscard]] bool is_broken(std::uint32_t invariant) const { return broken_->contains(invariant); }
  /// Raises the alert of a group that is broken, or clears it.
  void review_group(GroupId id);
  /// The same for all invariants, at the end of a step. One without a `for` is not broken while a command to a device
  /// that it reads is on its way, since no rule can be quicker than its devices.
  void review_invariants();

  void carry_over(const Constraints& old, const Renumbering& renumbering);
  void digest(Digest& digest) const;
  void check() const;

 private:
  /// Empty if the group is not broken.
  [[nodiscard]] std::string breach_of(const config::Group& group) const;
  void hold_for_members(const config::Group& group, EntityId entity, Hold& hold, Millis& ready) const;

  Undoable<std::set<GroupId>> breached_{undo_};
  /// Positions in the house's invariants.
  Undoable<std::set<std::uint32_t>> broken_{undo_};
  /// Since the invariants were last looked at, so alerts may stand that this engine did not raise.
  bool has_been_loaded_ = false;
};

}  // namespace lamplighter::engine
