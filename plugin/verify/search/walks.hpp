#pragma once

#include "verify/search/automaton.hpp"

namespace lamplighter::verify {

/// Random walks in real time, for what the search of zones cannot see: the clock being read, random draws, and states
/// that lie too deep.
class Walker {
 public:
  Walker(const Stage& stage, const Calendar& calendar, std::uint64_t seed)
      : stage_{stage}, calendar_{calendar}, random_{seed} {}

  /// Makes one. If it breaks the invariant, gives it with every move taken out that can go.
  std::optional<Path> walk();

 private:
  /// A wait, and then perhaps a move, or a restart with the hubs' return.
  struct Stride {
    Millis wait = 0;
    Millis down = 0;
    std::vector<Move> moves = {};
  };
  using Strides = std::vector<Stride>;

  [[nodiscard]] Millis random_wait(const World& world);
  [[nodiscard]] std::optional<Move> random_move(const World& world);
  void reconnect(World& world, Stride& stride);
  /// Up to the breach; nothing if there is none.
  [[nodiscard]] std::optional<Path> play(const Strides& strides) const;

  const Stage& stage_;
  const Calendar& calendar_;
  expr::Random random_;
};

}  // namespace lamplighter::verify
