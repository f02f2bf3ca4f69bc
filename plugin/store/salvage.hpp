#pragma once

#include <atomic>
#include <filesystem>
#include <string>

#include "store/format.hpp"

/// Finding damage in a database, and getting out of it all that is left.
namespace lamplighter::store {

/// Reads every row of a database, which may be in use, unless `stop` is set meanwhile. Throws Error.
void check_rows(const std::filesystem::path& file, const std::atomic<bool>& stop);

struct Salvage {
  RecordMap records;
  /// Where they are from and what is lost, as the end of a sentence that starts "The house runs".
  std::string account;
};
/// The best state that the damaged database of a data folder and its backups give. It changes no file.
Salvage salvage_state(const std::filesystem::path& folder);

/// Copies the history and the journal, as far as they can be read. Returns whether that is all of them. Throws Error
/// only if `to` cannot be written.
bool copy_past(const std::filesystem::path& from, Database& to);

}  // namespace lamplighter::store
