#pragma once

#include <vector>

#include "engine/evaluation.hpp"

/// The one path by which anything is written, whoever asks.
namespace lamplighter::engine {

struct Writer {
  Actor by = Actor::rule;
  /// The entity's own `keep`, which no line of it refuses.
  bool is_keep = false;
  /// One side of a binding following the other.
  bool is_binding = false;
  bool force = false;
  /// Gets a result for each write that does not come true at once.
  std::uint64_t ticket = 0;
  /// What the action says.
  Delivery delivery = Delivery::unstated;
  /// The instance and run that write, if a rule does.
  InstanceId instance = kNone;
  Sequence run = 0;
  /// It takes back what was done before, whatever the rule's changes say.
  bool undoes = false;
  /// It is another try of what the entity is owed, and no new decision.
  bool pays_debt = false;
  /// If perishable, it may wait a moment for a device that is unavailable.
  bool may_wait = false;
  /// It comes from a run that an outage has held up for long.
  bool is_overdue = false;
};

struct Written {
  Verdict verdict;
  /// The results that are still to come.
  std::uint32_t outstanding = 0;
  /// It failed, and an alert says so already.
  bool is_told = false;
};

/// Checks the values, judges them together against the group constraints, and applies all or none.
/// A device that is unavailable, that `keep` holds, or whose command is held back, is left out and named in the
/// verdict.
Written write(Core& core, std::vector<Write> writes, const Writer& writer);

/// Converts each value to what its target takes. Of two writes to one target, the later stands.
Verdict normalise(Core& core, std::vector<Write>& writes);

/// A bound switch and its device are one thing, so the groups of either judge a write to both.
void include_partners(const Core& core, std::vector<Write>& writes);

/// Adds the writes for a value given to several entities: a list has one for each, and null in it
/// leaves that one alone. Throws expr::Error.
void spread_value(const std::vector<EntityId>& entities, const Value& value, std::vector<Write>& writes);

/// Carries out a write that has been judged. Returns whether it is still to come true.
bool apply(Core& core, EntityId entity, Pending pending, Sequence write);

/// Sends, or gives up on, the deferred writes whose wait is over.
void release_deferred(Core& core);

/// Stores a variable's new value, and tells its readers if it differs.
void set_variable(Core& core, VariableId id, const Value& value, Occurrence cause);

}  // namespace lamplighter::engine
