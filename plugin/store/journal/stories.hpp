#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/compression.hpp"
#include "store/database.hpp"
#include "store/journal/recorder.hpp"

/// The tables of the journal's stories, which `why` reads. Each subject keeps its own latest of each kind.
namespace lamplighter::store {

/// Within the caller's transaction. They go to a table with no index, so that they share pages of the disk. Returns
/// the bytes that it has stored.
std::size_t append_stories(Database& database, const Batch::Stories& stories);
/// Files those under their subjects if enough have gathered. Drops what is too old, and then what is too much.
void prune_stories(Database& database, engine::Millis now, engine::Millis oldest, std::size_t most_bytes);

/// Reads stories for as long as it takes to answer one question. All that it reads is of one moment.
class StoryReader {
 public:
  explicit StoryReader(Database& database);
  StoryReader(const StoryReader&) = delete;
  StoryReader& operator=(const StoryReader&) = delete;
  ~StoryReader() = default;

  /// The latest stories of a subject up to a time, newest first, each with its whole chain. They may be of one kind or
  /// key.
  std::vector<Story> latest(const std::string& subject, engine::Millis until, std::size_t count,
                            std::optional<engine::Note::Kind> kind = {}, std::string_view key = {});

 private:
  struct Search {
    const std::string& subject;
    engine::Millis until = engine::kNever;
    std::int64_t before_serial = INT64_MAX;
    std::size_t count = 1;
    std::optional<engine::Note::Kind> kind;
    std::string_view key;
  };

  std::vector<Story> find(const Search& search);
  std::vector<Story> find_of_kind(const Search& search, engine::Note::Kind kind);

  Database& database_;
  /// While it has a row, the database stays as it is for this connection.
  Statement snapshot_;
  Statement filed_;
  Decompressor decompressor_;
  /// The ids of the rows that have not been filed, by subject and kind, newest first.
  std::map<std::pair<std::string, engine::Note::Kind>, std::vector<std::int64_t>> fresh_;
};

}  // namespace lamplighter::store
