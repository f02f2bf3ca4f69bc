#include "engine/schedule/timers.hpp"

namespace lamplighter::engine {

std::uint32_t Timers::position_of(Watcher watcher) const {
  const std::vector<std::uint32_t>& positions = positions_[static_cast<std::size_t>(watcher.kind)];
  return watcher.index < positions.size() ? positions[watcher.index] : kNone;
}

void Timers::sift(Timer timer, std::size_t position) {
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
  if (position < heap_.size()) sift(std::move(last), position);
}

void Timers::set(Watcher watcher, Millis at, std::uint32_t rank, const std::string& key) {
  const std::uint32_t old = position_of(watcher);
  if (at == (old != kNone ? heap_[old].at : kNever)) return;
  if (must_record())
    originals_.push_back(old != kNone ? heap_[old] : Timer{.kind = watcher.kind, .index = watcher.index});
  if (at == kNever) return remove(old);
  std::vector<std::uint32_t>& positions = positions_[static_cast<std::size_t>(watcher.kind)];
  if (watcher.index >= positions.size()) positions.resize(watcher.index + 1, kNone);
  if (old == kNone) heap_.emplace_back();
  sift({at, watcher.kind, rank, key, watcher.index}, old != kNone ? old : heap_.size() - 1);
}

void Timers::finish(bool undo) {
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

void Timers::check() const {
  ensure(std::ranges::is_heap(heap_, std::greater{}), "the earliest timer is first");
  for (std::size_t at = 0; at < heap_.size(); ++at)
    ensure(position_of({heap_[at].kind, heap_[at].index}) == at, "a watcher knows where its timer is");
}

}  // namespace lamplighter::engine
