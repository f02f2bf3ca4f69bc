#pragma once

#include <set>
#include <string>
#include <vector>

#include "adapters/kit/reporter.hpp"

namespace lamplighter::adapters::hass {

/// Gathers the changes that the hub makes together, such as a person's and their group's, into one report, so that
/// rules see all of them or none.
class ReportBatch {
 public:
  explicit ReportBatch(Reporter& reporter) : reporter_{reporter} {}

  /// `followers` are the groups that may change with it in a moment.
  void add(engine::Reading reading, const std::set<std::string>& followers, Millis now) {
    // A second change of one entity is another moment. So is old news, which would make the live look late.
    if (ids_.contains(reading.id) || (!readings_.empty() && readings_.back().kind != reading.kind)) flush();
    if (readings_.empty()) due_ = now + kLongestWait;
    awaited_.erase(reading.id);
    awaited_.insert(followers.begin(), followers.end());
    ids_.insert(reading.id);
    readings_.push_back(std::move(reading));
  }

  void flush() {
    ids_.clear();
    awaited_.clear();
    reporter_.report(std::exchange(readings_, {}));
  }

  /// Reports what waits for nothing more. Returns when to call again.
  Millis flush_if_due(Millis now) {
    if (awaited_.empty() || due_ <= now) flush();
    return readings_.empty() ? engine::kNever : due_;
  }

 private:
  static constexpr Millis kLongestWait = 30;

  Reporter& reporter_;
  std::vector<engine::Reading> readings_;
  std::set<std::string> ids_;
  std::set<std::string> awaited_;
  Millis due_ = 0;
};

}  // namespace lamplighter::adapters::hass
