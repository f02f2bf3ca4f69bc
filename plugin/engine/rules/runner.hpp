#pragma once

#include <string>

#include "engine/conditions/derived.hpp"
#include "engine/rules/run.hpp"
#include "engine/writes/pipeline.hpp"

namespace lamplighter::engine {

/// What an action may ask of the owner of all runs.
class RunControl {
 public:
  /// Starts a routine beside the run that calls it.
  virtual void start_background(InstanceId id, const Value& trigger, Task task) = 0;
  /// Runs, stops, enables or disables a rule.
  virtual Verdict control(RuleId id, config::action::Control::Order order) = 0;
  virtual void stop_routine(RoutineId routine) = 0;
  /// Stops a rule for the rest of this step, and says why.
  virtual void stop_runaway(RuleId id, const std::string& why) = 0;
  /// Keeps the instance's waiting `finally` runs from writing these. Returns whether it has any.
  virtual bool overrule(InstanceId id, const std::vector<Value>& targets) = 0;

 protected:
  ~RunControl() = default;
};

/// What actions work with, besides what their expressions do.
struct ActionUses {
  const Evaluator& evaluator;
  Instances& instances;
  Commands& commands;
  Tracer& tracer;
  Publisher& publisher;
  Derived& derived;
  Pipeline& pipeline;
};

/// A run that is being carried out, and so is not in its instance's list.
struct ActiveRun {
  InstanceId instance = kNone;
  Run& run;
  /// The write that it may still refuse.
  Sequence write = 0;
  bool stopping = false;
  /// Its wait ended long ago, in an outage, so its perishable commands have perished.
  bool is_overdue = false;
  /// Its `log` and `notify` so far, which stand even if it refuses the write.
  std::vector<Effect> messages;
};

/// The position of an active run in its actions, and the ways in which an action can end. Each action must end in
/// one of them, or throw expr::Error.
class Runner {
 public:
  Runner(const ActionUses& uses, RunControl& runs, ActiveRun& active);

  Task& task() { return run.tasks[current_]; }
  Cursor& cursor() { return task().path.back(); }
  const config::Action& action() { return in.house.blocks[cursor().block].actions[cursor().at]; }
  std::vector<Value>& locals() { return *locals_; }
  [[nodiscard]] const config::Rule& rule() const { return in.instances.rule_of(active.instance); }
  /// Makes another task the current one.
  void select(std::size_t index);
  /// Removes the current task. The last of its siblings lets their parent go on.
  void end_task();

  void next() { cursor() = {cursor().block, cursor().at + 1}; }
  /// kNone is an empty block.
  void enter(BlockId block);
  /// The current task waits for its children.
  void add_child(Task child);
  void wait(Waiting waiting);
  /// A ticket for the outcome of this action, if it is checked; otherwise 0.
  std::uint64_t ticket() { return action().is_checked() ? in.counters.next() : 0; }
  void await(std::uint64_t ticket, std::uint32_t outstanding);
  void store_result(const Value& result);
  /// Stores the result, and enters the action's `else` if that is a failure.
  void conclude(const Value& result);
  /// Finishes an action that has an outcome. A failure that nobody looks at raises an alert.
  void finish(const Value& value, const std::string& error = {});
  /// Keeps the first failure, for a request that gets no other answer.
  void note_failure(const std::string& message);
  /// Ends the current task as failed. The run ends too, once the branches beside that task have ended.
  void abandon();
  /// In shadow, notes what the action would have done. Returns whether the rule is in shadow.
  bool withhold(std::string_view action, const Value& fields);
  /// Stops the run, and refuses the write or the request that fired it.
  void refuse(const std::string& reason);

  const ActionUses& uses;
  const Evaluator& in;
  RunControl& runs;
  ActiveRun& active;
  Run& run;
  Evaluation evaluation;

 private:
  std::size_t current_ = 0;
  std::vector<Value>* locals_ = nullptr;
};

}  // namespace lamplighter::engine
