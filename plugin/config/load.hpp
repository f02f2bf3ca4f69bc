#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/yaml/files.hpp"
#include "model/house.hpp"
#include "model/keys.hpp"

namespace lamplighter::config {

/// What the loader needs to know about one type of adapter.
struct AdapterSchema {
  std::string_view type;
  /// Its keys under `adapters:`, besides `type`.
  std::vector<Key> keys;
  /// The further keys of its devices.
  std::vector<Key> device_keys;
  bool carries_messages = false;
  /// Checks of what the tables cannot say. They throw expr::Error.
  std::function<void(const Value& settings)> check;
  std::function<void(const Value& settings, const Entity& device)> check_device;
  /// See config::Adapter.
  bool shows_health = false;
  bool has_devices = true;
  bool knows_place = false;
  bool has_dotted_ids = false;
  bool assists = false;
  std::string_view domains;
  /// What a device is, by its id on the hub. Null if that does not tell.
  std::function<const DeviceProfile*(std::string_view id)> profile_of;
};

struct LoadOptions {
  Files files;
  std::vector<AdapterSchema> adapters;
  /// Where packs are looked for by name.
  std::vector<fs::path> pack_folders;
  /// For `!env`. By default the process's environment.
  std::function<std::optional<std::string>(const std::string&)> environment;
  /// The zone of a house that names none. By default the system's.
  std::optional<expr::Zone> zone;
  /// For a pack that is loaded by itself: an object with its parameters. The entities that they
  /// name are made up, as devices of an adapter named `simulated`.
  Value parameters;
  /// Also warn of what is probably not meant: see lint.hpp.
  bool lints = false;
  /// The place of a house that names none.
  std::optional<Location> location;
  /// YAML that gives the secrets which the house's `secrets.yaml` lacks.
  std::optional<std::string> spare_secrets;
  /// That file is not read at all.
  bool has_only_spare_secrets = false;
  /// What can never work as it is written is only warned of. This is for a house that has run before.
  bool is_lenient = false;
  /// A folder with no file is a house with nothing in it, and no error.
  bool may_be_empty = false;
  /// Of the house, only its adapters and other settings are read.
  bool has_only_settings = false;
  /// What its hubs have: see analysis/meaning.hpp.
  Value hubs;
};

struct Loaded {
  /// Null if there is any error.
  std::shared_ptr<const House> house;
  /// Every error and warning, ready to print.
  std::string report;
  std::size_t errors = 0;
  /// The folders whose changes call for a reload.
  std::vector<fs::path> folders;
  /// What `report` says, for a program to read.
  struct Finding {
    std::string file;
    Position position;
    Diagnostic diagnostic;
  };
  std::vector<Finding> findings;
};

/// Loads a house from a folder or a file, or a pack's folder as a house of its own.
Loaded load_house(const fs::path& path, const LoadOptions& options);

}  // namespace lamplighter::config
