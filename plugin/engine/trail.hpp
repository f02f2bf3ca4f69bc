#pragma once

#include <string>
#include <vector>

#include "engine/state.hpp"
#include "engine/watchers.hpp"

namespace lamplighter::engine {

/// What one judging looked at, kept so that it can be put into words if it turns out to matter.
struct Trail {
  struct Read {
    Cell cell;
    /// For an entity: the attribute, or nothing for its state.
    std::string member;
  };
  struct Verdict {
    const config::Test* test = nullptr;
    Truth truth = Truth::unknown;
    /// Its part of `reads`.
    std::size_t first = 0;
    std::size_t last = 0;
  };
  /// A `for`, `linger` or `pulse` that began to count, or a `for` that broke.
  struct Count {
    const config::Test* test = nullptr;
    Millis needed = 0;
    /// Negative if it has just begun.
    Millis broke_after = -1;
  };

  static constexpr std::size_t kMostReads = 64;

  void read(Cell cell, std::string_view member = {}) {
    if (reads.size() < kMostReads) reads.push_back({cell, std::string{member}});
  }

  std::vector<Read> reads;
  std::vector<Verdict> verdicts;
  std::vector<Count> counts;
};

}  // namespace lamplighter::engine
