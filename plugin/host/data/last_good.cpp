#include "host/data/last_good.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/dashboard/files.hpp"
#include "expr/json.hpp"
#include "host/system/log.hpp"
#include "store/backups.hpp"

namespace lamplighter::host {
namespace {

namespace fs = std::filesystem;

using config::in_full;

/// Apart from the other files, which a person may well want to pass on. Its name makes it no part of any house.
constexpr const char* kSecretsName = "last-good.secrets";

/// A folder of packs may be inside the house, or the house inside one.
bool is_shipped(const fs::path& file, const fs::path& house, const std::vector<fs::path>& pack_folders) {
  const auto holds_it = [&](const fs::path& folder) { return config::is_below(file, folder); };
  return (in_full(file) / "") != (in_full(house) / "") && !holds_it(house) &&
         std::ranges::any_of(pack_folders, holds_it);
}

}  // namespace

// Paths are kept relative to the house's own, be that a folder or a file, so it may be spelt otherwise at the next
// start.
store::HouseCopy copy_of_files(const config::House& house, const fs::path& path, const config::LoadOptions& options) {
  store::HouseCopy copy;
  for (const config::SourceFile& file : house.sources.files()) {
    if (!config::is_secrets_file(file.path) && !is_shipped(file.path, path, options.pack_folders))
      copy[in_full(file.path).lexically_relative(in_full(path)).string()] = file.text;
  }
  return copy;
}

std::string copy_of_secrets(const config::House& house) {
  std::string yaml;
  for (const auto& [name, secret] : house.secrets_by_name) {
    const auto is_written_out = [&, &name = name](const config::Access::Token& each) {
      return name == "token " + each.name;
    };
    if (std::ranges::none_of(house.access.tokens, is_written_out))
      yaml += expr::to_json(name) + ": " + expr::to_json(secret) + '\n';
  }
  return yaml;
}

void write_copy(const fs::path& data, const store::HouseCopy& files, const std::string& secrets) {
  const fs::path file = data / kSecretsName;
  std::error_code ignored;
  if (secrets.empty()) {
    fs::remove(file, ignored);
  } else if (!config::Files{}.is_file(file) || config::Files{}.read(file) != secrets) {
    store::write_private(file, secrets);
  }
  store::write_house_copy(data, files);
}

std::optional<config::Loaded> load_from_copy(const fs::path& path, const fs::path& data, config::LoadOptions options) {
  store::HouseCopy copy;
  fs::path base = path;
  try {
    copy = store::read_house_copy(data);
  } catch (const store::Error& error) {
    if (error.damaged) copy = store::latest_house_files(data);
    if (copy.empty()) throw;
    log(engine::Severity::error, fmt::format("{} is damaged: {}. The files in the latest backup are used.",
                                             store::kHouseCopyName, error.what()));
    base = api::folder_of_house(path);
  }
  if (copy.empty()) return std::nullopt;
  for (auto& [name, text] : copy) options.files.overlay(name == "." ? base : base / name, std::move(text));
  // It has run, perhaps under a release that checked less.
  options.is_lenient = true;
  options.files.show_only(
      [path, folders = options.pack_folders](const fs::path& file) { return is_shipped(file, path, folders); });
  config::Loaded loaded = config::load_house(path, options);
  if (loaded.house || !config::Files{}.is_file(data / kSecretsName)) return loaded;
  // A token that has been replaced must not come back merely because another secret is missing.
  options.spare_secrets = config::Files{}.read(data / kSecretsName);
  loaded = config::load_house(path, options);
  if (loaded.house) return loaded;
  options.has_only_spare_secrets = true;
  return config::load_house(path, options);
}

}  // namespace lamplighter::host
