#include "engine/rules/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/rules/actions.hpp"
#include "engine/rules/waits.hpp"

namespace lamplighter::engine {
namespace {

using Mode = config::Rule::Mode;
using Part = Run::Part;

constexpr const char* kStopped = "the rule was stopped";

constexpr std::size_t kMostRuns = 1'000;
/// Runs that start or stop other runs use the native stack.
constexpr std::size_t kDeepestNesting = 16;

}  // namespace

Changes::Activity Runs::activity(InstanceId id) const {
  const RunList& own = rows_[id];
  if (own.runs.empty() && own.queue.empty()) return Changes::Activity::idle;
  return own.has(Part::finally) ? Changes::Activity::in_finally : Changes::Activity::busy;
}

bool Runs::fire(InstanceId id, Firing firing, Sequence write) {
  const config::Rule& rule = instances_.rule_of(id);
  const RunList& own = rows_[id];
  if (rule.mode == Mode::restart) pass_quick_calls(id);
  if (!own.runs.empty()) {
    if (rule.mode == Mode::ignore && own.has(Part::then)) return false;
    stop(id, [&](const Run& run) {
      return (run.part == Part::reset && rule.then != kNone) || (run.part == Part::then && rule.mode == Mode::restart);
    });
    if (!has_room(id)) return false;
  }
  if (rule.max_runs != 0 &&
      std::ranges::count(own.runs, Part::then, &Run::part) + std::ssize(own.queue) >= rule.max_runs)
    return false;
  note_firing(instances_[id].rule);
  if (actions_.evaluator.shadow.covers_instance(id)) step_.emit(Withheld{rule.name, kFired});
  // A new run must not begin while the last one's `finally` is still tidying up.
  // But a write can be refused only now.
  const bool takes_turns = rule.mode == Mode::queue || (rule.mode == Mode::restart && (!rule.can_refuse || write == 0));
  if (takes_turns && (own.has(Part::then) || own.has(Part::finally) || !own.queue.empty())) {
    if (rule.mode == Mode::restart) clear_queue(id);
    if (firing.request != 0) scheduler_.requests().set(firing.request, id);
    firing.origin = step_.origin();
    rows_.edit(id).queue.push_back(std::move(firing));
  } else {
    start(id, Part::then, std::move(firing), first_task(rule, rule.then), write);
  }
  return true;
}

void Runs::pass_quick_calls(InstanceId id) {
  const auto is_in_loop = [&](const Cursor& cursor) {
    const config::Action* action = action_at(house_, cursor);
    const auto* repeat = action == nullptr ? nullptr : std::get_if<config::action::Repeat>(&action->what);
    return repeat != nullptr && !repeat->loop->items.is_given();
  };
  for (std::size_t left = kMostRuns; left > 0 && !step_.is_refused(); --left) {
    const auto run = std::ranges::find(rows_[id].runs, Part::then, &Run::part);
    if (run == rows_[id].runs.end()) return;
    const auto task = std::ranges::find_if(run->tasks, [&](const Task& each) {
      return each.waiting.kind == Waiting::Kind::result && !action_at(house_, each.path.back())->is_checked() &&
             clock_.now() - each.path.back().began < kQuickCall;
    });
    const auto loops = [&](const Task& each) { return std::ranges::any_of(each.path, is_in_loop); };
    if (task == run->tasks.end() || std::ranges::any_of(run->tasks, loops)) return;
    resume(id, {run->id, task->id, make_result({})});
  }
}

void Runs::reset(InstanceId id) {
  const config::Rule& rule = instances_.rule_of(id);
  if (rule.reset == kNone) return;
  clear_queue(id);
  stop(id, [](const Run& run) { return run.part != Part::background; });
  if (has_room(id)) start(id, Part::reset, {}, first_task(rule, rule.reset), 0);
}

void Runs::start_background(InstanceId id, const Value& trigger, Task task) {
  if (active_.size() >= kDeepestNesting) throw expr::Error{"background routines start each other more than 16 deep"};
  if (has_room(id)) start(id, Part::background, {trigger}, std::move(task), 0);
}

void Runs::drain_queue(InstanceId id) {
  const RunList& own = rows_[id];
  while (!own.queue.empty() && !own.has(Part::then) && !own.has(Part::finally) && !step_.is_refused()) {
    const config::Rule& rule = instances_.rule_of(id);
    std::vector<Firing>& queue = rows_.edit(id).queue;
    Firing next = std::move(queue.front());
    queue.erase(queue.begin());
    start(id, Part::then, std::move(next), first_task(rule, rule.then), 0);
  }
}

bool Runs::has_room(InstanceId id) {
  if (rows_[id].runs.size() + rows_[id].queue.size() < kMostRuns) return true;
  const config::Rule& rule = instances_.rule_of(id);
  alerts_.fault(rule.place, rule.name, "1,000 runs are waiting already, so a firing was dropped");
  return false;
}

void Runs::start(InstanceId id, Part part, Firing firing, Task task, Sequence write) {
  const bool transient = firing.request != 0;
  // By name, since the rule may have been edited while the firing was queued.
  const std::vector<std::string>& names = instances_.rule_of(id).locals;
  for (std::size_t at = 0; firing.named.is_object() && at < names.size(); ++at)
    task.locals[at] = firing.named[names[at]];
  firing.named = {};
  step_.stem_from(firing.origin);
  Run run{.id = counters_.next(),
          .part = part,
          .firing = std::move(firing),
          .transient = transient,
          .started = clock_.now(),
          .tasks_made = 1};
  run.tasks.push_back(std::move(task));
  const Tracer::Because because{tracer_, tracer_.run_started(id, run.id, part == Part::background)};
  carry_out(id, std::move(run), write, false);
}

void Runs::carry_out(InstanceId id, Run run, Sequence write, bool stopping, const Resumption* resumption) {
  const config::Rule& rule = instances_.rule_of(id);
  ActiveRun active{id, run, write, stopping};
  active_.push_back(&active);
  if (resumption != nullptr) {
    Runner runner{actions_, *this, active};
    resume_task(runner, *resumption);
  }
  while (true) {
    Runner runner{actions_, *this, active};
    advance(runner);
    const bool ended = std::exchange(active.stopping, false) || run.tasks.front().path.empty();
    if (!ended && !step_.is_refused()) break;
    release_tickets(run);
    if (run.part >= Part::finally || rule.finally == kNone || step_.is_refused()) {
      run.tasks.clear();
      break;
    }
    run.begin_finally(rule.finally);
  }
  active_.pop_back();
  step_.outcome().rules.push_back(instances_[id].rule);
  if (run.tasks.empty()) {
    const int status = run.failure.empty() ? 204 : run.failure == kStopped ? 503 : 500;
    if (status == 500 && run.firing.request != 0 && house_.has_private_values())
      run.failure = "the rule " + rule.name + " failed; an admin can see why in the alerts";
    answer(run.firing, status, run.failure);
    if (instances_[id].life == Instance::Life::leaving) scheduler_.for_each_changed(instances_[id].rule);
    return;
  }
  // What a reset writes before a wait is not its last word, and may need its `finally`.
  if (run.part == Part::reset) run.overruled.clear();
  if (run.firing.request != 0) scheduler_.requests().set(run.firing.request, id);
  std::vector<Run>& runs = rows_.edit(id).runs;
  runs.insert(std::ranges::upper_bound(runs, run.id, {}, &Run::id), std::move(run));
}

std::vector<Resumption> Runs::find_ended_waits(Evaluation& evaluation, std::span<const std::uint32_t> inbox) {
  std::vector<Resumption> ended;
  const std::vector<Run>& runs = rows_[evaluation.instance].runs;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const Run& run = runs[at];
    evaluation.trigger = run.firing.trigger;
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
      const Task& task = run.tasks[index];
      evaluation.locals = &run.tasks[locals_owner(run, index)].locals;
      Waiting waiting = task.waiting;
      Evidence evidence;
      evaluation.evidence = tracer_.is_on() && waiting.kind == Waiting::Kind::goal ? &evidence : nullptr;
      if (std::optional<Value> result = end_of_wait(evaluation, task, waiting, inbox)) {
        ended.push_back({run.id, task.id, std::move(*result), startup_.has_reached(waiting.deadline),
                         tracer_.latest_cause(evidence, inbox)});
      } else if (waiting.outstanding != task.waiting.outstanding || waiting.memories != task.waiting.memories) {
        rows_.edit(evaluation.instance).runs[at].tasks[index].waiting = std::move(waiting);
      }
    }
  }
  evaluation.evidence = nullptr;
  return ended;
}

