#pragma once

#include "verify/findings.hpp"
#include "verify/search/automaton.hpp"

namespace lamplighter::verify {

/// Goes through the states of one device's cone in real time, the nearest first, and tries in each what could go wrong.
std::vector<Finding> trouble_with(const Cone& cone, EntityId device, const HasTime& has_time, const Options& options);

}  // namespace lamplighter::verify
