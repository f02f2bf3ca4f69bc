#pragma once

#include <vector>

#include "engine/step/digest.hpp"
#include "engine/step/startup.hpp"
#include "model/time/timed_options.hpp"

namespace lamplighter::engine {

/// A change that an event with a `for` is waiting to see last.
struct Hold {
  /// Which of the event's subjects it is about.
  std::uint32_t subject = 0;
  /// The id of the one that changed; empty for a variable.
  std::string entity;
  /// What the event's trigger will say of the change, but for its entity.
  Value change;
  Millis since = 0;
  /// As in a Memory.
  Sequence begun = 0;
  Origin origin = Origin::live;

  /// By which the note of its end finds that of its beginning.
  [[nodiscard]] std::string key() const { return "hold " + std::to_string(begun) + ' ' + entity; }

  friend bool operator==(const Hold& a, const Hold& b) {
    return a.subject == b.subject && a.entity == b.entity && a.since == b.since && a.begun == b.begun &&
           a.origin == b.origin && same_data(a.change, b.change);
  }
};

/// What one timed option, time window, schedule or event remembers.
struct Memory : config::OptionState {
  /// The sequence number at `since`, and the origin of that step.
  Sequence begun = 0;
  Origin origin = Origin::live;

  std::vector<Hold> holds = {};

  friend bool operator==(const Memory&, const Memory&) = default;
};
/// Of one rule, named condition or `wait`, by Condition::memory.
using Memories = std::vector<Memory>;

/// Makes each `for` in a condition count from `now`.
void restart_counts(const config::Condition& condition, Millis now, Memories& memories);

void digest_memories(Digest& digest, const config::Condition& condition, const Memories& memories);

void digest_event(Digest& digest, const config::Event& event, const Memories& memories);

/// The last outage has proved longer than it seemed. What began before it is that much older, and what began since
/// is not.
struct Ageing {
  const Startup& startup;
  Millis by = 0;

  void age(Millis& time) const {
    if (time != kNever && time != kLongAgo) time -= by;
  }
  void age(const config::Condition& condition, Memories& memories) const;
  void age_holds(Memories& memories) const;
};

}  // namespace lamplighter::engine
