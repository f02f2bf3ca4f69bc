#include "engine/conditions/schedules.hpp"

#include <algorithm>

#include "expr/time/time_text.hpp"

namespace lamplighter::engine {
namespace {

using config::kUsualLateness;

/// A clock that is set back by more than this was simply wrong, and what it "ran" does not count.
constexpr Millis kLongestSetBack = expr::kDay;

}  // namespace

std::optional<config::Schedule> schedule_of(Evaluation& evaluation, const config::Timing& timing, Timed what) {
  const Evaluator& in = evaluation.in;
  std::optional<config::Schedule> schedule =
      config::schedule_of(in.house, timing, what, [&](const config::Field& field) { return evaluation.data(field); });
  // The hub may yet say where the house is.
  if (schedule && in.startup.is_starting() && !in.house.location && schedule->goes_by_sun()) return std::nullopt;
  return schedule;
}

/// `since` is the wall time up to which occurrences have been dealt with; the one mark is the next.
std::optional<Millis> take_due_time(Evaluation& evaluation, const config::Event& event, Memory& memory) {
  if (evaluation.in.startup.is_starting() || !evaluation.in.clock.is_set()) return std::nullopt;
  const config::Timing& timing = *event.timing;
  const Millis wall = evaluation.in.clock.wall();
  const auto plan = [&](Millis next) {
    memory.marks = {next};
    // With nothing in sight, look again in a year: a date may be further off than the search goes.
    evaluation.wake_at(evaluation.in.clock.elapsed_at(next == kNever ? wall + (365 * expr::kDay) : next));
  };
  const bool is_fixed =
      timing.filter && timing.offset.is_constant() && std::ranges::all_of(timing.times, &config::Field::is_constant);
  if (is_fixed && !evaluation.in.step.turn().replans && !memory.marks.empty() && memory.marks[0] > wall &&
      memory.marks[0] != kNever) {
    plan(memory.marks[0]);
    return std::nullopt;
  }
  const std::optional<config::Schedule> schedule =
      schedule_of(evaluation, timing, event.kind == config::Event::Kind::every ? Timed::period : Timed::times);
  if (!schedule) return std::nullopt;
  const bool keeps_beating = schedule->period > 0 && schedule->period <= expr::kHour;
  if (memory.since > wall + (keeps_beating ? 0 : kLongestSetBack)) memory.since = wall;
  // A schedule that is new, or has been changed, owes nothing for the past.
  if (memory.marks.empty() || schedule->next_after(memory.since) != memory.marks[0])
    memory.since = std::max(memory.since, wall);

  const Millis late = timing.late.is_given() ? std::max(evaluation.duration(timing.late), expr::kSecond)
                                             : std::max(schedule->period, kUsualLateness);
  std::optional<Millis> latest;
  Millis next = schedule->next_after(memory.since);
  if (const Millis first = next; next <= wall) {
    const Millis reach =
        schedule->period > 0 ? std::min(late, schedule->period + expr::kHour * (keeps_beating ? 0 : 1)) : late;
    for (next = schedule->next_after(std::max(memory.since, wall - reach - 1)); next <= wall;
         next = schedule->next_after(next))
      latest = next;
    if (latest && !evaluation.is_due(evaluation.in.clock.elapsed_at(*latest))) return std::nullopt;
    if (!latest && evaluation.evidence != nullptr) evaluation.evidence->misses.push_back({event.place, first, late});
    // Whoever gives a `late` has said how late it may be.
    if (latest && evaluation.in.step.origin() == Origin::late && evaluation.in.step.is_timer() &&
        (timing.late.is_given() || wall - *latest <= kUsualLateness))
      evaluation.in.step.set_origin(Origin::live);
    memory.since = wall;
  } else if (next == kNever && wall - memory.since > 300 * expr::kDay) {
    // The search goes only so far, so its start must move on.
    memory.since = wall;
    next = schedule->next_after(wall);
  }
  plan(next);
  return latest;
}

}  // namespace lamplighter::engine
