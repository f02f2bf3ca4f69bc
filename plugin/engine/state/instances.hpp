#pragma once

#include <string>
#include <vector>

#include "engine/schedule/scheduler.hpp"
#include "engine/state/memories.hpp"

namespace lamplighter::engine {

/// A rule, or one member's copy of a rule with `for_each`. Its runs belong to Runs.
struct Instance {
  enum class Life : std::uint8_t { free, active, leaving };

  Life life = Life::free;
  RuleId rule = kNone;
  std::string key;
  /// The key with its numbers padded, so that `cells.2` sorts before `cells.10`.
  std::string order;
  Value item;
  /// The last known verdict of its `when`. That of a `keep` is unknown until its winner has been applied after a
  /// start, and false while a group holds that back.
  Truth verdict = Truth::unknown;
  /// `then` was started, and `when` has not fallen since.
  bool is_set = false;
  Memories memories;
  std::vector<Value> variables;
};

struct InstancesUses {
  const House& house_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Step& step_;
  Scheduler& scheduler_;
};

/// Which rules are enabled, which instances they have, and how the conditions of each stand.
class Instances : Uses<InstancesUses> {
 public:
  explicit Instances(const InstancesUses& uses);

  /// Some rows may be free.
  [[nodiscard]] InstanceId size() const { return rows_.size(); }
  const Instance& operator[](InstanceId id) const { return rows_[id]; }
  [[nodiscard]] const config::Rule& rule_of(InstanceId id) const { return house_.rules[rows_[id].rule]; }
  /// In the order of their keys.
  [[nodiscard]] const std::vector<InstanceId>& of(RuleId rule) const { return by_rule_[rule]; }
  /// kNone if the rule has none with this key.
  [[nodiscard]] InstanceId find(RuleId rule, const std::string& key) const;
  [[nodiscard]] bool is_enabled(RuleId rule) const { return rules_[rule].is_enabled; }
  [[nodiscard]] Handover handover(RuleId rule) const { return rules_[rule].handover; }
  [[nodiscard]] bool is_rule_set(RuleId rule) const;
  /// The key of its record in the store.
  void record_key(InstanceId id, std::string& key) const;

  InstanceId add(RuleId rule, std::string key, Value item);
  void remove(InstanceId id);
  void set_life(InstanceId id, Instance::Life life);
  void set_enabled(RuleId rule, bool is_enabled);
  void set_handover(RuleId rule, Handover handover) { rules_.edit(rule).handover = handover; }
  /// Sets or resets an instance, and wakes those who read its rule. Returns whether that is a change.
  bool set_flag(InstanceId id, bool is_set);
  void set_verdict(InstanceId id, Truth verdict) { rows_.edit(id).verdict = verdict; }
  void remember(InstanceId id, Memories memories);
  /// Makes its conditions start as if it were new.
  void forget_verdicts(InstanceId id);
  void set_variable(InstanceId id, std::uint32_t index, Value value);
  void set_timer(InstanceId id, Millis at);

  /// `state` is a copy of its row, with what was saved filled in.
  void restore(InstanceId id, Instance state) { rows_.edit(id) = std::move(state); }
  void restore_enabled(RuleId rule, bool is_enabled) { rules_.edit(rule).is_enabled = is_enabled; }
  void age(const Ageing& ageing);
  void digest(Digest& digest, InstanceId id) const;
  void check() const;

 private:
  struct RuleState {
    bool is_enabled = true;
    Handover handover = Handover::not_begun;
  };
  struct Pool {
    std::vector<InstanceId> free;
    /// The rows from this one on have never been used.
    InstanceId end = 0;
  };

  /// Calls `visit` with each of a rule's conditions that have memories.
  template <class Visit>
  static void for_each_condition(const config::Rule& rule, Visit visit);

  Table<Instance> rows_{undo_, 0, &unsaved_.instances};
  Table<RuleState> rules_{undo_, 0, &unsaved_.rules};
  Table<std::vector<InstanceId>> by_rule_{undo_, house_.rules.size()};
  Undoable<Pool> pool_{undo_};
};

}  // namespace lamplighter::engine
