#include "verify/verify.hpp"

#include <fmt/format.h>

#include "verify/search/reach.hpp"
#include "verify/search/walks.hpp"
#include "verify/story.hpp"

namespace lamplighter::verify {
namespace {

/// The rest of the budget is for the walks, which matter more where there can be no proof.
constexpr double kShareOfProof = 0.9;
constexpr double kShareOfDoubtfulSearch = 0.5;

/// The search with dropouts alone is only there to find the plainest breaches soon.
constexpr std::size_t kMostFickleStates = 1'500;

class Prover {
 public:
  Prover(const House& house, std::uint32_t id, const Options& options)
      : invariant_{house.invariants[id]},
        options_{options},
        cone_{cone_of(house,
                      Survey{house,
                             {invariant_.lists_inputs, invariant_.inputs, invariant_.given},
                             [&] { return options.spent() < 1; }},
                      {{Part::Kind::variable, invariant_.condition}}, id)},
        calendar_{*cone_.house, cone_.timetables},
        ending_{invariant_.name + " is never broken", "the invariant is broken: " + invariant_.text,
                fmt::format("the invariant {} is broken", invariant_.name)},
        doubts_{cone_.doubts} {
    if (!calendar_.is_complete()) doubts_.insert("so many different times of day");
  }

  Proof run() {
    const std::optional<Weather> covered = calendar_.is_complete() ? search_all() : std::nullopt;
    const bool is_proved = covered >= Weather::rough && doubts_.empty();
    const std::uint64_t walks = walk(is_proved ? options_.walks : UINT64_MAX);
    if (story_) return {Proof::Kind::broken, {}, std::move(*story_)};
    std::vector<std::string> lines = inputs_in_words();
    if (is_proved && doubts_.empty()) {
      lines.push_back(fmt::format("{} that any timing, dropouts, late answers and {} reach",
                                  states_ == 1 ? "the one state" : fmt::format("all {} states", states_),
                                  covered == Weather::outages ? "outages" : "restarts"));
      if (covered == Weather::outages) return {Proof::Kind::proved, std::move(lines)};
      lines.push_back(fmt::format("outages in which timers run out were only tried, in {} random walks: {}", walks,
                                  why_only_tried_));
      return {Proof::Kind::proved_for_restarts, std::move(lines)};
    }
    lines.push_back(fmt::format("{} states and {} random walks", states_, walks));
    if (covered < Weather::rough)
      lines.push_back(fmt::format("not covered, as the time ran out: {}",
                                  covered ? "dropouts, late answers and restarts" : "every order of inputs"));
    for (const std::string& each : doubts_) lines.push_back("not covered: " + each);
    return {Proof::Kind::unbroken, std::move(lines)};
  }

 private:
  /// Gives the worst weather in which the search has run out of states.
  std::optional<Weather> search_all() {
    const double share = doubts_.empty() ? kShareOfProof : kShareOfDoubtfulSearch;
    if (!search(Weather::calm, share)) return std::nullopt;
    search(Weather::fickle, share);
    const double before = options_.spent();
    if (!search(Weather::rough, share)) return Weather::calm;
    const double after = options_.spent();
    const std::set<std::string> doubts = doubts_;
    const std::size_t states = states_;
    if (after + ((after - before) * cost_of_outages_ / 2) < share && search(Weather::outages, share) &&
        doubts_ == doubts)
      return Weather::outages;
    for (const std::string& each : std::exchange(doubts_, doubts)) {
      if (!doubts.contains(each)) why_only_tried_ = "the search does not cover " + each;
    }
    states_ = states;
    return Weather::rough;
  }

  /// Returns whether it has run out of states.
  bool search(Weather weather, double share) {
    if (story_) return false;
    const Stage stage{cone_, weather};
    Automaton automaton{stage, calendar_, &World::is_broken};
    const auto has_time = [&] {
      if (options_.progress) options_.progress(fmt::format("{} states", automaton.size()));
      return options_.spent() < share && (weather != Weather::fickle || automaton.size() < kMostFickleStates);
    };
    std::optional<Story> by_reports;
    int tries = 0;
    const Reach result = reach(automaton, calendar_, watched_, has_time, [&](const Path& path) {
      story_ = tell(stage, path, ending_, options_);
      if (!story_ && !by_reports && weather >= Weather::rough) by_reports = tell(stage, path, ending_, options_, false);
      if (!story_ && by_reports && ++tries > 2) story_ = by_reports;
      return story_.has_value();
    });
    if (!story_) story_ = by_reports;
    states_ = std::max(states_, result.states);
    doubts_.insert(result.doubts.begin(), result.doubts.end());
    cost_of_outages_ = automaton.moves_with_outages() / std::max(automaton.moves(), 1.0);
    return result.kind == Reach::Kind::unreachable || result.kind == Reach::Kind::unsure;
  }

  /// Returns how many there were.
  std::uint64_t walk(std::uint64_t most) {
    const Stage stage{cone_, Weather::fickle};
    Walker walker{stage, calendar_, options_.seed};
    std::uint64_t walks = 0;
    for (; walks < most && !story_ && options_.spent() < 1; ++walks) {
      if (options_.progress) options_.progress(fmt::format("{} states, {} walks", states_, walks));
      try {
        if (const std::optional<Path> path = walker.walk()) story_ = tell(stage, *path, ending_, options_);
      } catch (const expr::Error& error) {
        doubts_.insert(std::string{"that "} + error.what());
      }
    }
    return walks;
  }

  [[nodiscard]] std::vector<std::string> inputs_in_words() const {
    std::vector<std::string> lines;
    std::vector<std::string> left;
    for (const Input& each : cone_.inputs) {
      if (each.varies) lines.push_back(each.name + ": " + each.range);
      if (!each.varies)
        left.push_back(each.kind >= Input::Kind::press ? each.name
                                                       : fmt::format("{} (at first {})", each.name, each.range));
    }
    for (const auto& [name, values] : invariant_.inputs) {
      if (std::ranges::count(cone_.inputs, name, &Input::name) == 0) lines.push_back(name + ": cannot affect it");
    }
    if (!left.empty()) lines.push_back(fmt::format("left to the rules: {}", fmt::join(left, ", ")));
    return lines;
  }

  const config::Invariant& invariant_;
  const Options& options_;
  Cone cone_;
  Calendar calendar_;
  Ending ending_;
  std::set<std::string> doubts_;
  std::set<std::uint64_t> watched_;
  std::size_t states_ = 0;
  /// How many times as long as the latest search one through long outages would take.
  double cost_of_outages_ = 1;
  std::string why_only_tried_ = "there are too many for this budget";
  std::optional<Story> story_;
};

}  // namespace

Proof prove(const House& house, std::uint32_t invariant, const Options& options) {
  try {
    return Prover{house, invariant, options}.run();
  } catch (const Survey::OutOfTime&) {
    return {Proof::Kind::unbroken, {"nothing, as the time ran out while the house was being read"}};
  }
}

}  // namespace lamplighter::verify
