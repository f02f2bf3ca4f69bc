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
    // What an automation does about a change must not reach the rules before they have reacted to that change.
    const bool tells_author = !reading.id.starts_with("automation.") && !awaited_.contains(reading.id);
    const bool is_reaction = tells_author && reading.by == engine::Actor::automation && reading.who != author_;
    if (!awaited_.contains(reading.id) && (!later_.empty() || (is_reaction && !awaited_.empty()))) {
      later_.emplace_back(std::move(reading), followers);
      return;
    }
    if (is_reaction) flush();
    if (tells_author) author_ = reading.who;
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
    do {
      report_moment(due_);
    } while (!is_empty());
  }

  /// Reports what waits for nothing more. Returns when to call again.
  Millis flush_if_due(Millis now) {
    if (awaited_.empty() || due_ <= now) report_moment(now);
    while (awaited_.empty() && !is_empty()) report_moment(now);
    return is_empty() ? engine::kNever : due_;
  }

 private:
  static constexpr Millis kLongestWait = 30;
  static constexpr Millis kLongestAnswer = 250;

  [[nodiscard]] bool is_empty() const { return readings_.empty() && events_.empty(); }

  void report_moment(Millis now) {
    ids_.clear();
    awaited_.clear();
    auto later = std::exchange(later_, {});
    auto events = std::exchange(events_, {});
    reporter_.report(std::exchange(readings_, {}));
    for (auto& [reading, followers] : later) add(std::move(reading), followers, now);
    if (later.empty()) {
      for (engine::input::Emit& event : events) reporter_.submit(std::move(event));
    } else {
      events_.insert(events_.begin(), events.begin(), events.end());
    }
  }

  Reporter& reporter_;
  std::vector<engine::Reading> readings_;
  /// The changes of later moments, with their followers, while this moment still waits.
  std::vector<std::pair<engine::Reading, std::set<std::string>>> later_;
  /// Who made the latest change.
  std::string author_;
  std::vector<engine::input::Emit> events_;
  std::set<std::string> ids_;
  std::set<std::string> awaited_;
  Millis due_ = 0;
};

}  // namespace lamplighter::adapters::hass
