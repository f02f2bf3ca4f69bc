#include "engine/persist/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using config::Condition;

class RunFollower {
 public:
  RunFollower(const House& house, Millis now, Decoder& decoder, RuleId rule)
      : house_{house}, now_{now}, decoder_{decoder}, rule_{rule} {}

  std::optional<Run> follow(const Value& saved) {
    Value moved = expr::working_copy(saved);
    expr::Items tasks;
    for (const Value& task : saved["tasks"].items()) {
      tasks.push_back(moved_task(task));
      if (tasks.back().is_null()) return std::nullopt;
    }
    for (Value& task : tasks) rename_locals(task);
    moved.as_object().set("tasks", Value::array(std::move(tasks)));
    Run run = decoder_.run(moved, rule_);
    for (std::size_t at = 0; at < run.tasks.size(); ++at) {
      if (is_edited_[at]) adjust_wait(run, run.tasks[at]);
    }
    return run;
  }

 private:
  /// The name of a block, or of a loop's member, holds the positions of the actions around it.
  [[nodiscard]] std::string renamed(const std::string& name) const {
    for (std::size_t end = name.size(); end != std::string::npos && end > 0; end = name.rfind('/', end - 1)) {
      if (const auto found = moves_.find(name.substr(0, end)); found != moves_.end())
        return found->second + name.substr(end);
    }
    return name;
  }

  Value moved_task(const Value& saved) {
    expr::Items path;
    bool is_edited = false;
    for (const Value& cursor : saved["path"].items()) {
      const std::string old_name = decode_text(cursor["block"]);
      const std::string name = renamed(old_name);
      const BlockId id = decoder_.block_named(name, rule_);
      if (id == kNone) return {};
      const config::Block& block = house_.blocks[id];
      std::uint32_t at = find(block, cursor["action"], &config::Action::hash);
      is_edited = at == kNone;
      if (is_edited) at = find(block, cursor["kind"], &config::Action::key_hash);
      if (at == kNone) return {};
      moves_[fmt::format("{}/{}", old_name, decode_count(cursor["at"]))] = fmt::format("{}/{}", name, at);
      path.push_back(expr::working_copy(cursor));
      path.back().as_object().set("block", name);
      path.back().as_object().set("at", at);
    }
    is_edited_.push_back(is_edited);
    Value task = expr::working_copy(saved);
    task.as_object().set("path", Value::array(std::move(path)));
    return task;
  }

  static std::uint32_t find(const config::Block& block, const Value& saved, std::uint32_t config::Action::* hash) {
    const std::string wanted = decode_text(saved);
    for (std::uint32_t at = 0; at < block.actions.size(); ++at) {
      if (wanted.starts_with(fmt::format("{:x} ", block.actions[at].*hash)) && anchor_of(block, at, hash) == wanted)
        return at;
    }
    return kNone;
  }

  void rename_locals(Value& task) const {
    if (!task["locals"].is_object()) return;
    const std::string block = decode_text(task["path"].items().front()["block"]);
    const std::string routine = block.substr(0, block.find(':') + 1);
    Value locals = Value::object();
    for (const auto& [key, value] : task["locals"].members()) {
      const std::string name{key.as_text()};
      const std::size_t path = name.find('@') + 1;
      locals.as_object().set(
          path == 0 ? name : name.substr(0, path) + renamed(routine + name.substr(path)).substr(routine.size()), value);
    }
    task.as_object().set("locals", std::move(locals));
  }

  /// A wait whose own action was edited ends when the new one would have. One that is worked out keeps its time.
  void adjust_wait(Run& run, Task& task) const {
    const Cursor& cursor = task.path.back();
    const auto& what = house_.blocks[cursor.block].actions[cursor.at].what;
    Millis deadline = task.waiting.deadline;
    const auto after = [&](Millis began, const config::Field& duration) {
      if (duration.is_constant() && began != 0)
        deadline = duration.is_given() ? began + expr::to_integer(duration.value.as_number()) : kNever;
    };
    if (const auto* delay = std::get_if<config::action::Delay>(&what))
      after(delay->from_start ? run.started : cursor.began, delay->duration);
    if (const auto* wait = std::get_if<config::action::Wait>(&what); task.waiting.kind == Waiting::Kind::goal) {
      after(cursor.began, wait->goal->timeout);
      std::ranges::fill(task.waiting.memories, Memory{});
    }
    if (deadline <= now_ && deadline < task.waiting.deadline) run.firing.origin = Origin::load;
    task.waiting.deadline = std::max(deadline, std::min(task.waiting.deadline, now_));
  }

  const House& house_;
  Millis now_;
  Decoder& decoder_;
  RuleId rule_;
  /// The old place of each action that the run is in, and its new one.
  std::map<std::string, std::string> moves_;
  /// For each task: whether the action that it waits at was edited.
  std::vector<bool> is_edited_;
};

void assume_true(const Condition& condition, Millis now, Sequence begun, Memories& memories) {
  // What stands under a `not` was false, as a fresh count is.
  if (condition.kind == Condition::Kind::negation) return;
  for (std::size_t at = 0; at < (condition.option ? 1 : condition.parts.size()); ++at)
    assume_true(condition.parts[at], now, begun, memories);
  if (!condition.option) return;
  memories[condition.memory] = {condition.option->true_state(), begun, Origin::load};
  memories[condition.memory].since = now;
}

std::size_t count_memories(const Condition& condition) {
  std::size_t count = condition.memory == kNone ? 0 : condition.memory + 1;
  for (const Condition& part : condition.parts) count = std::max(count, count_memories(part));
  return count;
}

}  // namespace

std::optional<Run> follow_edit(const House& house, Millis now, Decoder& decoder, const Value& saved, RuleId rule) {
  try {
    return RunFollower{house, now, decoder, rule}.follow(saved);
  } catch (const expr::Error&) {
    return std::nullopt;  // It waits for something that the action in that place does not.
  }
}

void keep_true(const Condition& condition, const Value& saved, Millis now, Sequence begun, Memories& memories) {
  if (decode_bits(saved["outline"]) != outline_of(condition)) return assume_true(condition, now, begun, memories);
  std::ranges::copy(decode_memories(saved["memories"], count_memories(condition)), memories.begin());
}

}  // namespace lamplighter::engine