std::optional<Run> Runs::take(InstanceId id, Sequence run) {
  const auto at = std::ranges::find(rows_[id].runs, run, &Run::id) - rows_[id].runs.begin();
  if (at == std::ssize(rows_[id].runs)) return std::nullopt;
  std::vector<Run>& runs = rows_.edit(id).runs;
  Run taken = std::move(runs[static_cast<std::size_t>(at)]);
  runs.erase(runs.begin() + at);
  // Its timers and what it watched must be forgotten.
  scheduler_.wake_instance(id);
  return taken;
}

NoteId Runs::trace_resumption(InstanceId id, const Run& run, const Resumption& resumption) {
  const auto task = std::ranges::find(run.tasks, resumption.task, &Task::id);
  if (!tracer_.is_on() || task == run.tasks.end() || task->path.empty()) return kNone;
  const RuleEvent event = task->waiting.kind != Waiting::Kind::goal ? RuleEvent::continued
                          : resumption.is_timed                     ? RuleEvent::timed_out
                                                                    : RuleEvent::saw_goal;
  const config::Action* action = action_at(house_, task->path.back());
  return tracer_.run_resumed(tracer_.author_of(id, action != nullptr ? std::optional{action->place} : std::nullopt),
                             run.id, event, event == RuleEvent::saw_goal ? resumption.cause : kNone);
}

