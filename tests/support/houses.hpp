#pragma once

#include <map>
#include <memory>
#include <string>

#include "config/load.hpp"
#include "rehearse/simulation.hpp"

namespace lamplighter::test {

/// 2027-01-13 18:00 UTC.
inline constexpr expr::Millis kEvening = 1'799'863'200'000;

/// The shipped adapters and packs, in UTC, with nothing in the environment.
config::LoadOptions load_options();
/// Loads a house from texts, by file name, without touching the disk.
config::Loaded load_files(const std::map<std::string, std::string>& files,
                          config::LoadOptions options = load_options());
/// Throws with the errors if it does not load.
std::shared_ptr<const config::House> house_from(const std::string& text);

/// Every entity's and variable's value, by name, as JSON.
std::string values_of(const engine::Engine& engine);

/// Runs the scenarios of a folder of the source tree as checks of the current test.
void check_scenarios(const std::filesystem::path& folder);

}  // namespace lamplighter::test
