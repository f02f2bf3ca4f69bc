#pragma once

#include <optional>

#include "engine/conditions/evaluation.hpp"
#include "model/time/schedule.hpp"

/// The events and windows that go by the wall clock. These throw expr::Error.
namespace lamplighter::engine {

using config::Timed;

/// Nothing while one of its fields is unknown.
std::optional<config::Schedule> schedule_of(Evaluation& evaluation, const config::Timing& timing, Timed what);

/// The wall time of the event's occurrence that has fallen due, if one has. It asks to be woken for the next.
std::optional<Millis> take_due_time(Evaluation& evaluation, const config::Event& event, Memory& memory);

}  // namespace lamplighter::engine
