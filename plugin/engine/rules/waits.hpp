#pragma once

#include <optional>
#include <span>

#include "engine/conditions/conditions.hpp"
#include "engine/rules/run.hpp"

namespace lamplighter::engine {

/// The result of a `wait`, if what it waits for has come. Otherwise it listens for it.
std::optional<Value> reach_goal(Evaluation& evaluation, const config::action::Wait::Goal& goal, Waiting& waiting,
                                std::span<const std::uint32_t> inbox);

/// The result of a task's wait of any kind, if that is over. `waiting` is a copy of the task's, and is updated.
std::optional<Value> end_of_wait(Evaluation& evaluation, const Task& task, Waiting& waiting,
                                 std::span<const std::uint32_t> inbox);

}  // namespace lamplighter::engine
