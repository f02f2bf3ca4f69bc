#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "engine/messages.hpp"
#include "store/changes.hpp"
#include "store/format.hpp"
#include "store/salvage.hpp"
#include "store/state_writer.hpp"

namespace lamplighter::store {

/// The saved state in one data folder, which it holds against other processes for as long as it
/// lives. It may be used from any one thread at a time.
///
/// A database that turns out to be damaged is set aside whole, and a new one is made of the best that is left.
class Store {
 public:
  /// Reads the folder, making it if need be. Throws Error if another process has it, or if the
  /// database is foreign or from a newer version; the files are then left as they were.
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

  /// Somebody else has met damage. The database is replaced at its next use.
  void note_damage(const std::string& cause);
  /// How often it has been replaced. Any thread may ask.
  [[nodiscard]] unsigned repairs() const { return repairs_; }
  struct Repair {
    /// For an alert: what was wrong, and what is lost.
    std::string report;
    /// It was found while running, so the engine knows the state better than the new database does.
    bool needs_whole_state = false;
  };
  /// What there is to tell since the last call.
  std::optional<Repair> take_repair() { return std::exchange(repair_, std::nullopt); }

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
  struct Damage {
    std::string cause;
    /// If it was found at the start: what the house was started from.
    std::optional<Salvage> salvage;
  };

  /// Returns why the folder is not there, or "".
  std::string lock();
  void attempt(const std::function<void(Database&)>& job);
  Database& open_for_writing();
  void replace_damaged(const Damage& damage);

  std::filesystem::path folder_;
  std::optional<Lock> lock_;
  std::optional<Database> database_;
  std::vector<engine::Record> records_;
  /// Made anew with each connection.
  std::optional<StateWriter> state_writer_;
  /// Until the database has been replaced.
  std::optional<Damage> damage_;
  std::optional<Repair> repair_;
  /// A dying card must not keep the disk busy with one repair after another.
  std::chrono::steady_clock::time_point next_repair_;
  std::atomic<unsigned> repairs_ = 0;
  bool has_opened_ = false;
};

/// Whether a server has this data folder now.
bool is_being_written(const std::filesystem::path& folder);
/// The database of a folder, which may be in use. Throws Error, also if it is too old to have a journal.
Database open_to_read(const std::filesystem::path& folder);

/// Copies the database of a folder, which may be in use, with the state as it is at one moment. Returns false if a
/// part of the history or the journal was damaged, and has been left out. Throws Error, also if `target` exists.
bool back_up(const std::filesystem::path& folder, const std::filesystem::path& target);

}  // namespace lamplighter::store
