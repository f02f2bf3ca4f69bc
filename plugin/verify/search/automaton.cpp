#include "verify/search/automaton.hpp"

#include "verify/search/moves.hpp"

namespace lamplighter::verify {

namespace {

/// The restart itself, and the ways in which the hubs then come back.
constexpr double kMovesOfOutage = 12;

}  // namespace

Automaton::Automaton(const Stage& stage, const Calendar& calendar, Goal goal)
    : stage_{stage},
      calendar_{calendar},
      goal_{std::move(goal)},
      nodes_(2),
      next_{stage, calendar, calendar.usual_phase()} {}

const Situation& Automaton::situation_of(std::uint32_t id) {
  std::vector<std::uint32_t> trail;
  for (std::uint32_t at = id; at != kRoot; at = nodes_[at].parent) trail.push_back(at);
  std::ranges::reverse(trail);
  auto shared = static_cast<std::size_t>(std::ranges::mismatch(trail, trail_).in1 - trail.begin());
  for (; shared < trail.size(); ++shared) {
    const Move& move = nodes_[trail[shared]].move;
    if (shared == situations_.size()) situations_.push_back(next_);
    // Assigning uses the memory that is there.
    if (shared == 0) {
      situations_[0] = Situation{stage_, calendar_, move.subject};
    } else {
      situations_[shared] = situations_[shared - 1];
      situations_[shared].make(move);
    }
  }
  trail_ = std::move(trail);
  return situations_[trail_.size() - 1];
}

std::vector<Calendar::PhaseId> Automaton::first_phases() const {
  std::vector<Calendar::PhaseId> phases{calendar_.usual_phase()};
  for (Calendar::PhaseId id = 0; stage_.weather == Weather::outages && id < calendar_.phases().size(); ++id) {
    if (id != phases.front()) phases.push_back(id);
  }
  return phases;
}

void Automaton::add_edge(std::uint32_t from, const Move& move, std::uint32_t number,
                         const std::vector<Constraint>& guard, const Situation& next) {
  const bool is_goal = goal_(next.world());
  if (next.doubt() != nullptr) doubts_.emplace(next.doubt());
  if (!next.world().unknown_call().empty()) {
    doubts_.insert(next.world().unknown_call());
    return;
  }
  const auto [id, is_new] = is_goal ? std::pair{kGoal, false} : [&] {
    const auto [found, is_added] = ids_.try_emplace(next.fingerprint(), static_cast<std::uint32_t>(nodes_.size()));
    return std::pair{found->second, is_added};
  }();
  if (is_new) {
    State state{.is_urgent = is_urgent(next.world())};
    for (const engine::Deadline& each : next.deadlines()) state.names.push_back(each.name);
    nodes_.push_back({std::move(state), from, move});
  }
  const auto [timing, is_new_timing] =
      timing_ids_.try_emplace({guard, is_goal ? std::vector<Countdown>{} : next.countdowns()}, timings_.size());
  if (is_new_timing) timings_.push_back(&timing->first);
  nodes_[from].edges.push_back({id, timing->second, number});
}

const std::vector<Automaton::Edge>* Automaton::edges_of(std::uint32_t id, const HasTime& has_time) {
  Node& node = nodes_[id];
  if (node.is_expanded) return &node.edges;
  node.edges.clear();
  std::uint32_t number = 0;
  const auto attempt = [&](const auto& make) {
    try {
      make();
    } catch (const expr::Error& error) {
      doubts_.insert(std::string{"that "} + error.what());
    }
    return ++number % 64 != 0 || has_time();
  };
  if (id == kRoot) {
    for (const Calendar::PhaseId phase : first_phases())
      attempt([&] { add_edge(id, {Move::Kind::begin, phase}, number, {}, {stage_, calendar_, phase}); });
  } else {
    const Situation& situation = situation_of(id);

    const bool is_whole = situation.for_each_move([&](const Move& move, const std::vector<Constraint>& guard) {
      return attempt([&] {
        next_ = situation;
        next_.make(move);
        add_edge(id, move, number, guard, next_);
      });
    });
    if (!is_whole) return nullptr;
    moves_ += number;
    outage_moves_ += kMovesOfOutage * situation.outages();
  }
  // Of several moves that do the same, the plainest stays.
  const auto effect = [](const Edge& each) { return std::pair{each.target, each.timing}; };
  std::ranges::stable_sort(node.edges, {}, effect);
  node.edges.erase(std::ranges::unique(node.edges, {}, effect).begin(), node.edges.end());
  std::ranges::sort(node.edges, {}, &Edge::move);
  node.edges.shrink_to_fit();
  node.is_expanded = true;
  return &node.edges;
}

Move Automaton::move_of(std::uint32_t id, const Edge& edge) {
  if (id == kRoot) return {Move::Kind::begin, first_phases()[edge.move]};
  Move found;
  std::uint32_t number = 0;
  situation_of(id).for_each_move([&](const Move& move, const std::vector<Constraint>& /*guard*/) {
    found = move;
    return number++ < edge.move;
  });
  return found;
}

}  // namespace lamplighter::verify
