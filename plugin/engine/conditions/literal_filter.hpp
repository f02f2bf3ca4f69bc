#pragma once

#include "engine/conditions/evaluation.hpp"

namespace lamplighter::engine {

/// The `from`, `to`, `above` and `below` of a `changed` that follows `hub_state` or `hub_attributes`. It goes by just
/// what the hub says, as the hub's own automations do, so a dropout is a change like any other. Throws expr::Error.
class LiteralFilter {
 public:
  LiteralFilter(Evaluation& evaluation, const config::Event& event, const config::Subject& subject, EntityId entity);

  /// Null for an attribute that is absent.
  [[nodiscard]] Value followed(const Facts& facts) const;
  [[nodiscard]] bool takes_change(const Occurrence& change) const;
  /// Whether a change that it took, with this `from` and `to`, still stands.
  [[nodiscard]] Truth still_holds(const Facts& facts, const Value& change) const;
  /// `{id, state, attributes, changed_at}`, for the trigger's `before` and `after`.
  [[nodiscard]] Value whole(const Facts& facts) const;

 private:
  [[nodiscard]] bool is_among(const std::optional<config::Field>& filter, const Value& value) const;
  [[nodiscard]] bool is_in_range(const Value& value) const;

  Evaluation& evaluation_;
  const config::Event& event_;
  const config::Subject& subject_;
  EntityId entity_;
};

}  // namespace lamplighter::engine
