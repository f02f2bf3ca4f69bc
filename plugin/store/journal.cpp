#include "store/journal.hpp"

#include <fmt/core.h>

#include "expr/error.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;

constexpr std::int64_t kMostAlike = 500;
/// What SQLite adds to a row, more or less.
constexpr std::size_t kRowBytes = 80;
constexpr const char* kColumns = "SELECT subject, kind, serial, key, body FROM stories ";

std::optional<Story> story_from(const Statement& row) {
  Story story{row.text(0), static_cast<engine::Note::Kind>(row.integer(1)), row.integer(2), row.text(3)};
  try {
    decode_body(row.text(4), story);
    return story;
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

std::size_t ask_size(Database& database, const char* table) {
  return std::stoull(database.ask(fmt::format("SELECT coalesce(sum(size), 0) FROM {}", table)));
}

}  // namespace

void append(Database& database, const Batch& batch) {
  Statement add_page{database, "INSERT INTO journal (first_at, last_at, opening, size, lines) VALUES (?, ?, ?, ?, ?)"};
  for (const Page& page : batch.pages) {
    add_page
        .with({std::to_string(page.first_at), std::to_string(page.last_at), page.is_opening ? "1" : "0",
               std::to_string(page.lines.size() + kRowBytes), page.lines})
        .step();
  }
  if (batch.stories.empty()) return;
  Statement last{database, "SELECT coalesce(max(number), 0) FROM stories WHERE subject = ? AND kind = ?"};
  Statement add{
      database,
      "INSERT INTO stories (subject, kind, number, serial, at, size, key, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"};
  Statement drop{database, "DELETE FROM stories WHERE subject = ? AND kind = ? AND number <= ?"};
  for (const auto& [whose, stories] : batch.stories) {
    const std::string kind = std::to_string(static_cast<int>(whose.second));
    last.with({whose.first, kind}).step();
    std::int64_t number = last.integer(0);
    last.with({});
    for (const Story& story : stories) {
      const std::string body = encode_body(story);
      add.with({whose.first, kind, std::to_string(++number), std::to_string(story.serial), std::to_string(story.at()),
                std::to_string(body.size() + story.key.size() + (2 * whose.first.size()) + kRowBytes), story.key, body})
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
}

void read_entries(Database& database, Millis since, const std::function<bool(std::string_view line)>& visit) {
  Statement pages{database, fmt::format("SELECT lines FROM journal WHERE id >= coalesce((SELECT max(id) FROM journal "
                                        "WHERE opening AND first_at <= {}),"
                                        " (SELECT min(id) FROM journal WHERE opening)) ORDER BY id",
                                        since)};
  while (pages.step()) {
    const std::string page = pages.text(0);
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
    return earlier.with({whose, wanted, serial}).step() ? story_from(earlier) : std::nullopt;
  };
  std::vector<Story> stories;
  for (rows.with({subject, key.empty() ? "" : key}); rows.step();) {
    if (std::optional<Story> story = story_from(rows)) complete(stories.emplace_back(std::move(*story)), find);
  }
  return stories;
}

}  // namespace lamplighter::store
