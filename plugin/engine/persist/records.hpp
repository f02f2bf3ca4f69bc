#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/persist/restore.hpp"
#include "engine/step/flat_map.hpp"

namespace lamplighter::engine {

struct RecordsUses {
  const Parts& parts_;
  Unsaved& unsaved_;
};

/// Turns the state into records, and knows which of them the store has.
class Records : Uses<RecordsUses> {
 public:
  using Uses::Uses;

  /// At a start: what the store has.
  void note_stored(const std::vector<Record>& records);
  /// At a reload.
  void carry_over(Records& old);
  /// Keeps what restore() could not use. At a reload, the store may not have it yet.
  void adopt(Unused unused, bool is_stored);

  /// Whether take_changes() may give anything.
  [[nodiscard]] bool has_changes(Worth least) const;
  /// The records that differ from those given before. See Engine::take_unsaved.
  void take_changes(Worth least, const RecordSink& sink);
  /// Everything, also what is never stored. The engine that takes over at a reload also gets the keys that have no
  /// record, since the store may still have one.
  void all(bool for_journal, const RecordSink& sink) const;
  /// The store has lost what it had, so take_changes() must give everything.
  void forget_stored();
  /// What a store would hold of a part of the house.
  void of_scope(const Scope& scope, const RecordSink& sink) const;

  /// See RemovedRules.
  [[nodiscard]] Millis next_put_back() const { return unused_.rules.next_deadline(); }
  std::vector<std::pair<std::string, Change>> take_put_backs(Decoder& decoder) {
    are_rules_unsaved_ = true;
    return unused_.rules.take_due(decoder, parts_.clock.now());
  }

 private:
  /// Returns whether that is news. With no JSON, the key has no record.
  bool note_stored(std::string_view key, std::string_view json);

  /// A hash of each stored record, by a hash of its key.
  FlatMap<std::uint64_t, std::uint64_t> stored_;
  Clock::Calibration stored_clock_;
  Unused unused_;
  bool are_orphans_unsaved_ = false;
  bool are_rules_unsaved_ = true;
  std::set<EntityId> skipped_;
};

}  // namespace lamplighter::engine
