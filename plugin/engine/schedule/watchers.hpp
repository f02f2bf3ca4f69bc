#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/step/undo.hpp"

namespace lamplighter::engine {

/// Something that can be read or listened to.
struct Cell {
  enum class Kind : std::uint8_t { entity, variable, rule, entity_events, variable_events, named };

  Kind kind = Kind::entity;
  std::uint32_t index = 0;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// Something that is evaluated again when what it read changes, or at a time that it asks for.
struct Watcher {
  enum class Kind : std::uint8_t { entity, variable, instance };

  Kind kind = Kind::instance;
  std::uint32_t index = kNone;

  friend auto operator<=>(const Watcher&, const Watcher&) = default;
};

/// Who read what in their latest evaluation.
class Watchers final : public UndoLog::Entry {
 public:
  using UndoLog::Entry::Entry;

  /// Forgets what `watcher` has read.
  void begin(Watcher watcher) { ++edit(watcher).evaluation; }
  void watch(Watcher watcher, Cell cell);
  /// The cell for an event's name, a topic or the like.
  Cell named(const std::string& name);
  [[nodiscard]] std::optional<Cell> find_named(const std::string& name) const;
  /// Whether anything has ever read it.
  [[nodiscard]] bool is_watched(Cell cell) const;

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
  struct Reader {
    std::uint32_t evaluation = 1;
    bool recorded = false;
    /// Sorted. All that it has ever read, so that it joins each list of subscribers once.
    std::vector<Read> reads;
  };

  Reader& edit(Watcher watcher);
  [[nodiscard]] bool reads(Watcher watcher, Cell cell) const;
  void finish(bool undo) override;

  std::array<std::vector<Reader>, 3> readers_;
  std::array<std::vector<std::vector<Watcher>>, 6> subscribers_;
  std::unordered_map<std::string, std::uint32_t> names_;
  std::vector<Watcher> edited_;
  /// What those were watching before.
  std::vector<std::pair<Watcher, Cell>> originals_;
};

}  // namespace lamplighter::engine
