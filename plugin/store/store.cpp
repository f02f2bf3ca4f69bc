#include "store/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <map>
#include <unordered_set>

namespace lamplighter::store {
namespace {

namespace fs = std::filesystem;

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
};

/// A commit of so many records is appended whole, which costs a tenth of finding each one's row.
constexpr std::size_t kManyRecords = 200;
/// They go to their rows once there are about this many such commits, or with the next small one.
constexpr std::size_t kMostRecentCommits = 8;
constexpr std::size_t kLeastRecentBytes = 4U << 20U;

/// The format version; 0 for a database with nothing in it.
int check_format(Database& database) {
  const int version = std::stoi(database.ask("PRAGMA user_version"));
  if (version == 0 && database.ask("SELECT count(*) FROM sqlite_master") == "0") return 0;
  if (std::stoi(database.ask("PRAGMA application_id")) != kApplicationId || version < 1)
    throw Error{"it is not Lamplighter's", true};
  if (version > kFormatVersion) {
    throw Error{
        fmt::format("it is from a newer Lamplighter (format {}; this one reads up to {})", version, kFormatVersion)};
  }
  return version;
}

/// A backup that is put in place after a crash finds the old database's log beside it, which SQLite
/// would play into it. Only a backup has a header that says it keeps no log.
void set_aside_foreign_log(const fs::path& file) {
  constexpr std::size_t kLogFlag = 18;
  std::array<char, kLogFlag + 1> header{};
  if (!std::ifstream{file, std::ios::binary}.read(header.data(), header.size()) || header[kLogFlag] != 1) return;
  std::error_code ignored;
  if (!fs::exists(file.string() + "-wal", ignored)) return;
  fs::rename(file.string() + "-wal", file.string() + "-wal.old", ignored);
  fs::remove(file.string() + "-shm", ignored);
}

std::vector<engine::Record> read_records(const fs::path& file) {
  set_aside_foreign_log(file);
  // With no log, and the folder locked, the file can be read without making any other: that works
  // on a full or read-only disk too.
  Database database{file, fs::exists(file.string() + "-wal") ? Database::Mode::read : Database::Mode::frozen};
  const int version = check_format(database);
  if (version == 0) return {};
  // Only the state is needed to start, and the journal may be large.
  if (const std::string verdict = database.ask("PRAGMA quick_check(state)"); verdict != "ok")
    throw Error{verdict, true};
  std::map<std::string, std::string, std::less<>> newest;
  for (Statement rows{database, "SELECT key, value FROM state ORDER BY key"}; rows.step();)
    newest.emplace_hint(newest.end(), rows.text(0), rows.text(1));
  if (version >= 3) {
    for (Statement pages{database, "SELECT records FROM recent ORDER BY id"}; pages.step();) {
      Changes::oldest_first(pages.text(0), [&](std::string_view key, std::string_view json) {
        if (json.empty()) {
          newest.erase(std::string{key});
        } else {
          newest[std::string{key}] = json;
        }
      });
    }
  }
  std::vector<engine::Record> records;
  records.reserve(newest.size());
  for (auto& [key, json] : newest) records.push_back({key, std::move(json)});
  return records;
}

void sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

Store::Lock::~Lock() { close(descriptor_); }

Store::Store(fs::path folder) : folder_{std::move(folder)} {
  const fs::path file = folder_ / kFileName;
  std::error_code problem;
  if (fs::exists(folder_, problem) && !fs::is_directory(folder_, problem))
    throw Error{folder_.string() + " is not a folder"};
  lock();
  try {
    if (fs::exists(file, problem)) records_ = read_records(file);
    if (problem && problem != std::errc::not_a_directory) throw Error{problem.message()};
  } catch (const Error& error) {
    throw Error{
        fmt::format("{} {}: {}. It has been left as it is.{}", error.damaged ? "there is damage in" : "cannot use",
                    file.string(), error.what(),
                    error.damaged ? " Put a backup in its place, or move the folder away to start afresh." : ""),
        error.damaged};
  }
}

std::string Store::lock() {
  if (lock_) return {};
  std::error_code problem;
  if (fs::create_directories(folder_, problem)) sync_to_disk(folder_.parent_path());
  const int descriptor = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return problem ? problem.message() : std::generic_category().message(errno);
  lock_.emplace(descriptor);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    lock_.reset();
    throw Error{"another Lamplighter is using the data folder " + folder_.string()};
  }
  return {};
}

