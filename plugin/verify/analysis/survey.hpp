#pragma once

#include <map>

#include "verify/analysis/ledger.hpp"

namespace lamplighter::verify {

/// What each part of a house can do, for the inputs that some premises allow. Throws expr::Error if those give an
/// input a value that it cannot have.
struct Survey {
  Survey(const House& house, Premises premises);

  Ranges ranges;
  /// The writes of a rule include those of the routines and functions that it calls.
  std::map<Part, Conduct> conducts;
};

}  // namespace lamplighter::verify
