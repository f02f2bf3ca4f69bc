#pragma once

#include <filesystem>
#include <string>

namespace lamplighter::config {

/// Writes a file whole or not at all, even across a power cut. One that exists keeps its owner and its mode, and a new
/// one gets `mode`, less the umask. Returns 0, or the errno.
int replace_file(const std::filesystem::path& file, const std::string& bytes, unsigned mode = 0666);

/// Makes a change to a file's name last.
void sync_folder_of(const std::filesystem::path& file);

}  // namespace lamplighter::config
