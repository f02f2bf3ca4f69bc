#include "engine/step/step.hpp"

#include <algorithm>

namespace lamplighter::engine {

void Step::begin_call() {
  outcome_.verdict = {};
  recycle(outcome_.effects);
  outcome_.entities.clear();
  outcome_.variables.clear();
  outcome_.rules.clear();
  outcome_.echoes.clear();
  outcome_.needs_saving_now = false;
  recycle(outcome_.notes);
}

void Step::begin_reload() {
  is_reloading_ = true;
  renew_budgets();
  set_origin(Origin::load);
}

void Step::begin_attempt() {
  renew_budgets();
  attempt_ = {outcome_.effects.size(), outcome_.notes.size()};
}

void Step::begin_round() {
  ++round_;
  if (std::exchange(attempt_.has_enabled, false)) stem_from(Origin::load);
}

std::size_t Step::rules_evaluated() const {
  return static_cast<std::size_t>(std::ranges::count(budgets_, number_, &Budget::step));
}

void Step::refuse(Refusal refusal) {
  refusal.is_sweeping = retries_ >= limits_.refusals;
  attempt_.refusal = std::move(refusal);
}

void Step::roll_back() {
  outcome_.effects.resize(attempt_.effects);
  outcome_.notes.resize(attempt_.notes);
  // Without this write, the ones after it may be others.
  std::erase_if(refusals_, [&](const Refusal& earlier) { return earlier.write > attempt_.refusal->write; });
  refusals_.push_back(*std::exchange(attempt_.refusal, std::nullopt));
  ++retries_;
}

std::vector<Refusal> Step::take_refusals() {
  retries_ = 0;
  return std::exchange(refusals_, {});
}

void Step::carry_over(const Step& old, const Renumbering& renumbering) {
  std::vector<Effect> effects = old.outcome_.effects;
  std::erase_if(effects, [&](Effect& effect) {
    if (auto* command = std::get_if<Command>(&effect)) {
      *command = {renumbering.adapter(command->adapter), renumbering.entity(command->entity), command->setting};
      return command->entity == kNone;
    }
    auto* outgoing = std::get_if<Outgoing>(&effect);
    if (outgoing == nullptr) return false;
    outgoing->place = {};
    outgoing->note = kNone;
    return outgoing->adapter != kNone && (outgoing->adapter = renumbering.adapter(outgoing->adapter)) == kNone;
  });
  outcome_.effects.insert(outcome_.effects.begin(), effects.begin(), effects.end());
}

}  // namespace lamplighter::engine
