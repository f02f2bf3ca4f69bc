#pragma once

#include <filesystem>
#include <string>

namespace lamplighter::config {

/// Writes a file whole or not at all, even across a power cut. One that exists keeps its owner and its mode, and a new
/// one gets `mode`, less the umask. Returns 0, or the errno.
int replace_file(const std::filesystem::path& file, const std::string& bytes, unsigned mode = 0666);

/// The `secrets.yaml` that a house has, or else would have.
std::filesystem::path secrets_file_in(const std::filesystem::path& folder);
/// That file's text with more lines at its end. Throws std::runtime_error if it cannot be read.
std::string secrets_with(const std::filesystem::path& folder, const std::string& lines);
/// Gives a folder that has no `.gitignore` one for its secrets and its state. Returns 0, or the errno.
int keep_out_of_git(const std::filesystem::path& folder);

/// Makes a change to a file's name last.
void sync_folder_of(const std::filesystem::path& file);

}  // namespace lamplighter::config
