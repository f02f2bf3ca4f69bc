#include "driver/step_loop.hpp"

#include <algorithm>

#include "expr/freeze.hpp"

namespace lamplighter::driver {
namespace {

constexpr int kMostStepsToRest = 10'000;
/// Besides one for each entity, since one step may command them all.
constexpr std::size_t kLongestBacklog = 10'000;

}  // namespace

void StepLoop::release(const engine::Outcome& outcome) {
  is_releasing_ = true;
  for (const engine::Effect& effect : outcome.effects) {
    if (const auto* withheld = std::get_if<engine::Withheld>(&effect)) record(*withheld);
    // In a house in shadow, only one from before can be tried again.
    if (const auto* command = std::get_if<engine::Command>(&effect); command != nullptr && !stepped().is_in_shadow())
      deliver(*command, stepped().id_of(command->entity));
    if (const auto* outgoing = std::get_if<engine::Outgoing>(&effect)) deliver(*outgoing);
    if (const auto* response = std::get_if<engine::Response>(&effect)) respond(*response);
    if (const auto* line = std::get_if<engine::Log>(&effect)) write_log(*line);
  }
  observe(outcome);
  is_releasing_ = false;
}

void StepLoop::drain(int most) {
  for (; most > 0 && !backlog_.empty(); --most) {
    const engine::Input next = std::move(backlog_.front().input);
    backlog_.pop_front();
    release(step(next));
  }
}

void StepLoop::drain() {
  drain(kMostStepsToRest);
  if (has_backlog()) throw expr::Error{"rules and devices answer each other without end"};
}

engine::Verdict StepLoop::play(const engine::Input& input) {
  const engine::Outcome& outcome = step(input);
  engine::Verdict verdict = outcome.verdict;
  release(outcome);
  drain();
  return verdict;
}

void StepLoop::drop_from_backlog(const std::function<bool(const engine::Input&)>& is_dropped) {
  std::erase_if(backlog_, [&](const Waiting& each) { return is_dropped(each.input); });
}

void StepLoop::cut_runaway_backlog() {
  if (backlog_.size() <= kLongestBacklog) return;
  const auto is_echo = [](const Waiting& each) {
    return each.is_answer && std::holds_alternative<engine::input::Report>(each.input);
  };
  if (static_cast<std::size_t>(std::ranges::count_if(backlog_, is_echo)) <= kLongestBacklog + stepped().entity_count())
    return;
  std::erase_if(backlog_, is_echo);
  enqueue(engine::input::Alert{"backlog",
                               "rules and devices set each other off again and again; more than 10,000 reports "
                               "were waiting, and were dropped"});
}

engine::input::Report echo_of(const std::string& id, const expr::Value& setting, const expr::Value& state) {
  expr::Value attributes = expr::working_copy(setting);
  const expr::Value asked = attributes.as_object().erase("state");
  return {{{id, engine::Reading::Kind::live, asked.is_null() ? state : asked, expr::freeze(std::move(attributes))}}};
}

}  // namespace lamplighter::driver
