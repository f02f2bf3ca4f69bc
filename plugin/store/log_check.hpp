#pragma once

#include <filesystem>

namespace lamplighter::store {

/// Whether the write-ahead log of a database that is not open has lost commits. SQLite stops reading a log at the
/// first frame that is wrong, without a word: that is right for a commit that a power cut tore, and for nothing else.
bool has_lost_commits(const std::filesystem::path& database);

}  // namespace lamplighter::store
