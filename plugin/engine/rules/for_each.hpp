#pragma once

#include "engine/rules/runs.hpp"
#include "engine/writes/upkeep.hpp"

namespace lamplighter::engine {

struct ForEachUses {
  const House& house_;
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
};

}  // namespace lamplighter::engine
