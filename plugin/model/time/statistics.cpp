#include "model/time/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lamplighter::config {
namespace {

using Measure = Statistic::Kind;
using Stretch = ValueHistory::Stretch;
using Window = ValueHistory::Window;

bool is_total(Measure kind) { return kind == Measure::integral || kind == Measure::time_in; }
bool weighs_by_time(Measure kind) { return kind == Measure::mean || is_total(kind); }

/// Through a gap of up to this, the last known value counts.
Millis longest_bridge(const Statistic& statistic) { return std::max(5 * expr::kMinute, statistic.over / 100); }

double joined_value(Measure kind, const Stretch& earlier, const Stretch& later) {
  if (kind == Measure::min) return std::min(earlier.value, later.value);
  if (kind == Measure::max) return std::max(earlier.value, later.value);
  if (!weighs_by_time(kind)) return earlier.value;
  const double share = static_cast<double>(later.end - later.start) / static_cast<double>(later.end - earlier.start);
  return earlier.value + ((later.value - earlier.value) * share);
}

void append(const Statistic& statistic, std::vector<Stretch>& past, const Stretch& stretch) {
  if (stretch.end < stretch.start || (stretch.end == stretch.start && weighs_by_time(statistic.kind))) return;
  const Millis width = std::max<Millis>(statistic.over / Millis{ValueHistory::kExact}, 1);
  const bool joins =
      !past.empty() && past.back().end == stretch.start &&
      (statistic.over == 0 || (past.size() >= ValueHistory::kExact &&
                               std::max(past.back().end - past.back().start, stretch.end - stretch.start) < width));
  if (!joins) return past.push_back(stretch);
  past.back() = {past.back().start, stretch.end, joined_value(statistic.kind, past.back(), stretch)};
}

double result_of(const Statistic& statistic, const std::vector<Stretch>& past, const Stretch& present,
                 const Window& window) {
  double area = 0;
  double length = 0;
  double low = present.value;
  double high = present.value;
  const auto add = [&](const Stretch& each) {
    const auto inside = static_cast<double>(each.end - std::max(each.start, window.start));
    area += each.value * inside;
    length += inside;
    low = std::min(low, each.value);
    high = std::max(high, each.value);
  };
  std::ranges::for_each(past, add);
  add(present);
  const double change = past.empty() ? 0 : present.value - past.front().value;
  const auto per = static_cast<double>(statistic.per);
  switch (statistic.kind) {
    case Measure::mean: return length > 0 ? area / length : present.value;
    case Measure::min: return low;
    case Measure::max: return high;
    case Measure::change: return change;
    case Measure::rate:
      return window.now > window.start ? change * per / static_cast<double>(window.now - window.start) : 0;
    case Measure::integral:
    case Measure::time_in: break;
  }
  return area / per;
}

/// Whether the result changes by the moment while the value stays.
bool drifts(const Statistic& statistic, const ValueHistory& history, const Stretch& present, const Window& window) {
  const bool is_daily = statistic.over == 0;
  if (statistic.kind == Measure::mean || (statistic.kind == Measure::rate && is_daily)) return !history.past.empty();
  if (!is_total(statistic.kind)) return false;
  if (present.value != 0 && (is_daily || present.start > window.start)) return true;
  return !is_daily && std::ranges::any_of(history.past, [](const Stretch& each) { return each.value != 0; });
}

/// Without the noise in the last digits, so that 21.3 less 21.1 is 0.2.
double tidied(double value) { return std::abs(value) < 1e6 ? (std::round(value * 1e9) / 1e9) + 0.0 : value; }

}  // namespace

ValueHistory::Result ValueHistory::update(const Statistic& statistic, std::optional<double> sample,
                                          const Window& window) {
  ticked_at = kNever;
  if (const Millis last_seen = std::exchange(watched_until, kNever); latest && sample != latest)
    lost_at = std::min(lost_at, std::max(last_seen, since));
  if (!sample) {
    if (latest) lost_at = std::min(lost_at, window.now);
    return {};
  }
  std::erase_if(past, [&](const Stretch& each) { return each.end <= window.start; });
  const bool had_gap = lost_at != kNever && window.now - lost_at > longest_bridge(statistic);
  if (had_gap || sample != latest) {
    const Millis end = had_gap ? lost_at : window.now;
    if (latest && end > window.start) append(statistic, past, {std::max(since, window.start), end, *latest});
    latest = sample;
    since = window.now;
  }
  if (had_gap) gap_end = window.now;
  lost_at = kNever;

  const bool is_daily = statistic.over == 0;
  // A total with a part missing would pass for a smaller one.
  if (is_total(statistic.kind) && gap_end > window.start)
    return {.wake = is_daily ? window.end : gap_end + statistic.over};
  const Stretch present{since, window.now, *sample};
  Result result{tidied(result_of(statistic, past, present, window)), window.end};
  if (drifts(statistic, *this, present, window)) {
    ticked_at = window.now;
    result.wake = std::min(result.wake, window.next_tick);
  } else if (!is_daily && !past.empty()) {
    result.wake = past.front().end + statistic.over;
  }
  return result;
}

bool ValueHistory::is_between_ticks(const Statistic& statistic, std::optional<double> sample,
                                    const Window& window) const {
  return ticked_at != kNever && lost_at == kNever && watched_until == kNever && sample == latest &&
         ticked_at >= std::max(window.next_tick - tick_of(statistic), window.start);
}

void ValueHistory::interrupt() { lost_at = std::min(lost_at, ticked_at); }

void ValueHistory::age(Millis by, Millis end) {
  const auto move = [&](Millis& time) {
    if (time < end && time != kLongAgo) time -= by;
  };
  for (Stretch& each : past) {
    move(each.start);
    move(each.end);
  }
  for (Millis* time : {&since, &lost_at, &gap_end, &watched_until}) move(*time);
  ticked_at = kNever;
}

Millis tick_of(const Statistic& statistic) {
  return statistic.over == 0 ? expr::kMinute : std::clamp(statistic.over / 60, expr::kSecond, expr::kMinute);
}

}  // namespace lamplighter::config
