#pragma once

#include <string>

#include "engine/runs.hpp"
#include "engine/writes.hpp"

namespace lamplighter::engine {

/// Carries out the actions of one run, which is the top of Core::active. Flow is in runner.cpp,
/// waiting in waits.cpp, writes in write_actions.cpp, and messages in send_actions.cpp.
class Runner {
 public:
  Runner(Core& core, InstanceId instance, Run& run)
      : core_{core}, instance_{instance}, run_{run}, evaluation_{core, instance} {
    evaluation_.trigger = run.firing.trigger;
  }

  /// Goes on until every task waits, the first one ends, or the run is told to stop.
  void advance();
  /// Ends a task's wait.
  void resume(const Resumption& resumption);

 private:
  Task& task() { return run_.tasks[current_]; }
  Cursor& cursor() { return task().path.back(); }
  const config::Action& action() { return core_.house->blocks[cursor().block].actions[cursor().at]; }
  void select(std::size_t index);
  void step();
  /// Runs `body` for the current action, and deals with its failure.
  template <class Body>
  void attempt(Body body);
  /// Gives the step the run's origin, and notes whether the run is overdue.
  void take_up_origin(const Waiting& ended, const Resumption& resumption);
  void end_task();
  void next() { cursor() = {cursor().block, cursor().at + 1}; }
  void enter(BlockId block);
  void add_child(Task child);
  void store_result(const Value& result);
  void conclude(const Value& result);
  /// Finishes an action that has an outcome. A failure that nobody looks at is recorded.
  void finish(const Value& value, const std::string& error = {});
  Truth judge_constraint(const config::Test& test);

  void perform(const config::action::Let& let);
  void perform(const config::action::Choose& choose);
  void perform(const config::action::Repeat& repeat);
  void begin_pass(const config::action::Repeat& repeat);
  void end_pass(const config::action::Repeat& repeat);
  void perform(const config::action::Parallel& parallel);
  void perform(const config::action::Run& run);
  void perform(const config::action::Control& control);

  void wait(Waiting waiting);
  void perform(const config::action::Delay& delay);
  void perform(const config::action::Wait& wait);
  void end_wait(const config::action::Wait& wait, const Value& result);
  /// A ticket for the outcome of this action, if it is checked; otherwise 0.
  std::uint64_t ticket();
  void await(std::uint64_t ticket, std::uint32_t outstanding);

  void perform(const config::action::Write& write);
  void perform(const config::action::Script& script);
  void perform(const config::action::Snapshot& snapshot);
  void perform(const config::action::Fade& fade);
  void fade_step();
  /// `writer` has what is particular to the action.
  Written write_as_run(std::vector<Write> writes, Writer writer);
  /// Keeps the writes of a `reset` from being undone by the `finally` of the run that it stopped.
  void yield_to_reset(std::vector<Write>& writes);
  void commit(std::vector<Write> writes, std::vector<std::pair<std::uint32_t, Value>> rule_variables, Writer writer,
              const Value& value = {});

  void perform(const config::action::Send& send);
  Value typed_fields(const config::action::Send& send, AdapterId& adapter);
  void refuse(const std::string& reason);

  Core& core_;
  InstanceId instance_;
  Run& run_;
  Evaluation evaluation_;
  std::size_t current_ = 0;
  std::vector<Value>* locals_ = nullptr;
};

/// The task whose locals task number `index` uses.
std::size_t locals_owner(const Run& run, std::size_t index);

/// Answers the request of a firing. Text goes as it is, and anything else as JSON.
void respond(Core& core, Firing& firing, int status, const Value& body, std::string content_type = {});

}  // namespace lamplighter::engine
