#include <fmt/core.h>

#include <fstream>

#include "api/dashboard/sample_house.hpp"
#include "cli/commands.hpp"
#include "config/yaml/saving.hpp"

namespace lamplighter::cli {
namespace {

void write(const fs::path& path, std::string_view text) {
  if (!(std::ofstream{path} << text << std::flush)) throw std::runtime_error{"cannot write " + path.string()};
}

}  // namespace

int init(const fs::path& folder) {
  const config::Files files;
  if (const config::Files::Listing found = files.is_folder(folder) ? files.list(folder) : config::Files::Listing{};
      !found.house.empty() || !found.scenarios.empty()) {
    throw std::runtime_error{folder.string() + " has YAML files in it already, so nothing was written"};
  }
  std::error_code problem;
  fs::create_directories(folder, problem);
  if (problem) throw std::runtime_error{"cannot make " + folder.string() + ": " + problem.message()};
  for (const auto& [name, text] : api::sample_house()) write(folder / name, text);
  if (config::keep_out_of_git(folder) != 0) throw std::runtime_error{"cannot write in " + folder.string()};
  fmt::print("Made a house in {0}. Next:\n  lamplighter test {0}\n  lamplighter run {0}\n", folder.string());
  return kFine;
}

}  // namespace lamplighter::cli
