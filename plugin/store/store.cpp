#include "store/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <set>

#include "store/backups.hpp"
#include "store/log_check.hpp"

namespace lamplighter::store {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSmallestPage = 512;
constexpr std::size_t kMostSetAside = 5;
constexpr std::string_view kAsidePrefix = "damaged-";
constexpr std::chrono::minutes kBetweenRepairs{1};

/// From a database's header: 1 if it keeps no log, and 2 if it does.
int log_flag_of(const fs::path& file) {
  constexpr std::size_t kLogFlag = 18;
  std::array<unsigned char, kLogFlag + 1> header{};
  std::ifstream{file, std::ios::binary}.read(reinterpret_cast<char*>(header.data()), header.size());
  return header[kLogFlag];
}

/// A backup that is put in place after a crash finds the old database's log beside it, which SQLite
/// would play into it. Only a backup has a header that says it keeps no log.
void set_aside_foreign_log(const fs::path& file) {
  if (log_flag_of(file) != 1) return;
  std::error_code ignored;
  if (!fs::exists(file.string() + "-wal", ignored)) return;
  fs::rename(file.string() + "-wal", file.string() + "-wal.old", ignored);
  fs::remove(file.string() + "-shm", ignored);
}

RecordMap read_at_start(const fs::path& folder) {
  const fs::path file = folder / kFileName;
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(file, problem);
  if (problem == std::errc::no_such_file_or_directory || problem == std::errc::not_a_directory) {
    if (has_backups(folder)) throw Error{"it is missing", true};
    return {};
  }
  if (problem) throw Error{problem.message()};
  // A database gets its name only once it has its tables.
  if (size == 0) throw Error{"it is empty", true};
  set_aside_foreign_log(file);
  const bool has_lost = has_lost_commits(file);
  // With no log, and the folder locked, the file can be read without making any other: that works
  // on a full or read-only disk too.
  Database database{file, fs::exists(file.string() + "-wal") ? Database::Mode::read : Database::Mode::frozen};
  if (check_own_format(database) == 0) {
    // To SQLite, a file of one byte is a database with no tables yet.
    if (size < kSmallestPage || has_backups(folder)) throw Error{"it is empty", true};
    return {};
  }
  // SQLite would read such a file, and never write it.
  if (log_flag_of(file) > 2) throw Error{"its header is broken", true};
  if (has_lost) throw Error{"the latest changes in its log are lost", true};
  // Only the state is needed to start, and the journal may be large.
  if (!has_sound_state(database)) throw Error{"its table of the state is broken", true};
  return read_records(database);
}

/// Moves the database and its log to a new folder beside them, and returns that folder's name.
std::string set_aside(const fs::path& folder) {
  std::set<unsigned long> numbers{0};
  for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(kAsidePrefix)) numbers.insert(std::strtoul(name.c_str() + kAsidePrefix.size(), nullptr, 10));
  }
  const auto name_of = [](unsigned long number) { return fmt::format("{}{}", kAsidePrefix, number); };
  const std::string name = name_of(*numbers.rbegin() + 1);
  fs::create_directory(folder / name);
  for (const char* ending : {"-wal", "-shm", ""}) {
    const std::string file = std::string{kFileName} + ending;
    if (fs::exists(folder / file)) fs::rename(folder / file, folder / name / file);
  }
  for (numbers.erase(0); numbers.size() >= kMostSetAside; numbers.erase(numbers.begin()))
    fs::remove_all(folder / name_of(*numbers.begin()));
  return name;
}

/// Makes a database under another name, with these records and, if `past` is given, what can be read of that one's
/// history and journal. Returns whether that was all.
bool build(const fs::path& draft, const RecordMap& records, const fs::path& past = {}) {
  std::error_code ignored;
  fs::remove(draft, ignored);
  try {
    Database database = create_database(draft);
    RecordWriter writer{database};
    for (const auto& [key, json] : records) writer.put(key, json);
    const bool is_whole = past.empty() || copy_past(past, database);
    database.execute("COMMIT");
    sync_to_disk(draft);
    return is_whole;
  } catch (const Error&) {
    fs::remove(draft, ignored);
    throw;
  }
}

fs::path draft_in(const fs::path& folder) { return folder / ".state.draft"; }

void put_draft_in_place(const fs::path& folder) {
  fs::rename(draft_in(folder), folder / kFileName);
  sync_to_disk(folder);
}

/// A whole database that is to replace a damaged one. If a power cut comes between, the next start goes on with that.
fs::path replacement_in(const fs::path& folder) { return folder / ".state.ready"; }

/// Returns a sentence that says where the damaged one has gone, if there was one.
std::string put_replacement_in_place(const fs::path& folder) {
  const fs::path file = folder / kFileName;
  std::string aside = fs::exists(file) ? fmt::format(" It has been set aside in {}.", set_aside(folder)) : "";
  for (const char* ending : {"-wal", "-shm"}) fs::remove(file.string() + ending);
  fs::rename(replacement_in(folder), file);
  sync_to_disk(folder);
  return aside;
}

}  // namespace

Store::Lock::~Lock() { close(descriptor_); }

