#pragma once

#include <vector>

#include "engine/persist/removed_rules.hpp"

namespace lamplighter::engine {

enum class Occasion : std::uint8_t {
  start,
  resumption,  ///< From the store, but as if the engine had never stopped.
  reload,      ///< Likewise, from the last engine's memory.
};

/// What was saved and has no place in the house, kept in case the house gets it back.
struct Unused {
  /// The values of variables and switches.
  std::vector<Record> orphans;
  RemovedRules rules;
};

/// These come first, since the clock must be running for the rest.
void restore_counters(Clock& clock, Counters& counters, const std::vector<Record>& records);
/// Fills an engine that has its initial state from the records of an earlier one.
Unused restore(Parts& parts, const std::vector<Record>& records, Occasion occasion);

void report_cancelled(Alerts& alerts, const std::string& rule);

}  // namespace lamplighter::engine
