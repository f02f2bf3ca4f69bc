#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace lamplighter::engine {

/// Rows of state. Every change goes through `edit`, so the table knows what to save and can undo.
template <class Row>
class Table {
 public:
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
  const Row& operator[](std::uint32_t id) const { return rows_[id]; }

  void reserve(std::size_t count) { rows_.reserve(count); }
  /// Adding is never undone. It invalidates references to rows.
  std::uint32_t add(Row row) {
    rows_.push_back(std::move(row));
    marks_.push_back({.unsaved = true});
    unsaved_.push_back(size() - 1);
    return size() - 1;
  }

  Row& edit(std::uint32_t id) {
    if (!std::exchange(marks_[id].unsaved, true)) unsaved_.push_back(id);
    if (recording_ && !std::exchange(marks_[id].recorded, true)) originals_.emplace_back(id, rows_[id]);
    return rows_[id];
  }

  [[nodiscard]] bool has_unsaved() const { return !unsaved_.empty(); }
  /// In order, which is kind to the caches and to the database's pages.
  std::vector<std::uint32_t> take_unsaved() {
    std::ranges::sort(unsaved_);
    for (const std::uint32_t id : unsaved_) marks_[id].unsaved = false;
    return std::exchange(unsaved_, {});
  }

  void begin_recording() { recording_ = true; }
  /// Returns the rows that were edited since recording began, which are put back if `undo`.
  std::vector<std::uint32_t> end_recording(bool undo) {
    std::vector<std::uint32_t> edited;
    for (auto& [id, original] : originals_) {
      marks_[id].recorded = false;
      if (undo) rows_[id] = std::move(original);
      edited.push_back(id);
    }
    originals_.clear();
    recording_ = false;
    return edited;
  }

 private:
  struct Marks {
    bool unsaved = false;
    bool recorded = false;
  };

  std::vector<Row> rows_;
  std::vector<Marks> marks_;
  std::vector<std::uint32_t> unsaved_;
  std::vector<std::pair<std::uint32_t, Row>> originals_;
  bool recording_ = false;
};

}  // namespace lamplighter::engine
