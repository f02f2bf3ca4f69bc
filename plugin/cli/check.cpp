#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "cli/commands.hpp"
#include "config/schema.hpp"
#include "rehearse/scenario_keys.hpp"
#include "rehearse/scenarios.hpp"

namespace lamplighter::cli {
namespace {

/// A folder that holds nothing but packs stands for them.
std::vector<fs::path> with_packs_of(const std::vector<fs::path>& paths) {
  const config::Files files;
  std::vector<fs::path> all;
  for (const fs::path& path : paths) {
    std::vector<fs::path> packs;
    std::error_code ignored;
    for (const fs::directory_entry& each :
         fs::recursive_directory_iterator{path, fs::directory_options::skip_permission_denied, ignored}) {
      if (each.path().filename() == "pack.yaml") packs.push_back(each.path().parent_path());
    }
    std::ranges::sort(packs);
    if (packs.empty() || files.is_file(path / "pack.yaml") || !files.list(path).house.empty() ||
        !files.list(path).misnamed.empty())
      packs = {path};
    all.insert(all.end(), packs.begin(), packs.end());
  }
  return all;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace

int check(const Installation& installation, const std::vector<fs::path>& houses, bool online) {
  int status = kFine;
  for (const fs::path& path : with_packs_of(houses)) {
    config::LoadOptions options = installation.load_options();
    options.lints = true;
    const config::Loaded loaded = config::load_house(path, options);
    fmt::print(stderr, "{}", loaded.report);
    const std::size_t errors = loaded.house && online ? check_online(installation, loaded.house) : loaded.errors;
    if (errors > 0) {
      fmt::print(stderr, "{}: {}\n", path.string(), counted(errors, "error", "errors"));
      status = kFault;
      continue;
    }
    const config::House& house = *loaded.house;
    const auto variables =
        static_cast<std::size_t>(std::ranges::count_if(house.variables, &config::Variable::is_value));
    fmt::print("{}: fine ({}, {}, {})\n", path.string(), counted(house.rules.size(), "rule", "rules"),
               counted(house.entities.size(), "entity", "entities"), counted(variables, "variable", "variables"));
  }
  return status;
}

int test(const Installation& installation, const std::vector<fs::path>& houses, const std::string& filter,
         const fs::path& junit) {
  const rehearse::TestOptions options{
      .load = installation.load_options(), .filter = filter, .progress = [](const rehearse::ScenarioResult& result) {
        fmt::print("{} {}\n{}{}", result.failure.empty() ? "ok  " : "FAIL", result.name, result.shown, result.failure);
      }};
  std::vector<rehearse::ScenarioResult> results;
  for (const fs::path& path : with_packs_of(houses)) {
    const std::vector<rehearse::ScenarioResult> own = rehearse::run_scenarios(path, options);
    results.insert(results.end(), own.begin(), own.end());
    if (!own.empty() || !filter.empty()) continue;
    if (const config::Loaded loaded = config::load_house(path, options.load); !loaded.house)
      throw std::runtime_error{loaded.report};
    throw std::runtime_error{path.string() + " has no scenarios; they go in files whose names end in .test.yaml"};
  }
  if (results.empty()) throw std::runtime_error{"no scenario has \"" + filter + "\" in its name"};
  if (!junit.empty() && !(std::ofstream{junit} << rehearse::to_junit(results) << std::flush))
    throw std::runtime_error{"cannot write " + junit.string()};
  const auto passed = std::ranges::count(results, "", &rehearse::ScenarioResult::failure);
  fmt::print("{} passed, {} failed\n", passed, std::ssize(results) - passed);
  return passed == std::ssize(results) ? kFine : kFault;
}

std::string json_schema(const Installation& installation) {
  return config::json_schema(installation.load_options().adapters, rehearse::scenario_shapes());
}

int schema(const Installation& installation, bool as_markdown) {
  const std::vector<config::AdapterSchema> adapters = installation.load_options().adapters;
  fmt::print("{}",
             as_markdown ? config::keys_as_markdown(adapters, rehearse::scenario_shapes()) : json_schema(installation));
  return kFine;
}

}  // namespace lamplighter::cli
