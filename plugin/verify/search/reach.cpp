#include "verify/search/reach.hpp"

namespace lamplighter::verify {
namespace {

using Names = std::set<std::uint64_t>;
/// For each countdown of a state, from 1: its number among those that are watched, or kUnwatched.
using Numbering = std::vector<std::uint8_t>;

constexpr std::uint8_t kUnwatched = UINT8_MAX;
constexpr std::size_t kMostStates = 2'000'000;
constexpr int kMostFalseWays = 100;

Numbering numbering_of(const Automaton::State& state, const Names& watched) {
  Numbering numbers{0};
  std::uint8_t count = 0;
  for (const std::uint64_t name : state.names) numbers.push_back(watched.contains(name) ? ++count : kUnwatched);
  return numbers;
}

/// What is left of a zone after an edge, and all the time that can then pass; nothing if its guard rules it out.
std::optional<Zone> follow(const Automaton& automaton, Zone zone, const Numbering& from, const Automaton::Edge& edge,
                           const Numbering& to) {
  const Automaton::Timing& timing = automaton.timing(edge.timing);
  for (const auto& [later, sooner, is_strict, most] : timing.guard) {
    if (from[later] != kUnwatched && from[sooner] != kUnwatched &&
        !zone.constrain({from[later], from[sooner], is_strict, most}))
      return std::nullopt;
  }
  std::vector<Countdown> countdowns;
  for (std::size_t at = 0; at < timing.countdowns.size(); ++at) {
    const auto& [earlier, least, most] = timing.countdowns[at];
    if (to[at + 1] != kUnwatched) countdowns.push_back({from[earlier], least, most});
  }
  zone = zone.with(countdowns);
  // The guards of the edges keep it from running past a deadline.
  if (!automaton.state(edge.target).is_urgent) zone.elapse();
  return zone;
}

bool can_be_timed(const Automaton& automaton, std::span<const Leg> way, const Names& watched) {
  std::optional<Zone> zone = Zone{};
  for (const Leg& leg : way) {
    if (zone)
      zone = follow(automaton, *zone, numbering_of(automaton.state(leg.from), watched), leg.edge,
                    numbering_of(automaton.state(leg.edge.target), watched));
  }
  return zone.has_value();
}

/// Adds as few names as rule a way out. Returns false if none do.
bool rule_out(const Automaton& automaton, std::span<const Leg> way, Names& watched) {
  Names all = watched;
  for (const Leg& leg : way) all.insert(automaton.state(leg.from).names.begin(), automaton.state(leg.from).names.end());
  if (can_be_timed(automaton, way, all)) return false;
  for (const std::uint64_t name : Names{all}) {
    if (watched.contains(name)) continue;
    all.erase(name);
    if (can_be_timed(automaton, way, all)) all.insert(name);
  }
  watched = std::move(all);
  return true;
}

class Search {
 public:
  enum class End : std::uint8_t { reached, exhausted, refined, out_of_time };

  Search(Automaton& automaton, Names& watched) : automaton_{automaton}, watched_{watched} {}

  /// `judge` is shown each way to the goal that can be timed, and says whether to stop.
  End run(const HasTime& has_time, const std::function<bool(std::span<const Leg>)>& judge) {
    visits_.push_back({});
    for (std::uint32_t at = 0; at < visits_.size(); ++at) {
      if (visits_[at].is_covered) continue;
      const std::uint32_t state = visits_[at].leg.edge.target;
      const std::vector<Automaton::Edge>* edges = automaton_.edges_of(state, has_time);
      if (edges == nullptr || !has_time() || automaton_.size() > kMostStates || visits_.size() > 4 * kMostStates)
        return End::out_of_time;
      for (const Automaton::Edge& edge : *edges) {
        std::optional<Zone> zone = follow(automaton_, visits_[at].zone, numbering(state), edge, numbering(edge.target));
        if (!zone) continue;
        if (edge.target != Automaton::kGoal) {
          add({std::move(*zone), at, {state, edge}});
          continue;
        }
        const std::vector<Leg> way = way_to(at, {state, edge});
        if (rule_out(automaton_, way, watched_)) return End::refined;
        if (judge(way)) return End::reached;
      }
    }
    return End::exhausted;
  }

  [[nodiscard]] std::size_t states() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(known_, [](const Known& each) { return !each.visits.empty(); }));
  }

 private:
  struct Visit {
    Zone zone;
    std::uint32_t parent = 0;
    Leg leg = {};
    /// A later one has all its times, and more.
    bool is_covered = false;
  };
  struct Known {
    Numbering numbering;
    std::vector<std::uint32_t> visits;
  };

  const Numbering& numbering(std::uint32_t state) {
    if (known_.size() < automaton_.size()) known_.resize(automaton_.size());
    Numbering& own = known_[state].numbering;
    if (own.empty()) own = numbering_of(automaton_.state(state), watched_);
    return own;
  }

  void add(Visit visit) {
    std::vector<std::uint32_t>& others = known_[visit.leg.edge.target].visits;
    if (std::ranges::any_of(others, [&](std::uint32_t each) { return visits_[each].zone.includes(visit.zone); }))
      return;
    std::erase_if(
        others, [&](std::uint32_t each) { return visits_[each].is_covered = visit.zone.includes(visits_[each].zone); });
    others.push_back(static_cast<std::uint32_t>(visits_.size()));
    visits_.push_back(std::move(visit));
  }

  [[nodiscard]] std::vector<Leg> way_to(std::uint32_t visit, const Leg& last) const {
    std::vector<Leg> way{last};
    for (; visit != 0; visit = visits_[visit].parent) way.push_back(visits_[visit].leg);
    std::ranges::reverse(way);
    return way;
  }

  Automaton& automaton_;
  Names& watched_;
  std::deque<Visit> visits_;
  std::deque<Known> known_;
};

}  // namespace

Reach reach(Automaton& automaton, const Calendar& calendar, Names& watched, const HasTime& has_time,
            const std::function<bool(const Path&)>& accept) {
  while (true) {
    int false_ways = 0;
    Search search{automaton, watched};
    const Search::End end = search.run(has_time, [&](std::span<const Leg> way) {
      return find_times(automaton, calendar, way, accept) || ++false_ways == kMostFalseWays;
    });
    if (end == Search::End::refined) continue;
    Reach result{Reach::Kind::reached, search.states(), automaton.doubts()};
    if (end == Search::End::reached && false_ways < kMostFalseWays) return result;
    if (false_ways > 0) result.doubts.insert("ways to break it that were found, but could not be made to happen");
    result.kind = end == Search::End::out_of_time ? Reach::Kind::out_of_time
                  : result.doubts.empty()         ? Reach::Kind::unreachable
                                                  : Reach::Kind::unsure;
    return result;
  }
}

}  // namespace lamplighter::verify
