#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/step/uses.hpp"

/// Rollback. All state that outlasts a step is kept in an Undoable or a Table, which joins the log by itself when it
/// is edited. So there is no list of what to roll back, from which a new field could be missing.
namespace lamplighter::engine {

class UndoLog {
 public:
  struct EntryUses {
    UndoLog& log_;
  };
  class Entry : protected Uses<EntryUses> {
   public:
    explicit Entry(UndoLog& log) : Uses{{log}} {}
    virtual ~Entry() = default;
    /// Forgets what it has recorded, after putting that back if `undo`.
    virtual void finish(bool undo) = 0;

   protected:
    Entry& operator=(const Entry&) = default;
    /// Before an edit: whether it must be recorded.
    bool must_record() {
      if (log_.is_open_ && !std::exchange(has_joined_, true)) log_.entries_.push_back(this);
      return log_.is_open_;
    }

   private:
    friend UndoLog;
    bool has_joined_ = false;
  };

  void open() { is_open_ = true; }
  void close(bool undo) {
    is_open_ = false;
    for (Entry* entry : entries_) {
      entry->has_joined_ = false;
      entry->finish(undo);
    }
    entries_.clear();
  }

 private:
  bool is_open_ = false;
  std::vector<Entry*> entries_;
};

/// A value that is small, or seldom edited.
template <class Content>
class Undoable final : public UndoLog::Entry {
 public:
  explicit Undoable(UndoLog& log, Content content = {}) : Entry{log}, content_{std::move(content)} {}

  const Content& operator*() const { return content_; }
  const Content* operator->() const { return &content_; }
  Content& edit() {
    if (must_record() && !original_) original_ = content_;
    return content_;
  }

 private:
  void finish(bool undo) override {
    if (undo) content_ = std::move(*original_);
    original_.reset();
  }

  Content content_;
  std::optional<Content> original_;
};

/// Row numbers, each once.
class IdSet {
 public:
  /// Returns whether it is new.
  bool insert(std::uint32_t id) {
    if (id >= marks_.size()) marks_.resize(id + 1);
    if (std::exchange(marks_[id], 1) != 0) return false;
    ids_.push_back(id);
    return true;
  }
  /// It may not count as empty until the next `take`.
  void erase(std::uint32_t id) {
    if (id < marks_.size()) marks_[id] = 0;
  }
  [[nodiscard]] bool empty() const { return ids_.empty(); }
  void clear() {
    for (const std::uint32_t id : ids_) marks_[id] = 0;
    ids_.clear();
  }
  /// In order, which is kind to the caches and to the database's pages.
  std::vector<std::uint32_t> take() {
    std::vector<std::uint32_t> sorted;
    for (const std::uint32_t id : ids_) {
      if (std::exchange(marks_[id], 0) != 0) sorted.push_back(id);
    }
    ids_.clear();
    std::ranges::sort(sorted);
    return sorted;
  }

 private:
  std::vector<std::uint8_t> marks_;
  std::vector<std::uint32_t> ids_;
};

/// Which records the store is behind with. Several owners may each have a part of one record.
struct Unsaved {
  IdSet entities;
  IdSet variables;
  IdSet rules;
  IdSet instances;
  /// Entities and variables whose changes are of less Worth.
  IdSet switchings;
  IdSet readings;
  IdSet derived;
  bool alerts = true;
  /// The keys of records to delete.
  std::vector<std::string> dropped;
};

/// Rows that are rolled back one by one. An edited row is added to `unsaved`, if there is one.
template <class Row>
class Table final : public UndoLog::Entry {
 public:
  Table(UndoLog& log, std::size_t size, IdSet* unsaved = nullptr) : Entry{log}, marks_{{unsaved}}, rows_(size) {}

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
  const Row& operator[](std::uint32_t id) const { return rows_[id]; }
  Row& edit(std::uint32_t id) { return edit(id, marks_.unsaved); }
  /// For a change that belongs in another set.
  Row& edit(std::uint32_t id, IdSet* unsaved) {
    if (unsaved != nullptr) unsaved->insert(id);
    if (must_record() && recorded_.insert(id)) originals_.emplace_back(id, rows_[id]);
    return rows_[id];
  }

  void reserve(std::size_t count) { rows_.reserve(count); }
  /// Adds empty rows, which is never undone. It invalidates references to rows.
  void grow_to(std::size_t count) {
    if (count > rows_.size()) rows_.resize(count);
  }
  /// Adds a row, which is never undone.
  std::uint32_t add(Row row) {
    rows_.push_back(std::move(row));
    if (marks_.unsaved != nullptr) marks_.unsaved->insert(size() - 1);
    return size() - 1;
  }

 private:
  struct Marks {
    IdSet* unsaved;
  };

  void finish(bool undo) override {
    for (auto& [id, original] : originals_) {
      if (undo) rows_[id] = std::move(original);
    }
    originals_.clear();
    recorded_.clear();
  }

  Uses<Marks> marks_;
  std::vector<Row> rows_;
  IdSet recorded_;
  std::vector<std::pair<std::uint32_t, Row>> originals_;
};

}  // namespace lamplighter::engine
