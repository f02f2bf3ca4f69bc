// What the server starts to work on the editor's drafts. It prints the JSON of the reply.

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "api/files.hpp"
#include "cli/commands.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "importer/import.hpp"
#include "rehearse/scenarios.hpp"

namespace lamplighter::cli {
namespace {

using expr::Value;

Value diagnostics_of(const config::Loaded& loaded, const fs::path& house) {
  expr::Items list;
  for (const config::Loaded::Finding& each : loaded.findings) {
    list.push_back(Value::object({{"file", api::path_in_house(house, each.file)},
                                  {"line", each.position.line},
                                  {"column", each.position.column},
                                  {"severity", each.diagnostic.is_warning ? "warning" : "error"},
                                  {"message", expr::repair_utf8(each.diagnostic.problem)},
                                  {"hint", expr::repair_utf8(each.diagnostic.hint)}}));
  }
  return Value::array(std::move(list));
}

Value results_of(const config::LoadOptions& options, const fs::path& house) {
  expr::Items list;
  for (const rehearse::ScenarioResult& result : rehearse::run_scenarios(house, {.load = options})) {
    list.push_back(Value::object({{"file", api::path_in_house(house, result.file)},
                                  {"line", result.line},
                                  {"name", result.name},
                                  {"failure", expr::repair_utf8(result.failure)}}));
  }
  return Value::array(std::move(list));
}

}  // namespace

int check_draft(const Installation& installation, const fs::path& house, const fs::path& data, const std::string& task,
                const fs::path& details) {
  // The house that runs comes first, for the processor and when memory runs out.
  std::ignore = nice(10);
  std::ofstream{"/proc/self/oom_score_adj"} << 1'000;
  config::LoadOptions options = installation.load_options();
  const Value given = expr::parse_json(options.files.read(details));
  const std::string since = given["since"].is_null() ? PastOptions{}.since : expr::to_text(given["since"]);
  if (task == "report" || task == "import" || task == "backtest") {
    fmt::print("{}", expr::to_json(task == "report"   ? importer::latest_report(house)
                                   : task == "import" ? import_into_running(installation, house)
                                                      : backtest_as_value(installation.load(house), since),
                                   {}, SIZE_MAX));
    return kFine;
  }
  for (const auto& [path, text] : given["files"].members())
    options.files.overlay(api::folder_of_house(house) / path.as_text(), std::string{text.as_text()});
  options.lints = true;
  const config::Loaded loaded = config::load_house(house, options);
  // What a hub lacks today keeps no house from loading, so the scenarios can still be run.
  config::LoadOptions online = options;
  online.hubs = expr::freeze(given["hubs"]);
  online.is_lenient = true;
  const bool asks_hubs = loaded.house && !online.hubs.members().empty();
  const Value answer =
      Value::object({{"diagnostics", diagnostics_of(asks_hubs ? config::load_house(house, online) : loaded, house)}});
  if (task == "test") answer.as_object().set("results", loaded.house ? results_of(options, house) : Value::array());
  if (task == "verify" && loaded.house)
    answer.as_object().set("verify", verify_as_value(*loaded.house, house, options));
  if (task == "replay" && loaded.house)
    answer.as_object().set("replay", replay_as_value(installation, loaded.house, {house, data, since}));
  fmt::print("{}", expr::to_json(answer));
  return kFine;
}

}  // namespace lamplighter::cli
