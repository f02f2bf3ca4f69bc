#pragma once

#include <string_view>
#include <vector>

#include "model/house.hpp"

/// Lists of names by which an adapter is told what to show of the house.
namespace lamplighter::config {

/// `*` stands for any text. The name of a bank or of a pack's instance covers all that is in it.
bool is_covered(std::string_view pattern, std::string_view name);
bool is_covered_by_any(const Value& patterns, std::string_view name);

/// Each in the house's order.
struct Chosen {
  std::vector<EntityId> entities;
  /// Never a private one.
  std::vector<VariableId> variables;
  std::vector<RuleId> rules;
};

/// What a list of patterns covers. The name of a group with fixed members covers those.
Chosen choose(const House& house, const Value& patterns);

/// The rule through which a routine can be started from outside. The loader makes one for each
/// routine that an adapter lists.
inline std::string starter_of(const std::string& routine) { return routine + "()"; }

}  // namespace lamplighter::config
