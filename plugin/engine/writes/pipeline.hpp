#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/writes/changes.hpp"
#include "engine/writes/constraints.hpp"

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
  bool retries_owed = false;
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
  bool is_alerted = false;

  [[nodiscard]] bool needs_alert() const { return !verdict.ok() && !is_alerted; }
};

/// Adds the writes for a value given to several entities: a list has one for each, and null in it
/// leaves that one alone. Throws expr::Error.
void spread_value(const std::vector<EntityId>& entities, const Value& value, std::vector<Write>& writes);

struct PipelineUses {
  const House& house_;
  const Clock& clock_;
  const Startup& startup_;
  const Scheduler& scheduler_;
  const Instances& instances_;
  const Shadow& shadow_;
  const Constraints& constraints_;
  Step& step_;
  Entities& entities_;
  Variables& variables_;
  Tracer& tracer_;
  Alerts& alerts_;
  Publisher& publisher_;
  Commands& commands_;
  Keeps& keeps_;
  Changes& changes_;
};

/// The one path by which anything is written, whoever asks: types, then `keep` and the guard, then group constraints,
/// then commands. None of those calls another, or this. Writes that had to wait are in deferred.cpp.
class Pipeline : Uses<PipelineUses> {
 public:
  using Uses::Uses;

  /// Checks the values, holds them together against the group constraints, and applies all or none.
  /// A device that is unavailable, that `keep` holds, or whose command is held back, is left out and named in the
  /// verdict.
  Written write(std::vector<Write> writes, const Writer& writer);
  /// Converts each value to what its target takes. Of two writes to one target, the later stands.
  Verdict normalise(std::vector<Write>& writes) const;
  /// Sends, or gives up on, the deferred writes whose wait is over.
  void release_deferred();

 private:
  /// Why a rule has refused this write in an earlier attempt at the step; nothing if none has.
  [[nodiscard]] std::optional<std::string> refusal_of(Sequence id, std::span<const Write> writes) const;
  /// Whether a rule that can refuse listens for a write.
  [[nodiscard]] bool may_be_refused(const Write& write) const;
  /// Drops the writes that cannot be made now, and returns the reason for the first. Those to unavailable devices go
  /// to `unreachable`.
  Written leave_out_impossible(std::vector<Write>& writes, const Writer& writer, std::vector<Write>& unreachable);
  /// Whether the shadow keeps a write from being made, in which case it is noted.
  bool withhold(const Write& write, const Writer& writer);
  [[nodiscard]] bool is_held_back(const Write& write, const Writer& writer) const;
  std::string hold_back(const Write& write);
  /// Whether a write comes from an overdue run, and has perished.
  [[nodiscard]] bool is_too_late(const Write& write, const Writer& writer) const;
  /// The first `asked` are the writer's own, and the rest go along with them.
  std::uint32_t apply(std::vector<Write>& writes, std::size_t asked, const Writer& writer, Sequence id);
  /// Makes a write the latest decision about its entity, and works out its delivery.
  Pending decide(const Write& write, const Writer& writer);
  void trace_refusals(std::span<const Write> writes, const std::string& reason, bool may_quote_private = false);

  [[nodiscard]] bool awaits_adapter(EntityId entity) const { return startup_.awaits(entities_[entity].adapter); }
  /// Returns whether the write is still to come true.
  bool defer_or_apply(const Write& write, Pending pending, Sequence id);
  void fail_unreachable(const Write& write, const Writer& writer, Written& result);
  /// Keeps a write to an unavailable device for as long as its kind allows. Returns what to add to the reason.
  const char* keep_for_later(const Write& write, Writer writer);
  void wait_for_device(EntityId entity);
  void release(EntityId entity);
};

}  // namespace lamplighter::engine
