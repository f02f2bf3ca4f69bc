#include "store/journal/pages.hpp"

#include <fmt/core.h>

#include "store/format.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;

/// Entries that come faster than this are compressed in haste.
constexpr std::size_t kBusyBytesPerMs = 50;

}  // namespace

std::size_t PageWriter::append(Database& database, const Page& page) {
  const auto ask_last_row = [&] {
    return database.ask("SELECT id || ' ' || sum FROM journal ORDER BY id DESC LIMIT 1");
  };
  if (const std::string expected = std::exchange(last_row_, {});
      page.is_opening || expected.empty() || expected != ask_last_row())
    compressor_.restart();
  const auto span = static_cast<std::size_t>(std::abs(page.last_at - page.first_at) + expr::kSecond);
  const bool is_busy = page.lines.size() / span > kBusyBytesPerMs;
  const std::string bytes =
      compressor_.add(page.lines, is_busy ? Compressor::Effort::fast : Compressor::Effort::thorough);
  const std::size_t size = bytes.size() + kRowBytes;
  Statement{
      database,
      "INSERT INTO journal (first_at, last_at, opening, size, lines, sum) VALUES (?, ?, ?, ?, CAST(? AS BLOB), ?)"}
      .with({std::to_string(page.first_at), std::to_string(page.last_at), page.is_opening ? "1" : "0",
             std::to_string(size), bytes, sum_of({}, bytes)})
      .step();
  last_row_ = ask_last_row();
  return size;
}

void PagePruner::prune(Database& database, Millis oldest, std::size_t most_bytes) {
  // They differ after a repair, and after a pruning that was rolled back.
  const auto has = [&](const char* end, std::int64_t id) {
    return database.ask(fmt::format("SELECT {} FROM journal", end)) == std::to_string(id);
  };
  if (sections_.empty() || !has("min(id)", sections_.front().first_id) ||
      !has(fmt::format("min(max(id), {})", last_id_).c_str(), last_id_))
    *this = {};
  for (Statement rows{
           database, fmt::format("SELECT id, opening, last_at, size FROM journal WHERE id > {} ORDER BY id", last_id_)};
       rows.step();) {
    last_id_ = rows.integer(0);
    if (rows.integer(1) != 0 || sections_.empty()) sections_.push_back({last_id_});
    sections_.back().last_at = std::max(sections_.back().last_at, rows.integer(2));
    sections_.back().bytes += static_cast<std::size_t>(rows.integer(3));
  }
  if (sections_.empty()) return;
  std::size_t bytes = 0;
  for (const Section& each : sections_) bytes += each.bytes;
  for (; sections_.size() > 1 && (sections_.front().last_at < oldest || bytes > most_bytes); sections_.pop_front())
    bytes -= sections_.front().bytes;
  database.execute(fmt::format("DELETE FROM journal WHERE id < {}", sections_.front().first_id));
}

void read_entries(Database& database, Millis since, const std::function<bool(std::string_view line)>& visit) {
  Statement pages{database, fmt::format("SELECT * FROM journal WHERE id >= coalesce((SELECT max(id) FROM journal "
                                        "WHERE opening AND first_at <= {}),"
                                        " (SELECT min(id) FROM journal WHERE opening)) ORDER BY id",
                                        since)};
  for (Decompressor decompressor; pages.step();) {
    if (!is_sound(pages, 6, {}, pages.text(5))) throw Error{kJournalDamage, true};
    const std::string page = text_in(pages, 5, decompressor);
    for (std::size_t start = 0, end = 0; (end = page.find('\n', start)) != std::string::npos; start = end + 1) {
      if (!visit(std::string_view{page}.substr(start, end - start))) return;
    }
  }
}

}  // namespace lamplighter::store
