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

std::uint32_t Timers::position_of(Watcher watcher) const {
  const std::vector<std::uint32_t>& positions = positions_[static_cast<std::size_t>(watcher.kind)];
  return watcher.index < positions.size() ? positions[watcher.index] : kNone;
}

void Timers::settle(Timer timer, std::size_t position) {
  const auto put = [&](Timer& moved, std::size_t next) {
    positions_[static_cast<std::size_t>(moved.kind)][moved.index] = static_cast<std::uint32_t>(position);
    heap_[std::exchange(position, next)] = std::move(moved);
  };
  while (position > 0 && timer < heap_[(position - 1) / 2]) put(heap_[(position - 1) / 2], (position - 1) / 2);
  for (std::size_t child = (2 * position) + 1; child < heap_.size(); child = (2 * position) + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1] < heap_[child]) ++child;
    if (timer < heap_[child]) break;
    put(heap_[child], child);
  }
  put(timer, position);
}

void Timers::remove(std::size_t position) {
  positions_[static_cast<std::size_t>(heap_[position].kind)][heap_[position].index] = kNone;
  Timer last = std::move(heap_.back());
  heap_.pop_back();
  if (position < heap_.size()) settle(std::move(last), position);
}

void Timers::set(Watcher watcher, Millis at, std::uint32_t rank, const std::string& key) {
  const std::uint32_t old = position_of(watcher);
  if (at == (old != kNone ? heap_[old].at : kNever)) return;
  if (recording_) originals_.push_back(old != kNone ? heap_[old] : Timer{.kind = watcher.kind, .index = watcher.index});
  if (at == kNever) return remove(old);
  std::vector<std::uint32_t>& positions = positions_[static_cast<std::size_t>(watcher.kind)];
  if (watcher.index >= positions.size()) positions.resize(watcher.index + 1, kNone);
  if (old == kNone) heap_.emplace_back();
  settle({at, watcher.kind, rank, key, watcher.index}, old != kNone ? old : heap_.size() - 1);
}

void Timers::end_recording(bool undo) {
  recording_ = false;
  for (; !originals_.empty(); originals_.pop_back()) {
    const Timer& timer = originals_.back();
    if (undo) set({timer.kind, timer.index}, timer.at, timer.rank, timer.key);
  }
}

Millis Timers::of(Watcher watcher) const {
  const std::uint32_t position = position_of(watcher);
  return position == kNone ? kNever : heap_[position].at;
}

Watcher Timers::pop() {
  const Watcher watcher{heap_.front().kind, heap_.front().index};
  remove(0);
  return watcher;
}

}  // namespace lamplighter::engine
