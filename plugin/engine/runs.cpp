#include "engine/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/changes.hpp"
#include "engine/entity_view.hpp"
#include "engine/runner.hpp"
#include "engine/trace.hpp"

namespace lamplighter::engine {
namespace {

using Mode = config::Rule::Mode;
using Part = Run::Part;

constexpr const char* kStopped = "the rule was stopped";
constexpr std::size_t kMostRuns = 1'000;
/// Runs that start or stop other runs use the native stack.
constexpr std::size_t kDeepestNesting = 16;

bool has_run(const Core& core, InstanceId id, Part part) {
  const std::vector<Run>& runs = core.state.instances[id].runs;
  return std::ranges::find(runs, part, &Run::part) != runs.end();
}

void release_tickets(Core& core, const Run& run) {
  for (const Task& task : run.tasks) {
    if (task.waiting.kind == Waiting::Kind::result) core.ticket_holders.erase(task.waiting.since);
  }
}

void answer(Core& core, Firing& firing, int status, const std::string& error) {
  if (firing.request != 0) respond(core, firing, status, error.empty() ? Value{} : Value::object({{"error", error}}));
}

/// Takes a run to its next wait, or through its `finally` to its end.
void carry_out(Core& core, InstanceId id, Run run, Sequence write, bool stopping,
               const Resumption* resumption = nullptr) {
  const config::Rule& rule = core.rule_of(id);
  core.active.push_back({id, &run, write, stopping});
  if (resumption != nullptr) Runner{core, id, run}.resume(*resumption);
  while (true) {
    Runner{core, id, run}.advance();
    const bool ended = std::exchange(core.active.back().stopping, false) || run.tasks.front().path.empty();
    if (!ended && !core.refusal) break;
    release_tickets(core, run);
    if (run.part >= Part::finally || rule.finally == kNone || core.refusal) {
      run.tasks.clear();
      break;
    }
    run.part = Part::finally;
    run.tasks.resize(1);
    run.tasks.front().waiting = {};
    run.tasks.front().path = {{rule.finally}};
  }
  core.active.pop_back();
  core.outcome.rules.push_back(core.state.instances[id].rule);
  if (run.tasks.empty()) {
    const int status = run.failure.empty() ? 204 : run.failure == kStopped ? 503 : 500;
    if (status == 500 && run.firing.request != 0 && has_private_values(core))
      run.failure = "the rule " + rule.name + " failed; an admin can see why in the alerts";
    answer(core, run.firing, status, run.failure);
    if (core.state.instances[id].life == Instance::Life::leaving)
      core.agenda.rosters.push_back(core.state.instances[id].rule);
    return;
  }
  // What a reset writes before a wait is not its last word, and may need its `finally`.
  if (run.part == Part::reset) run.overruled.clear();
  if (run.firing.request != 0) core.request_holders[run.firing.request] = id;
  std::vector<Run>& runs = core.state.instances.edit(id).runs;
  runs.insert(std::ranges::upper_bound(runs, run.id, {}, &Run::id), std::move(run));
}

void start(Core& core, InstanceId id, Part part, Firing firing, Task task, Sequence write) {
  const bool transient = firing.request != 0;
  core.stem_from(firing.origin);
  Run run{.id = core.next_sequence(),
          .part = part,
          .firing = std::move(firing),
          .transient = transient,
          .started = core.now(),
          .tasks_made = 1};
  run.tasks.push_back(std::move(task));
  // If it waits, what it does later is traced back through this key.
  NoteId note = core.cause;
  if (core.is_tracing && (note == kNone || part == Part::background || !core.outcome.notes[note].key.empty()))
    note = trace_finding(core, speaker_of(core, id), Note::Kind::fired,
                         part == Part::background ? "started a routine" : "began a run that had waited its turn", {},
                         note);
  if (note != kNone) core.outcome.notes[note].key = fmt::format("run {}", run.id);
  const Because because{core, note};
  carry_out(core, id, std::move(run), write, false);
}

std::optional<Run> take_run(Core& core, InstanceId id, Sequence run) {
  const std::vector<Run>& known = core.state.instances[id].runs;
  const auto at = std::ranges::find(known, run, &Run::id) - known.begin();
  if (at == std::ssize(known)) return std::nullopt;
  std::vector<Run>& runs = core.state.instances.edit(id).runs;
  Run taken = std::move(runs[static_cast<std::size_t>(at)]);
  runs.erase(runs.begin() + at);
  // Its timers and what it watched must be forgotten.
  core.mark({Watcher::Kind::instance, id});
  return taken;
}

NoteId trace_resumption(Core& core, InstanceId id, const Run& run, const Resumption& resumption) {
  const auto task = std::ranges::find(run.tasks, resumption.task, &Task::id);
  if (task == run.tasks.end() || task->path.empty() || !core.rule_of(id).persist) return kNone;
  const bool has_come = task->waiting.kind == Waiting::Kind::goal && !resumption.is_timed;
  const char* text = has_come                                    ? "saw what it was waiting for"
                     : task->waiting.kind == Waiting::Kind::goal ? "had waited in vain"
                                                                 : "continued after waiting";
  const NoteId note =
      trace_finding(core, speaker_of(core, id), Note::Kind::link, text, {}, has_come ? resumption.cause : kNone);
  if (note == kNone) return note;
  const std::vector<config::Action>& actions = core.house->blocks[task->path.back().block].actions;
  if (task->path.back().at < actions.size()) core.outcome.notes[note].place = actions[task->path.back().at].place;
  core.outcome.notes[note].earlier = fmt::format("run {}", run.id);
  return note;
}

bool has_room(Core& core, InstanceId id) {
  const Instance& instance = core.state.instances[id];
  if (instance.runs.size() + instance.queue.size() < kMostRuns) return true;
  core.fault(core.rule_of(id).place, core.rule_of(id).name, "1,000 runs are waiting already, so a firing was dropped");
  return false;
}

void clear_queue(Core& core, InstanceId id) {
  if (!core.state.instances[id].queue.empty()) {
    for (Firing& firing : std::exchange(core.state.instances.edit(id).queue, {})) answer(core, firing, 503, kStopped);
  }
}

void set_enabled(Core& core, RuleId id, bool enabled) {
  if (core.state.rules[id].enabled == enabled) return;
  core.state.rules.edit(id).enabled = enabled;
  const Because because{core, trace_enabling(core, id)};
  core.notify({Cell::Kind::rule, id});
  core.outcome.rules.push_back(id);
  for (const InstanceId each : core.instances_of[id]) {
    forget_verdicts(core, each);
    core.mark({Watcher::Kind::instance, each});
    if (!enabled) stop_all_runs(core, each);
    if (!enabled) mark_changes(core, each, Change::Fate::inherited);
  }
  core.has_enabled |= enabled;
  if (enabled) core.loaded_at = core.now();
}

}  // namespace

Task first_task(const config::Rule& rule, BlockId block) {
  Task task{.has_locals = true, .locals = std::vector<Value>(rule.locals.size())};
  if (block != kNone) task.path.push_back({block});
  return task;
}

bool fire(Core& core, InstanceId id, Firing firing, Sequence write) {
  const config::Rule& rule = core.rule_of(id);
  if (!core.state.instances[id].runs.empty()) {
    if (rule.mode == Mode::ignore && has_run(core, id, Part::then)) return false;
    stop_runs(core, id, [&](const Run& run) {
      return (run.part == Part::reset && rule.then != kNone) || (run.part == Part::then && rule.mode == Mode::restart);
    });
    if (!has_room(core, id)) return false;
  }
  core.fired_at[core.state.instances[id].rule] = core.wall();
  // A new run must not begin while the last one's `finally` is still tidying up.
  // But a write can be refused only now.
  const bool takes_turns = rule.mode == Mode::queue || (rule.mode == Mode::restart && (!rule.can_refuse || write == 0));
  if (takes_turns &&
      (has_run(core, id, Part::then) || has_run(core, id, Part::finally) || !core.state.instances[id].queue.empty())) {
    if (rule.mode == Mode::restart) clear_queue(core, id);
    if (firing.request != 0) core.request_holders[firing.request] = id;
    firing.origin = core.origin;
    core.state.instances.edit(id).queue.push_back(std::move(firing));
  } else {
    start(core, id, Part::then, std::move(firing), first_task(rule, rule.then), write);
  }
  return true;
}

void start_reset(Core& core, InstanceId id) {
  const config::Rule& rule = core.rule_of(id);
  if (rule.reset == kNone) return;
  clear_queue(core, id);
  stop_runs(core, id, [](const Run& run) { return run.part != Part::background; });
  if (has_room(core, id)) start(core, id, Part::reset, {}, first_task(rule, rule.reset), 0);
}

void start_background(Core& core, InstanceId id, const Value& trigger, Task task) {
  if (core.active.size() >= kDeepestNesting)
    throw expr::Error{"background routines start each other more than 16 deep"};
  if (has_room(core, id)) start(core, id, Part::background, {trigger}, std::move(task), 0);
}

void stop_runs(Core& core, InstanceId id, const std::function<bool(const Run&)>& chosen) {
  for (ActiveRun& active : core.active) {
    if (active.instance == id && active.run->part != Part::finally && chosen(*active.run)) active.stopping = true;
  }
  std::vector<Sequence> stopped;
  for (const Run& run : core.state.instances[id].runs) {
    if (run.part != Part::finally && chosen(run)) stopped.push_back(run.id);
  }
  for (const Sequence each : stopped) {
    std::optional<Run> run = take_run(core, id, each);
    if (!run) continue;
    if (run->failure.empty()) run->failure = kStopped;
    if (core.active.size() < kDeepestNesting) {
      carry_out(core, id, std::move(*run), 0, true);
      continue;
    }
    // Its `finally` is put off to the next round, where the stack is shallow again.
    release_tickets(core, *run);
    run->part = Part::finally;
    run->tasks.resize(1);
    run->tasks.front().path = first_task(core.rule_of(id), core.rule_of(id).finally).path;
    run->tasks.front().waiting = {.kind = Waiting::Kind::start};
    core.state.instances.edit(id).runs.push_back(std::move(*run));
  }
}

void stop_all_runs(Core& core, InstanceId id) {
  clear_queue(core, id);
  stop_runs(core, id, [](const Run& /*run*/) { return true; });
}

void resume(Core& core, InstanceId id, const Resumption& resumption) {
  std::optional<Run> run = take_run(core, id, resumption.run);
  if (!run) return;
  const Because because{core, core.is_tracing ? trace_resumption(core, id, *run, resumption) : kNone};
  carry_out(core, id, std::move(*run), 0, false, &resumption);
}

void drain_queue(Core& core, InstanceId id) {
  const config::Rule& rule = core.rule_of(id);
  while (!core.state.instances[id].queue.empty() && !has_run(core, id, Part::then) &&
         !has_run(core, id, Part::finally) && !core.refusal) {
    std::vector<Firing>& queue = core.state.instances.edit(id).queue;
    Firing next = std::move(queue.front());
    queue.erase(queue.begin());
    start(core, id, Part::then, std::move(next), first_task(rule, rule.then), 0);
  }
}

void index_runs(Core& core, InstanceId id) {
  for (const Firing& firing : core.state.instances[id].queue) {
    if (firing.request != 0) core.request_holders[firing.request] = id;
  }
  for (const Run& run : core.state.instances[id].runs) {
    if (run.firing.request != 0) core.request_holders[run.firing.request] = id;
    for (const Task& task : run.tasks) {
      if (task.waiting.kind == Waiting::Kind::result) core.ticket_holders[task.waiting.since] = id;
    }
  }
}

void drop_held_firings(Core& core, InstanceId id) {
  std::erase_if(core.held_firings, [&](const auto& held) { return held.first == id; });
}

void forget_verdicts(Core& core, InstanceId id) {
  drop_held_firings(core, id);
  Instance& instance = core.state.instances.edit(id);
  instance.verdict = Truth::unknown;
  instance.is_set = false;
  std::ranges::fill(instance.memories, Memory{});
}

void hurry_runs(Core& core, InstanceId id) {
  const std::vector<Run>& runs = core.state.instances[id].runs;
  for (std::size_t left = kMostRuns * 10; left > 0 && !runs.empty() && !core.refusal; --left) {
    const auto waits_itself = [](const Task& task) { return task.waiting.kind != Waiting::Kind::children; };
    const Task& task = *std::ranges::find_if(runs.front().tasks, waits_itself);
    resume(core, id,
           {runs.front().id, task.id, make_result({}, task.waiting.kind == Waiting::Kind::result ? "" : "timed out")});
  }
}

void stop_runaway(Core& core, RuleId id, const std::string& why) {
  Spending& spent = core.spending_of(id);
  if (std::exchange(spent.stopped, true)) return;
  core.fault(core.house->rules[id].place, core.house->rules[id].name, "stopped as a runaway: " + why);
  // Enough is given back for its `finally` to leave things safe.
  spent.actions = core.limits.actions - (core.limits.actions / 10);
  spent.instructions = core.limits.instructions - (core.limits.instructions / 10);
  for (const InstanceId each : core.instances_of[id]) stop_all_runs(core, each);
}

Verdict control_rule(Core& core, RuleId id, config::action::Control::Order order) {
  using Order = config::action::Control::Order;
  if (order == Order::enable || order == Order::disable) {
    set_enabled(core, id, order == Order::enable);
  } else if (order == Order::stop) {
    for (const InstanceId each : core.instances_of[id]) stop_all_runs(core, each);
  } else if (order == Order::stop_then || order == Order::stop_reset) {
    const Part part = order == Order::stop_then ? Part::then : Part::reset;
    for (const InstanceId each : core.instances_of[id]) {
      if (part == Part::then) clear_queue(core, each);
      stop_runs(core, each, [part](const Run& run) { return run.part == part; });
    }
  } else if (core.state.rules[id].enabled) {
    core.occur({.kind = order == Order::run ? Occurrence::Kind::run : Occurrence::Kind::run_reset, .subject = id});
  } else {
    return {Verdict::Status::refused, fmt::format("the rule {} is disabled", core.house->rules[id].name)};
  }
  return {};
}

}  // namespace lamplighter::engine
