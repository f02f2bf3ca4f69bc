#include "host/house_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/access.hpp"
#include "host/data/last_good.hpp"
#include "host/system/log.hpp"
#include "net/crypto.hpp"

namespace lamplighter::host {
namespace {

using engine::Severity;

std::string first_line(std::string_view report) {
  if (constexpr std::string_view kLead = "error: "; report.starts_with(kLead)) report.remove_prefix(kLead.size());
  return std::string{report.substr(0, report.find('\n'))};
}

}  // namespace

bool is_empty(const config::House& house) {
  return house.entities.empty() && house.variables.empty() && house.rules.empty();
}

bool may_be_half_saved(const engine::Engine& engine, const config::House& next) {
  const config::House& present = engine.house();
  const auto was_emptied = [&](const config::SourceFile& file) {
    return file.text.empty() && std::ranges::any_of(present.sources.files(), [&](const config::SourceFile& old) {
             return old.path == file.path && !old.text.empty();
           });
  };
  return std::ranges::any_of(next.sources.files(), was_emptied) || engine.would_end_runs(next) ||
         (next.access.tokens.empty() && !present.access.tokens.empty());
}

std::string HouseSource::emptied() const {
  return fmt::format(
      "the house is now empty; {}restart if that is meant",
      options_.keeps_last_good ? fmt::format("delete {} and ", (options_.data / store::kHouseCopyName).string()) : "");
}

bool HouseSource::needs_access() const {
  return !api::is_loopback(options_.address) && options_.trusted_proxies.empty();
}

bool HouseSource::has_no_files() const {
  const config::Files& files = options_.load.files;
  return files.is_folder(options_.house) && !files.is_file(options_.house / "pack.yaml") &&
         files.list(options_.house).house.empty();
}

std::shared_ptr<const config::House> HouseSource::load_new() {
  config::LoadOptions options = options_.load;
  options.may_be_empty = true;
  const config::Loaded loaded = config::load_house(options_.house, options);
  if (!loaded.house) throw std::runtime_error{loaded.report};
  if (const std::string problem = watch_.watch(loaded.folders); !problem.empty()) log(Severity::warning, problem);
  is_new_ = true;
  if (!needs_access()) return loaded.house;
  if (setup_code_.empty())
    setup_code_ =
        fmt::format("{}-{}-{}-{}", net::random_hex(2), net::random_hex(2), net::random_hex(2), net::random_hex(2));
  const auto house = std::make_shared<config::House>(*loaded.house);
  house->access = {.tokens = {{"set-up code", setup_code_, config::Permission::admin}}, .answers_to_any_name = true};
  return house;
}

std::shared_ptr<const config::House> HouseSource::load() {
  if (is_new_ && has_no_files()) return load_new();
  config::Loaded loaded = config::load_house(options_.house, options_.load);
  if (const std::string problem = watch_.watch(loaded.folders); !problem.empty()) log(Severity::warning, problem);
  std::shared_ptr<const config::House> house = home_.applied_to(accept(std::move(loaded)));
  is_new_ = false;
  setup_code_.clear();
  return house;
}

std::shared_ptr<const config::House> HouseSource::accept(config::Loaded loaded) const {
  if (!loaded.house) throw std::runtime_error{loaded.report};
  log_lines(Severity::warning, loaded.report);
  const config::Access& access = loaded.house->access;
  if (needs_access() && access.tokens.empty() && access.trusted_networks.empty()) {
    throw std::runtime_error{
        fmt::format("to listen on {}, the house needs tokens or trusted_networks under access:", options_.address)};
  }
  return std::move(loaded.house);
}

std::shared_ptr<const config::House> HouseSource::load_first() {
  const bool has_copy = options_.keeps_last_good && config::Files{}.is_file(options_.data / store::kHouseCopyName);
  if (!has_copy && has_no_files()) return load_new();
  if (!options_.keeps_last_good) return load();
  std::shared_ptr<const config::House> house;
  std::string report = emptied();
  try {
    house = load();
    if (!is_empty(*house)) return house;
  } catch (const std::exception& error) {
    report = report_of(error);
  }
  std::shared_ptr<const config::House> last_good = load_last_good();
  if (!last_good && !house) throw std::runtime_error{report};
  if (!last_good) return house;
  log_if_longer(report);
  fallback_alert_ = "the house was not loaded, and the last good one runs: " + first_line(report);
  return last_good;
}

std::shared_ptr<const config::House> HouseSource::load_last_good() const {
  try {
    std::optional<config::Loaded> loaded = load_from_copy(options_.house, options_.data, options_.load);
    return loaded ? accept(std::move(*loaded)) : nullptr;
  } catch (const std::runtime_error& error) {
    log(Severity::error, fmt::format("the last good house, in {}, cannot be used: {}",
                                     (options_.data / store::kHouseCopyName).string(), first_line(error.what())));
    return nullptr;
  }
}

HouseSource::Edit HouseSource::load_edit(const config::House& present) {
  Edit edit{.report = emptied()};
  try {
    edit.house = load();
    if (!is_empty(*edit.house) || is_empty(present)) return {edit.house};
  } catch (const std::exception& error) {
    edit.report = report_of(error);
  }
  return {nullptr, edit.report, "the edited house was not loaded, and the old one runs on: " + first_line(edit.report)};
}

/// Of several hubs, one that names a zone is believed before one that does not, and the first before the others.
bool HouseSource::believes(const config::House& house, const std::string& adapter, const Home& told) const {
  const auto first = std::ranges::find_if(house.adapters, [&](const config::Adapter& each) {
    return each.knows_place && each.type == house.adapters[house.adapter_named(adapter)].type;
  });
  return first != house.adapters.end() && first->name == adapter && told != home_ &&
         (!told.zone.empty() || home_.zone.empty());
}

}  // namespace lamplighter::host
