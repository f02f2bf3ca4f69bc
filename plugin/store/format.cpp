#include "store/format.hpp"

#include <fmt/core.h>

#include <array>

#include "model/hash.hpp"

namespace lamplighter::store {
namespace {

/// "Lamp", in the file's header.
constexpr int kApplicationId = 0x4C616D70;

/// Entry N takes the database from version N to N + 1. Released entries never change.
constexpr std::array<const char*, kFormatVersion> kMigrations{
    "CREATE TABLE state (key TEXT PRIMARY KEY NOT NULL, value TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE series (id INTEGER PRIMARY KEY, entity TEXT NOT NULL, key TEXT NOT NULL, UNIQUE (entity, key));"
    "CREATE TABLE history (series INTEGER NOT NULL, slot INTEGER NOT NULL, at INTEGER NOT NULL, value REAL,"
    " PRIMARY KEY (series, slot)) WITHOUT ROWID;"
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, first_at INTEGER NOT NULL, last_at INTEGER NOT NULL,"
    " opening INTEGER NOT NULL, size INTEGER NOT NULL, lines TEXT NOT NULL);"
    "CREATE TABLE stories (subject TEXT NOT NULL, kind INTEGER NOT NULL, number INTEGER NOT NULL, serial INTEGER NOT "
    "NULL,"
    " at INTEGER NOT NULL, size INTEGER NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (subject, kind, "
    "number))",
    "CREATE TABLE recent (id INTEGER PRIMARY KEY, records TEXT NOT NULL)",
    "ALTER TABLE state ADD COLUMN sum INTEGER; ALTER TABLE recent ADD COLUMN sum INTEGER;"
    "ALTER TABLE journal ADD COLUMN sum INTEGER; ALTER TABLE stories ADD COLUMN sum INTEGER;"
    "CREATE TRIGGER edited AFTER UPDATE OF key, value ON state"
    " BEGIN UPDATE state SET sum = NULL WHERE key = new.key; END",
    "ALTER TABLE stories ADD COLUMN count INTEGER;"
    "CREATE TABLE fresh_stories (subject TEXT NOT NULL, kind INTEGER NOT NULL, number INTEGER NOT NULL,"
    " serial INTEGER NOT NULL, at INTEGER NOT NULL, size INTEGER NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL,"
    " sum INTEGER, count INTEGER);"
    "CREATE TABLE fresh_samples (id INTEGER PRIMARY KEY, lines TEXT NOT NULL, sum INTEGER)",
};

/// No release will get this far, so a higher version is a wrong bit.
constexpr int kHighestVersion = 255;

std::string columns_of(Database& database, const std::string& table) {
  return database.ask(fmt::format("SELECT group_concat(name || type || pk) FROM pragma_table_info('{}')", table));
}

}  // namespace

int check_format(Database& database) {
  const int version = std::stoi(database.ask("PRAGMA user_version"));
  if (version == 0 && database.ask("SELECT count(*) FROM sqlite_master") == "0") return 0;
  if (std::stoi(database.ask("PRAGMA application_id")) != kApplicationId || version < 1)
    throw Error{"it is not Lamplighter's"};
  if (version > kFormatVersion) {
    throw Error{
        fmt::format("it is from a newer Lamplighter (format {}; this one reads up to {})", version, kFormatVersion)};
  }
  return version;
}

int check_own_format(Database& database) {
  const int claimed = std::stoi(database.ask("PRAGMA user_version"));
  const bool has_our_id = std::stoi(database.ask("PRAGMA application_id")) == kApplicationId;
  if (has_our_id ? claimed < 1 || claimed > kHighestVersion
                 : columns_of(database, "state").starts_with("keyTEXT1,valueTEXT0"))
    throw Error{"its header is broken", true};
  const int version = check_format(database);
  Database model{":memory:", Database::Mode::write};
  for (int at = 0; at < version; ++at) model.execute(kMigrations[static_cast<std::size_t>(at)]);
  for (Statement tables{model, "SELECT name FROM sqlite_master WHERE type = 'table'"}; tables.step();) {
    if (columns_of(database, tables.text(0)) != columns_of(model, tables.text(0)))
      throw Error{"its tables are not as they were made", true};
  }
  return version;
}

bool has_sound_state(Database& database) {
  return database.ask("PRAGMA quick_check(state)") == "ok" &&
         (check_format(database) < 3 || database.ask("PRAGMA quick_check(recent)") == "ok");
}

void migrate(Database& database) {
  for (int from = check_format(database); from < kFormatVersion; ++from) {
    const Transaction transaction{database};
    database.execute(fmt::format("{}; PRAGMA application_id = {}; PRAGMA user_version = {}",
                                 kMigrations[static_cast<std::size_t>(from)], kApplicationId, from + 1));
    transaction.commit();
  }
}

Database create_database(const std::filesystem::path& file) {
  if (!create_private(file)) throw Error{std::generic_category().message(errno)};
  Database database{file, Database::Mode::write};
  database.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -400; BEGIN");
  migrate(database);
  return database;
}

std::string sum_of(std::string_view key, std::string_view text) {
  return std::to_string(config::combine(config::fingerprint(key), config::fingerprint(text)) >> 33U);
}

bool is_sound(const Statement& row, int column, std::string_view key, std::string_view text) {
  if (!row.is_null(column)) return row.text(column) == sum_of(key, text);
  return !text.empty() && text.find('\0') == std::string_view::npos;
}

std::string text_in(const Statement& row, int column, Decompressor& decompressor) {
  return row.is_blob(column) ? decompressor.add(row.text(column)) : row.text(column);
}

void read_recent_row(const Statement& row, Decompressor& decompressor, const Changes::Visit& visit) {
  if (!is_sound(row, 2, {}, row.text(1))) throw Error{"its recent changes are not as they were written", true};
  Changes::oldest_first(text_in(row, 1, decompressor), visit);
}

void read_recent(Database& database, const Changes::Visit& visit) {
  if (check_format(database) < 3) return;
  Decompressor decompressor;
  for (Statement rows{database, "SELECT * FROM recent ORDER BY id"}; rows.step();)
    read_recent_row(rows, decompressor, visit);
}

void read_changes(Database& database, const Changes::Visit& visit) {
  if (check_format(database) == 0) return;
  for (Statement rows{database, "SELECT * FROM state ORDER BY key"}; rows.step();) {
    const std::string key = rows.text(0);
    const std::string json = rows.text(1);
    if (!is_sound(rows, 2, key, json)) throw Error{"a record is not as it was written", true};
    visit(key, json);
  }
  read_recent(database, visit);
}

void apply_change(RecordMap& records, std::string_view key, std::string_view json) {
  if (json.empty()) {
    records.erase(std::string{key});
  } else {
    records.insert_or_assign(records.end(), std::string{key}, json);
  }
}

RecordMap read_records(Database& database) {
  RecordMap records;
  read_changes(database, [&](std::string_view key, std::string_view json) { apply_change(records, key, json); });
  return records;
}

RecordMap read_records(Database& database, const std::string& prefix) {
  RecordMap records;
  Statement rows{database, "SELECT key, value FROM state WHERE key >= ? ORDER BY key"};
  for (rows.with({prefix}); rows.step() && rows.text(0).starts_with(prefix);) records[rows.text(0)] = rows.text(1);
  read_recent(database, [&](std::string_view key, std::string_view json) {
    if (key.starts_with(prefix)) apply_change(records, key, json);
  });
  return records;
}

RecordWriter::RecordWriter(Database& database)
    : replace_{database, "INSERT OR REPLACE INTO state (key, value, sum) VALUES (?, ?, ?)"},
      drop_{database, "DELETE FROM state WHERE key = ?"} {}

void RecordWriter::put(std::string_view key, std::string_view json) {
  const std::string sum = sum_of(key, json);
  (json.empty() ? drop_.with({key}) : replace_.with({key, json, sum})).step();
}

}  // namespace lamplighter::store
