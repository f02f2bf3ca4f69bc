#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "store/compression.hpp"
#include "store/database.hpp"
#include "store/journal/recorder.hpp"

/// The table of the journal's entries, which replay reads.
namespace lamplighter::store {

class PageWriter {
 public:
  /// Within the caller's transaction. Returns the bytes that it has stored.
  std::size_t append(Database& database, const Page& page);

 private:
  Compressor compressor_{16};
  /// The id and the sum of the row that the compressor's frame has reached. A rollback or a repair may take that away.
  std::string last_row_;
};

/// Drops old pages, in whole sections. It remembers their sizes, so that it reads each page only once.
class PagePruner {
 public:
  /// The newest section always stays.
  void prune(Database& database, engine::Millis oldest, std::size_t most_bytes);

 private:
  /// From one opening page to the next.
  struct Section {
    std::int64_t first_id = 0;
    engine::Millis last_at = 0;
    std::size_t bytes = 0;
  };

  std::deque<Section> sections_;
  std::int64_t last_id_ = 0;
};

/// Hands over each line, from the last whole state at or before `since`, until `visit` returns false.
void read_entries(Database& database, engine::Millis since, const std::function<bool(std::string_view line)>& visit);

}  // namespace lamplighter::store
