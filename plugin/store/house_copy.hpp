#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace lamplighter::store {

/// It is apart from the state, and from its backups, since a house may have tokens written in it.
inline constexpr const char* kHouseCopyName = "last-good.db";

/// The text of each file, by its path.
using HouseCopy = std::map<std::string, std::string>;

/// Empty if the data folder has none. Throws Error.
HouseCopy read_house_copy(const std::filesystem::path& folder);
/// All or nothing, and on the disk when it returns. It writes only what differs. Throws Error.
void write_house_copy(const std::filesystem::path& folder, const HouseCopy& files);

}  // namespace lamplighter::store
