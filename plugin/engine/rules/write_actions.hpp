#pragma once

#include "engine/rules/runner.hpp"

/// The actions that change entities and variables.
namespace lamplighter::engine {

void perform(Runner& runner, const config::action::Write& write);
void perform(Runner& runner, const config::action::Script& script);
void perform(Runner& runner, const config::action::Snapshot& snapshot);
void perform(Runner& runner, const config::action::Fade& fade);
/// After each of its waits.
void continue_fade(Runner& runner);

}  // namespace lamplighter::engine
