#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>

namespace lamplighter::api {

/// Slows down those who guess tokens, by their address. After a few wrong ones, each holds one of the address's few
/// places for a while, and its answer waits as long. With no place free, no token is looked at, except one that has
/// come from that address before: behind a proxy, the guesser and the owner have the same.
class Throttle {
 public:
  using Clock = std::chrono::steady_clock;
  using Log = std::function<void(const std::string& line)>;

  static constexpr std::chrono::milliseconds kLongestDelay{2000};

  explicit Throttle(Log log) : log_{std::move(log)} {}

  /// `holder` is the name of the token that was given, or empty if it is wrong.
  [[nodiscard]] bool turns_away(const std::string& address, const std::string& holder, Clock::time_point now);
  /// Returns how long the answer must wait.
  std::chrono::milliseconds note_wrong(const std::string& address, Clock::time_point now);
  void note_right(const std::string& address, const std::string& holder);

 private:
  struct Suspect {
    int wrong = 0;
    Clock::time_point latest;
    /// When each place that it holds comes free.
    std::deque<Clock::time_point> places;
  };

  Suspect& suspect_at(const std::string& address, Clock::time_point now);

  Log log_;
  std::map<std::string, Suspect> suspects_;
  std::set<std::pair<std::string, std::string>> known_;
};

}  // namespace lamplighter::api
