#pragma once

#include "verify/search/timetable.hpp"

namespace lamplighter::verify {

struct Reach {
  enum class Kind : std::uint8_t { reached, unreachable, unsure, out_of_time };

  Kind kind = Kind::out_of_time;
  std::size_t states = 0;
  /// If it is `unsure`: why, in words.
  std::set<std::string> doubts = {};
};

/// Searches an automaton for its goal, breadth first through zones. `accept` is shown each way there, and says whether
/// that really leads there.
///
/// Only the countdowns in `watched` are followed at first, and the others may end at any time. When that allows a way
/// which no timing does, those that rule it out are added, and the search begins again.
Reach reach(Automaton& automaton, const Calendar& calendar, std::set<std::uint64_t>& watched, const HasTime& has_time,
            const std::function<bool(const Path&)>& accept);

}  // namespace lamplighter::verify
