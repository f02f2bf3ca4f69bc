#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "verify/search/situation.hpp"

namespace lamplighter::verify {

/// Whether a search has found what it looks for.
using Goal = std::function<bool(const World&)>;
/// Whether there is time for more.
using HasTime = std::function<bool()>;

/// A cone as a timed automaton. Its states and edges are found by running the engine, when they are first asked for.
class Automaton {
 public:
  /// The state before the first start, and the one that stands for all in which the goal holds.
  static constexpr std::uint32_t kRoot = 0;
  static constexpr std::uint32_t kGoal = 1;

  /// What an edge asks of the countdowns, and does to them.
  struct Timing {
    std::vector<Constraint> guard;
    std::vector<Countdown> countdowns;

    friend auto operator<=>(const Timing&, const Timing&) = default;
  };
  struct Edge {
    std::uint32_t target = 0;
    std::uint32_t timing = 0;
    /// Its place among the moves of its state.
    std::uint32_t move = 0;
  };
  struct State {
    /// Of its countdowns.
    std::vector<std::uint64_t> names;
    /// No time passes in it.
    bool is_urgent = true;
  };

  Automaton(const Stage& stage, const Calendar& calendar, Goal goal);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const State& state(std::uint32_t id) const { return nodes_[id].state; }
  [[nodiscard]] const Timing& timing(std::uint32_t id) const { return *timings_[id]; }
  /// Null if the time ran out first.
  const std::vector<Edge>* edges_of(std::uint32_t id, const HasTime& has_time);
  Move move_of(std::uint32_t id, const Edge& edge);
  /// How many moves it has made, and about how many it would take to go through long outages too.
  [[nodiscard]] double moves() const { return moves_; }
  [[nodiscard]] double moves_with_outages() const { return moves_ + outage_moves_; }
  /// What the edges so far do not cover, in words.
  [[nodiscard]] const std::set<std::string>& doubts() const { return doubts_; }

 private:
  /// A state is kept as the way to it, which takes far less room than an engine.
  struct Node {
    State state;
    std::uint32_t parent = kRoot;
    Move move = {};
    bool is_expanded = false;
    std::vector<Edge> edges = {};
  };

  const Situation& situation_of(std::uint32_t id);
  [[nodiscard]] std::vector<Calendar::PhaseId> first_phases() const;
  void add_edge(std::uint32_t from, const Move& move, std::uint32_t number, const std::vector<Constraint>& guard,
                const Situation& next);

  const Stage& stage_;
  const Calendar& calendar_;
  Goal goal_;
  std::deque<Node> nodes_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> ids_;
  std::map<Timing, std::uint32_t> timing_ids_;
  std::vector<const Timing*> timings_;
  /// The way to the latest state that was asked for, since the next is often its neighbour.
  std::vector<std::uint32_t> trail_;
  std::deque<Situation> situations_;
  Situation next_;
  std::set<std::string> doubts_;
  double moves_ = 0;
  double outage_moves_ = 0;
};

}  // namespace lamplighter::verify
