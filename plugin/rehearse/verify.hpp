#pragma once

#include <functional>
#include <memory>
#include <string>

#include "model/house.hpp"

namespace lamplighter::rehearse {

struct VerifyOptions {
  /// The share of its budget that has been used; the search ends at 1. It is asked every few moves.
  std::function<double()> spent;
  /// Hears now and then how many states or walks there have been.
  std::function<void(const std::string&)> progress;
  std::uint64_t seed = 1;
  /// After an exhaustive search, this many walks try the times between the deadlines.
  std::uint64_t walks_after_proof = 300;
};

struct Proof {
  enum class Kind : std::uint8_t { proved, unbroken, broken };

  Kind kind = Kind::unbroken;
  /// What was covered, as lines of text.
  std::string coverage;
  /// If it is broken: a file with one scenario that fails.
  std::string scenario;
};

/// Searches for a way to break one of a house's invariants: breadth first through all states, and then by
/// random walks. Throws expr::Error if the house never comes to rest.
Proof verify(const std::shared_ptr<const config::House>& house, std::uint32_t invariant, const VerifyOptions& options);

}  // namespace lamplighter::rehearse
