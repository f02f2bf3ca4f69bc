#include "engine/rules/runner.hpp"

namespace lamplighter::engine {
namespace {

/// The `pass` of a cursor that waits for its children, once one of them has failed.
constexpr std::int64_t kHasFailed = 1;

std::size_t parent_of(const Run& run, std::size_t child) {
  std::size_t parent = child - 1;
  while (run.tasks[parent].depth >= run.tasks[child].depth) --parent;
  return parent;
}

}  // namespace

Runner::Runner(const ActionUses& uses, RunControl& runs, ActiveRun& active)
    : uses{uses}, in{uses.evaluator}, runs{runs}, active{active}, run{active.run}, evaluation{in, active.instance} {
  evaluation.trigger = run.firing.trigger;
}

void Runner::select(std::size_t index) {
  current_ = index;
  evaluation.locals = locals_ = &run.tasks[locals_owner(run, index)].locals;
}

void Runner::end_task() {
  const std::uint32_t depth = task().depth;
  const std::size_t parent = parent_of(run, current_);
  run.tasks.erase(run.tasks.begin() + static_cast<std::ptrdiff_t>(current_));

  if (parent + 1 < run.tasks.size() && run.tasks[parent + 1].depth == depth) return;
  select(parent);
  task().waiting = {};
  cursor().pass == kHasFailed ? abandon() : next();
}

void Runner::abandon() {
  task().path.clear();
  if (current_ > 0) run.tasks[parent_of(run, current_)].path.back().pass = kHasFailed;
}

bool Runner::withhold(std::string_view action, const Value& fields) {
  if (!in.shadow.covers_instance(active.instance)) return false;
  in.step.emit(Withheld{rule().name, std::string{action}, fields});
  if (uses.tracer.is_on()) {
    uses.tracer.rule(uses.tracer.author_of(active.instance, this->action().place), RuleEvent::withheld,
                     uses.tracer.cause(), {},
                     fields["service"].is_string() ? "call of " + std::string{fields["service"].as_text()}
                                                   : '`' + std::string{action} + '`');
  }
  return true;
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
  child.id = run.tasks_made++;
  task().waiting.kind = Waiting::Kind::children;
  run.tasks.insert(run.tasks.begin() + static_cast<std::ptrdiff_t>(current_ + 1), std::move(child));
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
  if (action().is_checked()) return conclude(make_result(value, error));
  if (!error.empty()) note_failure(in.alerts.fault(action().place, rule().name, error));
  !error.empty() && rule().stops_on_failure ? abandon() : next();
}

void Runner::note_failure(const std::string& message) {
  if (run.failure.empty()) run.failure = message;
}

void Runner::wait(Waiting waiting) {
  task().waiting = std::move(waiting);
  if (task().waiting.since == 0) task().waiting.since = in.counters.latest();
  run.firing.origin = in.step.origin();
  // The next round evaluates the wait, which sets its timer and what it watches.
  in.scheduler.wake_instance(active.instance);
}

void Runner::await(std::uint64_t ticket, std::uint32_t outstanding) {
  in.scheduler.tickets().set(ticket, active.instance);
  wait({.kind = Waiting::Kind::result, .since = ticket, .outstanding = outstanding});
}

void Runner::refuse(const std::string& reason) {
  active.stopping = true;
  if (withhold("refuse", Value::object({{"reason", reason}}))) return;
  if (run.firing.request != 0)
    return respond(in.step, in.scheduler, run.firing, 400, Value::object({{"error", reason}}));
  if (active.write == 0)
    throw expr::Error{"there is no write to refuse (" + reason + ')', 0, "a write can be refused only before any wait"};
  in.step.refuse({in.instances[active.instance].rule, active.write, reason, std::move(active.messages)});
}

}  // namespace lamplighter::engine
