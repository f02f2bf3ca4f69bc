#pragma once

#include <vector>

#include "engine/step/digest.hpp"
#include "engine/step/startup.hpp"
#include "model/timed_options.hpp"

namespace lamplighter::engine {

/// What one timed option, time window or schedule remembers.
struct Memory : config::OptionState {
  /// The sequence number at `since`, and the origin of that step.
  Sequence begun = 0;
  Origin origin = Origin::live;

  friend bool operator==(const Memory&, const Memory&) = default;
};
/// Of one rule, named condition or `wait`, by Condition::memory.
using Memories = std::vector<Memory>;

void digest_memories(Digest& digest, const config::Condition& condition, const Memories& memories);

/// The last outage has proved longer than it seemed. What began before it is that much older, and what began since
/// is not.
struct Ageing {
  const Startup& startup;
  Millis by = 0;

  void age(Millis& time) const {
    if (time != kNever && time != kLongAgo) time -= by;
  }
  void age(const config::Condition& condition, Memories& memories) const;
};

}  // namespace lamplighter::engine
