#pragma once

#include "verify/search/outages.hpp"
#include "verify/search/world.hpp"

namespace lamplighter::verify {

/// A world in which it is left open how much time each deadline has left. Its clock stands still, and a wait moves the
/// deadlines that it ends at to the present. The others are kept far off, each at a place of its own, by which it is
/// known again after a move.
class Situation {
 public:
  /// The name of the countdown to the end of the calendar's phase.
  static constexpr std::uint64_t kPhaseEnd = 1;

  Situation(const Stage& stage, const Calendar& calendar, Calendar::PhaseId phase);

  /// Visits each move with what the countdowns must have left for it. Returns whether it got to the end.
  bool for_each_move(const GuardedVisitor& visit) const;
  /// Throws expr::Error if the house never comes to rest.
  void make(const Move& move);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  /// The engine's deadlines come first.
  [[nodiscard]] const std::vector<engine::Deadline>& deadlines() const { return deadlines_; }
  /// Where each comes from in the situation before.
  [[nodiscard]] const std::vector<Countdown>& countdowns() const { return countdowns_; }
  /// About how many different outages can begin in it.
  [[nodiscard]] double outages() const;
  /// Why its moves may not stand for all that can happen; otherwise null.
  [[nodiscard]] const char* doubt() const { return doubt_; }

 private:
  [[nodiscard]] bool waits(const GuardedVisitor& visit) const;
  [[nodiscard]] bool restarts(const GuardedVisitor& visit) const;
  [[nodiscard]] std::vector<Constraint> guard_for(std::uint32_t due) const;
  [[nodiscard]] bool can_end_wait(const engine::Deadline& deadline) const;
  [[nodiscard]] std::uint8_t number_of(std::uint64_t name) const;

  void wait(const Move& move);
  void restart(const Move& move);
  /// Finds the deadlines after a move.
  void survey(const Move& move, bool was_starting, std::uint64_t ticket);
  [[nodiscard]] Countdown origin_of(const engine::Deadline& deadline, bool is_after_outage);

  const Calendar* calendar_;
  World world_;
  Calendar::PhaseId phase_;
  /// The times of schedules that wait for the end of a start.
  std::vector<engine::DueTime> missed_;
  std::uint64_t fingerprint_ = 0;
  bool has_guards_ = false;
  const char* doubt_ = nullptr;
  /// The steady time from which the far places are counted.
  Millis base_ = 0;
  std::size_t of_engine_ = 0;
  std::vector<engine::Deadline> deadlines_;
  std::vector<Countdown> countdowns_;
};

}  // namespace lamplighter::verify
