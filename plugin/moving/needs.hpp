#pragma once

#include <set>
#include <string>

#include "model/house.hpp"

namespace lamplighter::moving {

/// What a rule that replaces an automation needs in order to be compared with it.
struct Needs {
  /// Why it cannot be compared while both run, and why not with the hub's past. Each is a sentence, or empty.
  std::string against_shadow;
  std::string against_backtest;
  /// The hub's own ids of those that it reads.
  std::set<std::string> entities;
  /// It works out ids as it runs, so it may read any.
  bool is_open = false;
  /// Each text in its expressions and events, which may be the name of an attribute.
  std::set<std::string> words;
  /// The hub and we work out the sun's times a little differently.
  bool follows_sun = false;
};

/// `hub` is the adapter whose past is to be used.
Needs needs_of(const config::House& house, config::RuleId id, config::AdapterId hub);
inline Needs needs_of(const config::House& house, config::RuleId id) {
  return needs_of(house, id, house.entities[house.rules[id].original].adapter);
}

}  // namespace lamplighter::moving
