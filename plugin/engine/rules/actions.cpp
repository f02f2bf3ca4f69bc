#include "engine/rules/actions.hpp"

#include <algorithm>

#include "engine/conditions/explainer.hpp"
#include "engine/rules/send_actions.hpp"
#include "engine/rules/waits.hpp"
#include "engine/rules/write_actions.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::engine {
namespace {

namespace action = config::action;

constexpr std::size_t kMostTasks = 200;
/// A shorter one is over before anybody asks why.
constexpr Millis kShortestToldDelay = 5 * expr::kSecond;

void perform(Runner& runner, const action::Let& let) {
  for (const auto& [local, program] : let.locals) runner.locals()[local] = runner.evaluation.run(program);
  runner.next();
}

bool is_traced(const Runner& runner) { return runner.uses.tracer.is_on() && runner.rule().persist; }
Author author_in(Runner& runner) { return runner.uses.tracer.author_of(runner.active.instance, runner.action().place); }

/// `tried` is how many of its tests were evaluated, and `block` is where it goes on.
void trace_choice(Runner& runner, const action::Choose& choose, std::size_t tried, config::BlockId block) {
  if (!is_traced(runner) || (block != kNone && choose.branches.size() == 1 && choose.otherwise == kNone)) return;
  Evidence evidence;
  for (const auto& [condition, own] : std::span{choose.branches}.first(tried))
    Explainer{runner.evaluation}.add(condition, {}, evidence.grounds);
  Tracer& tracer = runner.uses.tracer;
  if (block != kNone) return tracer.branched(author_in(runner), evidence.grounds);
  if (!evidence.grounds.facts.empty()) tracer.rule(author_in(runner), RuleEvent::skipped, tracer.cause(), evidence);
}

void perform(Runner& runner, const action::Choose& choose) {
  config::BlockId next = choose.otherwise;
  std::size_t tried = 0;
  for (const auto& [condition, block] : choose.branches) {
    ++tried;
    const Truth verdict = evaluate_once(runner.evaluation, condition);
    if (verdict != Truth::no) next = verdict == Truth::yes ? block : kNone;
    if (verdict == Truth::yes) break;
  }
  trace_choice(runner, choose, tried, next);
  runner.enter(next);
}

bool has_more(const Cursor& cursor) {
  if (cursor.items.is_null()) return true;
  return static_cast<double>(cursor.pass) <
         (cursor.items.is_number() ? cursor.items.as_number() : static_cast<double>(cursor.items.items().size()));
}

void begin_pass(Runner& runner, const action::Repeat& repeat) {
  const action::Repeat::Loop& loop = *repeat.loop;
  const Millis now = runner.in.clock.now();
  Cursor& at = runner.cursor();
  if (has_more(at) && loop.local != kNone)
    runner.locals()[loop.local] =
        at.items.is_array() ? at.items.items()[static_cast<std::size_t>(at.pass)] : Value{at.pass};
  if (!has_more(at) || (loop.condition && evaluate_once(runner.evaluation, *loop.condition) != Truth::yes))
    return runner.next();
  if (loop.every.is_given())
    at.began = now - ((now - at.began) % std::max<Millis>(runner.evaluation.duration(loop.every), 1));
  ++at.pass;
  runner.enter(repeat.body);
}

void end_pass(Runner& runner, const action::Repeat& repeat) {
  const Cursor& at = runner.cursor();
  // A loop that waits for the world to change would never see it.
  if (runner.in.step.is_reloading() && at.items.is_null()) return runner.next();
  const config::Field& every = repeat.loop->every;
  const Millis beat =
      every.is_given() && has_more(at) ? at.began + std::max<Millis>(runner.evaluation.duration(every), 1) : kLongAgo;
  if (beat > runner.in.clock.now()) return runner.wait({.kind = Waiting::Kind::next_pass, .deadline = beat});
  begin_pass(runner, repeat);
}

/// The cursor's `items` are the members, or the number of passes; `began` is the latest beat.
void perform(Runner& runner, const action::Repeat& repeat) {
  const action::Repeat::Loop& loop = *repeat.loop;
  Cursor& at = runner.cursor();
  if (loop.times.is_given()) at.items = runner.evaluation.typed(loop.times, config::Is::integer);
  if (loop.items.is_given()) at.items = members_of_value(runner.evaluation.field(loop.items));
  at.began = runner.in.clock.now();
  begin_pass(runner, repeat);
}

void perform(Runner& runner, const action::Parallel& parallel) {
  if (runner.run.tasks.size() + parallel.branches.size() > kMostTasks)
    throw expr::Error{"a run has at most 200 branches and routines at once"};
  for (std::size_t at = parallel.branches.size(); at > 0; --at)
    runner.add_child({.path = {{parallel.branches[at - 1]}}});
  if (parallel.branches.empty()) runner.next();
}

void perform(Runner& runner, const action::Run& run) {
  const config::Routine& routine = runner.in.house.routines[run.routine];
  if (runner.run.tasks.size() >= kMostTasks)
    throw expr::Error{"a run has at most 200 branches and routines at once", 0, "does a routine call itself for ever?"};
  Task called{.has_locals = true};
  for (const config::Field& argument : run.arguments) called.locals.push_back(runner.evaluation.field(argument));
  called.locals.resize(routine.locals.size());
  if (routine.body == kNone) return runner.next();
  called.path.push_back({routine.body});
  if (!run.background) return runner.add_child(std::move(called));
  runner.runs.start_background(runner.active.instance, runner.run.firing.trigger, std::move(called));
  runner.next();
}

void perform(Runner& runner, const action::Control& control) {
  const Shadow& shadow = runner.in.shadow;
  const bool reaches_live_rule =
      control.rule != kNone ? !shadow.covers(control.rule) || runner.in.house.rules[control.rule].original != kNone
                            : control.routine != kNone;
  if (reaches_live_rule && shadow.isolates(runner.active.instance)) {
    constexpr std::array kKeys{"run", "run", "stop", "enable", "disable", "stop", "stop"};
    const House& house = runner.in.house;
    runner.withhold(kKeys[static_cast<std::size_t>(control.order)],
                    Value::object({{"name", control.rule != kNone ? house.rules[control.rule].name
                                                                  : house.routines[control.routine].name}}));
    return runner.next();
  }
  if (control.rule != kNone) return runner.finish({}, runner.runs.control(control.rule, control.order).reason);
  runner.next();
  if (control.routine != kNone) return runner.runs.stop_routine(control.routine);
  runner.active.stopping = true;
}

void perform(Runner& runner, const action::Delay& delay) {
  const Millis now = runner.in.clock.now();
  const Millis deadline = (delay.from_start ? runner.run.started : now) + runner.evaluation.duration(delay.duration);
  if (delay.from_start && deadline <= now) return runner.next();
  runner.cursor().began = now;
  if (Tracer& tracer = runner.uses.tracer; is_traced(runner) && deadline - now >= kShortestToldDelay)
    tracer.rule(author_in(runner), RuleEvent::began_wait, tracer.cause(), {},
                ' ' + expr::format_duration(deadline - now));
  // Even a delay of nothing lets the rest of the house go first.
  runner.wait({.kind = Waiting::Kind::time, .deadline = std::max(deadline, now + 1)});
}

void end_wait(Runner& runner, const action::Wait& wait, const Value& result) {
  runner.store_result(result);
  runner.enter(result["ok"].as_bool() ? wait.then : wait.otherwise);
}

void perform(Runner& runner, const action::Wait& wait) {
  const action::Wait::Goal& goal = *wait.goal;
  const Millis now = runner.cursor().began = runner.in.clock.now();
  Waiting waiting{.kind = Waiting::Kind::goal, .since = runner.in.counters.next(), .memories = Memories(goal.memories)};
  if (goal.timeout.is_given()) waiting.deadline = now + std::max<Millis>(runner.evaluation.duration(goal.timeout), 1);
  // It listens from now on, for a later reaction of this same round may cause its event.
  Evaluation listening{runner.in, runner.active.instance};
  listening.trigger = runner.evaluation.trigger;
  listening.locals = &runner.locals();
  listening.watcher = {Watcher::Kind::instance, runner.active.instance};
  listening.may_read_clock = runner.rule().uses_alarm;
  if (const std::optional<Value> result = reach_goal(listening, goal, waiting, {}))
    return end_wait(runner, wait, *result);
  if (Tracer& tracer = runner.uses.tracer; is_traced(runner)) {
    Evidence evidence;
    if (goal.test) Explainer{listening}.add(*goal.test, waiting.memories, evidence.grounds);
    tracer.rule(author_in(runner), RuleEvent::began_wait, tracer.cause(), evidence,
                goal.timeout.is_given() ? " up to " + expr::format_duration(waiting.deadline - now) : "");
  }
  runner.wait(std::move(waiting));
}

/// Runs `body` for the current action, and deals with its failure.
template <class Body>
void attempt(Runner& runner, Body body) {
  const config::Action& action = runner.action();
  const Tracer::Because because{runner.uses.tracer, runner.uses.tracer.cause(), action.place};
  try {
    body();
  } catch (const expr::Error& error) {
    if (action.is_checked() && !action.steers()) {
      runner.finish({}, error.what());
    } else {
      runner.note_failure(runner.in.alerts.fault(action.place, runner.rule().name, error));
      runner.active.stopping |= action.steers() && !runner.rule().stops_on_failure;
      runner.rule().stops_on_failure ? runner.abandon() : runner.next();
    }
  }
  runner.uses.derived.refresh();
}

void take_one_step(Runner& runner, Budget& budget) {
  std::vector<Cursor>& path = runner.task().path;
  if (path.empty()) return runner.end_task();
  if (const config::Action* action = action_at(runner.in.house, path.back())) {
    ++budget.actions;
    return attempt(runner, [&] { std::visit([&](const auto& what) { perform(runner, what); }, action->what); });
  }
  path.pop_back();
  if (path.empty()) return;
  if (const auto* repeat = std::get_if<action::Repeat>(&runner.action().what))
    return attempt(runner, [&] { end_pass(runner, *repeat); });
  runner.next();
}

/// Gives the step the run's origin, and notes whether the run is overdue.
void take_up_origin(Runner& runner, const Waiting& ended, const Resumption& resumption) {
  const Evaluator& in = runner.in;
  const Run& run = runner.run;
  // What it waited for is a reason of its own; and a loop that is back on its beat is no longer late.
  const bool has_new_reason = (ended.kind == Waiting::Kind::goal && !resumption.is_timed) ||
                              (ended.kind == Waiting::Kind::next_pass && run.firing.origin == Origin::late);
  if (!has_new_reason) in.step.stem_from(run.firing.origin);
  if (!resumption.is_timed) return;
  if (in.startup.spans_unknown_outage(ended.since)) in.step.stem_from(Origin::late);
  // A `when` that still holds, or a loop that looks again, wants its commands now as much as then.
  const bool is_still_wanted = (run.part == Run::Part::then && in.instances[runner.active.instance].is_set) ||
                               ended.kind == Waiting::Kind::next_pass;
  runner.active.is_overdue = !is_still_wanted && in.clock.now() - ended.deadline > kOverdue;
}

}  // namespace

