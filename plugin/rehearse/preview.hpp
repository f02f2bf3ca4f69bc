#pragma once

#include "engine/engine.hpp"

/// What an edit would do in the moment of saving it.
namespace lamplighter::rehearse {

/// The whole state of a running engine, as a value that can go to another process.
expr::Value present_of(const engine::Engine& engine, engine::Now now);

/// Goes on from such a state of `running`, and reloads to `edited`. Gives what the rules then do, as notes such as
/// "lamp was told to go on". Devices obey at once, and nothing leaves.
std::vector<engine::Note> preview(const expr::Value& present, const std::shared_ptr<const config::House>& running,
                                  const std::shared_ptr<const config::House>& edited);

}  // namespace lamplighter::rehearse
