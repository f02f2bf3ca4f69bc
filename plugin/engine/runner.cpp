#include "engine/runner.hpp"

#include <algorithm>

#include "engine/delivery.hpp"
#include "engine/derived.hpp"
#include "engine/judge.hpp"
#include "engine/trace.hpp"

namespace lamplighter::engine {
namespace {

namespace action = config::action;

constexpr std::size_t kMostTasks = 200;

/// Going on after one of these has failed would skip a wait or a guard, so the run ends.
bool steers(const config::Action& action) {
  return std::visit(
      []<class What>(const What& /*what*/) {
        return !std::is_same_v<What, action::Write> && !std::is_same_v<What, action::Script> &&
               !std::is_same_v<What, action::Send> && !std::is_same_v<What, action::Snapshot> &&
               !std::is_same_v<What, action::Fade>;
      },
      action.what);
}

bool has_more(const Cursor& cursor) {
  if (cursor.items.is_null()) return true;
  return static_cast<double>(cursor.pass) <
         (cursor.items.is_number() ? cursor.items.as_number() : static_cast<double>(cursor.items.items().size()));
}

}  // namespace

std::size_t locals_owner(const Run& run, std::size_t index) {
  while (!run.tasks[index].has_locals) {
    const std::uint32_t depth = run.tasks[index].depth;
    while (run.tasks[index].depth >= depth) --index;
  }
  return index;
}

void Runner::select(std::size_t index) {
  current_ = index;
  evaluation_.locals = locals_ = &run_.tasks[locals_owner(run_, index)].locals;
}

template <class Body>
void Runner::attempt(Body body) {
  const config::Action& current = action();
  const Because because{core_, core_.cause, current.place};
  try {
    body();
  } catch (const expr::Error& error) {
    if (current.is_checked() && !steers(current)) {
      finish({}, error.what());
    } else {
      const std::string message = core_.fault(current.place, core_.rule_of(instance_).name, error);
      if (run_.failure.empty()) run_.failure = message;
      core_.active.back().stopping |= steers(current);
      next();
    }
  }
  refresh_variables(core_);
}

void Runner::advance() {
  const RuleId rule = core_.state.instances[instance_].rule;
  while (!core_.active.back().stopping && !core_.refusal) {
    const auto ready =
        std::ranges::find(run_.tasks, Waiting::Kind::nothing, [](const Task& each) { return each.waiting.kind; });
    if (ready == run_.tasks.end() || (ready == run_.tasks.begin() && ready->path.empty())) return;
    select(static_cast<std::size_t>(ready - run_.tasks.begin()));
    step();
    const Spending& spent = core_.spending_of(rule);
    const bool too_long = spent.actions > core_.limits.actions;
    if (!too_long && spent.instructions <= core_.limits.instructions) continue;
    core_.active.back().stopping = true;
    run_.failure = "the rule was stopped as a runaway";
    stop_runaway(core_, rule,
                 too_long ? "it ran too many actions without waiting" : "its expressions ran for too long");
  }
}

void Runner::step() {
  if (task().path.empty()) {
    end_task();
    return;
  }
  if (cursor().at < core_.house->blocks[cursor().block].actions.size()) {
    ++core_.spending_of(core_.state.instances[instance_].rule).actions;
    attempt([this] { std::visit([this](const auto& what) { perform(what); }, action().what); });
    return;
  }
  task().path.pop_back();
  if (task().path.empty()) return;
  if (const auto* repeat = std::get_if<action::Repeat>(&action().what)) {
    attempt([&] { end_pass(*repeat); });
  } else {
    next();
  }
}

void Runner::resume(const Resumption& resumption) {
  const auto found = std::ranges::find(run_.tasks, resumption.task, &Task::id);
  if (found == run_.tasks.end() || found->waiting.kind == Waiting::Kind::nothing) return;
  select(static_cast<std::size_t>(found - run_.tasks.begin()));
  const Waiting ended = std::exchange(task().waiting, {});
  take_up_origin(ended, resumption);
  if (ended.kind == Waiting::Kind::start) return;
  attempt([&] {
    switch (ended.kind) {
      case Waiting::Kind::goal: end_wait(std::get<action::Wait>(action().what), resumption.result); break;
      case Waiting::Kind::next_pass: begin_pass(std::get<action::Repeat>(action().what)); break;
      case Waiting::Kind::fade: fade_step(); break;
      case Waiting::Kind::result:
        core_.ticket_holders.erase(ended.since);
        conclude(resumption.result);
        break;
      default: next();
    }
  });
}

void Runner::take_up_origin(const Waiting& ended, const Resumption& resumption) {
  // What it waited for is a reason of its own; and a loop that is back on its beat is no longer late.
  const bool has_new_reason = (ended.kind == Waiting::Kind::goal && !resumption.is_timed) ||
                              (ended.kind == Waiting::Kind::next_pass && run_.firing.origin == Origin::late);
  if (!has_new_reason) core_.stem_from(run_.firing.origin);
  if (!resumption.is_timed) return;
  if (core_.spans_unknown_outage(ended.since)) core_.stem_from(Origin::late);
  // A `when` that still holds, or a loop that looks again, wants its commands now as much as then.
  const bool is_still_wanted = (run_.part == Run::Part::then && core_.state.instances[instance_].is_set) ||
                               ended.kind == Waiting::Kind::next_pass;
  core_.active.back().is_overdue = !is_still_wanted && core_.now() - ended.deadline > kOverdue;
}

void Runner::end_task() {
  const std::uint32_t depth = task().depth;
  run_.tasks.erase(run_.tasks.begin() + static_cast<std::ptrdiff_t>(current_));
  std::size_t parent = current_ - 1;
  while (run_.tasks[parent].depth >= depth) --parent;
  if (parent + 1 < run_.tasks.size() && run_.tasks[parent + 1].depth == depth) return;
  select(parent);
  task().waiting = {};
  next();
}

void Runner::enter(BlockId block) {
  if (block == kNone) {
    next();
  } else {
    task().path.push_back({block});
  }
}

void Runner::add_child(Task child) {
  child.depth = task().depth + 1;
  child.id = run_.tasks_made++;
  task().waiting.kind = Waiting::Kind::children;
  run_.tasks.insert(run_.tasks.begin() + static_cast<std::ptrdiff_t>(current_ + 1), std::move(child));
  select(current_);
}

void Runner::store_result(const Value& result) {
  if (action().result != kNone) (*locals_)[action().result] = result;
}

void Runner::conclude(const Value& result) {
  store_result(result);
  enter(result["ok"].as_bool() ? kNone : action().otherwise);
}

void Runner::finish(const Value& value, const std::string& error) {
  if (action().is_checked()) {
    conclude(make_result(value, error));
    return;
  }
  if (!error.empty()) {
    const std::string message = core_.fault(action().place, core_.rule_of(instance_).name, error);
    if (run_.failure.empty()) run_.failure = message;
  }
  next();
}

Truth Runner::judge_constraint(const config::Test& test) {
  Memories none;
  Judge judge{evaluation_, none};
  judge.owner = core_.rule_of(instance_).name;
  return judge.follow(test, {});
}

void Runner::perform(const action::Let& let) {
  std::vector<Value> values;
  values.reserve(let.locals.size());
  for (const auto& [local, program] : let.locals) values.push_back(evaluation_.run(program));
  for (std::size_t at = 0; at < values.size(); ++at) (*locals_)[let.locals[at].first] = std::move(values[at]);
  next();
}

void Runner::perform(const action::Choose& choose) {
  bool all_false = true;
  Trail trail;
  for (const auto& [test, block] : choose.branches) {
    evaluation_.trail = core_.is_tracing && core_.rule_of(instance_).persist ? &trail : nullptr;
    const Truth verdict = judge_constraint(test);
    evaluation_.trail = nullptr;
    if (verdict == Truth::yes) {
      enter(block);
      return;
    }
    all_false = all_false && verdict == Truth::no;
  }
  if (!trail.verdicts.empty() && (!all_false || choose.otherwise == kNone)) {
    Speaker speaker = speaker_of(core_, instance_);
    speaker.place = action().place;
    trace_finding(core_, speaker, Note::Kind::blocked, "skipped some actions", trail, core_.cause);
  }
  enter(all_false ? choose.otherwise : kNone);
}

/// The cursor's `items` are the members, or the number of passes; `began` is the latest beat.
void Runner::perform(const action::Repeat& repeat) {
  const action::Repeat::Loop& loop = *repeat.loop;
  if (loop.times.is_given()) cursor().items = evaluation_.typed(loop.times, config::Is::integer);
  if (loop.items.is_given()) cursor().items = members_of_value(evaluation_.field(loop.items));
  cursor().began = core_.now();
  begin_pass(repeat);
}

void Runner::begin_pass(const action::Repeat& repeat) {
  const action::Repeat::Loop& loop = *repeat.loop;
  Cursor& at = cursor();
  if (has_more(at) && loop.local != kNone) {
    (*locals_)[loop.local] = at.items.is_array() ? at.items.items()[static_cast<std::size_t>(at.pass)] : Value{at.pass};
  }
  if (!has_more(at) || (loop.condition && judge_constraint(*loop.condition) != Truth::yes)) {
    next();
    return;
  }
  if (loop.every.is_given())
    at.began = core_.now() - ((core_.now() - at.began) % std::max<Millis>(evaluation_.duration(loop.every), 1));
  ++at.pass;
  enter(repeat.body);
}

void Runner::end_pass(const action::Repeat& repeat) {
  // A loop that waits for the world to change would never see it.
  if (core_.hurried && cursor().items.is_null()) {
    next();
    return;
  }
  const config::Field& every = repeat.loop->every;
  const Millis beat = every.is_given() && has_more(cursor())
                          ? cursor().began + std::max<Millis>(evaluation_.duration(every), 1)
                          : kLongAgo;
  if (beat > core_.now()) {
    wait({.kind = Waiting::Kind::next_pass, .deadline = beat});
  } else {
    begin_pass(repeat);
  }
}

void Runner::perform(const action::Parallel& parallel) {
  if (run_.tasks.size() + parallel.branches.size() > kMostTasks)
    throw expr::Error{"a run has at most 200 branches and routines at once"};
  for (std::size_t at = parallel.branches.size(); at > 0; --at) add_child({.path = {{parallel.branches[at - 1]}}});
  if (parallel.branches.empty()) next();
}

void Runner::perform(const action::Run& run) {
  const config::Routine& routine = core_.house->routines[run.routine];
  if (run_.tasks.size() >= kMostTasks)
    throw expr::Error{"a run has at most 200 branches and routines at once", 0, "does a routine call itself for ever?"};
  Task called{.has_locals = true};
  for (const config::Field& argument : run.arguments) called.locals.push_back(evaluation_.field(argument));
  called.locals.resize(routine.locals.size());
  if (routine.body == kNone) {
    next();
    return;
  }
  called.path.push_back({routine.body});
  if (run.background) {
    start_background(core_, instance_, run_.firing.trigger, std::move(called));
    next();
  } else {
    add_child(std::move(called));
  }
}

void Runner::perform(const action::Control& control) {
  if (control.rule != kNone) {
    finish({}, control_rule(core_, control.rule, control.order).reason);
    return;
  }
  next();
  if (control.routine == kNone) {
    core_.active.back().stopping = true;
    return;
  }
  const auto is_in_routine = [&](const Run& run) {
    return std::ranges::any_of(run.tasks, [&](const Task& each) {
      return !each.path.empty() && core_.house->blocks[each.path.front().block].routine == control.routine;
    });
  };
  for (const std::vector<InstanceId>& instances : core_.instances_of) {
    for (const InstanceId each : instances) stop_runs(core_, each, is_in_routine);
  }
}

}  // namespace lamplighter::engine