void advance(Runner& runner) {
  Step& step = runner.in.step;
  std::vector<Task>& tasks = runner.run.tasks;
  const RuleId rule = runner.in.instances[runner.active.instance].rule;
  Budget& budget = step.budget_of(rule);
  while (!runner.active.stopping && !step.is_refused()) {
    const auto ready =
        std::ranges::find(tasks, Waiting::Kind::nothing, [](const Task& each) { return each.waiting.kind; });
    if (ready == tasks.end() || (ready == tasks.begin() && ready->path.empty())) return;
    runner.select(static_cast<std::size_t>(ready - tasks.begin()));
    take_one_step(runner, budget);
    const bool too_long = budget.actions > step.limits().actions;
    if (!too_long && budget.instructions <= step.limits().instructions) continue;
    runner.active.stopping = true;
    runner.run.failure = "the rule was stopped as a runaway";
    runner.runs.stop_runaway(rule,
                             too_long ? "it ran too many actions without waiting" : "its expressions ran for too long");
  }
}

void resume_task(Runner& runner, const Resumption& resumption) {
  std::vector<Task>& tasks = runner.run.tasks;
  const auto found = std::ranges::find(tasks, resumption.task, &Task::id);
  if (found == tasks.end() || found->waiting.kind == Waiting::Kind::nothing) return;
  runner.select(static_cast<std::size_t>(found - tasks.begin()));
  const Waiting ended = std::exchange(found->waiting, {});
  take_up_origin(runner, ended, resumption);
  if (ended.kind == Waiting::Kind::start) return;
  attempt(runner, [&] {
    switch (ended.kind) {
      case Waiting::Kind::goal:
        return end_wait(runner, std::get<action::Wait>(runner.action().what), resumption.result);
      case Waiting::Kind::next_pass: return begin_pass(runner, std::get<action::Repeat>(runner.action().what));
      case Waiting::Kind::fade: return continue_fade(runner);
      case Waiting::Kind::result:
        runner.in.scheduler.tickets().release(ended.since);
        if (runner.action().is_checked()) return runner.conclude(resumption.result);
        return runner.finish({}, resumption.result["ok"].as_bool() ? "" : expr::to_text(resumption.result["error"]));
      case Waiting::Kind::time:
      case Waiting::Kind::children:
      case Waiting::Kind::nothing:
      case Waiting::Kind::start: return runner.next();
    }
  });
}

}  // namespace lamplighter::engine
