#pragma once

#include <filesystem>
#include <string_view>

/// A server keeps readings, history and the journal in memory for minutes. Whoever is about to read them from its data
/// folder makes an empty file there, which the server deletes once it has saved them.
namespace lamplighter::store {

inline constexpr std::string_view kSaveRequestPrefix = ".save-";

/// Returns whether the database is up to date, as it is if no server runs. It waits for five seconds at most.
bool ask_server_to_save(const std::filesystem::path& folder);

}  // namespace lamplighter::store
