#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "engine/messages.hpp"
#include "store/changes.hpp"
#include "store/database.hpp"

namespace lamplighter::store {

/// The version of the schema and of the records in it.
inline constexpr int kFormatVersion = 3;
inline constexpr const char* kFileName = "state.db";

/// The saved state in one data folder, which it holds against other processes for as long as it
/// lives. It may be used from any one thread at a time.
class Store {
 public:
  /// Reads the folder, making it if need be. Throws Error if another process has it, or if the
  /// database is damaged, foreign or from a newer version; the files are then left as they were.
  /// A folder that cannot be written is no error here: `write` will say so.
  explicit Store(std::filesystem::path folder);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() = default;

  /// What was there when it was opened. It can be taken once.
  std::vector<engine::Record> take_records() { return std::move(records_); }

  /// All or nothing, and on the disk when it returns. After an Error it may be tried again.
  /// `also` runs in the same transaction.
  void write(const Changes& changes, const std::function<void(Database&)>& also = {});
  /// Does a part of the next `write` ahead of it. It is on the disk after that, or after the next `use`.
  void stage(const std::function<void(Database&)>& job);
  /// For the tables other than the state's. Throws Error.
  void use(const std::function<void(Database&)>& job);

 private:
  class Lock {
   public:
    explicit Lock(int descriptor) : descriptor_{descriptor} {}
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_;
  };

  /// Returns why the folder is not there, or "".
  std::string lock();
  void attempt(const std::function<void(Database&)>& job);
  Database& open_for_writing();
  void put(Database& database, const Changes& changes);

  std::filesystem::path folder_;
  std::optional<Lock> lock_;
  std::optional<Database> database_;
  std::vector<engine::Record> records_;
  /// About the size of the table `recent`; zero only if it is empty.
  std::size_t recent_bytes_ = 0;
};

/// The database of a folder, which may be in use. Throws Error, also if it is too old to have a journal.
Database open_to_read(const std::filesystem::path& folder);

/// Copies the database of a folder, which may be in use, as it is at one moment. Throws Error,
/// also if `target` exists.
void back_up(const std::filesystem::path& folder, const std::filesystem::path& target);

}  // namespace lamplighter::store
