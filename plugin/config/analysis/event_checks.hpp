#pragma once

#include "config/analysis/findings.hpp"
#include "config/analysis/typing.hpp"

namespace lamplighter::config {

/// Finds why an event can never happen. Its expressions are checked elsewhere.
void check_event(const Known& known, const Event& event, Findings& findings);
/// The same for the times and days of a schedule or a window.
void check_timing(const Known& known, const Timing& timing, Place place, Findings& findings);

}  // namespace lamplighter::config
