#pragma once

#include <functional>
#include <span>

#include "engine/rules/runner.hpp"

namespace lamplighter::engine {

/// The reactions of one instance that are waiting, in the order in which they began, and the firings that wait for
/// them.
struct RunList {
  std::vector<Run> runs;
  std::vector<Firing> queue;

  [[nodiscard]] bool has(Run::Part part) const { return std::ranges::find(runs, part, &Run::part) != runs.end(); }
};

struct RunsUses {
  const House& house_;
  const Clock& clock_;
  const ActionUses actions_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Counters& counters_;
  Step& step_;
  Startup& startup_;
  Scheduler& scheduler_;
  Instances& instances_;
  Tracer& tracer_;
  Alerts& alerts_;
  Publisher& publisher_;
  Changes& changes_;
};

/// The lives of reactions: starting, waiting, going on, and being stopped.
class Runs final : Uses<RunsUses>, RunControl {
 public:
  using Uses::Uses;

  const RunList& operator[](InstanceId id) const { return rows_[id]; }
  /// After an instance has been added.
  void grow() { rows_.grow_to(instances_.size()); }
  [[nodiscard]] Changes::Activity activity(InstanceId id) const;
  /// A wall time, for display only; 0 if it has not fired since the start.
  [[nodiscard]] Millis fired_at(RuleId rule) const { return fired_at_[rule]; }
  void note_firing(RuleId rule) { fired_at_.edit(rule) = clock_.wall(); }

  /// Starts `then` as the rule's mode allows. `write` is what it may refuse. Returns false if the firing was turned
  /// away.
  bool fire(InstanceId id, Firing firing, Sequence write);
  /// Starts `reset`, if the rule has one.
  void reset(InstanceId id);
  /// Starts the queued firings that may start now.
  void drain_queue(InstanceId id);
  /// Evaluates what the runs of the evaluation's instance are waiting for.
  std::vector<Resumption> find_ended_waits(Evaluation& evaluation, std::span<const std::uint32_t> inbox);
  void resume(InstanceId id, const Resumption& resumption);

  /// Each run stops by way of its `finally`.
  void stop_all(InstanceId id);
  /// Makes an instance evaluate as if it were new, with no firing held for it.
  void forget_verdicts(InstanceId id);
  /// The client of a request has gone.
  void hang_up(InstanceId id, std::uint64_t request);
  /// Takes an instance's runs to their ends without waiting for anything.
  void finish_at_once(InstanceId id);
  Verdict control(RuleId id, config::action::Control::Order order) override;
  void stop_runaway(RuleId id, const std::string& why) override;

  void restore(InstanceId id, RunList list);
  void begin_after_outage(Millis last_seen);
  void age(const Ageing& ageing);
  void carry_over(const Runs& old, const Renumbering& renumbering);
  void digest(Digest& digest, InstanceId id) const;
  void check() const;

 private:
  /// Before a restart: lets a run go on past calls that it has only just made, as if they had taken no time. Or two
  /// firings in quick succession would lose the actions after the first call.
  void pass_quick_calls(InstanceId id);
  void start_background(InstanceId id, const Value& trigger, Task task) override;
  void stop_routine(RoutineId routine) override;
  bool overrule(InstanceId id, const std::vector<Value>& targets) override;

  void start(InstanceId id, Run::Part part, Firing firing, Task task, Sequence write);
  /// Takes a run to its next wait, or through its `finally` to its end.
  void carry_out(InstanceId id, Run run, Sequence write, bool stopping, const Resumption* resumption = nullptr);
  /// One that is being carried out stops after its present action. Those in their `finally` are left to finish.
  void stop(InstanceId id, const std::function<bool(const Run&)>& chosen);
  std::optional<Run> take(InstanceId id, Sequence run);
  bool has_room(InstanceId id);
  void clear_queue(InstanceId id);
  void answer(Firing& firing, int status, const std::string& error);
  void release_tickets(const Run& run);
  void set_enabled(RuleId id, bool is_enabled);
  NoteId trace_resumption(InstanceId id, const Run& run, const Resumption& resumption);

  Table<RunList> rows_{undo_, instances_.size(), &unsaved_.instances};
  Table<Millis> fired_at_{undo_, house_.rules.size()};
  /// Innermost last.
  std::vector<ActiveRun*> active_;
};

}  // namespace lamplighter::engine
