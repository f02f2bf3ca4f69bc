#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "store/changes.hpp"
#include "store/compression.hpp"
#include "store/database.hpp"

/// The tables of `state.db`, and how records lie in them. docs/storage.md describes them. Everything throws Error.
namespace lamplighter::store {

/// The version of the schema and of the records in it.
inline constexpr int kFormatVersion = 5;
inline constexpr const char* kFileName = "state.db";

/// What SQLite adds to a row, more or less.
inline constexpr std::size_t kRowBytes = 80;
inline constexpr const char* kJournalDamage = "a part of the journal is not as it was written";
inline constexpr const char* kHistoryDamage = "a part of the history is not as it was written";

/// Each record's JSON, by its key.
using RecordMap = std::map<std::string, std::string, std::less<>>;

/// The format version; 0 for a database with nothing in it. A foreign or newer one is an Error, but no damage.
int check_format(Database& database);
/// The same for the server's own database, where a header or a table that is not as it should be is damage.
int check_own_format(Database& database);
void migrate(Database& database);
/// SQLite's own check of the tables that hold the state.
bool has_sound_state(Database& database);
/// A new database that only its owner can read, in an open transaction. It keeps no log, so it is of no use until
/// that has been committed and the file synced.
Database create_database(const std::filesystem::path& file);

/// SQLite notices a broken page, but not a wrong byte in a row. So rows have a sum of their text.
std::string sum_of(std::string_view key, std::string_view text);
/// `column` is that of the row's sum, which rows of earlier formats and rows that were edited by hand lack.
bool is_sound(const Statement& row, int column, std::string_view key, std::string_view text);

/// A blob is compressed, and a text is not.
std::string text_in(const Statement& row, int column, Decompressor& decompressor);

/// The changes in one row of `recent`. The decompressor must have had the rows before it.
void read_recent_row(const Statement& row, Decompressor& decompressor, const Changes::Visit& visit);
void read_recent(Database& database, const Changes::Visit& visit);
/// The rows of `state`, and then the changes in `recent`, of which those with no JSON are deletions.
void read_changes(Database& database, const Changes::Visit& visit);
RecordMap read_records(Database& database);
/// Those whose keys start so.
RecordMap read_records(Database& database, const std::string& prefix);
void apply_change(RecordMap& records, std::string_view key, std::string_view json);

/// Writes to the table `state`.
class RecordWriter {
 public:
  explicit RecordWriter(Database& database);
  /// With no JSON, it deletes.
  void put(std::string_view key, std::string_view json);

 private:
  Statement replace_;
  Statement drop_;
};

}  // namespace lamplighter::store