Store::Store(fs::path folder) : folder_{std::move(folder)} {
  std::error_code problem;
  if (fs::exists(folder_, problem) && !fs::is_directory(folder_, problem))
    throw Error{folder_.string() + " is not a folder"};
  lock();
  if (fs::exists(replacement_in(folder_), problem) && access(folder_.c_str(), W_OK) == 0) {
    repair_ = {
        fmt::format("{} was damaged, and its repair was interrupted.{} The house runs from what was saved of it.",
                    kFileName, put_replacement_in_place(folder_))};
  }
  RecordMap found;
  try {
    found = read_at_start(folder_);
  } catch (const Error& error) {
    if (!error.damaged)
      throw Error{
          fmt::format("cannot use {}: {}. It has been left as it is.", (folder_ / kFileName).string(), error.what())};
    Salvage salvage = salvage_state(folder_);
    found = salvage.records;
    // It is said again, with where the file has gone, if the folder can be written.
    repair_ = {fmt::format("{} is damaged: {}. The house runs {}.", kFileName, error.what(), salvage.account)};
    damage_ = {error.what(), std::move(salvage)};
  }
  records_.reserve(found.size());
  for (auto& [key, json] : found) records_.push_back({key, std::move(json)});
}

void Store::note_damage(const std::string& cause) {
  database_.reset();
  if (!damage_) damage_ = {cause};
}

void Store::replace_damaged(const Damage& damage) {
  if (std::chrono::steady_clock::now() < next_repair_) throw Error{"it is damaged again: " + damage.cause};
  const fs::path file = folder_ / kFileName;
  const Salvage salvage = damage.salvage ? *damage.salvage : salvage_state(folder_);
  bool has_past = false;
  try {
    has_past = build(draft_in(folder_), salvage.records, file);
  } catch (const Error&) {
    // There may be no room for a second journal.
    build(draft_in(folder_), salvage.records);
  }
  fs::rename(draft_in(folder_), replacement_in(folder_));
  sync_to_disk(folder_);
  const std::string aside = put_replacement_in_place(folder_);
  ++repairs_;
  next_repair_ = std::chrono::steady_clock::now() + kBetweenRepairs;
  repair_ = {fmt::format("{} was damaged: {}.{} The house runs {}.{}", kFileName, damage.cause, aside,
                         damage.salvage ? salvage.account : "on, and no state is lost",
                         has_past ? "" : " What could not be read of the journal and the history is lost."),
             !damage.salvage};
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
  // Unlike the lock above, this one can be asked about without being taken.
  struct flock sign{.l_type = F_RDLCK};
  fcntl(descriptor, F_OFD_SETLK, &sign);
  return {};
}

Database& Store::open_for_writing() {
  const fs::path file = folder_ / kFileName;
  // SQLite would go on writing to a file that has been deleted.
  if (database_ && !(fs::exists(file) && fs::exists(file.string() + "-wal"))) note_damage("it is gone");
  if (database_) return *database_;
  if (!lock_) {
    if (const std::string problem = lock(); !problem.empty()) throw Error{problem};
    // The folder has turned up since the start, as a late mount does. What is in it was never read.
    if (fs::exists(file)) {
      lock_.reset();
      throw Error{"a database has appeared there since the start; restart to use it"};
    }
  }
  if (has_opened_ && (!fs::exists(file) || fs::is_empty(file))) note_damage("it is gone");
  if (damage_) replace_damaged(*damage_);
  damage_.reset();
  if (!fs::exists(file)) {
    build(draft_in(folder_), {});
    put_draft_in_place(folder_);
  }
  Database database{file, Database::Mode::write};
  check_format(database);
  if (database.ask("PRAGMA journal_mode = WAL") != "wal") throw Error{"the file system cannot keep a write-ahead log"};
  // FULL syncs the log at every commit, which is what survives a power cut.
  database.execute("PRAGMA synchronous = FULL");
  // It is all but never read, so a small cache does; and wiping dropped rows would write the journal twice.
  database.execute("PRAGMA cache_size = -400; PRAGMA secure_delete = OFF");
  migrate(database);
  has_opened_ = true;
  state_writer_.emplace(database_.emplace(std::move(database)));
  return *database_;
}

void Store::write(const Changes& changes, const std::function<void(Database&)>& also) {
  attempt([&](Database& database) {
    database.begin();
    if (changes.count() > 0) state_writer_->put(changes);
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
    if (error.damaged) note_damage(error.what());
    throw;
  } catch (const fs::filesystem_error& error) {
    throw Error{error.code().message()};
  } catch (...) {
    database_.reset();
    throw;
  }
}

bool is_being_written(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock sign{.l_type = F_WRLCK};
  const bool is_locked = fcntl(descriptor, F_OFD_GETLK, &sign) == 0 && sign.l_type != F_UNLCK;
  close(descriptor);
  return is_locked;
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

bool back_up(const fs::path& folder, const fs::path& target) {
  const fs::path file = folder / kFileName;
  std::error_code ignored;
  if (!fs::exists(file, ignored)) throw Error{"there is no saved state in " + folder.string()};
  if (!create_private(target))
    throw Error{fmt::format("cannot make {}: {}", target.string(), std::generic_category().message(errno))};
  try {
    Database database{file, Database::Mode::read};
    const bool is_whole = build(target, read_records(database), file);
    sync_to_disk(target.parent_path());
    return is_whole;
  } catch (const Error& error) {
    fs::remove(target, ignored);
    throw Error{fmt::format("cannot copy {}: {}", file.string(), error.what())};
  }
}

}  // namespace lamplighter::store
