#pragma once

#include <map>
#include <optional>

#include "verify/analysis/flow.hpp"

namespace lamplighter::verify {

/// What an invariant says of the inputs.
struct Premises {
  bool lists_inputs = false;
  config::ByName<Value> inputs = {};
  config::ByName<Value> given = {};
  /// The variables that rules write are inputs too.
  bool frees_variables = false;
};

/// The values that the world can give a source.
struct Range {
  /// The first is the usual one.
  std::vector<Value> values;
  /// Any number or any text besides.
  bool has_numbers = false;
  bool has_texts = false;

  [[nodiscard]] bool is_open() const { return has_numbers || has_texts; }
};

/// What a house does with a source, as far as that tells its type.
struct Usage {
  bool as_number = false;
  bool as_word = false;
  bool as_truth = false;
  /// Its value matters in a way that does not show its type; or only in being the same as another input's.
  bool is_opaque = false;
  bool is_equated = false;
  /// It meets another input that has no list of values.
  bool meets_input = false;
};
using Usages = std::map<Source, Usage>;

/// Which things are inputs, and the range of each by its type.
class Ranges {
 public:
  Ranges(const House& house, Premises premises);

  /// Whether it can change by other means than the rules.
  [[nodiscard]] bool is_input(const Part& part) const;
  /// Of one that is no input: what it can start with.
  [[nodiscard]] Range of(const Source& source) const;
  /// What `given` says, in the form that the source takes.
  [[nodiscard]] std::optional<Value> given(const Source& source) const;
  /// What it starts with, if the house says so.
  [[nodiscard]] std::optional<Value> first(const Source& source) const;
  [[nodiscard]] const std::string& name_of(const Part& part) const;
  [[nodiscard]] const Premises& premises() const { return premises_; }

  /// Gives types to the devices that have none, and lists the values of a number with steps that meets another input.
  /// `written` is what rules write. Returns whether any range may have changed.
  bool learn(const Usages& usages, std::set<Part> written);

 private:
  [[nodiscard]] Range by_type(const Source& source) const;
  [[nodiscard]] Range of_variable(const config::Variable& variable) const;
  [[nodiscard]] Range of_state(const Source& source) const;
  [[nodiscard]] std::optional<Value> typed(const Source& source, const Value& stated) const;

  const House& house_;
  Premises premises_;
  std::set<Part> written_;
  /// Nothing before the house has been looked at.
  std::optional<Usages> usages_;
};

/// What the house, or else the id, says that an entity is; empty if neither does.
std::string_view class_of(const config::Entity& entity);
/// The house, its class or its id says so.
bool is_on_or_off(const config::Entity& entity);
/// Nothing but its presses can be seen of it.
bool is_button(const config::Entity& entity);

}  // namespace lamplighter::verify
