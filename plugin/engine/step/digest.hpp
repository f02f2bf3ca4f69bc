#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/step/step.hpp"
#include "model/hash.hpp"

namespace lamplighter::engine {

/// A hash of what can matter later, with times counted from now. Leaving out too much would make `verify` claim a
/// proof that it has not got; leaving in too much only makes it give up on one. So each owner takes its rows apart
/// with a structured binding, which stops compiling when a field is added.
class Digest {
 public:
  Digest(const Scope& scope, Millis now, bool minds_origin) : scope{scope}, now{now}, minds_origin{minds_origin} {}

  template <class... Numbers>
  void add(Numbers... numbers) {
    ((hash_ = expr::Random{hash_ ^ static_cast<std::uint64_t>(numbers)}.next()), ...);
  }
  void age(Millis since, Millis most = kNever) { add(std::min(now - since, most)); }
  void due(Millis deadline) { add(deadline == kNever ? -1 : std::max<Millis>(deadline - now, 0)); }
  void origin(Origin given) {
    if (minds_origin) add(given);
  }
  /// Sequence numbers matter only by their order.
  void order(Sequence sequence) {
    if (scope.minds_order) sequences_.push_back(sequence);
  }

  void value(const Value& given) {
    add(given.type(), given.items().size() + given.members().size());
    if (given.is_bool()) add(given.as_bool());
    if (given.is_entity()) add(given.as_entity());
    if (given.is_number()) add(std::bit_cast<std::uint64_t>(given.as_number()));
    if (given.is_string()) add(config::fingerprint(given.as_text()));
    for (const Value& item : given.items()) value(item);
    for (const auto& [key, member] : given.members()) {
      value(key);
      value(member);
    }
  }

  /// A trigger has its time in it, which matters only to a house that has the clock in its scope anyway.
  void timeless(const Value& given) {
    if (scope.period == kNever || !given.is_object()) return value(given);
    for (const auto& [key, member] : given.members()) {
      const bool is_time =
          member.is_number() && (key.as_text() == "at" || key.as_text() == "due") && !given["kind"].is_null();
      if (!is_time) timeless(member);
    }
  }

  std::uint64_t finish() {
    std::vector<Sequence> ranks = sequences_;
    std::ranges::sort(ranks);
    for (const Sequence each : sequences_) add(std::ranges::lower_bound(ranks, each) - ranks.begin());
    return hash_;
  }

  const Scope& scope;
  const Millis now;
  /// Something in the scope is guarded.
  const bool minds_origin;

 private:
  std::uint64_t hash_ = 0;
  std::vector<Sequence> sequences_;
};

}  // namespace lamplighter::engine
