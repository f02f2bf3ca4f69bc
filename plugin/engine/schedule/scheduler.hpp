#pragma once

#include <queue>
#include <unordered_map>
#include <vector>

#include "engine/schedule/occurrence.hpp"
#include "engine/schedule/timers.hpp"

namespace lamplighter::engine {

/// The instance that waits for each ticket, or serves each request.
class Holders final : public UndoLog::Entry {
 public:
  using UndoLog::Entry::Entry;

  /// kNone if there is none.
  [[nodiscard]] InstanceId of(std::uint64_t number) const;
  void set(std::uint64_t number, InstanceId instance);
  void release(std::uint64_t number) { set(number, kNone); }
  [[nodiscard]] std::size_t size() const { return holders_.size(); }

 private:
  void finish(bool undo) override;

  std::unordered_map<std::uint64_t, InstanceId> holders_;
  std::vector<std::pair<std::uint64_t, InstanceId>> originals_;
};

/// Why a watcher is on the agenda.
struct Inbox {
  bool queued = false;
  /// For a selection: something other than a candidate changed, so every entity must be evaluated.
  bool whole = true;
  /// Positions in the round's occurrences. For a selection, the entities that changed.
  std::vector<std::uint32_t> items;
};

struct SchedulerUses {
  const House& house_;
  UndoLog& undo_;
};

/// Makes work follow change: it knows who waits for what, and keeps the agenda of what must be evaluated before the
/// step is over. Nothing in it is saved, since evaluating everything once rebuilds it.
class Scheduler : Uses<SchedulerUses> {
 public:
  using Uses::Uses;

  Watchers& watchers() { return watchers_; }
  [[nodiscard]] const Watchers& watchers() const { return watchers_; }
  Timers& timers() { return timers_; }
  [[nodiscard]] const Timers& timers() const { return timers_; }
  Holders& tickets() { return tickets_; }
  [[nodiscard]] const Holders& tickets() const { return tickets_; }
  Holders& requests() { return requests_; }
  [[nodiscard]] const Holders& requests() const { return requests_; }

  // These add to the agenda.
  void wake(Watcher watcher) { queue(watcher).whole = true; }
  void wake_instance(InstanceId id) { queue({Watcher::Kind::instance, id}); }
  /// Wakes all who read a cell.
  void changed(Cell cell);
  /// The same for an entity, which any selection may gain or lose.
  void entity_changed(EntityId entity);
  void for_each_changed(RuleId rule) { for_each_rules_.push_back(rule); }
  void add(Occurrence occurrence) { upcoming_.push_back(std::move(occurrence)); }
  /// Puts one of the round's occurrences in a watcher's inbox, or in those of all who listen to a cell.
  void deliver(Watcher watcher, std::uint32_t position);
  void deliver(std::optional<Cell> cell, std::uint32_t position);

  [[nodiscard]] bool is_idle() const {
    return upcoming_.empty() && instances_.empty() && variables_.empty() && for_each_rules_.empty();
  }
  [[nodiscard]] bool is_awake(InstanceId id) const {
    return id < instance_inboxes_.size() && instance_inboxes_[id].queued;
  }
  /// The occurrences that this round reacts to, and those that wait for the next.
  [[nodiscard]] const std::vector<Occurrence>& happened() const { return happened_; }
  [[nodiscard]] const std::vector<Occurrence>& upcoming() const { return upcoming_; }

  // These take from it.
  void next_round() { happened_.clear(); }
  /// Adds the upcoming occurrences to the round's, and returns the position of the first.
  std::uint32_t admit_upcoming();
  void drop_upcoming() { upcoming_.clear(); }
  /// The one with the lowest rank; kNone if there is none.
  std::pair<VariableId, Inbox> take_variable();
  std::vector<RuleId> take_for_each_rules() { return std::exchange(for_each_rules_, {}); }
  /// These two swap their lists with `taken`, whose memory is used again.
  void take_instances(std::vector<InstanceId>& taken);
  void take_inbox(InstanceId id, std::vector<std::uint32_t>& taken);
  void end_step();
  /// For an attempt that is rolled back.
  void clear_agenda();

  /// What the rules of `old` did as they ended, for this engine's to react to.
  [[nodiscard]] static std::vector<Occurrence> carried_over(const Scheduler& old, const Renumbering& renumbering);
  void check() const;

 private:
  using Ranked = std::pair<std::uint32_t, VariableId>;

  Inbox& queue(Watcher watcher);

  Watchers watchers_{undo_};
  Timers timers_{undo_};
  Holders tickets_{undo_};
  Holders requests_{undo_};

  std::vector<Occurrence> upcoming_;
  std::vector<Occurrence> happened_;
  std::vector<InstanceId> instances_;
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> variables_;
  std::vector<RuleId> for_each_rules_;
  std::vector<Inbox> instance_inboxes_;
  std::vector<Inbox> variable_inboxes_{house_.variables.size()};
};

}  // namespace lamplighter::engine
