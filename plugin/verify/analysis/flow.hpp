#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "model/house.hpp"

namespace lamplighter::verify {

using config::EntityId;
using config::House;
using config::kNever;
using config::kNone;
using config::RuleId;
using config::VariableId;
using expr::Millis;
using expr::Value;

/// Something in a house that can affect something else.
struct Part {
  enum class Kind : std::uint8_t { entity, variable, rule, event, function, routine, group };

  Kind kind = Kind::entity;
  /// For an event: its adapter.
  std::uint32_t index = kNone;
  /// Of an event.
  std::string name = {};

  friend auto operator<=>(const Part&, const Part&) = default;
};

/// Where a value comes from: a variable, or an entity's state or attribute.
struct Source {
  Part part;
  /// Empty for the state.
  std::string attribute = {};

  friend auto operator<=>(const Source&, const Source&) = default;
};

using ValueFunction = std::function<Value(const Value&)>;

/// A value that is worked out from one input which has too many values to try them all. As that input's number rises,
/// the term only rises or only falls. So comparing it with a constant cuts the input's range in two.
struct Term {
  Source source;
  /// Tells it from the other terms of its source; empty for the input itself.
  std::string formula = {};
  bool may_be_text = false;
  /// It has been through `min` or `max`, so it matters on which side of a constant it is, even for `==`.
  bool has_rival = false;
  /// It gives unknown where the house's expression would fail.
  ValueFunction of = [](const Value& input) { return input; };
};

/// All that an expression, a variable or the like can ever be. It may say more than is so, but never less.
struct Flow {
  Flow() = default;
  Flow(std::initializer_list<Value> values);
  static Flow other() {
    Flow flow;
    flow.is_other = true;
    return flow;
  }

  /// These return whether it has grown.
  bool add(const Value& constant);
  bool add(const Flow& more);
  /// A list or object that holds any of these.
  bool add_container_of(const Flow& content);
  /// Stops listing its numbers and texts, so that a counter does not grow it for ever.
  void widen();

  /// Whatever is in its lists and objects, at any depth.
  [[nodiscard]] Flow content() const;
  [[nodiscard]] bool is_listed() const {
    return terms.empty() && !is_other && !has_container && !is_trigger && !is_result;
  }
  /// Null unless it is always the same.
  [[nodiscard]] const Value* only() const { return is_listed() && constants.size() == 1 ? constants.data() : nullptr; }

  std::vector<Value> constants;
  std::vector<Term> terms;
  /// It may be a list or object that is not among the constants, with `leaves` in it.
  bool has_container = false;
  std::vector<Value> leaves;
  /// It, or something in it, may be a value that is not listed. That is no entity, and goes back to no term.
  bool is_other = false;
  /// It may be a rule's `trigger`, or the `{ok, value, error}` of an action, with these events behind it.
  bool is_trigger = false;
  bool is_result = false;
  /// The result may be that of something other than a `wait`.
  bool is_answer = false;
  std::set<const config::Event*> events;

 private:
  bool is_widened_ = false;
};

/// True, false or unknown.
Flow any_truth();

/// Applies `operation` to every choice of one constant from each operand, and leaves out those for which it throws
/// expr::Error. Gives Flow::other() if there are too many.
Flow fold(std::span<const Flow> operands, const std::function<Value(std::span<const Value>)>& operation);

}  // namespace lamplighter::verify
