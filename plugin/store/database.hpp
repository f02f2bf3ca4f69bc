#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

/// A thin owner of SQLite's handles. Everything throws store::Error.
namespace lamplighter::store {

class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& problem, bool is_damage = false)
      : std::runtime_error{problem}, damaged{is_damage} {}

  /// The file is not a sound database, as opposed to being out of reach.
  bool damaged;
};

/// Makes an empty file that only its owner can read, which SQLite's other files then take after.
/// Returns false, with `errno` set, if it cannot, or if there is one.
bool create_private(const std::filesystem::path& file);

/// Makes or replaces such a file, and the folders above it, in one move. It is on the disk when this returns.
void write_private(const std::filesystem::path& file, std::string_view text);
/// Waits until a file, or the names in a folder, are on the disk.
void sync_to_disk(const std::filesystem::path& path);

class Database {
 public:
  /// `frozen` reads a file on a medium that cannot be written, so takes no locks.
  enum class Mode : std::uint8_t { read, frozen, write };

  Database(const std::filesystem::path& file, Mode mode);

  void execute(const std::string& sql);
  /// Opens a transaction, unless one is open. Returns whether it did.
  bool begin();
  [[nodiscard]] bool is_in_transaction() const;
  /// The first column of the first row, as text.
  std::string ask(const std::string& sql);
  /// Once `stop` is set, a long statement fails. It must outlive the database.
  void give_up_on(const std::atomic<bool>& stop);
  /// Throws if `code` is not a success.
  void check(int code) const;

 private:
  friend class Statement;
  struct Close {
    void operator()(sqlite3* handle) const;
  };
  std::unique_ptr<sqlite3, Close> handle_;
};

/// One that is not committed is rolled back when its database is closed, which an Error leads to.
/// Inside another, it is committed with that.
class Transaction {
 public:
  explicit Transaction(Database& database) : database_{database}, is_outermost_{database.begin()} {}
  void commit() const {
    if (is_outermost_) database_.execute("COMMIT");
  }

 private:
  Database& database_;
  bool is_outermost_;
};

class Statement {
 public:
  Statement(Database& database, const std::string& sql);

  /// Starts again with these parameters, which must outlive the steps.
  Statement& with(std::initializer_list<std::string_view> parameters);
  /// Returns whether there is a row.
  bool step();
  /// Of a blob, its bytes.
  [[nodiscard]] std::string text(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] bool is_blob(int column) const;
  /// Also for a column that the row does not have.
  [[nodiscard]] bool is_null(int column) const;
  /// Runs it once, with the columns of another statement's row as its parameters. Any further ones are null.
  void run_with_row_of(const Statement& row);

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* handle) const;
  };
  Database& database_;
  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

}  // namespace lamplighter::store
