#pragma once

#include "engine/rules/runner.hpp"

namespace lamplighter::engine {

/// The actions that hand some values on: to other rules, the writer, or the world.
void perform(Runner& runner, const config::action::Send& send);

}  // namespace lamplighter::engine
