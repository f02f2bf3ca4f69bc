#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/conditions/conditions.hpp"

namespace lamplighter::engine {

struct KeepState {
  /// The first line with a test or state that holds, and what it asks for.
  std::uint32_t line = kNone;
  Value wanted;
  /// Until when somebody else's change stands.
  Millis manual_until = kLongAgo;
};

struct KeepsUses {
  const House& house_;
  const Clock& clock_;
  const Startup& startup_;
  const Entities& entities_;
  const Evaluator& evaluator_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Scheduler& scheduler_;
  Instances& instances_;
  Alerts& alerts_;
  Commands& commands_;
};

/// `keep`: which line owns each kept entity. Each `keep` has one instance, like a rule.
class Keeps : Uses<KeepsUses> {
 public:
  using Uses::Uses;
  using HasRoom = std::function<bool(const Value& setting)>;

  /// That of any other instance is empty.
  const KeepState& operator[](InstanceId id) const;
  /// Why `keep` refuses somebody else's write; empty if it does not.
  [[nodiscard]] std::string objection(EntityId entity, const Value& setting) const;

  /// Somebody else has set the entity. That stands for a while if a `manual` line outranks the winner.
  void note_manual(EntityId entity);
  /// Finds the line that wins, and returns the setting to apply, or null. `has_room` says whether the groups that
  /// have refused it would now allow it.
  Value choose(Evaluation& evaluation, Conditions& conditions, std::span<const std::uint32_t> inbox,
               const HasRoom& has_room);
  /// A group has refused the winner, which is tried again when there is room.
  void note_refusal(InstanceId id);

  void restore(InstanceId id, KeepState state) { rows_.edit(id) = std::move(state); }
  void age(const Ageing& ageing);
  void digest(Digest& digest, InstanceId id) const;
  void check() const;

 private:
  [[nodiscard]] KeepState find_winner(Evaluation& evaluation, Conditions& conditions,
                                      std::span<const std::uint32_t> inbox) const;
  /// An earlier write of this round may have changed it.
  [[nodiscard]] KeepState present_winner(InstanceId id) const;

  Table<KeepState> rows_{undo_, instances_.size(), &unsaved_.instances};
};

}  // namespace lamplighter::engine
