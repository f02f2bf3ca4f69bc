#include "engine/rules/waits.hpp"

namespace lamplighter::engine {
namespace {

std::optional<Value> count_results(const Scheduler& scheduler, Waiting& waiting, std::span<const std::uint32_t> inbox) {
  for (const std::uint32_t position : inbox) {
    const Occurrence& occurrence = scheduler.happened()[position];
    if (occurrence.kind != Occurrence::Kind::result || occurrence.ticket != waiting.since) continue;
    if (--waiting.outstanding == 0 || !occurrence.data["ok"].as_bool()) return occurrence.data;
  }
  return std::nullopt;
}

/// Whether somebody has taken over one of a fade's entities. It watches them all.
bool is_interrupted(Evaluation& evaluation, const Task& task) {
  bool interrupted = false;
  for (const Value& course : task.path.back().items["entities"].items()) {
    if (!course["entity"].is_entity()) continue;
    const EntityId entity = course["entity"].as_entity();
    evaluation.watch({Cell::Kind::entity, entity});
    interrupted |= static_cast<double>(evaluation.in.entities.facts(entity).touched) > course["since"].as_number();
  }
  return interrupted;
}

}  // namespace

std::optional<Value> reach_goal(Evaluation& evaluation, const config::action::Wait::Goal& goal, Waiting& waiting,
                                std::span<const std::uint32_t> inbox) {
  Conditions conditions{evaluation, waiting.memories, evaluation.in.instances.rule_of(evaluation.instance).name,
                        waiting.since};
  if (goal.test && conditions.evaluate(*goal.test, inbox) == Truth::yes) return make_result(true);
  for (const config::Event& event : goal.events) {
    if (const std::vector<Match> found = conditions.matches(event, inbox, true); !found.empty())
      return make_result(found.front().trigger);
  }
  return std::nullopt;
}

std::optional<Value> end_of_wait(Evaluation& evaluation, const Task& task, Waiting& waiting,
                                 std::span<const std::uint32_t> inbox) {
  using Kind = Waiting::Kind;
  std::optional<Value> result;
  switch (waiting.kind) {
    case Kind::start: return evaluation.in.startup.is_starting() ? std::nullopt : std::optional<Value>{Value{}};
    case Kind::goal: result = reach_goal(evaluation, goal_of(evaluation.in.house, task), waiting, inbox); break;
    case Kind::result: result = count_results(evaluation.in.scheduler, waiting, inbox); break;
    case Kind::fade:
      if (is_interrupted(evaluation, task)) result = Value{};
      break;
    case Kind::nothing:
    case Kind::children:
    case Kind::time:
    case Kind::next_pass: break;
  }
  if (!result && evaluation.is_due(waiting.deadline))
    result = make_result({}, waiting.kind == Kind::result ? "a restart interrupted it" : "timed out");
  return result;
}

}  // namespace lamplighter::engine
