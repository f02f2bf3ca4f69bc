#include "store/salvage.hpp"

#include <fmt/core.h>

#include "expr/error.hpp"
#include "expr/json.hpp"
#include "store/backups.hpp"

namespace lamplighter::store {
namespace {

namespace fs = std::filesystem;

/// How often in a row a scan may leap on, twice as far each time, to get past what it cannot read.
constexpr int kMostLeaps = 40;
/// More things than can have happened between a backup and the records that are laid over it.
constexpr double kSequenceLeap = 1e11;

Database open_damaged(const fs::path& file) {
  std::error_code problem;
  // SQLite would delete the log of an empty database.
  if (fs::file_size(file, problem) == 0 || problem) throw Error{"there is nothing in it", true};
  Database database{file, fs::exists(file.string() + "-wal", problem) ? Database::Mode::read : Database::Mode::frozen};
  // With this, it reads a file that is shorter than its header says.
  database.execute("PRAGMA writable_schema = ON");
  return database;
}

/// Visits the rows of a query until it fails. Returns whether it did not.
bool scan(Database& database, const std::string& sql, const std::function<void(const Statement&)>& visit) {
  std::optional<Statement> rows;
  const auto next = [&](bool& has_row) {
    try {
      if (!rows) rows.emplace(database, sql);
      has_row = rows->step();
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  for (bool has_row = true; next(has_row); visit(*rows)) {
    if (!has_row) return true;
  }
  return false;
}

struct Remains {
  RecordMap records;
  bool is_whole = false;
};

Remains read_remains(const fs::path& file) {
  Remains remains;
  try {
    Database database = open_damaged(file);
    bool are_all_sound = true;
    const auto take = [&](const Statement& row) {
      const bool is_good = is_sound(row, 2, row.text(0), row.text(1));
      if (is_good) remains.records[row.text(0)] = row.text(1);
      are_all_sound &= is_good;
    };
    const bool reached_end = scan(database, "SELECT * FROM state ORDER BY key", take);
    if (!reached_end) scan(database, "SELECT * FROM state ORDER BY key DESC", take);
    Decompressor decompressor;
    const auto take_page = [&](const Statement& row) {
      read_recent_row(row, decompressor, [&](auto key, auto json) { apply_change(remains.records, key, json); });
    };
    const bool has_recent = check_format(database) < 3 || scan(database, "SELECT * FROM recent ORDER BY id", take_page);
    remains.is_whole = reached_end && has_recent && are_all_sound && has_sound_state(database);
  } catch (const Error&) {
    remains.is_whole = false;
  }
  return remains;
}

expr::Value counters_in(const RecordMap& records) {
  try {
    return records.contains("counters") ? expr::parse_json(records.at("counters")) : expr::Value{};
  } catch (const expr::Error&) {
    return {};
  }
}

/// It rises with everything that happens, so it says which of two states is the later.
double sequence_in(const RecordMap& records) {
  const expr::Value sequence = counters_in(records)["sequence"];
  return sequence.is_number() ? sequence.as_number() : -1;
}

/// Visits the rows of a table that can be read, in order. Returns whether no read failed.
bool scan_around_damage(Database& from, const char* table, const std::function<void(const Statement&)>& visit) {
  std::int64_t next = 0;
  int leaps = 0;
  bool is_whole = true;
  while (leaps < kMostLeaps) {
    const auto take = [&](const Statement& row) {
      next = std::max(next, row.integer(0)) + 1;
      leaps = 0;
      visit(row);
    };
    if (scan(from, fmt::format("SELECT rowid, * FROM {} WHERE rowid >= {} ORDER BY rowid", table, next), take)) break;
    is_whole = false;
    next += std::int64_t{1} << leaps++;
  }
  return is_whole;
}

/// Formats before 5 lack some.
bool has_table(Database& database, std::string_view table) {
  return !table.starts_with("fresh_") || check_format(database) >= 5;
}

bool copy_journal(Database& from, Database& to) {
  Statement add_page{to, "INSERT OR IGNORE INTO journal VALUES (?2, ?3, ?4, ?5, ?6, ?7, ?8)"};
  bool is_whole = true;
  std::optional<std::int64_t> last_copied;
  is_whole &= scan_around_damage(from, "journal", [&](const Statement& row) {
    // Entries make sense only from the whole state before them, so those after a gap are of no use.
    const bool follows_gap = last_copied != row.integer(0) - 1 && row.integer(4) == 0;
    if (is_sound(row, 7, {}, row.text(6)) && !follows_gap) {
      add_page.run_with_row_of(row);
      last_copied = row.integer(0);
    } else {
      is_whole = false;
    }
  });
  for (const char* table : {"stories", "fresh_stories"}) {
    if (!has_table(from, table)) continue;
    Statement add{to, fmt::format("INSERT OR IGNORE INTO {} VALUES (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)", table)};
    is_whole &= scan_around_damage(from, table, [&](const Statement& row) {
      if (is_sound(row, 9, row.text(1), row.text(8))) return add.run_with_row_of(row);
      is_whole = false;
    });
  }
  return is_whole;
}

bool copy_history(Database& from, Database& to) {
  Statement add_series{to, "INSERT OR IGNORE INTO series VALUES (?2, ?3, ?4)"};
  Statement add_sample{to, "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?)"};
  bool is_whole = true;
  is_whole &= scan_around_damage(from, "series", [&](const Statement& series) {
    add_series.run_with_row_of(series);
    const auto copy = [&](const char* order) {
      return scan(from,
                  fmt::format("SELECT * FROM history WHERE series = {} ORDER BY slot {}", series.integer(0), order),
                  [&](const Statement& row) { add_sample.run_with_row_of(row); });
    };
    if (copy("ASC")) return;
    is_whole = false;
    copy("DESC");
  });
  if (!has_table(from, "fresh_samples")) return is_whole;
  Statement add_batch{to, "INSERT OR IGNORE INTO fresh_samples VALUES (?2, ?3, ?4)"};
  is_whole &= scan_around_damage(from, "fresh_samples", [&](const Statement& row) {
    if (is_sound(row, 3, {}, row.text(2))) return add_batch.run_with_row_of(row);
    is_whole = false;
  });
  return is_whole;
}

}  // namespace

void check_rows(const fs::path& file, const std::atomic<bool>& stop) {
  Database database{file, Database::Mode::read};
  database.execute("PRAGMA cache_size = -100");
  for (Statement rows{database, "SELECT * FROM journal"}; !stop && rows.step();) {
    if (!is_sound(rows, 6, {}, rows.text(5))) throw Error{kJournalDamage, true};
  }
  for (Statement rows{database, "SELECT * FROM stories UNION ALL SELECT * FROM fresh_stories"}; !stop && rows.step();) {
    if (!is_sound(rows, 8, rows.text(0), rows.text(7))) throw Error{kJournalDamage, true};
  }
  for (Statement rows{database, "SELECT * FROM fresh_samples"}; !stop && rows.step();) {
    if (!is_sound(rows, 2, {}, rows.text(1))) throw Error{kHistoryDamage, true};
  }
  database.give_up_on(stop);
  try {
    if (database.ask("PRAGMA integrity_check(1)") != "ok") throw Error{"a table or an index in it is broken", true};
  } catch (const Error&) {
    if (!stop) throw;
  }
}

Salvage salvage_state(const fs::path& folder) {
  Remains remains = read_remains(folder / kFileName);
  std::optional<Backup> backup = latest_backup(folder);
  const double own = sequence_in(remains.records);
  if (remains.is_whole && (!backup || own >= sequence_in(backup->records)))
    return {std::move(remains.records), "from all the state that was still in it"};
  if (!backup && remains.records.empty())
    return {{}, "from nothing, as there is no backup: all that was saved is lost"};
  if (!backup)
    return {std::move(remains.records), "from what could be read of it, as there is no backup; the rest is lost"};
  if (remains.records.empty() || (own >= 0 && own <= sequence_in(backup->records)))
    return {std::move(backup->records),
            fmt::format("from the backup {}; what changed after that is lost", backup->name)};
  if (const expr::Value counters = counters_in(backup->records); own < 0 && counters.is_object()) {
    counters.as_object().set("sequence", sequence_in(backup->records) + kSequenceLeap);
    remains.records["counters"] = expr::to_json(counters);
  }
  remains.records.merge(backup->records);
  return {std::move(remains.records),
          fmt::format("from what could be read of it; the rest is as it was in the backup {}", backup->name)};
}

bool copy_past(const fs::path& from, Database& to) {
  std::optional<Database> damaged;
  try {
    damaged = open_damaged(from);
    if (check_format(*damaged) < 2) return true;
  } catch (const Error&) {
    return false;
  }
  // Rows may be missing without any read failing.
  bool may_be_whole = true;
  for (const char* table : {"journal", "stories", "fresh_stories", "series", "history", "fresh_samples"}) {
    if (!has_table(*damaged, table)) continue;
    const auto note_result = [&](const Statement& row) { may_be_whole &= row.text(0) == "ok"; };
    if (!scan(*damaged, fmt::format("PRAGMA integrity_check({})", table), note_result)) may_be_whole = false;
  }
  const bool has_journal = copy_journal(*damaged, to);
  return copy_history(*damaged, to) && has_journal && may_be_whole;
}

}  // namespace lamplighter::store
