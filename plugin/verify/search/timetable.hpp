#pragma once

#include "verify/search/automaton.hpp"

namespace lamplighter::verify {

/// An edge of a way through an automaton.
struct Leg {
  std::uint32_t from = 0;
  Automaton::Edge edge;
};

/// Gives the moves of a way real dates and times, the plainest first, until `accept` takes one. Returns whether it did.
bool find_times(Automaton& automaton, const Calendar& calendar, std::span<const Leg> way,
                const std::function<bool(const Path&)>& accept);

}  // namespace lamplighter::verify
