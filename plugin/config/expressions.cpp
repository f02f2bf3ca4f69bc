#include "config/expressions.hpp"

#include <algorithm>

#include "config/load/names.hpp"

namespace lamplighter::config {
namespace {

using expr::Binding;
using expr::Use;

class FullNames : public expr::Environment {
 public:
  FullNames(const House& house, FindDevice find_device) : house_{house}, find_device_{std::move(find_device)} {}

  [[nodiscard]] Binding find(std::string_view name) const override {
    if (const EntityId id = id_in(house_.entity_ids, name); id != kNone) return bind_entity(house_, id);
    if (const VariableId id = id_in(house_.variable_ids, name); id != kNone) return bind_variable(house_, id);
    if (const EntityId id = find_device_ ? find_device_(name) : kNone; id != kNone)
      return {.kind = Binding::Kind::constant, .constant = Value::entity(id), .read_only = "a device"};
    const std::string prefix = std::string{name} + '.';
    const auto has_prefix = [&](const auto& ids) {
      return ids.lower_bound(prefix) != ids.end() && ids.lower_bound(prefix)->first.starts_with(prefix);
    };
    if (has_prefix(house_.entity_ids) || has_prefix(house_.variable_ids)) return {.kind = Binding::Kind::prefix};
    return name == "unknown"
               ? Binding{.kind = Binding::Kind::constant, .constant = Value::unknown(), .read_only = "a constant"}
               : Binding{};
  }
  [[nodiscard]] std::size_t id_length(std::string_view source) const override {
    return find(split_id(source).adapter).kind == Binding::Kind::none ? length_of_id(house_, source) : 0;
  }
  [[nodiscard]] std::optional<std::uint32_t> find_function(std::string_view name) const override {
    const ProgramId id = id_in(house_.function_ids, name);
    return id == kNone ? std::nullopt : std::optional{id};
  }
  void suggest_names(expr::Suggestion& suggestion) const override {
    for (const auto& [name, id] : house_.entity_ids) suggestion.consider(name);
    for (const auto& [name, id] : house_.variable_ids) suggestion.consider(name);
  }
  void suggest_functions(expr::Suggestion& suggestion) const override {
    for (const auto& [name, id] : house_.function_ids) suggestion.consider(name);
  }
  [[nodiscard]] std::string qualify(expr::Query query, std::string_view name) const override {
    const bool names_rule = query == expr::Query::is_rule_set || query == expr::Query::is_rule_enabled;
    if (names_rule && !house_.rule_ids.contains(name)) throw expr::Error{"unknown rule \"" + std::string{name} + '"'};
    return std::string{name};
  }

 private:
  const House& house_;
  FindDevice find_device_;
};

expr::Compiled compile_against(const House& house, std::string_view source, const FindDevice& find_device = {}) {
  const FullNames names{house, find_device};
  return expr::compile(source, {}, &names);
}

}  // namespace

expr::Program compile_question(const House& house, std::string_view source, const FindDevice& find_device) {
  expr::Compiled compiled = compile_against(house, source, find_device);
  if (!compiled.errors.empty()) throw expr::Error{compiled.errors.front()};
  for (const Use& use : compiled.uses) {
    if (use.kind == Use::Kind::write)
      throw expr::Error{"only a script can change anything", use.offset, "to compare, write =="};
    if (use.kind == Use::Kind::call)
      compiled.program.needs_working_copies |= house.programs[use.index].needs_working_copies;
  }
  compiled.program.origin = kNone;
  return std::move(compiled.program);
}

std::vector<std::string> names_in(const House& house, std::string_view source) {
  std::vector<std::string> names;
  for (const Use& use : compile_against(house, source).uses) {
    if (use.kind != Use::Kind::entity && use.kind != Use::Kind::read) continue;
    const std::string& name = use.kind == Use::Kind::entity ? house.entities[use.index].name
                                                            : house.variables[Slot::unpack(use.index).index].name;
    if (name.find('>') == std::string::npos && std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

}  // namespace lamplighter::config
