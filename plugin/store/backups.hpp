#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "expr/time/zone.hpp"
#include "store/format.hpp"
#include "store/house_copy.hpp"

/// The backups that a server takes by itself, in the folder `backups` of its data folder. Each has the state, without
/// history or journal, and the house's files.
namespace lamplighter::store {

bool has_backups(const std::filesystem::path& folder);

struct Backup {
  /// That of its folder.
  std::string name;
  RecordMap records;
};
/// The latest that can be read whole.
std::optional<Backup> latest_backup(const std::filesystem::path& folder);

/// The house's files in the latest backup that has any, by their paths from the house's folder.
HouseCopy latest_house_files(const std::filesystem::path& folder);

/// From the database as it is at one moment, which may be in use. Then only the latest three backups are kept, and
/// the last of each of the latest seven days. Throws Error.
void take_backup(const std::filesystem::path& folder, const HouseCopy& files, expr::Millis wall);

}  // namespace lamplighter::store
