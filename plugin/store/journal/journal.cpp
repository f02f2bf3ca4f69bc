#include "store/journal/journal.hpp"

#include <fmt/core.h>

#include "store/format.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;

constexpr std::int64_t kMostAlike = 500;
/// What SQLite adds to a row, more or less.
constexpr std::size_t kRowBytes = 80;
// Formats before 4 have no sums.
constexpr const char* kColumns = "SELECT * FROM stories ";

Story story_from(const Statement& row) {
  Story story{row.text(0), static_cast<engine::Note::Kind>(row.integer(1)), row.integer(3), row.text(6)};
  const std::string body = row.text(7);
  if (!is_sound(row, 8, story.subject, body)) throw Error{kJournalDamage, true};
  decode_body(body, story);
  return story;
}

std::size_t ask_size(Database& database, const char* table) {
  return std::stoull(database.ask(fmt::format("SELECT coalesce(sum(size), 0) FROM {}", table)));
}

}  // namespace

void append(Database& database, const Batch& batch) {
  Statement add_page{database,
                     "INSERT INTO journal (first_at, last_at, opening, size, lines, sum) VALUES (?, ?, ?, ?, ?, ?)"};
  for (const Page& page : batch.pages) {
    add_page
        .with({std::to_string(page.first_at), std::to_string(page.last_at), page.is_opening ? "1" : "0",
               std::to_string(page.lines.size() + kRowBytes), page.lines, sum_of({}, page.lines)})
        .step();
  }
  if (batch.stories.empty()) return;
  Statement last{database, "SELECT coalesce(max(number), 0) FROM stories WHERE subject = ? AND kind = ?"};
  Statement add{database,
                "INSERT INTO stories (subject, kind, number, serial, at, size, key, body, sum) VALUES (?, ?, ?, ?, ?, "
                "?, ?, ?, ?)"};
  Statement drop{database, "DELETE FROM stories WHERE subject = ? AND kind = ? AND number <= ?"};
  for (const auto& [whose, stories] : batch.stories) {
    const std::string kind = std::to_string(static_cast<int>(whose.second));
    last.with({whose.first, kind}).step();
    std::int64_t number = last.integer(0);
    last.with({});
    for (const Story& story : stories) {
      const std::string body = encode_body(story);
      add.with({whose.first, kind, std::to_string(++number), std::to_string(story.serial), std::to_string(story.at()),
                std::to_string(body.size() + story.key.size() + (2 * whose.first.size()) + kRowBytes), story.key, body,
                sum_of(whose.first, body)})
          .step();
    }
    if (number > kMostAlike) drop.with({whose.first, kind, std::to_string(number - kMostAlike)}).step();
  }
}

void prune(Database& database, const config::Journal& limits, Millis now) {
  const Transaction transaction{database};
  const Millis oldest = limits.is_on ? now - limits.most_age : engine::kNever;
  database.execute(
      fmt::format("DELETE FROM stories WHERE at < {0};"
                  "DELETE FROM journal WHERE id < coalesce((SELECT max(id) FROM journal WHERE opening AND {1}"
                  " AND id <= coalesce((SELECT min(id) FROM journal WHERE last_at >= {0}), id)), 0) OR NOT {1}",
                  oldest, limits.is_on ? 1 : 0));
  // The stories have a quarter of the room. Those with the most give up theirs first.
  for (std::int64_t alike = kMostAlike / 2; alike > 0 && ask_size(database, "stories") > limits.most_bytes / 4;
       alike /= 2) {
    database.execute(
        fmt::format("DELETE FROM stories WHERE number <= (SELECT max(number) FROM stories AS own"
                    " WHERE own.subject = stories.subject AND own.kind = stories.kind) - {}",
                    alike));
  }
  while (ask_size(database, "journal") > limits.most_bytes / 4 * 3) {
    const std::string next =
        database.ask("SELECT id FROM journal WHERE opening AND id > (SELECT min(id) FROM journal) ORDER BY id LIMIT 1");
    if (next.empty()) break;
    database.execute("DELETE FROM journal WHERE id < " + next);
  }
  transaction.commit();
  // Whoever turns the journal off wants it gone, and deleted rows stay in the file until their room is needed.
  if (!limits.is_on && database.ask("PRAGMA freelist_count") != "0")
    database.execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

void read_entries(Database& database, Millis since, const std::function<bool(std::string_view line)>& visit) {
  Statement pages{database, fmt::format("SELECT * FROM journal WHERE id >= coalesce((SELECT max(id) FROM journal "
                                        "WHERE opening AND first_at <= {}),"
                                        " (SELECT min(id) FROM journal WHERE opening)) ORDER BY id",
                                        since)};
  while (pages.step()) {
    const std::string page = pages.text(5);
    if (!is_sound(pages, 6, {}, page)) throw Error{kJournalDamage, true};
    for (std::size_t start = 0, end = 0; (end = page.find('\n', start)) != std::string::npos; start = end + 1) {
      if (!visit(std::string_view{page}.substr(start, end - start))) return;
    }
  }
}

std::vector<Story> read_stories(Database& database, const std::string& subject, Millis until, std::size_t count,
                                std::optional<engine::Note::Kind> kind, std::string_view key) {
  const std::string of_kind = kind ? fmt::format("AND kind = {}", static_cast<int>(*kind)) : "";
  Statement rows{database,
                 fmt::format("{} WHERE subject = ?1 AND ?2 IN ('', key) {} AND at <= {} ORDER BY serial DESC LIMIT {}",
                             kColumns, of_kind, until, count)};
  Statement earlier{
      database, std::string{kColumns} + "WHERE subject = ? AND key = ? AND serial < ? ORDER BY serial DESC LIMIT 1"};
  const FindStory find = [&](const std::string& whose, const std::string& wanted, std::int64_t before) {
    const std::string serial = std::to_string(before);
    return earlier.with({whose, wanted, serial}).step() ? std::optional{story_from(earlier)} : std::nullopt;
  };
  std::vector<Story> stories;
  for (rows.with({subject, key.empty() ? "" : key}); rows.step();) {
    complete(stories.emplace_back(story_from(rows)), find);
  }
  return stories;
}

}  // namespace lamplighter::store
