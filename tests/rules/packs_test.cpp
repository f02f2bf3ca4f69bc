#include <fmt/core.h>

#include <algorithm>

#include "expr/json.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/houses.hpp"

namespace lamplighter {
namespace {

namespace fs = std::filesystem;
using expr::Value;

TEST_CASE("every shipped pack and example passes its scenarios", "[files]") {
  std::size_t folders = 0;
  for (const char* top : {"rules", "examples"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{test::source_path(top)}) {
      if (entry.path().filename() != "pack.yaml" && entry.path().filename() != "house.yaml") continue;
      // An example that has been run has backups of itself there.
      if (std::ranges::count(entry.path(), ".lamplighter") > 0) continue;
      // It has an adapter of its own, and test_install.py runs it.
      if (entry.path().parent_path().parent_path().filename() == "embedding") continue;
      test::check_scenarios(entry.path().parent_path());
      ++folders;
    }
  }
  if (test::only_named().empty()) CHECK(folders >= 30);
}

TEST_CASE("Lights Out finds the fewest presses for every known board, or that there are none") {
  const std::vector<Value> boards = test::read_cases("lights-out.jsonl");
  CHECK(boards.size() == 84);
  for (const Value& board : boards) {
    INFO(expr::to_json(board));
    rehearse::Simulation game{
        test::house_from(fmt::format("packs: {{game: {{use: lights_out, with: {{rows: {}, columns: {}}}}}}}",
                                     board["rows"].as_number(), board["columns"].as_number())),
        test::kEvening,
        {}};
    game.start();
    const auto send = [&](const Value& value) { return game.apply(engine::input::Write{{{"LightsOutGame", value}}}); };
    const engine::Verdict loaded = send(Value::joined("load:", board["board"].as_text()));
    if (board["fewest_presses"].is_null()) {
      CHECK(loaded.reason == "That board is unsolvable.");
      continue;
    }
    CHECK(game.evaluate("join(each cell in game.cells: cell ? 1 : 0, '')").as_text() == board["board"].as_text());
    CHECK(send("solve").ok());
    CHECK(game.evaluate("len(game.solution)").as_number() == board["fewest_presses"].as_number());
    if (board["fewest_presses"].as_number() == 0) continue;
    CHECK(send(game.evaluate("join(game.solution)")).ok());
    CHECK(expr::to_json(game.evaluate("[sum(game.cells), game.status]")) == R"([0,"won"])");
    CHECK(game.alerts.empty());
  }
}

}  // namespace
}  // namespace lamplighter