void Runs::resume(InstanceId id, const Resumption& resumption) {
  std::optional<Run> run = take(id, resumption.run);
  if (!run) return;
  const Tracer::Because because{tracer_, trace_resumption(id, *run, resumption)};
  carry_out(id, std::move(*run), 0, false, &resumption);
}

void Runs::stop(InstanceId id, const std::function<bool(const Run&)>& chosen) {
  for (ActiveRun* active : active_) {
    if (active->instance == id && active->run.part != Part::finally && chosen(active->run)) active->stopping = true;
  }
  std::vector<Sequence> stopped;
  for (const Run& run : rows_[id].runs) {
    if (run.part != Part::finally && chosen(run)) stopped.push_back(run.id);
  }
  for (const Sequence each : stopped) {
    std::optional<Run> run = take(id, each);
    if (!run) continue;
    if (run->failure.empty()) run->failure = kStopped;
    if (active_.size() < kDeepestNesting) {
      carry_out(id, std::move(*run), 0, true);
      continue;
    }
    // Its `finally` is put off to the next round, where the stack is shallow again.
    release_tickets(*run);
    run->begin_finally(instances_.rule_of(id).finally);
    run->tasks.front().waiting.kind = Waiting::Kind::start;
    rows_.edit(id).runs.push_back(std::move(*run));
  }
}

void Runs::stop_all(InstanceId id) {
  clear_queue(id);
  stop(id, [](const Run& /*run*/) { return true; });
}

void Runs::stop_routine(RoutineId routine) {
  const auto is_in_routine = [&](const Run& run) {
    return std::ranges::any_of(run.tasks, [&](const Task& each) {
      return !each.path.empty() && house_.blocks[each.path.front().block].routine == routine;
    });
  };
  for (RuleId rule = 0; rule < house_.rules.size(); ++rule) {
    for (const InstanceId each : instances_.of(rule)) stop(each, is_in_routine);
  }
}

