#include "engine/watchers.hpp"

#include <algorithm>
#include <utility>

namespace lamplighter::engine {

Watchers::Entry& Watchers::edit(Watcher watcher) {
  std::vector<Entry>& entries = entries_[static_cast<std::size_t>(watcher.kind)];
  if (watcher.index >= entries.size()) entries.resize(watcher.index + 1);
  Entry& own = entries[watcher.index];
  if (recording_ && !std::exchange(own.recorded, true)) {
    edited_.push_back(watcher);
    for (const Read& read : own.reads) {
      if (read.evaluation == own.evaluation) originals_.emplace_back(watcher, read.cell);
    }
  }
  return own;
}

void Watchers::end_recording(bool undo) {
  recording_ = false;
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
  Entry& own = edit(watcher);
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
  const Entry& own = entries_[static_cast<std::size_t>(watcher.kind)][watcher.index];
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

void Timers::set(Watcher watcher, Millis at, std::uint32_t rank, const std::string& key) {
  const auto old = by_watcher_.find(watcher);
  const bool had_one = old != by_watcher_.end();
  if (at == (had_one ? old->second.at : kNever)) return;
  if (recording_) originals_.push_back(had_one ? old->second : Timer{.kind = watcher.kind, .index = watcher.index});
  if (had_one) {
    queue_.erase(old->second);
    by_watcher_.erase(old);
  }
  if (at != kNever) queue_.insert(by_watcher_[watcher] = {at, watcher.kind, rank, key, watcher.index});
}

void Timers::end_recording(bool undo) {
  recording_ = false;
  for (; !originals_.empty(); originals_.pop_back()) {
    const Timer& timer = originals_.back();
    if (undo) set({timer.kind, timer.index}, timer.at, timer.rank, timer.key);
  }
}

Millis Timers::of(Watcher watcher) const {
  const auto found = by_watcher_.find(watcher);
  return found == by_watcher_.end() ? kNever : found->second.at;
}

Watcher Timers::pop() {
  const Watcher watcher{queue_.begin()->kind, queue_.begin()->index};
  queue_.erase(queue_.begin());
  by_watcher_.erase(watcher);
  return watcher;
}

}  // namespace lamplighter::engine
