#include "store/database.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "expr/text/encoding.hpp"

namespace lamplighter::store {

bool create_private(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  return descriptor >= 0 && close(descriptor) == 0;
}

void write_private(const std::filesystem::path& file, std::string_view text) {
  const std::filesystem::path draft = file.parent_path() / ".draft";
  std::error_code ignored;
  create_directories(file.parent_path(), ignored);
  const int descriptor = open(draft.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor >= 0) errno = ENOSPC;
  const bool is_written = descriptor >= 0 && write(descriptor, text.data(), text.size()) == std::ssize(text) &&
                          fsync(descriptor) == 0 && rename(draft.c_str(), file.c_str()) == 0;
  const int cause = errno;
  close(descriptor);
  if (!is_written) throw Error{std::generic_category().message(cause)};
}

void sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

void Database::Close::operator()(sqlite3* handle) const { sqlite3_close(handle); }
void Statement::Finalize::operator()(sqlite3_stmt* handle) const { sqlite3_finalize(handle); }

Database::Database(const std::filesystem::path& file, Mode mode) {
  constexpr int kPatienceMs = 5'000;
  const std::string uri = "file:" + expr::percent_encode(file.string()) + (mode == Mode::frozen ? "?immutable=1" : "");
  const int flags = mode == Mode::write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(uri.c_str(), &handle, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  check(code);
  sqlite3_busy_timeout(handle, kPatienceMs);
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  std::string problem = sqlite3_errmsg(handle_.get());
  const int cause = sqlite3_system_errno(handle_.get());
  if (cause != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
    problem += ": " + std::generic_category().message(cause);
  // A card tells of a dead sector so.
  const bool is_unreadable = sqlite3_extended_errcode(handle_.get()) == SQLITE_IOERR_READ && cause == EIO;
  throw Error{problem, code == SQLITE_CORRUPT || code == SQLITE_NOTADB || is_unreadable};
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

bool Database::is_in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

void Database::give_up_on(const std::atomic<bool>& stop) {
  constexpr int kStepsBetweenLooks = 1'000;
  const auto look = [](void* flag) { return *static_cast<const std::atomic<bool>*>(flag) ? 1 : 0; };
  sqlite3_progress_handler(handle_.get(), kStepsBetweenLooks, look, const_cast<std::atomic<bool>*>(&stop));
}

bool Database::begin() {
  if (is_in_transaction()) return false;
  execute("BEGIN IMMEDIATE");
  return true;
}

std::string Database::ask(const std::string& sql) {
  Statement statement{*this, sql};
  return statement.step() ? statement.text(0) : std::string{};
}

Statement::Statement(Database& database, const std::string& sql) : database_{database} {
  sqlite3_stmt* handle = nullptr;
  const int code = sqlite3_prepare_v2(database.handle_.get(), sql.c_str(), -1, &handle, nullptr);
  handle_.reset(handle);
  database.check(code);
}

Statement& Statement::with(std::initializer_list<std::string_view> parameters) {
  sqlite3_reset(handle_.get());
  int position = 0;
  for (const std::string_view text : parameters) {
    database_.check(sqlite3_bind_text64(handle_.get(), ++position, text.data(), text.size(), nullptr, SQLITE_UTF8));
  }
  return *this;
}

bool Statement::step() {
  const int code = sqlite3_step(handle_.get());
  database_.check(code);
  return code == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

bool Statement::is_blob(int column) const { return sqlite3_column_type(handle_.get(), column) == SQLITE_BLOB; }

bool Statement::is_null(int column) const {
  return column >= sqlite3_column_count(handle_.get()) || sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

void Statement::run_with_row_of(const Statement& row) {
  sqlite3_reset(handle_.get());
  for (int column = 0; column < sqlite3_column_count(row.handle_.get()); ++column)
    database_.check(sqlite3_bind_value(handle_.get(), column + 1, sqlite3_column_value(row.handle_.get(), column)));
  step();
}

std::string Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return bytes == nullptr ? std::string{}
                          : std::string{bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

}  // namespace lamplighter::store