Database& Store::open_for_writing() {
  if (database_) return *database_;
  const fs::path file = folder_ / kFileName;
  if (!lock_) {
    if (const std::string problem = lock(); !problem.empty()) throw Error{problem};
    // The folder has turned up since the start, as a late mount does. What is in it was never read.
    if (fs::exists(file)) {
      lock_.reset();
      throw Error{"a database has appeared there since the start; restart to use it"};
    }
  }
  create_private(file);
  Database database{file, Database::Mode::write};
  const int version = check_format(database);
  if (database.ask("PRAGMA journal_mode = WAL") != "wal") throw Error{"the file system cannot keep a write-ahead log"};
  // FULL syncs the log at every commit, which is what survives a power cut.
  database.execute("PRAGMA synchronous = FULL");
  // It is all but never read, so a small cache does; and wiping dropped rows would write the journal twice.
  database.execute("PRAGMA cache_size = -400; PRAGMA secure_delete = OFF");
  for (int from = version; from < kFormatVersion; ++from) {
    database.execute(fmt::format("BEGIN IMMEDIATE; {}; PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                 kMigrations[static_cast<std::size_t>(from)], kApplicationId, from + 1));
  }
  recent_bytes_ = database.ask("SELECT 1 FROM recent LIMIT 1").size();
  return database_.emplace(std::move(database));
}

void Store::put(Database& database, const Changes& changes) {
  std::size_t bytes = 0;
  for (const std::string& page : changes.pages()) bytes += page.size();
  if (changes.count() >= kManyRecords && recent_bytes_ < std::max(bytes * kMostRecentCommits, kLeastRecentBytes)) {
    Statement append{database, "INSERT INTO recent (records) VALUES (?)"};
    for (const std::string& page : changes.pages()) append.with({page}).step();
    recent_bytes_ += bytes;
    return;
  }
  Statement replace{database, "INSERT OR REPLACE INTO state (key, value) VALUES (?, ?)"};
  Statement drop{database, "DELETE FROM state WHERE key = ?"};
  std::unordered_set<std::string> done;
  const auto put_newest = [&](std::string_view key, std::string_view json) {
    if (done.emplace(key).second) (json.empty() ? drop.with({key}) : replace.with({key, json})).step();
  };
  for (std::size_t left = changes.pages().size(); left > 0; --left)
    Changes::newest_first(changes.pages()[left - 1], put_newest);
  if (std::exchange(recent_bytes_, 0) == 0) return;
  for (Statement pages{database, "SELECT records FROM recent ORDER BY id DESC"}; pages.step();)
    Changes::newest_first(pages.text(0), put_newest);
  database.execute("DELETE FROM recent");
}

void Store::write(const Changes& changes, const std::function<void(Database&)>& also) {
  attempt([&](Database& database) {
    database.begin();
    if (changes.count() > 0) put(database, changes);
    if (also) also(database);
    database.execute("COMMIT");
  });
}

void Store::stage(const std::function<void(Database&)>& job) {
  attempt([&](Database& database) {
    database.begin();
    job(database);
  });
}

void Store::use(const std::function<void(Database&)>& job) {
  attempt([&](Database& database) {
    // So that neither what is staged nor the job's work is lost with the other.
    if (database.is_in_transaction()) database.execute("COMMIT");
    job(database);
  });
}

void Store::attempt(const std::function<void(Database&)>& job) {
  try {
    job(open_for_writing());
  } catch (const Error& error) {
    // Closing rolls back, and the next try finds the disk as it is by then.
    database_.reset();
    throw Error{fmt::format("cannot save to {}: {}", folder_.string(), error.what())};
  } catch (...) {
    database_.reset();
    throw;
  }
}

Database open_to_read(const fs::path& folder) {
  const fs::path file = folder / kFileName;
  std::error_code ignored;
  if (!fs::exists(file, ignored))
    throw Error{"there is no saved state in " + folder.string() + "; name the data folder with --data"};
  Database database{file, Database::Mode::read};
  if (check_format(database) < 2) throw Error{"there is no journal in " + folder.string() + " yet"};
  return database;
}

void back_up(const fs::path& folder, const fs::path& target) {
  const fs::path file = folder / kFileName;
  std::error_code ignored;
  if (!fs::exists(file, ignored)) throw Error{"there is no saved state in " + folder.string()};
  if (!create_private(target))
    throw Error{fmt::format("cannot make {}: {}", target.string(), std::generic_category().message(errno))};
  try {
    Database database{file, Database::Mode::read};
    const std::string path = fs::absolute(target).string();
    Statement{database, "VACUUM INTO ?"}.with({path}).step();
    sync_to_disk(target);
    sync_to_disk(target.parent_path());
  } catch (const Error& error) {
    fs::remove(target, ignored);
    throw Error{fmt::format("cannot copy {}: {}", file.string(), error.what())};
  }
}

}  // namespace lamplighter::store
