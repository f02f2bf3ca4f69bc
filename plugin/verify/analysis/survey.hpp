#pragma once

#include <map>

#include "verify/analysis/ledger.hpp"

namespace lamplighter::verify {

/// What each part of a house can do, for the inputs that some premises allow. Throws expr::Error if those give an
/// input a value that it cannot have.
struct Survey {
  /// Thrown when `has_time` says no.
  struct OutOfTime {};

  Survey(const House& house, Premises premises, const std::function<bool()>& has_time);

  Ranges ranges;
  /// The writes of a rule include those of the routines and functions that it calls.
  std::map<Part, Conduct> conducts;
};

}  // namespace lamplighter::verify
