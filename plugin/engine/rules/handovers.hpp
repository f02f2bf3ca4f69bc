#pragma once

#include "engine/rules/runs.hpp"

namespace lamplighter::engine {

struct HandoversUses {
  const House& house_;
  const Entities& entities_;
  const Shadow& shadow_;
  const Runs& runs_;
  Step& step_;
  Instances& instances_;
  Alerts& alerts_;
  Changes& changes_;
};

/// Passes a job between a hub's automation and the rule that `replaces` it.
///
/// The two never both act: the rule is live only while the automation is known to be off. Nor does a crash leave the
/// job undone: the hub is asked only once the order is saved, and again until it has obeyed.
class Handovers : Uses<HandoversUses> {
 public:
  using Uses::Uses;

  Verdict take_over(RuleId id);
  Verdict hand_back(RuleId id);
  /// Follows a report, if it is of such an automation.
  void follow(const Occurrence& report);

 private:
  [[nodiscard]] Verdict check(RuleId id) const;
  void move_to(RuleId id, Handover handover);
  /// Ends the handover if the automation is as it should be. Otherwise it asks the hub, if it `may_ask`.
  void pursue(RuleId id, bool may_ask);
};

}  // namespace lamplighter::engine
