#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/schedule/watchers.hpp"

namespace lamplighter::engine {

/// When each watcher wants to be woken. Ties go by kind, `rank` and `key`, which come from names.
class Timers final : public UndoLog::Entry {
 public:
  using UndoLog::Entry::Entry;

  /// Replaces the watcher's time; kNever cancels it.
  void set(Watcher watcher, Millis at, std::uint32_t rank, const std::string& key);
  [[nodiscard]] Millis of(Watcher watcher) const;
  [[nodiscard]] Millis next() const { return heap_.empty() ? kNever : heap_.front().at; }
  /// Between steps.
  Watcher pop();
  void check() const;

 private:
  struct Timer {
    Millis at = kNever;
    Watcher::Kind kind = Watcher::Kind::instance;
    std::uint32_t rank = 0;
    std::string key;
    std::uint32_t index = 0;

    friend auto operator<=>(const Timer&, const Timer&) = default;
  };

  [[nodiscard]] std::uint32_t position_of(Watcher watcher) const;
  void remove(std::size_t position);
  /// Puts a timer where it belongs, starting from a place that is free.
  void sift(Timer timer, std::size_t position);
  void finish(bool undo) override;

  /// The earliest is first.
  std::vector<Timer> heap_;
  /// For each kind of watcher: where each has its timer, or kNone.
  std::array<std::vector<std::uint32_t>, 3> positions_;
  std::vector<Timer> originals_;
};

}  // namespace lamplighter::engine
