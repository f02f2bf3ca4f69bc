#pragma once

#include <atomic>

#include "store/journal/pages.hpp"

namespace lamplighter::store {

/// Adds to a journal, and keeps it within its limits. One thread writes, and any may take the counts.
class JournalWriter {
 public:
  /// Within the caller's transaction.
  void append(Database& database, const Batch& batch);
  /// Drops what is too old, and then the oldest of what is too much.
  void prune(Database& database, const config::Journal& limits, engine::Millis now);

  /// Each counts from its last call: the bytes that have been stored,
  std::size_t take_stored() { return stored_.exchange(0); }
  /// and those by which compression has shortened the entries.
  std::size_t take_spared() { return spared_.exchange(0); }

 private:
  PageWriter pages_;
  PagePruner pruner_;
  std::atomic<std::size_t> stored_ = 0;
  std::atomic<std::size_t> spared_ = 0;
};

}  // namespace lamplighter::store
