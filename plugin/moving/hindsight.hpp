#pragma once

#include "moving/backtest.hpp"

namespace lamplighter::moving {

/// What one rule would have done, by the states that Home Assistant has recorded. A new rule needs this, since the
/// journal has nothing of the devices that no rule has used. Gives `{from, runs, count, acts}`, with the latest acts as
/// `{at, text}`; or `{obstacle}`, a sentence that says why the past cannot tell. Throws std::runtime_error.
Value hindsight(const config::House& house, const std::string& rule, const AskHub& ask, const BacktestOptions& options);

}  // namespace lamplighter::moving
