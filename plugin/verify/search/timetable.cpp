#include "verify/search/timetable.hpp"

namespace lamplighter::verify {
namespace {

constexpr int kMostDates = 8;

/// Unknown times, with bounds on their differences. Number 0 is the start of 1970.
class Equations {
 public:
  /// One of the unknowns, and so much more.
  struct Time {
    std::size_t unknown = 0;
    Millis more = 0;
  };

  Time add_unknown() { return {count_++}; }
  /// That `later - sooner <= most`.
  void bound(Time later, Time sooner, Millis most) {
    bounds_.push_back({later.unknown, sooner.unknown, most - later.more + sooner.more});
  }
  void between(Time time, Time base, Millis least, Millis most) {
    bound(base, time, -least);
    if (most != kNever) bound(time, base, most);
  }

  /// The earliest times that fit, by the method of Bellman and Ford; nothing if there are none.
  [[nodiscard]] std::optional<std::vector<Millis>> solve() const {
    std::vector<Millis> times(count_);
    for (std::size_t pass = 0; pass <= count_ && times[0] == 0; ++pass) {
      bool has_moved = false;
      for (const auto& [later, sooner, most] : bounds_) {
        has_moved |= times[sooner] < times[later] - most;
        times[sooner] = std::max(times[sooner], times[later] - most);
      }
      if (!has_moved) return times;
    }
    return std::nullopt;
  }

 private:
  struct Bound {
    std::size_t later = 0;
    std::size_t sooner = 0;
    Millis most = 0;
  };

  std::size_t count_ = 1;
  std::vector<Bound> bounds_;
};

/// How to choose among the times that fit.
struct Taste {
  /// What "sooner" comes to, at the least.
  Millis margin = 0;
  /// How long a device takes to answer, at the least.
  Millis lag = 0;
};

class Planner {
 public:
  Planner(Automaton& automaton, const Calendar& calendar, std::span<const Leg> way)
      : automaton_{automaton}, calendar_{calendar}, way_{way} {
    for (const Leg& each : way) moves_.push_back(automaton.move_of(each.from, each.edge));
  }

  /// The stretch that each move ends in, if the calendar can go that way from `first`.
  [[nodiscard]] std::optional<std::vector<std::size_t>> stretches_from(std::size_t first) const {
    const std::vector<Calendar::Stretch>& all = calendar_.stretches();
    std::vector<std::size_t> found;
    std::size_t at = first;
    for (const Move& move : moves_) {
      const bool moves_on =
          (move.kind == Move::Kind::wait || move.kind == Move::Kind::restart) && move.subject != kNone;
      const Calendar::PhaseId wanted = move.kind == Move::Kind::begin  ? move.subject
                                       : !moves_on                     ? all[at].phase
                                       : move.kind == Move::Kind::wait ? move.subject
                                                                       : calendar_.arrivals()[move.subject].phase;
      at += moves_on ? 1 : 0;
      while (moves_on && move.kind == Move::Kind::restart && at < all.size() && all[at].phase != wanted) ++at;
      if (at == all.size() || all[at].phase != wanted ||
          (moves_on && move.kind == Move::Kind::wait && all[at].start != all[at - 1].end))
        return std::nullopt;
      found.push_back(at);
    }
    return found;
  }

  static Millis least_before(const Move& move, Taste taste) {
    if (move.kind == Move::Kind::answer) return taste.lag;
    return move.is_long ? engine::kGuardedLife + taste.margin : 0;
  }

  [[nodiscard]] std::optional<Path> plan(const std::vector<std::size_t>& stretches, Taste taste,
                                         Millis earliest) const {
    Equations equations;
    std::vector<Equations::Time> times;
    std::vector<Equations::Time> deadlines;
    for (std::size_t at = 0; at < way_.size(); ++at) {
      const Equations::Time now = equations.add_unknown();
      const Automaton::Timing& timing = automaton_.timing(way_[at].edge.timing);
      const Calendar::Stretch& stretch = calendar_.stretches()[stretches[at]];
      const Move& move = moves_[at];
      equations.between(now, at == 0 ? Equations::Time{} : times.back(), at == 0 ? earliest : least_before(move, taste),
                        at > 0 && automaton_.state(way_[at].from).is_urgent ? 0 : kNever);
      equations.between(now, {}, stretch.start, stretch.end == kNever ? kNever : stretch.end - 1);
      if (move.kind == Move::Kind::restart && move.subject != kNone) {
        const Calendar::Arrival& arrival = calendar_.arrivals()[move.subject];
        equations.between(now, {0, stretch.start}, arrival.earliest == 0 ? 0 : arrival.earliest - 1 + taste.margin,
                          arrival.latest);
      }
      const auto time_of = [&](std::size_t number) { return number == 0 ? now : deadlines[number - 1]; };
      for (const auto& [later, sooner, is_strict, most] : timing.guard)
        equations.bound(time_of(later), time_of(sooner), most - (is_strict ? taste.margin : 0));
      std::vector<Equations::Time> next;
      for (const auto& [earlier, least_left, most_left] : timing.countdowns) {
        const bool ends_phase = automaton_.state(way_[at].edge.target).names[next.size()] == Situation::kPhaseEnd;
        next.push_back(ends_phase     ? Equations::Time{0, stretch.end}
                       : earlier != 0 ? time_of(earlier)
                                      : equations.add_unknown());
        if (!ends_phase && earlier == 0) equations.between(next.back(), now, least_left, most_left);
      }
      deadlines = std::move(next);
      times.push_back(now);
    }
    const std::optional<std::vector<Millis>> solved = equations.solve();
    return solved ? std::optional{path_at(times, *solved)} : std::nullopt;
  }

 private:
  [[nodiscard]] Path path_at(const std::vector<Equations::Time>& times, const std::vector<Millis>& solved) const {
    Path path;
    for (std::size_t at = 0; at < way_.size(); ++at) {
      const Millis wall = solved[times[at].unknown];
      const Move& move = moves_[at];
      const bool takes_time =
          move.kind == Move::Kind::restart && (move.due != 0 || move.subject != kNone || move.is_long);
      path.push_back({wall, move, takes_time ? wall - path.back().wall : 0});
    }
    return path;
  }

  Automaton& automaton_;
  const Calendar& calendar_;
  std::span<const Leg> way_;
  std::vector<Move> moves_;
};

}  // namespace

bool find_times(Automaton& automaton, const Calendar& calendar, std::span<const Leg> way,
                const std::function<bool(const Path&)>& accept) {
  const Planner planner{automaton, calendar, way};
  int dates = 0;
  for (std::size_t first = 0; first < calendar.stretches().size() && dates < kMostDates; ++first) {
    const Calendar::Stretch& stretch = calendar.stretches()[first];
    const auto stretches = stretch.end > calendar.usual_start() ? planner.stretches_from(first) : std::nullopt;
    if (!stretches) continue;
    bool has_times = false;
    for (const Taste taste : {Taste{expr::kSecond, 0}, Taste{expr::kSecond, expr::kSecond}, Taste{1, 0}}) {
      std::optional<Path> path = planner.plan(*stretches, taste, calendar.usual_start());
      if (!path) path = planner.plan(*stretches, taste, 0);
      if (path && accept(*path)) return true;
      has_times |= path.has_value();
    }
    dates += has_times ? 1 : 0;
  }
  return false;
}

}  // namespace lamplighter::verify
