#include "model/patterns.hpp"

#include <algorithm>

namespace lamplighter::config {

bool is_covered(std::string_view pattern, std::string_view name) {
  const std::size_t star = pattern.find('*');
  if (!name.starts_with(pattern.substr(0, star))) return false;
  if (star == std::string_view::npos) return name.size() == pattern.size() || name[pattern.size()] == '.';
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (std::size_t next = pattern.find('*'); next != std::string_view::npos; next = pattern.find('*')) {
    const std::size_t at = name.find(pattern.substr(0, next));
    if (at == std::string_view::npos) return false;
    name.remove_prefix(at + next);
    pattern.remove_prefix(next + 1);
  }
  return name.ends_with(pattern);
}

bool is_covered_by_any(const Value& patterns, std::string_view name) {
  return std::ranges::any_of(patterns.items(), [&](const Value& each) { return is_covered(each.as_text(), name); });
}

Chosen choose(const House& house, const Value& patterns) {
  Chosen chosen;
  if (patterns.items().empty()) return chosen;
  std::vector<bool> in_group(house.entities.size());
  for (const Value& pattern : patterns.items()) {
    const VariableId list = id_in(house.variable_ids, pattern.as_text());
    if (list == kNone || house.variables[list].kind != Variable::Kind::list) continue;
    for (const Value& member : house.variables[list].initial.items()) in_group[member.as_entity()] = true;
  }
  for (EntityId id = 0; id < house.entities.size(); ++id) {
    if (in_group[id] || is_covered_by_any(patterns, house.entities[id].name)) chosen.entities.push_back(id);
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    const Variable& variable = house.variables[id];
    if (!variable.is_value() || variable.is_private) continue;
    if (is_covered_by_any(patterns, variable.name) ||
        (!variable.alias.empty() && is_covered_by_any(patterns, variable.alias))) {
      chosen.variables.push_back(id);
    }
  }
  for (const auto& [name, id] : house.rule_ids) {
    if (is_covered_by_any(patterns, name)) chosen.rules.push_back(id);
  }
  return chosen;
}

}  // namespace lamplighter::config
