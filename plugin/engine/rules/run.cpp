#include "engine/rules/run.hpp"

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

/// By which a deadline is told from those of the instance's other actions.
std::uint64_t name_of(const Cursor& cursor) { return ((std::uint64_t{cursor.block} + 1) << 32U) | cursor.at; }

/// `is_resting` says that the run waits for the next pass of this loop, which has a deadline of its own.
void digest_cursor(const House& house, Digest& digest, const Cursor& cursor, bool is_resting) {
  const auto& [block, at, pass, began, items] = cursor;
  digest.add(block, at);
  const config::Action* action = action_at(house, cursor);
  if (action == nullptr) return;
  const auto* repeat = std::get_if<config::action::Repeat>(&action->what);
  const bool is_fade = std::holds_alternative<config::action::Fade>(action->what);
  if (is_fade || !items.is_null() || (repeat != nullptr && repeat->loop->local != kNone)) digest.add(pass);
  if (repeat != nullptr && repeat->loop->every.is_given() && !is_resting) {
    const Millis beat = std::max<Millis>(digest.length_of(repeat->loop->every), 1);
    digest.deadline(began, beat, {.name = name_of(cursor), .wakes = false, .longest = beat});
  }
  if (!is_fade) return digest.value(items);
  for (const char* key : {"to", "over", "every"}) digest.value(items[key]);
  for (const Value& course : items["entities"].items()) {
    digest.value(course["entity"]);
    digest.value(course["from"]);
  }
}

void digest_wait(const House& house, Digest& digest, const Task& task) {
  using Kind = Waiting::Kind;
  // Between steps, all that is still to come is later than `since`.
  const auto& [kind, deadline, since, outstanding, memories] = task.waiting;
  digest.add(kind, outstanding);
  if (task.path.empty()) return;
  const Cursor& cursor = task.path.back();
  Deadline end{.name = name_of(cursor),
               .too_late = kind == Kind::next_pass ? 0 : kOverdue,
               .measures_lateness = kind == Kind::fade};
  if (kind == Kind::next_pass)
    end.longest = digest.length_of(std::get<config::action::Repeat>(action_at(house, cursor)->what).loop->every);
  digest.deadline(deadline, 0, end, kind == Kind::fade || kind == Kind::next_pass ? &cursor.began : nullptr);
  if (kind == Kind::result) {
    digest.order(since);
    if (!action_at(house, cursor)->is_checked())
      digest.deadline(cursor.began, kQuickCall, {.name = name_of(cursor) + 1, .wakes = false});
  }
  if (kind != Kind::goal) return;
  if (goal_of(house, task).test) digest_memories(digest, *goal_of(house, task).test, memories);
  for (const config::Event& each : goal_of(house, task).events) digest_event(digest, each, memories);
}

void digest_task(const House& house, Digest& digest, const Task& task) {
  const auto& [depth, id, has_locals, locals, path, waiting] = task;
  digest.add(depth, path.size());
  for (const Value& local : locals) digest.timeless(local);
  for (const Cursor& cursor : path)
    digest_cursor(house, digest, cursor, waiting.kind == Waiting::Kind::next_pass && &cursor == &path.back());
  digest_wait(house, digest, task);
}

}  // namespace

bool Run::is_overruled(const Value& target) const {
  return std::ranges::any_of(overruled, [&](const Value& each) { return same_data(each, target); });
}

void Run::overrule(const std::vector<Value>& targets) {
  for (const Value& target : targets) {
    if (!is_overruled(target)) overruled.push_back(target);
  }
}

void Run::begin_finally(BlockId block) {
  part = Part::finally;
  tasks.resize(1);
  tasks.front().waiting = {};
  tasks.front().path.assign(block == kNone ? 0 : 1, {block});
}

Task first_task(const config::Rule& rule, BlockId block) {
  Task task{.has_locals = true, .locals = std::vector<Value>(rule.locals.size())};
  if (block != kNone) task.path.push_back({block});
  return task;
}

std::size_t locals_owner(const Run& run, std::size_t index) {
  while (!run.tasks[index].has_locals) {
    const std::uint32_t depth = run.tasks[index].depth;
    while (run.tasks[index].depth >= depth) --index;
  }
  return index;
}

const config::Action* action_at(const House& house, const Cursor& cursor) {
  const std::vector<config::Action>& actions = house.blocks[cursor.block].actions;
  return cursor.at < actions.size() ? &actions[cursor.at] : nullptr;
}

const config::action::Wait::Goal& goal_of(const House& house, const Task& task) {
  return *std::get<config::action::Wait>(house.blocks[task.path.back().block].actions[task.path.back().at].what).goal;
}

void respond(Step& step, Scheduler& scheduler, Firing& firing, int status, const Value& body,
             std::string content_type) {
  if (firing.request == 0) return;
  if (content_type.empty() && !body.is_null())
    content_type = body.is_string() ? "text/plain; charset=utf-8" : "application/json";
  std::string text = body.is_null() ? "" : body.is_string() ? expr::to_text(body) : expr::to_json(body);
  scheduler.requests().release(firing.request);
  step.emit(Response{std::exchange(firing.request, 0), status, std::move(content_type), std::move(text)});
}

void age_run(const House& house, const Ageing& ageing, Run& run) {
  const Millis start = ageing.startup.started_at();
  if (!ageing.startup.is_before_start(run.id)) return;
  ageing.age(run.started);
  for (Task& task : run.tasks) {
    Waiting& waiting = task.waiting;
    const bool is_old = ageing.startup.is_before_start(waiting.since);
    // A fade's next step and a loop's next beat are counted from where it began.
    const bool is_paced = waiting.kind == Waiting::Kind::fade || waiting.kind == Waiting::Kind::next_pass;
    if (is_old || (is_paced && task.path.back().began < start)) ageing.age(waiting.deadline);
    ageing.age_holds(waiting.memories);
    for (Cursor& cursor : task.path) {
      if (is_old || cursor.began < start) ageing.age(cursor.began);
    }
    if (waiting.kind == Waiting::Kind::goal && goal_of(house, task).test)
      ageing.age(*goal_of(house, task).test, waiting.memories);
  }
}

void digest_firing(Digest& digest, const Firing& firing) {
  // `verify` makes no requests.
  const auto& [trigger, request, origin, named] = firing;
  digest.value(named);
  digest.timeless(trigger);
  digest.origin(origin);
}

void digest_run(const House& house, Digest& digest, const Run& run) {
  // The ids only tell runs and tasks apart, and the failure is for a request. No house that reads `started` is proved.
  const auto& [id, part, firing, transient, started, tasks_made, failure, tasks, overruled] = run;
  digest.add(part, tasks.size(), overruled.size());
  digest_firing(digest, firing);

  for (const Value& each : overruled) digest.value(each);
  for (const Task& each : tasks) digest_task(house, digest, each);
}

}  // namespace lamplighter::engine
