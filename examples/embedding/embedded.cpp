// The engine alone. It does no I/O and reads no clock: this program gives it both.

#include <iostream>

#include "engine/engine.hpp"
#include "expr/json.hpp"
#include "folder_adapter.hpp"

int main(int argc, char** argv) {
  using namespace lamplighter;
  const config::Loaded loaded = config::load_house(
      argc > 1 ? argv[1] : "house", {.adapters = {folder_type().schema}, .pack_folders = {SHARE_DIR "/rules"}});
  std::cerr << loaded.report;
  if (!loaded.house) return 1;

  engine::Engine engine{loaded.house, {}};
  engine::Now now{.wall = 1'800'000'000'000};
  const auto step = [&](const engine::Input& input) {
    for (const engine::Effect& effect : engine.step(now, input).effects) {
      if (const auto* command = std::get_if<engine::Command>(&effect)) {
        std::cout << now.steady / 1'000 << " s: " << engine.core().name_of(command->entity) << ' '
                  << expr::to_json(command->setting) << '\n';
      }
    }
  };
  engine.start(now);
  step(engine::input::Report{
      {{"board>fan", engine::Reading::Kind::sync, false}, {"board>heat", engine::Reading::Kind::sync, 70}}});
  step(engine::input::Link{"board"});

  // The rule's `for` is counting, and the engine says when it will be over.
  const engine::Millis wait = engine.wake_at().value_or(now.steady) - now.steady;
  now.wall += wait;
  now.steady += wait;
  step(engine::input::Tick{});
  return 0;
}
