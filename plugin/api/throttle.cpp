#include "api/throttle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace lamplighter::api {
namespace {

using namespace std::chrono_literals;

/// A person mistypes, and a panel may have an old token.
constexpr int kFreeGuesses = 5;
constexpr std::size_t kPlaces = 8;
constexpr auto kDelayStep = 250ms;
constexpr auto kForgotten = 10min;
constexpr std::size_t kMostAddresses = 1'000;

}  // namespace

Throttle::Suspect& Throttle::suspect_at(const std::string& address, Clock::time_point now) {
  std::erase_if(suspects_, [&](const auto& each) { return now - each.second.latest > kForgotten; });
  // Whoever has more addresses than this gets one share for all the rest.
  const bool has_room = suspects_.size() < kMostAddresses || suspects_.contains(address);
  Suspect& suspect = suspects_[has_room ? address : ""];
  std::erase_if(suspect.places, [&](Clock::time_point until) { return until <= now; });
  return suspect;
}

bool Throttle::turns_away(const std::string& address, const std::string& holder, Clock::time_point now) {
  return !suspects_.empty() && !known_.contains({address, holder}) && suspect_at(address, now).places.size() >= kPlaces;
}

std::chrono::milliseconds Throttle::note_wrong(const std::string& address, Clock::time_point now) {
  Suspect& suspect = suspect_at(address, now);
  suspect.latest = now;
  const int wrong = ++suspect.wrong;
  // Less and less often, so that guessing cannot flood the log.
  if (wrong <= kFreeGuesses || std::has_single_bit(static_cast<unsigned>(wrong)))
    log_(fmt::format("a wrong token from {}{}", address, wrong == 1 ? "" : fmt::format(" ({} so far)", wrong)));
  if (wrong <= kFreeGuesses) return {};
  const std::chrono::milliseconds delay = std::min(kDelayStep * (wrong - kFreeGuesses), kLongestDelay);
  suspect.places.push_back(now + delay);
  return delay;
}

void Throttle::note_right(const std::string& address, const std::string& holder) {
  if (known_.size() >= kMostAddresses && !known_.contains({address, holder})) known_.erase(known_.begin());
  known_.emplace(address, holder);
}

}  // namespace lamplighter::api
