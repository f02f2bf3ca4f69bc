#include "verify/search/outages.hpp"

#include <algorithm>
#include <numeric>

namespace lamplighter::verify {
namespace {

constexpr Millis kBeyondAll = 100 * expr::kDay;

class Outages {
 public:
  Outages(std::span<const engine::Deadline> deadlines, bool has_guards, std::vector<Millis> limits, Move base,
          std::vector<Constraint> guard, const GuardedVisitor& visit)
      : deadlines_{deadlines},
        has_guards_{has_guards},
        times_{std::move(limits)},
        move_{std::move(base)},
        guard_{std::move(guard)},
        visit_{visit},
        order_(deadlines.size()) {
    move_.lateness.assign(deadlines.size(), 0);
    for (const engine::Deadline& each : deadlines) {
      if (each.too_late > 0) limits_.push_back(each.too_late);
    }
    // Those that have a limit are placed first, so that the others cannot take their room.
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_partition(order_, [&](std::size_t at) { return deadlines[at].too_late > 0; });
  }

  bool place(std::size_t position) {
    if (position == order_.size()) return finish();
    const std::size_t at = order_[position];
    if (!place(position + 1)) return false;
    move_.due |= 1U << at;
    bool goes_on = true;
    for (const Millis lateness : deadlines_[at].wakes ? places_for(deadlines_[at]) : std::vector<Millis>{1}) {
      move_.lateness[at] = lateness;
      if (deadlines_[at].wakes) times_.push_back(lateness);
      goes_on = goes_on && place(position + 1);
      if (deadlines_[at].wakes) times_.pop_back();
    }
    move_.due &= ~(1U << at);
    return goes_on;
  }

 private:
  /// With each that has been placed, and between each two of those or of the limits.
  [[nodiscard]] std::vector<Millis> places_for(const engine::Deadline& deadline) const {
    std::set<Millis> marks{times_.begin(), times_.end()};
    std::vector<Millis> places{marks.begin(), marks.end()};
    if (deadline.too_late > 0) marks.insert(limits_.begin(), limits_.end());
    if (has_guards_) marks.insert(engine::kGuardedLife);
    marks.insert(kBeyondAll);
    for (Millis below = 0; const Millis mark : marks) {
      if (mark > below + 1) places.push_back(std::midpoint(below, mark));
      below = mark;
    }
    return places;
  }

  /// A start may take a while, in which a deadline grows later still.
  static void add_limit(std::vector<Constraint>& guard, std::uint8_t number, Millis lateness, Millis limit) {
    guard.push_back(lateness > limit ? Constraint{number, 0, true, engine::kCatchUp - limit}
                                     : Constraint{0, number, false, limit});
  }

  bool finish() {
    std::vector<Constraint> guard = guard_;
    for (std::size_t at = 0; at < deadlines_.size(); ++at) {
      const auto number = static_cast<std::uint8_t>(at + 1);
      const bool is_due = ((move_.due >> at) & 1U) != 0;
      guard.push_back(is_due ? Constraint{number, 0} : Constraint{0, number, true});
      if (!is_due || !deadlines_[at].wakes) continue;
      if (deadlines_[at].too_late > 0) add_limit(guard, number, move_.lateness[at], deadlines_[at].too_late);
      if (has_guards_) add_limit(guard, number, move_.lateness[at], engine::kGuardedLife);
      for (std::size_t other = 0; other < deadlines_.size(); ++other) {
        const bool is_rival = other != at && ((move_.due >> other) & 1U) != 0 && deadlines_[other].wakes;
        if (is_rival && move_.lateness[at] >= move_.lateness[other])
          guard.push_back({number, static_cast<std::uint8_t>(other + 1), move_.lateness[at] > move_.lateness[other]});
      }
    }
    return visit_(move_, guard);
  }

  std::span<const engine::Deadline> deadlines_;
  bool has_guards_;
  /// How late each is that has been placed.
  std::vector<Millis> times_;
  std::vector<Millis> limits_;
  Move move_;
  std::vector<Constraint> guard_;
  const GuardedVisitor& visit_;
  std::vector<std::size_t> order_;
};

}  // namespace

bool for_each_outage(std::span<const engine::Deadline> deadlines, bool has_guards, std::vector<Millis> limits,
                     Move base, std::vector<Constraint> guard, const GuardedVisitor& visit) {
  return Outages{deadlines, has_guards, std::move(limits), std::move(base), std::move(guard), visit}.place(0);
}

}  // namespace lamplighter::verify
