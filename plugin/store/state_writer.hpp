#pragma once

#include "store/format.hpp"

namespace lamplighter::store {

/// Writes changes of the state. Large ones are compressed and appended to the table `recent`, which costs far less
/// than finding each record's row, and leaves out what a record has in common with its last version.
class StateWriter {
 public:
  /// It is good for as long as nothing that it has written is rolled back.
  explicit StateWriter(Database& database);

  /// Within the caller's transaction.
  void put(const Changes& changes);

 private:
  /// Moves `recent`, and then the changes, to the rows of `state`.
  void merge(const Changes& changes);

  Database& database_;
  Compressor compressor_{18};
  /// What `recent` holds before compression. With rows from an earlier run, it counts as full.
  std::size_t recent_bytes_;
};

}  // namespace lamplighter::store
