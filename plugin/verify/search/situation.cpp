#include "verify/search/situation.hpp"

#include <bit>
#include <ranges>

#include "model/hash.hpp"
#include "verify/search/moves.hpp"

namespace lamplighter::verify {
namespace {

using engine::Deadline;

/// Longer than any duration in a house, and short enough that all places are exact as JSON numbers.
constexpr Millis kFar = Millis{1} << 42U;
constexpr std::size_t kMostDeadlines = 12;
constexpr std::uint64_t kStartEnd = 2;
constexpr std::uint64_t kErrandEnd = 3;

bool has_bit(std::uint32_t bits, std::size_t at) { return ((bits >> at) & 1U) != 0; }

}  // namespace

Situation::Situation(const Stage& stage, const Calendar& calendar, Calendar::PhaseId phase)
    : calendar_{&calendar}, world_{stage, calendar.phases()[phase].start}, phase_{phase} {
  survey({Move::Kind::begin, phase}, false, 0);
}

std::uint8_t Situation::number_of(std::uint64_t name) const {
  const auto found = std::ranges::find(deadlines_, name, &Deadline::name);
  return found == deadlines_.end() ? 0 : static_cast<std::uint8_t>(found - deadlines_.begin() + 1);
}

Countdown Situation::origin_of(const Deadline& deadline, bool is_after_outage) {
  const Millis place = world_.now().steady + deadline.left - base_;
  const auto number = static_cast<std::size_t>((place + (kFar / 2)) / kFar);
  if (number == 0) {
    const bool is_loose = deadline.longest > 0 && (is_after_outage || deadline.left != deadline.longest);
    return {0, is_loose ? 1 : deadline.left, is_loose ? deadline.longest : deadline.left};
  }
  if (number > of_engine_ || place % kFar != 0) doubt_ = "a deadline that is counted from another";
  // The end of a gap has put off the time at which a write is given up.
  if (number > of_engine_ || deadlines_[number - 1].name != deadline.name) return {0, 1, expr::kDay};
  return {static_cast<std::uint8_t>(number)};
}

void Situation::survey(const Move& move, bool was_starting, std::uint64_t ticket) {
  engine::Probe probe{world_.engine(), world_.stage().cone.scope};
  std::vector<Deadline> deadlines = probe.deadlines();
  const bool is_restart = move.kind == Move::Kind::restart;
  countdowns_.clear();
  for (std::size_t at = 0; at < deadlines.size(); ++at) {
    countdowns_.push_back(origin_of(deadlines[at], was_starting || is_restart));
    probe.move(at, kFar * static_cast<Millis>(at + 1));
  }
  const std::size_t of_engine = deadlines.size();
  const auto add = [&](std::uint64_t name, bool goes_on, Millis least, Millis most) {
    deadlines.push_back({name});
    countdowns_.push_back(goes_on ? Countdown{number_of(name)} : Countdown{0, least, most});
  };
  if (const Calendar::Phase& phase = calendar_->phases()[phase_]; phase.longest != kNever) {
    const bool is_new =
        move.kind == Move::Kind::begin || ((move.kind == Move::Kind::wait || is_restart) && move.subject != kNone);
    const Calendar::Arrival gone = !is_new || move.kind == Move::Kind::wait ? Calendar::Arrival{}
                                   : is_restart                             ? calendar_->arrivals()[move.subject]
                                                : Calendar::Arrival{.latest = phase.longest};
    add(kPhaseEnd, !is_new, std::max<Millis>(phase.shortest - gone.latest, 1), phase.longest - gone.earliest);
  }
  if (world_.view().is_starting() && !is_urgent(world_))
    add(kStartEnd, !is_restart, engine::kCatchUp, engine::kCatchUp);
  if (world_.errand())
    add(kErrandEnd, world_.errand()->ticket == ticket, config::kConfirmWithin, config::kConfirmWithin);
  if (!world_.view().is_starting()) missed_.clear();
  fingerprint_ = config::combine(probe.fingerprint() + phase_, world_.fingerprint());
  for (const auto& [timing, wall] : missed_)
    fingerprint_ = config::combine(fingerprint_ + std::bit_cast<std::uintptr_t>(timing),
                                   static_cast<std::uint64_t>(world_.now().wall - wall));
  has_guards_ = probe.has_guards();
  if (!probe.is_complete()) doubt_ = "a device that takes time to travel";
  if (deadlines.size() > kMostDeadlines) doubt_ = "more than 12 timers at once";
  base_ = world_.now().steady;
  of_engine_ = of_engine;
  deadlines_ = std::move(deadlines);
}

void Situation::wait(const Move& move) {
  // Only what falls due after the start goes on before its end.
  if (world_.view().is_starting()) {
    const Millis wall = world_.now().wall;
    world_.skip(1);
    world_.set_wall(wall);
    engine::Probe::set_wall(world_.engine(), world_.now());
  }
  engine::Probe probe{world_.engine(), world_.stage().cone.scope};
  for (std::size_t at = 0; at < deadlines_.size(); ++at) {
    if (!has_bit(move.due, at)) continue;
    if (at < of_engine_) probe.move(at, deadlines_[at].wakes ? 0 : -1);
    if (deadlines_[at].name == kStartEnd) probe.end_start();
  }
  if (move.subject != kNone) {
    const Calendar::Phase& phase = calendar_->phases()[phase_ = move.subject];
    // Some may still be waiting for the end of a start.
    const auto comes_again = [&](const engine::DueTime& each) {
      return std::ranges::count(phase.due, each.timing, &engine::DueTime::timing) > 0;
    };
    std::erase_if(missed_, comes_again);
    for (engine::DueTime& each : missed_) each.wall = calendar_->latest_before(*each.timing, phase.start);
    std::erase_if(missed_, [](const engine::DueTime& each) { return each.wall == kNever; });
    missed_.insert(missed_.end(), phase.due.begin(), phase.due.end());
    world_.set_wall(phase.start);
    engine::Probe::set_wall(world_.engine(), world_.now());
    probe.set_calendar(missed_, phase.start);
  }
  world_.tick();
}

void Situation::restart(const Move& move) {
  const Millis down = move.is_long ? engine::kGuardedLife + 1 : 0;
  Millis wall = world_.now().wall;
  if (move.subject != kNone) {
    const Calendar::Arrival& arrival = calendar_->arrivals()[move.subject];
    phase_ = arrival.phase;
    missed_ = arrival.missed;
    wall = arrival.wall;
  }
  world_.set_wall(wall - down);
  engine::Probe::set_wall(world_.engine(), world_.now());
  engine::Probe probe{world_.engine(), world_.stage().cone.scope};
  for (std::size_t at = 0; at < of_engine_; ++at) {
    if (has_bit(move.due, at)) probe.move(at, down - move.lateness[at]);
  }
  probe.set_calendar(missed_, wall);
  world_.make(move, down);
}

void Situation::make(const Move& move) {
  const bool was_starting = world_.view().is_starting();
  const std::uint64_t ticket = world_.errand() ? world_.errand()->ticket : 0;
  if (move.kind == Move::Kind::wait) {
    wait(move);
  } else if (move.kind == Move::Kind::restart) {
    const auto is_measured = [&](std::size_t at) { return has_bit(move.due, at) && deadlines_[at].measures_lateness; };
    if (std::ranges::any_of(std::views::iota(std::size_t{0}, of_engine_), is_measured))
      doubt_ = "an outage in the middle of a fade";
    restart(move);
  } else {
    world_.make(move);
  }
  survey(move, was_starting, ticket);
}

/// Those that wake nothing are moved on first, each by itself.
std::vector<Constraint> Situation::guard_for(std::uint32_t due) const {
  std::vector<Constraint> guard;
  const bool is_lapse = due != 0 && !deadlines_[static_cast<std::size_t>(std::countr_zero(due))].wakes;
  for (std::size_t at = 0; at < deadlines_.size(); ++at) {
    const auto number = static_cast<std::uint8_t>(at + 1);
    guard.push_back({0, number, !is_lapse && !has_bit(due, at)});
    if (has_bit(due, at)) guard.push_back({number, 0});
  }
  return guard;
}

/// What is merely late comes before its time is up.
bool Situation::can_end_wait(const Deadline& deadline) const {
  const std::uint32_t input = deadline.confirms == kNone ? kNone : world_.stage().input_of[deadline.confirms];
  return deadline.name != kErrandEnd && (input == kNone || world_.device(input).command.is_null());
}

bool Situation::waits(const GuardedVisitor& visit) const {
  std::uint32_t waking = 0;
  for (std::size_t at = 0; at < deadlines_.size(); ++at) {
    if (!deadlines_[at].wakes && !visit({.due = 1U << at}, guard_for(1U << at))) return false;
    if (deadlines_[at].wakes && can_end_wait(deadlines_[at])) waking |= 1U << at;
  }
  const std::uint8_t phase_end = number_of(kPhaseEnd);
  for (std::uint32_t due = (0 - waking) & waking; due != 0; due = (due - waking) & waking) {
    const bool ends_phase = phase_end != 0 && has_bit(due, phase_end - 1U);
    for (const Calendar::PhaseId next : ends_phase ? calendar_->phases()[phase_].next : std::set{kNone}) {
      if (!visit({.subject = next, .due = due}, guard_for(due))) return false;
    }
  }
  return true;
}

bool Situation::restarts(const GuardedVisitor& visit) const {
  const Weather weather = world_.stage().weather;
  if (weather == Weather::calm || world_.view().is_starting() || world_.owes_answers()) return true;
  if (weather < Weather::outages) return visit({Move::Kind::restart}, guard_for(0));
  const std::span own = std::span{deadlines_}.first(of_engine_);
  const std::uint8_t phase_end = number_of(kPhaseEnd);
  for (const bool is_long : {false, true}) {
    if (is_long && !has_guards_) break;
    Move move{.kind = Move::Kind::restart, .is_long = is_long};
    if (!for_each_outage(own, has_guards_, {}, move,
                         phase_end == 0 ? std::vector<Constraint>{} : std::vector<Constraint>{{0, phase_end, true}},
                         visit))
      return false;
    for (move.subject = 0; phase_end != 0 && move.subject < calendar_->arrivals().size(); ++move.subject) {
      const Calendar::Arrival& arrival = calendar_->arrivals()[move.subject];
      const Millis distance = calendar_->phases()[phase_].distances[arrival.phase];
      if (distance == kNever || (arrival.from != kNone && arrival.from != phase_)) continue;
      std::vector<Millis> times;
      times.reserve(arrival.missed.size());
      for (const engine::DueTime& each : arrival.missed) times.push_back(arrival.wall - each.wall);
      if (!for_each_outage(own, has_guards_, std::move(times), move,
                           {{phase_end, 0, false, -distance - arrival.earliest}}, visit))
        return false;
    }
  }
  return true;
}

double Situation::outages() const {
  if (world_.view().is_starting() || world_.owes_answers()) return 0;
  double count = (has_guards_ ? 4 : 1) * static_cast<double>(1 + calendar_->arrivals().size());
  for (double placed = 0; const Deadline& each : std::span{deadlines_}.first(of_engine_))
    count *= each.wakes ? (each.too_late > 0 ? 3 : 2) + (1.3 * placed++) : 2;
  return count;
}

bool Situation::for_each_move(const GuardedVisitor& visit) const {
  if (deadlines_.size() > kMostDeadlines) return true;
  const std::vector<Constraint> in_time = guard_for(0);
  return for_each_input(world_, [&](const Move& move) { return visit(move, in_time); }) &&
         (is_urgent(world_) || (waits(visit) && restarts(visit)));
}

}  // namespace lamplighter::verify
