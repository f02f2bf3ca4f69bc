#include "rehearse/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"
#include "rehearse/script_writer.hpp"
#include "rehearse/world.hpp"

namespace lamplighter::rehearse {
namespace {

using engine::Millis;
using Input = Cone::Input;
using Path = std::vector<Move>;

/// The rest of the budget is for the walks.
constexpr double kShareOfSearch = 0.6;
constexpr double kShareOfRepeats = 0.7;
constexpr std::size_t kLongestRepeat = 2'000;
constexpr std::size_t kMostStates = 2'000'000;
constexpr std::uint64_t kLongestWalk = 200;

std::vector<Move> moves_of(const Cone& cone) {
  std::vector<Move> moves{{Move::Kind::wait}};
  for (std::uint16_t at = 0; at < std::min<std::size_t>(cone.inputs.size(), UINT16_MAX); ++at) {
    const Input& input = cone.inputs[at];
    for (std::uint16_t value = 0; input.varies && value < std::clamp<std::size_t>(input.values.size(), 1, UINT16_MAX);
         ++value) {
      moves.push_back({Move::Kind::input, at, value});
      if (input.is_written) moves.push_back({Move::Kind::write, at, value});
    }
    if (input.varies && input.kind == Input::Kind::device && input.attribute.empty())
      moves.push_back({Move::Kind::dropout, at});
  }
  moves.push_back({Move::Kind::restart});
  return moves;
}

/// Of an input that does not vary, only the first.
std::string values_in_words(const Input& input) {
  if (input.values.empty()) return input.kind == Input::Kind::press ? "presses" : "the event, with no data";
  std::string values;
  for (const expr::Value& value : std::span{input.values}.first(input.varies ? input.values.size() : 1))
    values +=
        (values.empty() ? "" : ", ") + (value.is_bool() ? (value.as_bool() ? "on" : "off") : expr::describe(value));
  return values;
}

class Search {
 public:
  Search(const std::shared_ptr<const config::House>& house, std::uint32_t invariant, const VerifyOptions& options)
      : house_{*house},
        invariant_{house->invariants[invariant]},
        options_{options},
        cone_{cone_of(*house, invariant_)},
        moves_{moves_of(cone_)},
        root_{house, cone_, invariant} {}

  Proof run() {
    std::optional<Path> breach = root_.is_broken() ? Path{} : exhaust();
    if (!breach) breach = repeat_inputs();
    if (!breach) breach = walk();
    if (breach) return {Proof::Kind::broken, {}, scenario_for(*breach)};
    return {is_exhausted_ && cone_.blind_spots.empty() ? Proof::Kind::proved : Proof::Kind::unbroken, coverage()};
  }

 private:
  /// A state is kept as the way to it, which takes far less room than an engine.
  struct Node {
    std::uint32_t parent = 0;
    std::uint32_t move = 0;
  };

  [[nodiscard]] Path path_to(const std::vector<Node>& nodes, std::size_t at) const {
    Path path;
    for (; at != 0; at = nodes[at].parent) path.push_back(moves_[nodes[at].move]);
    std::ranges::reverse(path);
    return path;
  }

  std::optional<Path> exhaust() {
    std::vector<Node> nodes{{}};
    std::unordered_set<std::uint64_t> seen{root_.fingerprint()};
    World branch = root_;
    for (std::uint32_t at = 0; at < nodes.size(); ++at) {
      Path path = path_to(nodes, at);
      depth_ = path.size();
      if (options_.spent() > kShareOfSearch || nodes.size() > kMostStates) return std::nullopt;
      if (options_.progress) options_.progress(fmt::format("{} states, {} moves deep", nodes.size(), depth_));
      World world = root_;
      for (const Move& move : path) world.make(move);
      for (std::uint32_t move = 0; move < moves_.size(); ++move) {
        branch = world;
        if (!branch.make(moves_[move])) continue;
        if (branch.is_broken()) {
          path.push_back(moves_[move]);
          return path;
        }
        if (seen.insert(branch.fingerprint()).second) nodes.push_back({at, move});
      }
      states_ = nodes.size();
    }
    is_exhausted_ = true;
    return std::nullopt;
  }

  /// Repeats each input just before the next deadline, as a sensor does that keeps a timer from running out.
  [[nodiscard]] std::optional<Path> repeat_inputs() const {
    for (const Move& move : moves_) {
      World world = root_;
      Path path;
      std::unordered_set<std::uint64_t> seen;
      while (move.kind <= Move::Kind::write && path.size() < kLongestRepeat && options_.spent() < kShareOfRepeats) {
        if (world.make(move)) path.push_back(move);
        if (world.is_broken()) return path;
        const std::optional<Millis> left = world.time_to_deadline();
        if (!left || !seen.insert(world.fingerprint()).second) break;
        path.push_back({.duration = *left > expr::kSecond ? *left - expr::kSecond : *left});
        world.make(path.back());
        if (world.is_broken()) return path;
      }
    }
    return std::nullopt;
  }

  /// Waits are likelier than any one input, and may end short of the deadline.
  Move random_move(const World& world, expr::Random& random, std::uint64_t patience) const {
    if (random.next() % 10 >= patience) return moves_[random.next() % moves_.size()];
    // Where the clock is read, what matters may be far off with no timer to show it.
    constexpr std::array kOpenWaits{expr::kHour, expr::kDay, 40 * expr::kDay};
    const Millis open = cone_.period == engine::kNever ? kOpenWaits[random.next() % kOpenWaits.size()] : expr::kHour;
    const Millis left = world.time_to_deadline().value_or(open);
    const Millis part =
        static_cast<Millis>(random.next() % static_cast<std::uint64_t>(left)) / expr::kSecond * expr::kSecond;
    const std::array lengths{left, left, left - expr::kSecond, part};
    return {.duration = std::max<Millis>(lengths[random.next() % lengths.size()], std::min(left, expr::kSecond))};
  }