void Runs::stop_runaway(RuleId id, const std::string& why) {
  Budget& budget = step_.budget_of(id);
  if (std::exchange(budget.stopped, true)) return;
  alerts_.fault(house_.rules[id].place, house_.rules[id].name, "stopped as a runaway: " + why);
  // Enough is given back for its `finally` to leave things safe.
  const Limits& limits = step_.limits();
  budget.actions = limits.actions - (limits.actions / 10);
  budget.instructions = limits.instructions - (limits.instructions / 10);
  for (const InstanceId each : instances_.of(id)) stop_all(each);
}

void Runs::hang_up(InstanceId id, std::uint64_t request) {
  scheduler_.requests().release(request);
  RunList& own = rows_.edit(id);
  std::erase_if(own.queue, [&](const Firing& firing) { return firing.request == request; });
  const auto run = std::ranges::find(own.runs, request, [](const Run& each) { return each.firing.request; });
  if (run == own.runs.end()) return;
  run->firing.request = 0;
  stop(id, [gone = run->id](const Run& each) { return each.id == gone; });
}

void Runs::finish_at_once(InstanceId id) {
  const std::vector<Run>& runs = rows_[id].runs;
  for (std::size_t left = kMostRuns * 10; left > 0 && !runs.empty(); --left) {
    const auto waits_itself = [](const Task& task) { return task.waiting.kind != Waiting::Kind::children; };
    const Task& task = *std::ranges::find_if(runs.front().tasks, waits_itself);
    resume(id,
           {runs.front().id, task.id, make_result({}, task.waiting.kind == Waiting::Kind::result ? "" : "timed out")});
  }
}

bool Runs::overrule(InstanceId id, const std::vector<Value>& targets) {
  if (!rows_[id].has(Part::finally)) return false;
  for (Run& run : rows_.edit(id).runs) {
    if (run.part == Part::finally) run.overrule(targets);
  }
  return true;
}

void Runs::clear_queue(InstanceId id) {
  if (rows_[id].queue.empty()) return;
  for (Firing& firing : std::exchange(rows_.edit(id).queue, {})) answer(firing, 503, kStopped);
}

void Runs::answer(Firing& firing, int status, const std::string& error) {
  if (firing.request != 0)
    respond(step_, scheduler_, firing, status, error.empty() ? Value{} : Value::object({{"error", error}}));
}

void Runs::release_tickets(const Run& run) {
  for (const Task& task : run.tasks) {
    if (task.waiting.kind == Waiting::Kind::result) scheduler_.tickets().release(task.waiting.since);
  }
}

void Runs::forget_verdicts(InstanceId id) {
  startup_.release(id);
  instances_.forget_verdicts(id);
}

void Runs::set_enabled(RuleId id, bool is_enabled) {
  if (instances_.is_enabled(id) == is_enabled) return;
  instances_.set_enabled(id, is_enabled);
  const Tracer::Because because{tracer_, tracer_.enabling(id)};
  for (const InstanceId each : instances_.of(id)) {
    forget_verdicts(each);
    scheduler_.wake_instance(each);
    if (is_enabled) continue;
    stop_all(each);
    changes_.mark(each, Change::Fate::inherited);
  }
  if (!is_enabled) return;
  step_.note_enabling();
  startup_.note_load();
}

