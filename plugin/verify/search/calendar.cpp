#include "verify/search/calendar.hpp"

#include "expr/time/time_text.hpp"

namespace lamplighter::verify {
namespace {

using expr::kDay;

/// After so long, dates fall on the same weekdays again.
constexpr std::int64_t kDaysOfCycle = (28 * 365) + 7;
constexpr std::size_t kMostEdges = 300'000;
constexpr std::size_t kMostPhases = 500;

/// Whether a timetable does the same on any two days that are so far apart, but for changes of the clocks.
bool repeats_after(const config::Schedule& schedule, std::int64_t first, std::int64_t days) {
  if (schedule.goes_by_sun() || !schedule.moments.empty() ||
      (schedule.period > 0 && (days * kDay) % schedule.period != 0))
    return false;
  const auto runs_on = [&](std::int64_t day) {
    return schedule.days.passes(day) && (schedule.cron == nullptr || schedule.cron->runs_on(day));
  };
  for (std::int64_t day = first; day < first + kDaysOfCycle; ++day) {
    if (runs_on(day) != runs_on(day + days)) return false;
  }
  return true;
}

/// kNever if there is none up to `limit`.
Millis next_edge(const Timetable& timetable, Millis after, Millis limit) {
  if (!timetable.is_window) return timetable.schedule.next_after(after);
  const auto [was_open, first] = timetable.schedule.window_at(after);
  for (Millis edge = first; edge <= limit;) {
    const auto [is_open, changes] = timetable.schedule.window_at(edge);
    if (is_open != was_open) return edge;
    edge = changes;
  }
  return kNever;
}

}  // namespace

struct Calendar::Edge {
  Millis at = 0;
  /// For each timetable: whether it falls due then, or is open from then on.
  std::vector<bool> marks;
};

Calendar::Calendar(const House& house, std::vector<Timetable> timetables)
    : house_{house},
      timetables_{std::move(timetables)},
      usual_start_{expr::parse_date_time("2027-01-13 12:00", house.zone).value_or(0)} {
  const auto all_repeat_after = [&](std::int64_t days) {
    return std::ranges::all_of(timetables_, [&](const Timetable& each) {
      return repeats_after(each.schedule, house.zone.day_at(usual_start_) - 400, days);
    });
  };
  goes_by_sun_ = std::ranges::any_of(timetables_, [](const Timetable& each) { return each.schedule.goes_by_sun(); });
  const bool by_weekday = std::ranges::any_of(timetables_, [&](const Timetable& each) {
    const std::int64_t day = house.zone.day_at(usual_start_);
    const config::Schedule days{.days = each.schedule.days, .cron = each.schedule.cron};
    return repeats_after(days, day, 7) && !repeats_after(days, day, 1);
  });
  const Millis cycle = all_repeat_after(1) ? kDay : all_repeat_after(7) ? 7 * kDay : 0;
  if (cycle == 0) {
    add_stretches(edges_in(usual_start_ - (400 * kDay), usual_start_ + (kDaysOfCycle * kDay), true), by_weekday);
  } else {
    add_stretches(edges_in(usual_start_ - (2 * cycle), usual_start_ + (4 * cycle), true), by_weekday);
    for (const expr::Zone::Period& each : house.zone.periods) {
      if (each.begins > usual_start_ && each.begins < usual_start_ + (366 * kDay) && !timetables_.empty())
        add_stretches(edges_in(each.begins - (3 * cycle), each.begins + (3 * cycle), false), by_weekday);
    }
  }
  is_complete_ &= phases_.size() <= kMostPhases;
  if (!is_complete_) return;
  add_arrivals();
  measure_distances();
}

std::vector<Calendar::Edge> Calendar::edges_in(Millis from, Millis to, bool is_last) {
  std::vector<Millis> next;
  Edge edge{from};
  // One that does nothing for so long never does.
  const Millis limit = to + (kDay * 366 * 9);
  for (const Timetable& each : timetables_) {
    next.push_back(next_edge(each, from, limit));
    edge.marks.push_back(each.is_window && each.schedule.window_at(from).open);
  }
  std::vector<Edge> edges{edge};
  while (edge.at <= to && edges.size() < kMostEdges) {
    edge.at = next.empty() ? kNever : std::ranges::min(next);
    for (std::size_t at = 0; at < next.size() && edge.at != kNever; ++at) {
      const bool is_due = next[at] == edge.at;
      edge.marks[at] = timetables_[at].is_window ? edge.marks[at] != is_due : is_due;
      if (is_due) next[at] = next_edge(timetables_[at], edge.at, limit);
    }
    edges.push_back(edge);
  }
  is_complete_ &= edges.size() < kMostEdges;
  // The first is no real edge, and what came just before the second is not known.
  const auto is_too_early = [&](const Edge& each) { return each.at <= (is_last ? usual_start_ : from); };
  const auto early = std::ranges::count_if(edges, is_too_early);
  if (early > 1 || !is_last) edges.erase(edges.begin());
  return edges;
}

void Calendar::add_stretches(const std::vector<Edge>& edges, bool by_weekday) {
  const std::size_t first = stretches_.size();
  std::map<std::uint32_t, std::size_t> latest;
  for (std::size_t at = 0; at + 1 < edges.size() && phases_.size() <= kMostPhases; ++at) {
    const auto& [start, marks] = edges[at];
    const Millis length = edges[at + 1].at == kNever ? kNever : edges[at + 1].at - start;
    std::vector<Millis> key{goes_by_sun_ && length != kNever ? 0 : length,
                            by_weekday ? expr::weekday_of(house_.zone.day_at(start)) : 0};
    std::vector<Recent> recents;
    std::vector<engine::DueTime> due;
    for (std::uint32_t each = 0; each < timetables_.size(); ++each) {
      key.insert(key.end(), {static_cast<Millis>(marks[each]), static_cast<Millis>(edges[at + 1].marks[each])});
      if (timetables_[each].is_window) continue;
      if (marks[each]) {
        latest[each] = at;
        due.push_back({timetables_[each].timing, start});
      }
      if (!latest.contains(each) || start - edges[latest[each]].at > timetables_[each].late) continue;
      recents.push_back({each, start - edges[latest[each]].at, at - latest[each]});
      key.insert(key.end(), {-1, static_cast<Millis>(recents.back().back), goes_by_sun_ ? 0 : recents.back().age});
    }
    const PhaseId id = phase_ids_.try_emplace(std::move(key), static_cast<PhaseId>(phases_.size())).first->second;
    if (id == phases_.size()) {
      phases_.emplace_back();
      recents_.emplace_back();
      short_outages_.emplace_back();
    }
    Phase& phase = phases_[id];
    for (const Recent& each : recents) {
      for (std::size_t back = 1; back <= each.back; ++back)
        short_outages_[id].emplace(back, stretches_[first + at - back].phase);
    }
    if (length > phase.longest) {
      phase = {start, phase.shortest, length, std::move(due), std::move(phase.next)};
      recents_[id] = std::move(recents);
    }
    phase.shortest = std::min(phase.shortest, length);
    if (at > 0) phases_[stretches_.back().phase].next.insert(id);
    stretches_.push_back({start, edges[at + 1].at, id});
  }
}

void Calendar::add_arrivals() {
  for (PhaseId id = 0; id < phases_.size() && !timetables_.empty(); ++id) {
    const Phase& phase = phases_[id];
    const Millis length = std::min(phase.longest, 366 * kDay);
    std::set<Millis> cuts{length};
    for (const Recent& each : recents_[id]) {
      const Millis late = timetables_[each.timetable].late;
      for (const Millis limit : {late, engine::kGuardedLife, expr::kMinute, 15 * expr::kMinute}) {
        if (limit <= late && limit >= each.age) cuts.insert(std::min(limit - each.age + 1, length));
      }
    }
    std::set<std::pair<std::size_t, PhaseId>> outages = short_outages_[id];
    outages.emplace(SIZE_MAX, kNone);
    for (Millis earliest = 0; const Millis cut : cuts) {
      for (const auto& [back, from] : outages) {
        Arrival arrival{id, earliest, cut - 1, phase.start + ((earliest + cut) / 2), {}, from};
        for (const Recent& each : recents_[id]) {
          if (each.back < back && each.age + earliest <= timetables_[each.timetable].late)
            arrival.missed.push_back({timetables_[each.timetable].timing, phase.start - each.age});
        }
        arrivals_.push_back(std::move(arrival));
      }
      earliest = cut;
    }
  }
}

void Calendar::measure_distances() {
  for (Phase& from : phases_) {
    from.distances.assign(phases_.size(), kNever);
    std::set<std::pair<Millis, PhaseId>> open;
    for (const PhaseId each : from.next) open.emplace(0, each);
    while (!open.empty()) {
      const auto [distance, id] = open.extract(open.begin()).value();
      if (from.distances[id] != kNever) continue;
      from.distances[id] = distance;
      for (const PhaseId each : phases_[id].next) open.emplace(distance + phases_[id].shortest, each);
    }
  }
}

Calendar::PhaseId Calendar::usual_phase() const {
  const auto found = std::ranges::find_if(stretches_, [&](const Stretch& each) { return each.end > usual_start_; });
  return found == stretches_.end() ? 0 : found->phase;
}

Millis Calendar::latest_before(const config::Timing& timing, Millis wall) const {
  const Timetable& own = *std::ranges::find(timetables_, &timing, &Timetable::timing);
  Millis latest = kNever;
  for (Millis next = own.schedule.next_after(wall - own.late - 1); next <= wall; next = own.schedule.next_after(next))
    latest = next;
  return latest;
}

Millis Calendar::next_window_edge(Millis wall) const {
  Millis next = kNever;
  for (const Timetable& each : timetables_) {
    if (each.is_window) next = std::min(next, next_edge(each, wall, wall + (366 * kDay)));
  }
  return next;
}

}  // namespace lamplighter::verify