  std::optional<Path> walk() {
    expr::Random random{options_.seed};
    for (; options_.spent() < 1 && (!is_exhausted_ || walks_ < options_.walks_after_proof); ++walks_) {
      if (options_.progress) options_.progress(fmt::format("{} states, {} walks", states_, walks_));
      World world = root_;
      Path path;
      const std::uint64_t patience = 2 + (random.next() % 7);
      for (std::uint64_t left = 1 + (random.next() % kLongestWalk); left > 0; --left, ++walked_) {
        const Move move = random_move(world, random, patience);
        if (world.make(move)) path.push_back(move);
        if (world.is_broken()) return shrunk(std::move(path));
      }
      reach_ = std::max(reach_, world.wall() - root_.wall());
    }
    return std::nullopt;
  }

  /// The moves of a path up to the breach; nothing if there is none.
  [[nodiscard]] std::optional<Path> breaking_part(const Path& path) const {
    World world = root_;
    Path made;
    for (const Move& move : path) {
      if (world.make(move)) made.push_back(move);
      if (world.is_broken()) return made;
    }
    return std::nullopt;
  }

  /// Takes out runs of moves, and then single ones, until none can go.
  [[nodiscard]] Path shrunk(Path path) const {
    for (std::size_t before = 0; std::exchange(before, path.size()) != path.size();) {
      for (std::size_t length = std::max<std::size_t>(path.size() / 2, 2); length > 0; length /= 2) {
        for (std::size_t at = 0; at + length <= path.size();) {
          Path shorter = path;
          shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(at),
                        shorter.begin() + static_cast<std::ptrdiff_t>(at + length));
          const std::optional<Path> still = breaking_part(shorter);
          path = still.value_or(path);
          at += still ? 0 : 1;
        }
      }
    }
    return path;
  }

  [[nodiscard]] std::string scenario_for(const Path& path) const {
    ScriptWriter writer{house_, invariant_.name + " is never broken", root_.wall()};
    for (auto input = cone_.inputs.begin(); input != cone_.inputs.end(); ++input) {
      if (input->values.empty() || !input->attribute.empty() ||
          (input->kind != Input::Kind::device && !invariant_.given.contains(input->name)))
        continue;
      expr::Value attributes = expr::Value::object();
      for (auto more = input + 1; more != cone_.inputs.end() && more->name == input->name; ++more)
        attributes.as_object().set(more->attribute, more->values.front());
      writer.give(input->name, input->values.front(), attributes);
    }
    World world = root_;
    for (const Move& move : path) {
      if (move.kind != Move::Kind::wait) writer.advance_to(world.wall());
      if (move.kind == Move::Kind::restart) writer.step("restart: 0s");
      if (move.kind <= Move::Kind::dropout) writer.input(world.input_for(move));
      world.make(move);
    }
    writer.advance_to(world.wall());
    return writer.text();
  }

  [[nodiscard]] std::string inputs_in_words() const {
    std::string text;
    std::string held;
    for (const Input& input : cone_.inputs) {
      const std::string name = input.title();
      const std::string values = values_in_words(input);
      if (input.varies)
        text += fmt::format("  {}: {}{}{}\n", name, values,
                            input.kind == Input::Kind::device && input.attribute.empty() ? ", unavailable" : "",
                            input.is_written ? "; reported and written" : "");
      if (!input.varies)
        held +=
            (held.empty() ? "" : ", ") + name + (input.kind >= Input::Kind::press ? "" : " (at first " + values + ')');
    }
    for (const auto& listed : invariant_.inputs) {
      if (std::ranges::count(cone_.inputs, listed.first, &Input::name) == 0)
        text += fmt::format("  {}: cannot affect it\n", listed.first);
    }
    return held.empty() ? text : text + "  left to the rules: " + held + '\n';
  }

  [[nodiscard]] std::string coverage() const {
    std::string text = inputs_in_words();
    text +=
        is_exhausted_
            ? fmt::format("  all {} states that these inputs, restarts and waits up to each deadline reach\n", states_)
            : fmt::format("  every order of up to {} inputs, restarts and waits up to a deadline ({} states)\n", depth_,
                          states_);
    text += fmt::format("  {} random walks with waits of any length ({} moves, the longest over {})\n", walks_, walked_,
                        expr::format_duration(reach_));
    std::string blind =
        "devices that are slow or deaf or undo their commands, a hub's own automations, outages that take time";
    if (cone_.period != 0) blind += ", changes of the clock";
    for (const std::string& spot : cone_.blind_spots) blind += ", " + spot;
    return text + "  not covered: " + blind + '\n';
  }

  const config::House& house_;
  const config::Invariant& invariant_;
  const VerifyOptions& options_;
  Cone cone_;
  std::vector<Move> moves_;
  World root_;
  bool is_exhausted_ = false;
  std::size_t states_ = 1;
  std::size_t depth_ = 0;
  std::uint64_t walks_ = 0;
  std::uint64_t walked_ = 0;
  Millis reach_ = 0;
};

}  // namespace

Proof verify(const std::shared_ptr<const config::House>& house, std::uint32_t invariant, const VerifyOptions& options) {
  return Search{house, invariant, options}.run();
}

}  // namespace lamplighter::rehearse
