#pragma once

#include "engine/probe.hpp"
#include "verify/analysis/ledger.hpp"

namespace lamplighter::verify {

/// The years to come, as a house's schedules and time windows see them. They are cut into stretches at each time that
/// one of those does something, and stretches that the house cannot tell apart are one phase.
class Calendar {
 public:
  using PhaseId = std::uint32_t;

  struct Stretch {
    Millis start = 0;
    /// kNever if nothing follows.
    Millis end = kNever;
    PhaseId phase = 0;
  };

  /// The end of an outage in which a phase has ended.
  struct Arrival {
    PhaseId phase = 0;
    /// From the phase's start.
    Millis earliest = 0;
    Millis latest = 0;
    /// A wall time that stands for all of those, and the times that the outage has swallowed.
    Millis wall = 0;
    std::vector<engine::DueTime> missed;
    /// The phase in which the outage began; kNone for any.
    PhaseId from = kNone;
  };

  struct Phase {
    /// Of a stretch that stands for it.
    Millis start = 0;
    Millis shortest = kNever;
    Millis longest = 0;
    /// The schedules that fall due at its start.
    std::vector<engine::DueTime> due;
    std::set<PhaseId> next;
    /// From its end to the start of each phase, at the least.
    std::vector<Millis> distances;
  };

  Calendar(const House& house, std::vector<Timetable> timetables);

  /// 2027-01-13 12:00, as in a scenario.
  [[nodiscard]] Millis usual_start() const { return usual_start_; }
  [[nodiscard]] PhaseId usual_phase() const;
  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  /// In order, with gaps where nothing new can come.
  [[nodiscard]] const std::vector<Stretch>& stretches() const { return stretches_; }
  [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }
  /// False if there were too many stretches to go through.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  /// The latest time of a schedule that still counts at `wall`; kNever if there is none.
  [[nodiscard]] Millis latest_before(const config::Timing& timing, Millis wall) const;
  /// The next time at which a window opens or closes, within about a year.
  [[nodiscard]] Millis next_window_edge(Millis wall) const;

 private:
  struct Edge;

  [[nodiscard]] std::vector<Edge> edges_in(Millis from, Millis to, bool is_last);
  void add_stretches(const std::vector<Edge>& edges, bool by_weekday);
  void add_arrivals();
  void measure_distances();

  /// A schedule's latest time before a stretch, while that may still count.
  struct Recent {
    std::uint32_t timetable = 0;
    Millis age = 0;
    /// How many stretches lie between.
    std::size_t back = 0;
  };

  const House& house_;
  std::vector<Timetable> timetables_;
  Millis usual_start_;
  bool goes_by_sun_ = false;
  bool is_complete_ = true;
  std::map<std::vector<Millis>, PhaseId> phase_ids_;
  std::vector<Phase> phases_;
  std::vector<std::vector<Recent>> recents_;
  /// For each phase: where an outage can begin that swallows only the times fewer than so many stretches back.
  std::vector<std::set<std::pair<std::size_t, PhaseId>>> short_outages_;
  std::vector<Stretch> stretches_;
  std::vector<Arrival> arrivals_;
};

}  // namespace lamplighter::verify
