#include "importer/house/destination.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "config/yaml/saving.hpp"
#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/json.hpp"
#include "importer/source/hub_yaml.hpp"
#include "model/hash.hpp"

namespace lamplighter::importer {
namespace {

std::string print_of(const std::string& text) { return fmt::format("{:016x}", config::fingerprint(text)); }

Value texts(const std::vector<std::string>& list) { return Value::array({list.begin(), list.end()}); }

void save(const fs::path& file, const std::string& text, unsigned mode = 0666) {
  if (config::Files{}.is_file(file) && config::Files{}.read(file) == text) return;
  if (const int problem = config::replace_file(fs::weakly_canonical(file), text, mode); problem != 0)
    throw std::runtime_error{fmt::format("cannot write {}: {}", file.string(), std::strerror(problem))};
}

}  // namespace

Value read_manifest(const fs::path& folder) {
  const config::Files disk;
  try {
    return disk.is_file(folder / kManifest) ? expr::parse_json(disk.read(folder / kManifest)) : Value{};
  } catch (const expr::Error&) {
    return {};
  }
}

Destination::Destination(const fs::path& folder, config::LoadOptions options, const Home& home)
    : folder_{config::in_full(folder)}, options_{std::move(options)} {
  const config::Files disk;
  if (disk.is_file(folder_)) throw std::runtime_error{folder.string() + " is a file, and the import needs a folder"};
  if (disk.is_file(config::secrets_file_in(folder_))) {
    Home ignored;
    secrets_ = HubYaml{folder_, ignored}.read(config::secrets_file_in(folder_));
  }
  if (!disk.is_folder(folder_) || disk.list(folder_).house.empty()) return;
  const config::Loaded loaded = config::load_house(folder_, options_);
  if (!loaded.house)
    throw std::runtime_error{fmt::format("error: the house in {} does not load, so nothing was imported\n{}",
                                         folder.string(), loaded.report)};
  house_ = loaded.house;
  manifest_ = read_manifest(folder_);

  for (const config::Rule& each : house_->rules) taken_names_.insert(each.name.substr(0, each.name.find('.')));
  for (const config::Routine& each : house_->routines) taken_names_.insert(each.name);
  for (const auto* names : {&house_->entity_ids, &house_->variable_ids}) {
    for (const auto& [name, id] : *names) taken_names_.insert(name.substr(0, name.find('.')));
  }
  std::set<std::string> present;
  for (const Item& each : home.items) present.insert(each.entity_id);
  for (const auto& [key, file] : manifest_["files"].members()) {
    const std::string path{key.as_text()};
    if (!config::is_below(config::in_full(folder_ / path), folder_) || !disk.is_file(folder_ / path)) continue;
    const auto is_present = [&](const Value& id) { return present.contains(expr::to_text(id)); };
    if (same_data(file["print"], print_of(disk.read(folder_ / path))) &&
        std::ranges::all_of(file["ids"].items(), is_present)) {
      rewritable_.insert(path);
      for (const Value& name : file["names"].items()) taken_names_.erase(expr::to_text(name));
    } else {
      for (const Value& id : file["ids"].items()) holders_[expr::to_text(id)] = path;
    }
  }
  for (const auto& [original, id] : house_->replacements) {
    const config::Rule& rule = house_->rules[id];
    if (taken_names_.contains(rule.name.substr(0, rule.name.find('.'))))
      holders_.try_emplace(std::string{house_->entities[original].native_id()},
                           path_of(house_->sources.file(rule.place.file).path));
  }
}

std::string Destination::hub() const {
  if (!house_) return {};
  const auto found = std::ranges::find_if(house_->adapters, &config::Adapter::assists);
  return found == house_->adapters.end() ? "" : found->name;
}

std::string Destination::holder_of(const std::string& entity_id) const {
  const auto found = holders_.find(entity_id);
  return found == holders_.end() ? "" : found->second;
}

std::string Destination::free_path(const std::string& path) const {
  std::string free = path;
  for (int number = 2; fs::exists(fs::symlink_status(folder_ / free)) && !rewritable_.contains(free); ++number)
    free = fmt::format("{}_{}.yaml", path.substr(0, path.rfind('.')), number);
  return free;
}

bool Destination::could_hold(const std::string& path, const std::string& text) const {
  return config::Files{}.is_file(folder_ / path)
             ? config::Files{}.read(folder_ / path) == text
             : !fs::exists((folder_ / path).parent_path()) || fs::is_empty((folder_ / path).parent_path());
}

std::string Destination::path_of(const std::string& file) const {
  return config::in_full(folder_ / file).lexically_proximate(folder_).string();
}

config::Loaded Destination::try_with(const NewFiles& files, const std::string& secrets) const {
  config::LoadOptions options = options_;
  for (const std::string& path : rewritable_) options.files.overlay(folder_ / path, "{}");
  for (const auto& [path, file] : files) options.files.overlay(folder_ / path, file.text);
  if (!secrets.empty()) options.files.overlay(config::secrets_file_in(folder_), config::secrets_with(folder_, secrets));
  return config::load_house(folder_, options);
}

void Destination::write(const NewFiles& files, const std::string& secrets, const Value& report) const {
  const Value records = Value::object();
  for (const auto& [path, file] : manifest_["files"].members()) {
    if (!rewritable_.contains(std::string{path.as_text()})) records.as_object().set(path, file);
  }
  for (const auto& [path, file] : files) {
    if (!file.ids.empty())
      records.as_object().set(
          path,
          Value::object({{"print", print_of(file.text)}, {"ids", texts(file.ids)}, {"names", texts(file.names)}}));
  }
  // What the rules need comes first, so that a running house loads at each step.
  if (!secrets.empty()) save(config::secrets_file_in(folder_), config::secrets_with(folder_, secrets), 0600);
  if (!house_ && config::keep_out_of_git(folder_) != 0) throw std::runtime_error{"cannot write in " + folder_.string()};
  for (const bool has_rules : {false, true}) {
    for (const auto& [path, file] : files) {
      if (file.ids.empty() != has_rules) save(folder_ / path, file.text);
    }
  }
  for (const std::string& path : rewritable_) {
    if (!files.contains(path)) fs::remove(folder_ / path);
  }
  save(folder_ / kManifest, expr::to_json(Value::object({{"files", records}, {"report", report}}), {}, SIZE_MAX));
}

}  // namespace lamplighter::importer
