#pragma once

#include <filesystem>

#include "config/load.hpp"
#include "store/house_copy.hpp"

/// The copy of a house's files from which a server can start while the files themselves have an error.
/// It has neither the secrets nor the shipped packs: those are read from where they are.
namespace lamplighter::host {

store::HouseCopy copy_of_files(const config::House& house, const std::filesystem::path& path,
                               const config::LoadOptions& options);

/// The options that load the house at `path` from the copy.
config::LoadOptions reading_copy(store::HouseCopy copy, const std::filesystem::path& path, config::LoadOptions options);

}  // namespace lamplighter::host
