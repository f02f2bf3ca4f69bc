#pragma once

#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/writes/keeps.hpp"

/// The arithmetic of group constraints. It goes by the states that entities are heading for, so a command counts from
/// the moment that it is asked for.
namespace lamplighter::engine {

/// The constraints that a change to an entity, or else to a variable, concerns.
std::vector<GroupId> groups_concerned(const Evaluator& in, EntityId entity, VariableId variable = kNone);
bool is_member(const Evaluator& in, const config::Group& group, EntityId entity);

/// 0 if a group's `never` would be false, 1 if unknown, and 2 if true. One that fails is unknown, raises an alert and
/// sets `has_failed`.
int severity(const Evaluator& in, const config::Group& group, std::span<const Write> writes, bool is_optimistic = true,
             bool* has_failed = nullptr);

/// What another member of a `same` group needs in order to match a setting.
Value matching(const Evaluator& in, EntityId entity, const Value& setting);

/// Works out the further writes for one batch. Each entity is written at most once, so it ends.
class Planner {
 public:
  struct Tally {
    std::size_t on = 0;
    std::size_t unknown = 0;
    /// One of the writes turns on a member that was not heading there.
    bool gained = false;
    EntityId unavailable = kNone;
  };

  /// `spared` gives way only if nothing else will do.
  Planner(const Evaluator& evaluator, const Keeps& keeps, std::vector<Write>& writes, EntityId spared = kNone)
      : in_{evaluator}, keeps_{keeps}, writes_{writes}, spared_{spared} {
    index_new_writes();
  }

  /// Has other members give way, where their groups allow it.
  void make_room();
  /// The same for one group. With `wholly`, it also repairs what was broken before these writes.
  void replace(const config::Group& group, bool wholly);
  /// A constraint that is broken already refuses only what would make it worse.
  Verdict check();
  [[nodiscard]] Tally tally(const config::Group& group, bool with_writes) const;

 private:
  void index_new_writes();
  void add(EntityId entity, Value setting);
  /// The setting that the batch gives an entity's state, or nullptr.
  [[nodiscard]] const Value* written(EntityId entity) const;
  [[nodiscard]] Value state_after(EntityId entity) const;
  [[nodiscard]] bool may_set(EntityId entity, const Value& setting) const;
  /// The members that are `on` (or off) and can be switched, those that have been so longest first.
  [[nodiscard]] std::vector<EntityId> candidates(const config::Group& group, bool on) const;
  void spread(const config::Group& group);
  /// Turns members off, oldest first, until `never` is met; then spares those that did not matter.
  void satisfy_never(const config::Group& group, int allowed);
  [[nodiscard]] bool would_differ(const config::Group& group) const;
  /// Whether a write turns on or raises a member, or an entity that the group's `never` names.
  [[nodiscard]] bool turns_up(const config::Group& group, const Write& write) const;
  std::string objection(const config::Group& group);

  const Evaluator& in_;
  const Keeps& keeps_;
  std::vector<Write>& writes_;
  EntityId spared_;
  std::size_t indexed_ = 0;
  std::unordered_map<EntityId, std::size_t> positions_;
  std::set<GroupId> groups_;
};

}  // namespace lamplighter::engine
