#pragma once

#include <map>

#include "engine/rules/runs.hpp"
#include "engine/writes/upkeep.hpp"

namespace lamplighter::engine {

struct ForEachUses {
  const House& house_;
  UndoLog& undo_;
  const Entities& entities_;
  const Variables& variables_;
  Step& step_;
  Instances& instances_;
  Alerts& alerts_;
  Derived& derived_;
  Changes& changes_;
  Upkeep& upkeep_;
  Runs& runs_;
};

/// Gives each rule with `for_each` one instance for each member.
class ForEach : Uses<ForEachUses> {
 public:
  using Uses::Uses;

  /// After the rule's list has changed, or the last run of an instance that is leaving has ended.
  void update(RuleId id);
  InstanceId add_instance(RuleId id, std::string key, Value item);

 private:
  /// The instances to look at, in order, and the members that are wanted among those or new, by key.
  struct Review {
    std::vector<InstanceId> instances;
    std::map<std::string, Value> wanted;
  };

  /// Throws expr::Error.
  [[nodiscard]] Review review_all(RuleId id, const Value& list) const;
  /// It costs the same however large the group is.
  [[nodiscard]] Review review_edits(RuleId id, const std::vector<MemberList::Edit>& edits) const;

  /// The list that each rule's instances were last brought in line with.
  Undoable<std::map<RuleId, Value>> lists_{undo_};
};

}  // namespace lamplighter::engine
