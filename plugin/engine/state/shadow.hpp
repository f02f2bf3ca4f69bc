#pragma once

#include <string>

#include "engine/state/entities.hpp"
#include "engine/state/instances.hpp"

namespace lamplighter::engine {

struct ShadowUses {
  const House& house_;
  const Entities& entities_;
  const Instances& instances_;
};

/// Says which rules are in shadow at this moment. It has no state of its own, so a rule that `replaces` an automation
/// is back in shadow in the very step in which that is reported on.
class Shadow : Uses<ShadowUses> {
 public:
  Shadow(const ShadowUses& uses, bool is_lifted) : Uses{uses}, is_lifted_{is_lifted} {}

  [[nodiscard]] bool covers_house() const { return house_.is_in_shadow && !is_lifted_; }
  [[nodiscard]] bool covers(RuleId id) const {
    const config::Rule& rule = house_.rules[id];
    if (is_lifted_ || (!rule.is_in_shadow && rule.original == kNone)) return false;
    const Handover handover = instances_.handover(id);
    return rule.is_in_shadow || handover == Handover::not_begun || handover == Handover::handing_back ||
           !is_known_off(rule.original);
  }
  /// False for kNone.
  [[nodiscard]] bool covers_instance(InstanceId id) const { return id != kNone && covers(instances_[id].rule); }
  /// It is in shadow beside rules that are not, and must not change what those see.
  [[nodiscard]] bool isolates(InstanceId id) const { return !house_.is_in_shadow && covers_instance(id); }
  /// By the hub's last word, which stands while the hub is out of reach.
  [[nodiscard]] bool is_known_off(EntityId original) const {
    const Value& state = entities_.facts(original).value;
    return state.is_bool() && !state.as_bool();
  }

 private:
  bool is_lifted_;
};

}  // namespace lamplighter::engine
