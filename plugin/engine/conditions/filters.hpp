#pragma once

#include <string_view>

#include "engine/conditions/evaluation.hpp"

/// Which changes, reports and data an event takes. These throw expr::Error.
namespace lamplighter::engine {

/// Whether data has what an event's `data` or `payload` asks for.
bool has_data(const Value& wanted, const Value& data);

/// An event's `from`, `to`, `above` and `below`, for one entity or variable of one of its subjects.
class ChangeFilter {
 public:
  /// `entity` is kNone for a variable.
  ChangeFilter(Evaluation& evaluation, const config::Event& event, const config::Subject& subject, EntityId entity);

  /// What the subject follows, as it was last known; unknown if it has no value that could have changed.
  [[nodiscard]] Value followed(const Facts& facts) const;
  /// For `changed`.
  [[nodiscard]] bool takes_change(const Occurrence& change) const;
  /// For `reported` and `written`.
  [[nodiscard]] bool takes_value(const Facts& facts, const Value& value) const;
  /// Whether a change to `value` that it took still stands.
  [[nodiscard]] Truth still_holds(const Facts& facts, const Value& value) const;
  [[nodiscard]] bool has_value(const Facts& facts) const;

 private:
  /// Whether one of a filter's values is what was last known.
  [[nodiscard]] bool is_at(const Value& wanted, const Facts& facts, const Value& value) const;
  [[nodiscard]] bool is_at_any(const expr::Items& filter, const Facts& facts) const;
  [[nodiscard]] bool names_absence(const expr::Items& filter, const Facts& facts) const;
  [[nodiscard]] bool comes_from(const Occurrence& change) const;
  [[nodiscard]] bool changes_word(const Occurrence& change) const;
  [[nodiscard]] bool is_in_range(const Value& value) const;

  const Entities& entities_;
  const config::Event& event_;
  const config::Subject& subject_;
  EntityId entity_;
  bool is_entity_state_;
  expr::Items from_;
  expr::Items to_;
  Value above_;
  Value below_;
};

}  // namespace lamplighter::engine