Verdict Runs::control(RuleId id, config::action::Control::Order order) {
  using Order = config::action::Control::Order;
  switch (order) {
    case Order::enable:
    case Order::disable: set_enabled(id, order == Order::enable); break;
    case Order::stop:
    case Order::stop_then:
    case Order::stop_reset:
      for (const InstanceId each : instances_.of(id)) {
        const auto is_meant = [order](const Run& run) {
          return run.part != Part::finally &&
                 (order == Order::stop || run.part == (order == Order::stop_then ? Part::then : Part::reset));
        };
        const bool is_told = tracer_.is_on() && std::ranges::any_of(rows_[each].runs, is_meant);
        const Tracer::Because because{tracer_, is_told ? tracer_.stopping(each) : tracer_.cause()};
        if (order != Order::stop_reset) clear_queue(each);
        stop(each, is_meant);
      }
      break;
    case Order::take_over:
    case Order::hand_back: break;
    case Order::run:
    case Order::run_reset:
      if (!instances_.is_enabled(id))
        return {Verdict::Status::refused, fmt::format("the rule {} is disabled", house_.rules[id].name)};
      publisher_.publish(
          {.kind = order == Order::run ? Occurrence::Kind::run : Occurrence::Kind::run_reset, .subject = id});
      break;
  }
  return {};
}

void Runs::restore(InstanceId id, RunList list) {
  for (const Firing& firing : list.queue) {
    if (firing.request != 0) scheduler_.requests().set(firing.request, id);
  }
  for (const Run& run : list.runs) {
    if (run.firing.request != 0) scheduler_.requests().set(run.firing.request, id);
    for (const Task& task : run.tasks) {
      if (task.waiting.kind == Waiting::Kind::result) scheduler_.tickets().set(task.waiting.since, id);
    }
  }
  rows_.edit(id) = std::move(list);
}

void Runs::begin_after_outage(Millis last_seen) {
  for (InstanceId id = 0; id < rows_.size(); ++id) {
    if (activity(id) == Changes::Activity::idle) continue;
    RunList& own = rows_.edit(id);
    for (Run& run : own.runs) {
      // The effect of a `publish`, `http` or the like may have been lost with the process, and nobody
      // will say. A device's confirmation still comes, or times out.
      for (Task& task : run.tasks) {
        if (task.waiting.kind == Waiting::Kind::result &&
            std::holds_alternative<config::action::Send>(action_at(house_, task.path.back())->what))
          task.waiting.deadline = std::min(last_seen, clock_.now());
      }
    }
    for (Firing& queued : own.queue) {
      if (clock_.now() - last_seen > kGuardedLife) queued.origin = std::max(queued.origin, Origin::late);
    }
  }
}

void Runs::age(const Ageing& ageing) {
  for (InstanceId id = 0; id < rows_.size(); ++id) {
    for (Run& run : rows_.edit(id).runs) age_run(house_, ageing, run);
  }
}

void Runs::carry_over(const Runs& old, const Renumbering& renumbering) {
  for (RuleId id = 0; id < old.fired_at_.size(); ++id) {
    if (const RuleId same = renumbering.rule(id); same != kNone) fired_at_.edit(same) = old.fired_at_[id];
  }
}

void Runs::digest(Digest& digest, InstanceId id) const {
  const auto& [runs, queue] = rows_[id];
  digest.add(queue.size(), runs.size());
  for (const Firing& firing : queue) digest_firing(digest, firing);
  for (const Run& run : runs) digest_run(house_, digest, run);
}

void Runs::check() const {
  ensure(active_.empty(), "no run is being carried out between steps");
  std::size_t tickets = 0;
  for (InstanceId id = 0; id < instances_.size(); ++id) {
    ensure(instances_[id].life != Instance::Life::free || activity(id) == Changes::Activity::idle,
           "a run belongs to an instance");
    for (const Run& run : rows_[id].runs) {
      ensure(run.firing.request == 0 || scheduler_.requests().of(run.firing.request) == id, "a request has its server");
      ensure(!run.tasks.empty() && run.tasks.front().has_locals, "a run has its first task");
      for (const Task& task : run.tasks) {
        ensure(task.waiting.kind != Waiting::Kind::nothing, "each task of a waiting run waits for something");
        if (task.waiting.kind != Waiting::Kind::result) continue;
        ensure(scheduler_.tickets().of(task.waiting.since) == id, "a result finds the run that waits for it");
        ++tickets;
      }
    }
  }
  ensure(tickets == scheduler_.tickets().size(), "no ticket outlives its run");
}

}  // namespace lamplighter::engine
