#pragma once

#include <functional>
#include <span>

#include "engine/evaluation.hpp"

/// The lives of reactions: starting, waiting, going on, and being stopped.
namespace lamplighter::engine {

/// Starts `then` as the rule's mode allows. `write` is what it may refuse. Returns false if the
/// firing was turned away.
bool fire(Core& core, InstanceId id, Firing firing, Sequence write);
/// Starts `reset`, if the rule has one.
void start_reset(Core& core, InstanceId id);
/// Starts a routine beside the run that calls it.
void start_background(Core& core, InstanceId id, const Value& trigger, Task task);

/// Stops the chosen runs, each by way of its `finally`. One that is being carried out stops after
/// its present action. Runs that are in their `finally` are left to finish.
void stop_runs(Core& core, InstanceId id, const std::function<bool(const Run&)>& chosen);
void stop_all_runs(Core& core, InstanceId id);

/// A wait that is over.
struct Resumption {
  Sequence run = 0;
  std::uint32_t task = 0;
  /// `{ok, value, error}`, for the waits that have an outcome.
  Value result;
  /// Its time ran out, which comes before whatever else happens at that moment.
  bool is_timed = false;
  /// What ended it, if something did in this step.
  NoteId cause = kNone;
};
/// Looks at what an instance's runs are waiting for.
std::vector<Resumption> judge_waits(Evaluation& evaluation, std::span<const std::uint32_t> inbox);
void resume(Core& core, InstanceId id, const Resumption& resumption);
/// Starts the queued firings that may start now.
void drain_queue(Core& core, InstanceId id);

/// Registers the tickets and requests that an instance's runs hold.
void index_runs(Core& core, InstanceId id);
/// The first task of a run of a block, with empty locals.
Task first_task(const config::Rule& rule, BlockId block);

/// Makes an instance judge as if it were new.
void forget_verdicts(Core& core, InstanceId id);
void drop_held_firings(Core& core, InstanceId id);
/// Takes an instance's runs to their ends without waiting for anything.
void hurry_runs(Core& core, InstanceId id);

/// Stops a rule for the rest of this step, and says why.
void stop_runaway(Core& core, RuleId id, const std::string& why);

/// Runs, stops, enables or disables a rule.
Verdict control_rule(Core& core, RuleId id, config::action::Control::Order order);

}  // namespace lamplighter::engine
