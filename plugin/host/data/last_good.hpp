#pragma once

#include <filesystem>

#include "config/load.hpp"
#include "store/house_copy.hpp"

/// The copy of a house's files from which a server can start while the files themselves have an error.
/// The shipped packs are read from where they are. So are the secrets, as long as the house loads with them.
namespace lamplighter::host {

store::HouseCopy copy_of_files(const config::House& house, const std::filesystem::path& path,
                               const config::LoadOptions& options);

/// The secrets that a house uses, as YAML; empty if it uses none.
std::string copy_of_secrets(const config::House& house);
/// It writes only what differs. Throws store::Error.
void write_copy(const std::filesystem::path& data, const store::HouseCopy& files, const std::string& secrets);

/// Loads the house at `path` from the copy in the folder `data`; nothing if there is none. Throws store::Error.
std::optional<config::Loaded> load_from_copy(const std::filesystem::path& path, const std::filesystem::path& data,
                                             config::LoadOptions options);

}  // namespace lamplighter::host
