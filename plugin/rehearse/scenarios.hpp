#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "config/load.hpp"
#include "engine/engine.hpp"

namespace lamplighter::rehearse {

struct ScenarioResult {
  std::string file;
  std::size_t line = 0;
  std::string name;
  /// Ready to print; empty if it passed.
  std::string failure;
  std::chrono::duration<double> took{};
  /// What its `show` steps gave, ready to print.
  std::string shown;
};

struct TestOptions {
  config::LoadOptions load;
  engine::Limits limits;
  /// Runs only the scenarios with this in their names.
  std::string filter;
  /// Hears of each result as it comes.
  std::function<void(const ScenarioResult&)> progress;
  /// See Engine::Options.
  bool checks_engine = false;
};

/// Runs the scenarios of a house, of a pack's folder, or in one `.test.yaml` file. A file that
/// cannot be read counts as one failed scenario.
std::vector<ScenarioResult> run_scenarios(const std::filesystem::path& path, const TestOptions& options);

/// What is wrong with how the scenario files of a house are written. It runs none of them.
std::vector<config::Loaded::Finding> check_scenario_files(const std::filesystem::path& house,
                                                          config::LoadOptions options);

/// Runs the scenarios in a text against a house, as if they were in a file of its own.
std::vector<ScenarioResult> run_scenario_text(const std::filesystem::path& house, std::string text,
                                              TestOptions options);

/// The results as JUnit XML, one suite for each file.
std::string to_junit(const std::vector<ScenarioResult>& results);

}  // namespace lamplighter::rehearse
