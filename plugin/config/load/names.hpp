#pragma once

#include <string>
#include <vector>

#include "config/load/loader.hpp"

namespace lamplighter::config {

expr::Binding bind_entity(const House& house, EntityId id);
expr::Binding bind_variable(const House& house, VariableId id);

/// The length of the id of a device, such as `hub>lamp`, that `source` starts with; otherwise 0.
std::size_t length_of_id(const House& house, std::string_view source);

/// The names that an expression can use at one place in the files.
class Names : public expr::Environment {
 public:
  Names(Loader& loader, const Scope& scope) : loader_{&loader}, scope_{&scope} {}

  [[nodiscard]] expr::Binding find(std::string_view name) const override;
  [[nodiscard]] std::size_t id_length(std::string_view source) const override;
  [[nodiscard]] std::optional<bool> truth_of_word(std::string_view word) const override;
  [[nodiscard]] std::string hint_for(std::string_view name) const override;
  [[nodiscard]] std::optional<std::uint32_t> find_function(std::string_view name) const override;
  void suggest_names(expr::Suggestion& suggestion) const override;
  void suggest_functions(expr::Suggestion& suggestion) const override;
  [[nodiscard]] std::string qualify(expr::Query query, std::string_view name) const override;

  /// Whether a name of the rule or run hides the scope's.
  [[nodiscard]] bool is_inner(std::string_view name) const { return find_inner(name).has_value(); }

  /// The locals of the run so far. Null outside actions.
  std::vector<std::string>* locals = nullptr;
  const ByName<expr::Binding>* rule_variables = nullptr;
  /// The name of the `for_each` member, or `entity` in a `select`.
  std::string item;
  bool has_trigger = false;
  /// Where a device is taken to be defined if an expression is the first to name its id.
  Place place;

 private:
  [[nodiscard]] std::optional<expr::Binding> find_inner(std::string_view name) const;
  [[nodiscard]] expr::Binding bind(const Symbol& symbol) const;

  Loader* loader_;
  const Scope* scope_;
};

}  // namespace lamplighter::config
