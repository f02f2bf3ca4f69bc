#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/house.hpp"

namespace lamplighter::verify {

/// One line of a timeline.
struct Moment {
  enum class Kind : std::uint8_t { start, input, fault, command, outcome };

  expr::Millis wall = 0;
  Kind kind = Kind::input;
  std::string text;
};

/// A way in which something can go wrong.
struct Story {
  /// A file with one scenario, which has been run and has failed.
  std::string scenario;
  std::vector<Moment> timeline;
};

struct Options {
  /// The share of its budget that has been used; the search ends at 1. It is asked every few moves.
  std::function<double()> spent;
  /// Runs a file with one scenario against the house, and gives its failure, or "".
  std::function<std::string(const std::string&)> run;
  /// Hears now and then how many states or walks there have been.
  std::function<void(const std::string&)> progress = {};
  std::uint64_t seed = 1;
  /// After a search that has run out of states, this many walks follow.
  std::uint64_t walks = 300;
};

struct Proof {
  enum class Kind : std::uint8_t {
    proved,
    proved_for_restarts,  ///< There were too many long outages to go through, so those were only tried at random.
    unbroken,
    broken,
  };

  Kind kind = Kind::unbroken;
  /// What the inputs were taken to be, and what was covered.
  std::vector<std::string> lines = {};
  /// If it is broken.
  Story story = {};
};

/// Decides whether one of a house's invariants can be broken. Throws expr::Error if it gives an input a value that it
/// cannot have.
Proof prove(const config::House& house, std::uint32_t invariant, const Options& options);

}  // namespace lamplighter::verify
