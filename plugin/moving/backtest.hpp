#pragma once

#include "moving/recording.hpp"

namespace lamplighter::moving {

struct BacktestOptions {
  /// The name of the house's adapter for that hub.
  std::string hub;
  bool is_fahrenheit = false;
  Millis since = 0;
  Millis now = 0;
};

/// Feeds Home Assistant's recorded states to the rules that replace its automations, and compares what they would have
/// done with what those did. Gives the report that docs/moving-in.md describes. Throws std::runtime_error.
Value backtest(const std::shared_ptr<const config::House>& house, const AskHub& ask, const BacktestOptions& options);

}  // namespace lamplighter::moving
