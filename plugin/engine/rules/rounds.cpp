#include "engine/rules/rounds.hpp"

namespace lamplighter::engine {
namespace {

/// Bindings, constraints and named conditions can answer each other before any rule is evaluated.
constexpr int kMostFollowUps = 100;
/// Each rule has its own budget. This one is for loops that run no rule's reaction.
constexpr int kMostRounds = 100'000;

}  // namespace

void Rounds::play_step(const std::function<void()>& begin) {
  while (true) {
    if (may_refuse_) undo_.open();
    step_.begin_attempt();
    tracer_.begin_attempt();
    begin();
    settle();
    undo_.close(step_.is_refused());
    if (!step_.is_refused()) break;
    step_.roll_back();
    scheduler_.clear_agenda();
  }
  constraints_.review_invariants();
  for (Refusal& refusal : step_.take_refusals()) pass_on(refusal);
}

void Rounds::pass_on(Refusal& refusal) {
  runs_.note_firing(refusal.rule);
  for (Effect& message : refusal.messages) {
    if (auto* outgoing = std::get_if<Outgoing>(&message)) {
      outgoing->note = kNone;
      alerts_.post_message(expr::to_text(outgoing->fields["message"]));
    }
    step_.emit(std::move(message));
  }
}

void Rounds::settle() {
  pipeline_.release_deferred();
  for (int round = 0; !scheduler_.is_idle() && !step_.is_refused(); ++round) {
    if (round == kMostRounds) {
      alerts_.raise("loop", "a step did not come to rest in 100,000 rounds, and was cut short");
      scheduler_.drop_upcoming();
      break;
    }
    step_.begin_round();
    scheduler_.next_round();
    prepare();
    rules_.evaluate_all();
    release_buttons();
    rules_.react();
  }
  if (tracer_.is_on()) rules_.review_grounds();
  scheduler_.end_step();
}

std::uint32_t Rounds::deliver_upcoming() {
  const std::uint32_t first = scheduler_.admit_upcoming();
  for (std::uint32_t position = first; position < scheduler_.happened().size(); ++position)
    deliver(evaluator_, position);
  return first;
}

void Rounds::prepare() {
  for (int pass = 0; pass < kMostFollowUps; ++pass) {
    const std::uint32_t first = deliver_upcoming();
    derived_.refresh();
    for (std::uint32_t position = first; position < scheduler_.happened().size(); ++position) {
      deliver_to_selections(evaluator_, position);
      upkeep_.follow_up(scheduler_.happened()[position]);
      handovers_.follow(scheduler_.happened()[position]);
    }
    pipeline_.release_deferred();
    derived_.refresh();
    for (const RuleId rule : scheduler_.take_for_each_rules()) for_each_.update(rule);
    if (scheduler_.upcoming().empty()) return;
  }
  deliver_upcoming();
  alerts_.raise("loop", "bindings, groups or conditions set each other off again and again, and were stopped");
  derived_.refresh();
  scheduler_.drop_upcoming();
}

void Rounds::release_buttons() {
  for (const Occurrence& occurrence : scheduler_.happened()) {
    if (occurrence.kind == Occurrence::Kind::entity && occurrence.reported &&
        entities_.spec(occurrence.subject).is_virtual())
      entities_.release_button(occurrence.subject);
  }
}

}  // namespace lamplighter::engine
