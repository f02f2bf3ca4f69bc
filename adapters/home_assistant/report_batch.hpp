#pragma once

#include <algorithm>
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
    if (is_empty() && awaited_.empty()) due_ = now + kLongestWait;
    awaited_.erase(reading.id);
    awaited_.insert(followers.begin(), followers.end());
    ids_.insert(reading.id);
    readings_.push_back(std::move(reading));
  }

  /// The value of a condition or template, which follows from the changes before it. If it has been heard of in this
  /// moment already, the later word stands.
  void add_follower(engine::Reading reading, Millis now) {
    // A first value is old news, as in add().
    if (reading.kind != engine::Reading::Kind::live && !readings_.empty() && readings_.back().kind != reading.kind)
      flush();
    if (is_empty() && awaited_.empty()) due_ = now;
    if (!readings_.empty()) reading.kind = readings_.back().kind;
    const auto earlier = std::ranges::find(readings_, reading.id, &engine::Reading::id);
    (earlier == readings_.end() ? readings_.emplace_back() : *earlier) = std::move(reading);
  }
  /// The hub has been asked for one of the followers, which takes longer than for it to speak by itself.
  void wait_for_answers(Millis now) { due_ = now + kLongestAnswer; }
  void wait_for(const std::string& id, Millis now) {
    if (awaited_.insert(id).second) wait_for_answers(now);
  }
  void stop_awaiting(const std::string& id) { awaited_.erase(id); }
  /// It comes after the changes so far, and after what they wait for.
  void add_event(engine::input::Emit event) {
    events_.push_back(std::move(event));
    if (awaited_.empty()) flush();
  }

  void flush() {
    ids_.clear();
    awaited_.clear();
    reporter_.report(std::exchange(readings_, {}));
    for (engine::input::Emit& event : std::exchange(events_, {})) reporter_.submit(std::move(event));
  }

  /// Reports what waits for nothing more. Returns when to call again.
  Millis flush_if_due(Millis now) {
    if (awaited_.empty() || due_ <= now) flush();
    return is_empty() ? engine::kNever : due_;
  }

 private:
  static constexpr Millis kLongestWait = 30;
  static constexpr Millis kLongestAnswer = 250;

  [[nodiscard]] bool is_empty() const { return readings_.empty() && events_.empty(); }

  Reporter& reporter_;
  std::vector<engine::Reading> readings_;
  std::vector<engine::input::Emit> events_;
  std::set<std::string> ids_;
  std::set<std::string> awaited_;
  Millis due_ = 0;
};

}  // namespace lamplighter::adapters::hass
