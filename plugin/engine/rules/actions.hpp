#pragma once

#include "engine/rules/runner.hpp"

/// The interpreter of actions.
namespace lamplighter::engine {

/// Goes on until every task waits, the first one ends, or the run is told to stop.
void advance(Runner& runner);
/// Ends a task's wait.
void resume_task(Runner& runner, const Resumption& resumption);

}  // namespace lamplighter::engine
