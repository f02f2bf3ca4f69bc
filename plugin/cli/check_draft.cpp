// What the server starts to work on the editor's drafts. It prints the JSON of the reply.

#include <fmt/core.h>
#include <unistd.h>

#include <boost/algorithm/string/erase.hpp>
#include <fstream>

#include "api/dashboard/files.hpp"
#include "cli/commands.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "host/house_source.hpp"
#include "importer/import.hpp"
#include "rehearse/preview.hpp"
#include "rehearse/scenarios.hpp"

namespace lamplighter::cli {
namespace {

using expr::Value;

using Findings = std::vector<config::Loaded::Finding>;

Value diagnostics_of(const Findings& findings, const fs::path& house) {
  expr::Items list;
  for (const config::Loaded::Finding& each : findings) {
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
  // A report names files as they were opened, and the editor names them from the house's folder.
  const std::string folder = api::folder_of_house(house) == "." ? "" : (api::folder_of_house(house) / "").string();
  expr::Items list;
  for (const rehearse::ScenarioResult& result : rehearse::run_scenarios(house, {.load = options})) {
    list.push_back(Value::object({{"file", api::path_in_house(house, result.file)},
                                  {"line", result.line},
                                  {"name", result.name},
                                  {"failure", expr::repair_utf8(boost::erase_all_copy(result.failure, folder))},
                                  {"shown", expr::repair_utf8(boost::erase_all_copy(result.shown, folder))}}));
  }
  return Value::array(std::move(list));
}

/// Adds the clauses of rehearse::preview to a report, and which of them are private.
void add_preview(expr::Object& report, const Installation& installation,
                 const std::shared_ptr<const config::House>& edited, const PastOptions& where, const Value& present) {
  const host::Home home = host::Home::saved_in(where.data);
  const std::shared_ptr<const config::House> saved = config::load_house(where.house, installation.load_options()).house;
  expr::Items list;
  expr::Items hidden;
  for (const engine::Note& note :
       rehearse::preview(present, home.applied_to(saved ? saved : edited), home.applied_to(edited))) {
    if (note.is_private) hidden.emplace_back(list.size());
    list.emplace_back(edited->unloggable.redact(note.text));
  }
  report.set("preview", Value::array(std::move(list)));
  report.set("private_preview", Value::array(std::move(hidden)));
}

Value work_on_drafts(const Installation& installation, const std::string& task, const PastOptions& where,
                     const Value& given) {
  const fs::path& house = where.house;
  config::LoadOptions options = installation.load_options();
  for (const auto& [path, text] : given["files"].members())
    options.files.overlay(api::folder_of_house(house) / path.as_text(), std::string{text.as_text()});
  options.lints = true;
  const config::Loaded loaded = config::load_house(house, options);
  // What a hub lacks today keeps no house from loading, so the scenarios can still be run.
  config::LoadOptions online = options;
  online.hubs = expr::freeze(given["hubs"]);
  online.is_lenient = true;
  const bool asks_hubs = loaded.house && !online.hubs.members().empty();
  Findings findings = asks_hubs ? config::load_house(house, online).findings : loaded.findings;
  if (loaded.house && host::is_empty(*loaded.house) && same_data(given["is_empty"], false))
    findings.push_back({.diagnostic = {{},
                                       "the house would be empty",
                                       "a running house does not take that, in case a save has failed half way"}});
  if (task == "check") std::ranges::move(rehearse::check_scenario_files(house, options), std::back_inserter(findings));

  Value answer = Value::object({{"diagnostics", diagnostics_of(findings, house)}});
  expr::Object& members = answer.as_object();
  if (task == "test") members.set("results", loaded.house ? results_of(options, house) : Value::array());
  if (!loaded.house) return answer;
  if (task == "verify") members.set(task, verify_as_value(*loaded.house, house, options));
  if (task == "replay") members.set(task, replay_as_value(installation, loaded.house, where));
  if (task == "preview") add_preview(members, installation, loaded.house, where, given["present"]);
  if (task == "hindsight")
    members.set(task, hindsight_as_value(loaded.house, expr::to_text(given["rule"]), where.since));
  return answer;
}

Value answer_to(const Installation& installation, const std::string& task, const PastOptions& where,
                const Value& given) {
  if (task == "report") return importer::latest_report(where.house);
  if (task == "import") return import_into_running(installation, where.house);
  if (task == "backtest") return backtest_as_value(installation.load(where.house), where.since);
  if (task == "hub") return try_hub(installation, where.house, given);
  if (task == "services") return services_of_hub(installation, where.house);
  return work_on_drafts(installation, task, where, given);
}

}  // namespace

int check_draft(const Installation& installation, const fs::path& house, const fs::path& data, const std::string& task,
                const fs::path& details) {
  // The house that runs comes first, for the processor and when memory runs out.
  std::ignore = nice(10);
  std::ofstream{"/proc/self/oom_score_adj"} << 1'000;
  const Value given = expr::parse_json(config::Files{}.read(details));
  const std::string since = given["since"].is_null() ? PastOptions{}.since : expr::to_text(given["since"]);
  fmt::print("{}", expr::to_json(answer_to(installation, task, {house, data, since}, given), {}, SIZE_MAX));
  return kFine;
}

}  // namespace lamplighter::cli
