#pragma once

#include <filesystem>

#include "config/load.hpp"
#include "store/house_copy.hpp"

/// The copy of a house's files from which a server can start while the files themselves have an error.
/// It has neither the secrets nor the shipped packs: those are read from where they are.
namespace lamplighter::host {

store::HouseCopy copy_of_files(const config::House& house, const std::filesystem::path& path,
                               const config::LoadOptions& options);

/// Loads the house at `path` from the copy in the folder `data`; nothing if there is none. Throws store::Error.
std::optional<config::Loaded> load_from_copy(const std::filesystem::path& path, const std::filesystem::path& data,
                                             config::LoadOptions options);

}  // namespace lamplighter::host
