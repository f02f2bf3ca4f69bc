#pragma once

#include <string>
#include <vector>

#include "engine/messages.hpp"
#include "engine/schedule/watchers.hpp"

namespace lamplighter::engine {

/// What one evaluation looked at, kept so that it can be put into words if it turns out to matter.
struct Evidence {
  struct Read {
    Cell cell;
    /// For an entity: the attribute, or nothing for its state.
    std::string member;
  };
  struct Verdict {
    const config::Condition* condition = nullptr;
    Truth truth = Truth::unknown;
    /// Its part of `reads`.
    std::size_t first = 0;
    std::size_t last = 0;
  };
  /// A timed option that began to count, or whose count broke.
  struct Count {
    const config::Condition* condition = nullptr;
    Millis needed = 0;
    /// Negative if it has just begun.
    Millis broke_after = -1;
  };

  /// An event that began to wait for a change to last.
  struct Hold {
    config::Place place;
    Millis needed = 0;
    std::string key;
    NoteId cause = kNone;
  };

  static constexpr std::size_t kMostReads = 64;

  void read(Cell cell, std::string_view member = {}) {
    if (reads.size() < kMostReads) reads.push_back({cell, std::string{member}});
  }

  std::vector<Read> reads;
  std::vector<Verdict> verdicts;
  std::vector<Count> counts;
  std::vector<Hold> holds;
};

}  // namespace lamplighter::engine
