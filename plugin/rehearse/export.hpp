#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "store/journal/entry.hpp"

namespace lamplighter::rehearse {

/// A stretch of a journal.
struct Period {
  using Visit = std::function<void(const store::Entry&)>;

  engine::Millis since = 0;
  /// Hands over the entries from the last whole state before a time. Returns up to when the house has run after the
  /// last of them, or 0.
  std::function<engine::Millis(engine::Millis since, const Visit& visit)> read;
};

struct Export {
  std::string scenario;
  /// Why it begins later than was asked, or fails.
  std::string remark;
};

/// Plays a scenario on the house, and returns its failure or "".
using TryScenario = std::function<std::string(const std::string& text)>;

/// The plainest scenario that expects what was sent in the period, and passes. Nothing if the period is empty.
std::optional<Export> export_period(const std::shared_ptr<const config::House>& house, const Period& period,
                                    const TryScenario& failure_of);

}  // namespace lamplighter::rehearse
