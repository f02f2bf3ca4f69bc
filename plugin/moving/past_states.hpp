#pragma once

#include "moving/needs.hpp"
#include "moving/recording.hpp"

namespace lamplighter::moving {

/// Turns the recorder's rows back into what `subscribe_entities` said at the time, and finds out what it leaves out.
class PastStates {
 public:
  /// `present` is the answer to `get_states`. A state that has stood since before `from` needs no row.
  PastStates(const Value& present, Millis from);

  /// Gives the event that tells of the row.
  Value take(const Recorded& state);
  /// The event that tells of all entities as they are by now.
  [[nodiscard]] Value snapshot() const;

  [[nodiscard]] std::set<std::string> present_ids() const;
  /// The hub has it today, and nothing is known of it yet.
  [[nodiscard]] bool lacks(const std::string& id) const { return present_.contains(id) && !rows_.contains(id); }
  [[nodiscard]] bool is_on(const std::string& id) const;
  /// What a rule reads and the rows so far have not had, as a sentence; empty if there is nothing.
  [[nodiscard]] std::string lack_for(const Needs& needs) const;

 private:
  /// The attributes that it has today, and that no row has had.
  [[nodiscard]] std::vector<std::string> unrecorded_attributes(const std::string& id) const;
  /// Today's attributes.
  std::map<std::string, Value> present_;
  /// The latest of each, as in a snapshot.
  std::map<std::string, Value> rows_;
  std::map<std::string, std::set<std::string, std::less<>>> recorded_attributes_;
};

}  // namespace lamplighter::moving
