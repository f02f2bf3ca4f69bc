#include "store/state_writer.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/hash.hpp"

namespace lamplighter::store {
namespace {

/// A commit of so many records or bytes is a large one.
constexpr std::size_t kManyRecords = 200;
constexpr std::size_t kManyBytes = 16U << 10U;
/// They go to their rows with the next small commit, or once there are this many bytes and about this many commits.
constexpr std::size_t kLeastRecentBytes = 32U << 20U;
constexpr std::size_t kMostRecentCommits = 24;

}  // namespace

StateWriter::StateWriter(Database& database)
    : database_{database}, recent_bytes_{database.ask("SELECT 1 FROM recent LIMIT 1").empty() ? 0 : SIZE_MAX} {}

void StateWriter::put(const Changes& changes) {
  std::size_t bytes = 0;
  for (const std::string& page : changes.pages()) bytes += page.size();
  if (changes.is_whole) {
    database_.execute("DELETE FROM state; DELETE FROM recent");
    recent_bytes_ = 0;
  }
  if ((changes.count() < kManyRecords && bytes < kManyBytes) ||
      recent_bytes_ >= std::max(bytes * kMostRecentCommits, kLeastRecentBytes))
    return merge(changes);
  if (recent_bytes_ == 0) compressor_.restart();
  Statement append{database_, "INSERT INTO recent (records, sum) VALUES (CAST(? AS BLOB), ?)"};
  for (const std::string& page : changes.pages()) {
    const std::string packed = compressor_.add(page, Compressor::Effort::fast);
    append.with({packed, sum_of({}, packed)}).step();
  }
  recent_bytes_ += bytes;
}

void StateWriter::merge(const Changes& changes) {
  const bool has_recent = std::exchange(recent_bytes_, 0) > 0;
  const auto visit_all = [&](const Changes::Visit& visit) {
    if (has_recent) read_recent(database_, visit);
    for (const std::string& page : changes.pages()) Changes::oldest_first(page, visit);
  };
  // Only the last version of each record is written. Counting them first spares holding them all in memory.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> versions;
  visit_all([&](std::string_view key, std::string_view /*json*/) { ++versions[config::quick_hash(key)]; });
  RecordWriter writer{database_};
  visit_all([&](std::string_view key, std::string_view json) {
    if (--versions[config::quick_hash(key)] == 0) writer.put(key, json);
  });
  if (has_recent) database_.execute("DELETE FROM recent");
}

}  // namespace lamplighter::store
