#include "adapters/mqtt/devices/late_reports.hpp"

#include <algorithm>

namespace lamplighter::adapters::mqtt {

void LateReports::note_command(const Value& state) {
  constexpr std::size_t kMostAwaited = 16;
  if (!state.is_bool()) return;
  if (awaited_.size() == kMostAwaited) awaited_.erase(awaited_.begin());
  awaited_.push_back({state.as_bool()});
}

void LateReports::sift(News& news, expr::Millis now) {
  // A bulb may report only every ten seconds.
  constexpr expr::Millis kLatestReport = 15 * expr::kSecond;
  constexpr expr::Millis kHold = 2 * expr::kSecond;
  if (!news.state.is_bool()) return;
  const bool state = news.state.as_bool();
  if (held_until_ != config::kLongAgo && held_until_ <= now) {
    // What was held back has stood.
    shown_ = !shown_;
    awaited_.clear();
    held_until_ = config::kLongAgo;
  }
  std::erase_if(awaited_, [&](const Awaited& each) { return each.echoed_at < now - kLatestReport; });
  const auto find = [&](bool is_echoed) {
    return std::ranges::find_if(awaited_, [&](const Awaited& each) {
      return each.state == state && (each.echoed_at != engine::kNever) == is_echoed;
    });
  };
  if (const auto echo = find(false); echo != awaited_.end()) {
    echo->echoed_at = now;
    held_until_ = config::kLongAgo;
  } else if (const auto report = find(true); report != awaited_.end()) {
    awaited_.erase(report);
    held_until_ = state != shown_ ? now + kHold : config::kLongAgo;
  } else if (state == shown_) {
    held_until_ = config::kLongAgo;
  } else if (held_until_ == config::kLongAgo) {
    // Somebody has switched it since.
    awaited_.clear();
  }
  if (held_until_ == config::kLongAgo) {
    shown_ = state;
  } else {
    news.later = Later{held_until_ - now, std::exchange(news.state, {})};
  }
}

}  // namespace lamplighter::adapters::mqtt
