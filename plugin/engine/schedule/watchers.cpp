#include "engine/schedule/watchers.hpp"

#include <algorithm>
#include <utility>

namespace lamplighter::engine {

Watchers::Reader& Watchers::edit(Watcher watcher) {
  std::vector<Reader>& readers = readers_[static_cast<std::size_t>(watcher.kind)];
  if (watcher.index >= readers.size()) readers.resize(watcher.index + 1);
  Reader& own = readers[watcher.index];
  if (must_record() && !std::exchange(own.recorded, true)) {
    edited_.push_back(watcher);
    for (const Read& read : own.reads) {
      if (read.evaluation == own.evaluation) originals_.emplace_back(watcher, read.cell);
    }
  }
  return own;
}

void Watchers::finish(bool undo) {
  for (const Watcher watcher : edited_) {
    edit(watcher).recorded = false;
    if (undo) begin(watcher);
  }
  for (const auto& [watcher, cell] : originals_) {
    if (undo) watch(watcher, cell);
  }
  edited_.clear();
  originals_.clear();
}

void Watchers::watch(Watcher watcher, Cell cell) {
  Reader& own = edit(watcher);
  auto read = std::ranges::lower_bound(own.reads, cell, {}, &Read::cell);
  if (read == own.reads.end() || read->cell != cell) {
    read = own.reads.insert(read, {cell});
    auto& lists = subscribers_[static_cast<std::size_t>(cell.kind)];
    if (cell.index >= lists.size()) lists.resize(cell.index + 1);
    lists[cell.index].push_back(watcher);
  }
  read->evaluation = own.evaluation;
}

bool Watchers::reads(Watcher watcher, Cell cell) const {
  const Reader& own = readers_[static_cast<std::size_t>(watcher.kind)][watcher.index];
  return std::ranges::lower_bound(own.reads, cell, {}, &Read::cell)->evaluation == own.evaluation;
}

bool Watchers::is_watched(Cell cell) const {
  const auto& lists = subscribers_[static_cast<std::size_t>(cell.kind)];
  return cell.index < lists.size() && !lists[cell.index].empty();
}

Cell Watchers::named(const std::string& name) {
  return {Cell::Kind::named, names_.try_emplace(name, static_cast<std::uint32_t>(names_.size())).first->second};
}

std::optional<Cell> Watchers::find_named(const std::string& name) const {
  const auto found = names_.find(name);
  if (found == names_.end()) return std::nullopt;
  return Cell{Cell::Kind::named, found->second};
}

}  // namespace lamplighter::engine
