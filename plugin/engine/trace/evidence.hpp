#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/messages.hpp"
#include "engine/schedule/watchers.hpp"

namespace lamplighter::engine {

/// What decides a verdict, in words.
struct Grounds {
  static constexpr std::size_t kMostFacts = 8;

  void add(const Grounds& more) {
    for (const std::string& fact : more.facts) {
      // `lux 200 not below 30` says `lux 200` too.
      const auto says = [](const std::string& whole, const std::string& part) {
        return (whole + ' ').starts_with(part + ' ');
      };
      if (std::ranges::any_of(facts, [&](const std::string& each) { return says(each, fact); })) continue;
      std::erase_if(facts, [&](const std::string& each) { return says(fact, each); });
      if (facts.size() < kMostFacts) facts.push_back(fact);
    }
    which += more.which;
    is_private |= more.is_private;
  }

  /// Such as `lux 12 below 30`.
  std::vector<std::string> facts;
  /// The same for the same parts of a condition, whatever their values.
  std::uint64_t which = 0;
  bool is_private = false;
};

/// What one evaluation looked at, kept so that its cause can be found if it turns out to matter.
struct Evidence {
  struct Read {
    Cell cell;
    /// For an entity: the attribute, or nothing for its state.
    std::string member;
  };
  struct Verdict {
    const config::Condition* condition = nullptr;
    Truth truth = Truth::unknown;
  };
  /// A timed option that began to count, or whose count broke.
  struct Count {
    const config::Condition* condition = nullptr;
    Millis needed = 0;
    /// Negative if it has just begun.
    Millis broke_after = -1;
    Grounds grounds = {};
  };

  /// An event that began to wait for a change to last.
  struct Hold {
    config::Place place;
    Millis needed = 0;
    std::string key;
    NoteId cause = kNone;
  };

  /// A time of a schedule that is more than `late` ago.
  struct Miss {
    config::Place place;
    Millis wall = 0;
    Millis late = 0;
  };

  static constexpr std::size_t kMostReads = 64;

  void read(Cell cell, std::string_view member = {}) {
    if (reads.size() < kMostReads) reads.push_back({cell, std::string{member}});
  }

  std::vector<Read> reads;
  std::vector<Verdict> verdicts;
  std::vector<Count> counts;
  std::vector<Hold> holds;

  std::vector<Miss> misses;
  /// Why the `if` of an event has turned something away.
  std::vector<Grounds> filtered;
  Grounds grounds;
};

}  // namespace lamplighter::engine
