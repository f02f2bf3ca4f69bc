#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/messages.hpp"

/// Indexes that make work follow change. They are rebuilt from the state, and never saved.
namespace lamplighter::engine {

/// Something that can be read or listened to.
struct Cell {
  enum class Kind : std::uint8_t { entity, variable, rule, entity_events, variable_events, named };

  Kind kind = Kind::entity;
  std::uint32_t index = 0;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// Something that is judged again when what it read changes, or at a time that it asks for.
struct Watcher {
  enum class Kind : std::uint8_t { entity, variable, instance };

  Kind kind = Kind::instance;
  std::uint32_t index = kNone;

  friend auto operator<=>(const Watcher&, const Watcher&) = default;
};

/// Who read what in their latest evaluation.
class Watchers {
 public:
  /// Forgets what `watcher` has read.
  void begin(Watcher watcher) { ++edit(watcher).evaluation; }
  void watch(Watcher watcher, Cell cell);
  /// The cell for an event's name, a topic or the like.
  Cell named(const std::string& name);
  [[nodiscard]] std::optional<Cell> find_named(const std::string& name) const;
  [[nodiscard]] bool is_watched(Cell cell) const;

  /// As for a Table.
  void begin_recording() { recording_ = true; }
  void end_recording(bool undo);

  template <class Visit>
  void for_each_of(Cell cell, Visit visit) const {
    const auto& lists = subscribers_[static_cast<std::size_t>(cell.kind)];
    if (cell.index >= lists.size()) return;
    for (const Watcher watcher : lists[cell.index]) {
      if (reads(watcher, cell)) visit(watcher);
    }
  }

 private:
  struct Read {
    Cell cell;
    std::uint32_t evaluation = 0;
  };
  struct Entry {
    std::uint32_t evaluation = 1;
    bool recorded = false;
    /// Sorted. All that it has ever read, so that it joins each list of subscribers once.
    std::vector<Read> reads;
  };

  Entry& edit(Watcher watcher);
  [[nodiscard]] bool reads(Watcher watcher, Cell cell) const;

  std::array<std::vector<Entry>, 3> entries_;
  std::array<std::vector<std::vector<Watcher>>, 6> subscribers_;
  std::unordered_map<std::string, std::uint32_t> names_;
  bool recording_ = false;
  std::vector<Watcher> edited_;
  /// What those were watching when recording began.
  std::vector<std::pair<Watcher, Cell>> originals_;
};

/// When each watcher wants to be woken. Ties go by kind, `rank` and `key`, which come from names.
class Timers {
 public:
  /// Replaces the watcher's time; kNever cancels it.
  void set(Watcher watcher, Millis at, std::uint32_t rank, const std::string& key);
  [[nodiscard]] Millis of(Watcher watcher) const;
  [[nodiscard]] Millis next() const { return heap_.empty() ? kNever : heap_.front().at; }
  Watcher pop();

  /// As for a Table.
  void begin_recording() { recording_ = true; }
  void end_recording(bool undo);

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
  void settle(Timer timer, std::size_t position);

  /// The earliest is first.
  std::vector<Timer> heap_;
  /// For each kind of watcher: where each has its timer, or kNone.
  std::array<std::vector<std::uint32_t>, 3> positions_;
  bool recording_ = false;
  std::vector<Timer> originals_;
};

}  // namespace lamplighter::engine
