#pragma once

#include "engine/core.hpp"

/// What the time for which the engine was down does to the state that it had saved.
namespace lamplighter::engine {

/// Once, when the records have been restored at a start. `last_seen` is the elapsed time of the last save.
void begin_after_outage(Core& core, Millis last_seen);

/// The outage was longer by `further`. What began before it is that much older, and what began since is not.
void lengthen_outage(Core& core, Millis further);

/// Raises the alert about a clock that is doubted, or clears it.
void tell_about_clock(Core& core);

}  // namespace lamplighter::engine
