#include <algorithm>

#include "engine/judge.hpp"
#include "engine/runner.hpp"
#include "engine/trace.hpp"

namespace lamplighter::engine {
namespace {

namespace action = config::action;
using WaitKind = Waiting::Kind;

/// The result of a `wait`, if what it waits for has come. Otherwise it listens for it.
std::optional<Value> reach_goal(Evaluation& evaluation, const action::Wait::Goal& goal, Waiting& waiting,
                                std::span<const std::uint32_t> inbox) {
  Judge judge{evaluation, waiting.memories};
  judge.owner = evaluation.core.rule_of(evaluation.instance).name;
  judge.after = waiting.since;
  if (goal.test && judge.follow(*goal.test, inbox) == Truth::yes) return make_result(true);
  for (const config::Event& event : goal.events) {
    if (const std::vector<Judge::Match> found = judge.matches(event, inbox, true); !found.empty())
      return make_result(found.front().trigger);
  }
  return std::nullopt;
}

std::optional<Value> count_results(const Core& core, Waiting& waiting, std::span<const std::uint32_t> inbox) {
  for (const std::uint32_t position : inbox) {
    const Occurrence& occurrence = core.happened[position];
    if (occurrence.kind != Occurrence::Kind::result || occurrence.ticket != waiting.since) continue;
    if (--waiting.outstanding == 0 || !occurrence.data["ok"].as_bool()) return occurrence.data;
  }
  return std::nullopt;
}

/// Whether somebody has taken over one of a fade's entities. It watches them all.
bool is_interrupted(Evaluation& evaluation, const Task& task) {
  bool interrupted = false;
  for (const Value& course : task.path.back().items["entities"].items()) {
    const Value& entity = course["entity"];
    if (!entity.is_entity()) continue;
    evaluation.watch({Cell::Kind::entity, entity.as_entity()});
    interrupted |= static_cast<double>(evaluation.core.facts(entity.as_entity()).touched) > course["since"].as_number();
  }
  return interrupted;
}

std::optional<Value> judge_wait(Evaluation& evaluation, const Task& task, Waiting& waiting,
                                std::span<const std::uint32_t> inbox) {
  Core& core = evaluation.core;
  if (waiting.kind == WaitKind::start) return core.starting ? std::nullopt : std::optional<Value>{Value{}};
  std::optional<Value> result;
  if (waiting.kind == WaitKind::goal) {
    const config::Action& action = core.house->blocks[task.path.back().block].actions[task.path.back().at];
    result = reach_goal(evaluation, *std::get<action::Wait>(action.what).goal, waiting, inbox);
  }
  if (waiting.kind == WaitKind::result) result = count_results(core, waiting, inbox);
  if (waiting.kind == WaitKind::fade && is_interrupted(evaluation, task)) result = Value{};
  if (!result && core.takes_turn(waiting.deadline, evaluation.wake))
    result = make_result({}, waiting.kind == WaitKind::result ? "a restart interrupted it" : "timed out");
  return result;
}

}  // namespace

std::vector<Resumption> judge_waits(Evaluation& evaluation, std::span<const std::uint32_t> inbox) {
  Core& core = evaluation.core;
  std::vector<Resumption> over;
  const std::vector<Run>& runs = core.state.instances[evaluation.instance].runs;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const Run& run = runs[at];
    evaluation.trigger = run.firing.trigger;
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
      const Task& task = run.tasks[index];
      evaluation.locals = &run.tasks[locals_owner(run, index)].locals;
      Waiting waiting = task.waiting;
      Trail trail;
      evaluation.trail = core.is_tracing && waiting.kind == WaitKind::goal ? &trail : nullptr;
      if (std::optional<Value> result = judge_wait(evaluation, task, waiting, inbox)) {
        over.push_back(
            {run.id, task.id, std::move(*result), core.reached(waiting.deadline), latest_cause(core, trail, inbox)});
      } else if (waiting.outstanding != task.waiting.outstanding || waiting.memories != task.waiting.memories) {
        core.state.instances.edit(evaluation.instance).runs[at].tasks[index].waiting = std::move(waiting);
      }
    }
  }
  evaluation.trail = nullptr;
  return over;
}

void Runner::wait(Waiting waiting) {
  task().waiting = std::move(waiting);
  if (task().waiting.since == 0) task().waiting.since = core_.state.counters.sequence;
  run_.firing.origin = core_.origin;
  // The next round judges the wait, which sets its timer and what it watches.
  core_.mark({Watcher::Kind::instance, instance_});
}

void Runner::perform(const action::Delay& delay) {
  const Millis deadline = (delay.from_start ? run_.started : core_.now()) + evaluation_.duration(delay.duration);
  if (delay.from_start && deadline <= core_.now()) {
    next();
    return;
  }
  cursor().began = core_.now();
  // Even a delay of nothing lets the rest of the house go first.
  wait({.kind = WaitKind::time, .deadline = std::max(deadline, core_.now() + 1)});
}

void Runner::perform(const action::Wait& wait) {
  const action::Wait::Goal& goal = *wait.goal;
  Waiting waiting{.kind = WaitKind::goal, .since = core_.next_sequence(), .memories = Memories(goal.memories)};
  if (goal.timeout.is_given()) waiting.deadline = core_.now() + std::max<Millis>(evaluation_.duration(goal.timeout), 1);
  cursor().began = core_.now();
  // It listens from now on, for a later reaction of this same round may cause its event.
  Evaluation listening{core_, instance_};
  listening.trigger = evaluation_.trigger;
  listening.locals = locals_;
  listening.watcher = {Watcher::Kind::instance, instance_};
  listening.may_read_clock = core_.rule_of(instance_).uses_alarm;
  if (const std::optional<Value> result = reach_goal(listening, goal, waiting, {})) {
    end_wait(wait, *result);
  } else {
    this->wait(std::move(waiting));
  }
}

void Runner::end_wait(const action::Wait& wait, const Value& result) {
  store_result(result);
  enter(result["ok"].as_bool() ? wait.then : wait.otherwise);
}

std::uint64_t Runner::ticket() { return action().is_checked() ? core_.next_sequence() : 0; }

void Runner::await(std::uint64_t ticket, std::uint32_t outstanding) {
  core_.ticket_holders[ticket] = instance_;
  wait({.kind = WaitKind::result, .since = ticket, .outstanding = outstanding});
}

}  // namespace lamplighter::engine
