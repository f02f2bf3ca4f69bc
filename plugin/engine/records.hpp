#pragma once

#include <string>
#include <vector>

#include "engine/core.hpp"
#include "engine/departed.hpp"
#include "engine/prints.hpp"

namespace lamplighter::engine {

/// Turns the state into records (save.cpp) and back (restore.cpp), and knows which are stored.
class Records {
 public:
  enum class Occasion : std::uint8_t {
    start,
    resumption,  ///< From the store, but as if the engine had never stopped.
    reload,      ///< Likewise, from the last engine's memory.
  };
  /// Fills a core that has its initial state from the records of an earlier engine.
  void restore(Core& core, const std::vector<Record>& records, Occasion occasion);

  /// Takes over, at a reload, the knowledge of what the store holds.
  void inherit(Records earlier);

  /// Whether take_changes() may give anything.
  [[nodiscard]] bool has_changes(const Core& core) const;
  /// The records that differ from those given before. If `sparing`, devices that the house neither
  /// names nor reads are left out of the store, until a call that is not.
  void take_changes(Core& core, bool sparing, const RecordSink& sink);
  /// Everything, also what is never stored, for the engine that takes over at a reload. That
  /// also gets the keys that have no record, since the store may still have one.
  void all(const Core& core, bool for_journal, const RecordSink& sink) const;

  /// The store has lost what it had, so take_changes() must give everything.
  void forget_stored(Core& core);

  /// See DepartedRules.
  [[nodiscard]] Millis next_departure() const { return departed_.next_deadline(); }
  std::vector<std::pair<std::string, Change>> take_departures(Core& core) {
    are_rules_unsaved_ = true;
    return departed_.take_due(core);
  }

 private:
  class Restorer;
  struct SavedRules;

  /// Gives the saved state of each rule to the rule that it has become, or keeps it as departed.
  void restore_rules(Core& core, Restorer& restorer, SavedRules& saved, Occasion occasion);
  [[nodiscard]] bool has_clock_changed(const Counters& counters) const;

  Prints stored_;
  /// The values of variables and switches that the house has lost, in case it gets them back.
  std::vector<Record> orphans_;
  std::vector<Record> unsaved_orphans_;
  std::set<EntityId> spared_;
  DepartedRules departed_;
  bool are_rules_unsaved_ = true;
  /// What the stored counters say of the machine's clock.
  Counters stored_clock_;
};

/// Reads the counters from `records`. Returns false if they are not there.
bool restore_counters(Counters& counters, const std::vector<Record>& records);

void report_cancelled(Core& core, const std::string& rule);

std::string variable_record_key(const config::Variable& variable);

}  // namespace lamplighter::engine
