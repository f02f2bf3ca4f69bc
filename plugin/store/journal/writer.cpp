#include "store/journal/writer.hpp"

#include "store/journal/stories.hpp"

namespace lamplighter::store {

void JournalWriter::append(Database& database, const Batch& batch) {
  for (const Page& page : batch.pages) {
    const std::size_t bytes = pages_.append(database, page);
    stored_ += bytes;
    if (!page.is_opening && bytes < page.lines.size()) spared_ += page.lines.size() - bytes;
  }
  stored_ += append_stories(database, batch.stories);
}

void JournalWriter::prune(Database& database, const config::Journal& limits, engine::Millis now) {
  const Transaction transaction{database};
  bool has_dropped = false;
  if (limits.is_on) {
    prune_stories(database, now, now - limits.most_age, limits.most_bytes / 4);
    pruner_.prune(database, now - limits.most_age, limits.most_bytes / 4 * 3);
  } else {
    for (const std::string table : {"journal", "stories", "fresh_stories"})
      has_dropped |= !database.ask("DELETE FROM " + table + " RETURNING 1").empty();
  }
  transaction.commit();
  // Whoever turns the journal off wants it gone, and deleted rows stay in the file until their room is needed.
  if (!limits.is_on && (has_dropped || database.ask("PRAGMA freelist_count") != "0"))
    database.execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

}  // namespace lamplighter::store
