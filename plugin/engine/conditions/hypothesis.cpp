#include "engine/conditions/hypothesis.hpp"

#include <algorithm>

#include "engine/conditions/conditions.hpp"

namespace lamplighter::engine {
namespace {

constexpr int kDeepestDerivation = 50;

}  // namespace

Value Hypothesis::run(config::ProgramId program) {
  // The engine's machine is in the middle of the expression that reads this one.
  if (depth_ > 0) return expr::Machine{}.run(in.house.programs[program], *this, {}, in.step.limits().instructions);
  return Evaluation::run(program);
}

Value Hypothesis::read(std::uint32_t slot) {
  Value actual = Evaluation::read(slot);
  const auto [kind, index] = config::Slot::unpack(slot);
  return kind == config::Slot::Kind::variable ? supposed(index) : actual;
}

Value Hypothesis::supposed(VariableId id) {
  using Kind = config::Variable::Kind;
  const config::Variable& variable = in.house.variables[id];
  if (const auto write = std::ranges::find(writes_, id, &Write::variable); write != writes_.end()) return write->value;
  if ((variable.kind != Kind::derived && variable.kind != Kind::condition) || variable.statistic)
    return in.variables[id].facts.current();
  if (const auto known = derived_.find(id); known != derived_.end()) return known->second;
  if (++depth_ > kDeepestDerivation) throw expr::Error{"a `never` reads through more than 50 derived values"};
  Value value = Value::unknown();
  if (variable.kind == Kind::derived) {
    value = data(variable.source);
  } else {
    Memories memories = in.variables[id].memories;
    if (const Truth verdict = Conditions{*this, memories, {}}.evaluate(*variable.test); verdict != Truth::unknown)
      value = verdict == Truth::yes;
  }
  --depth_;
  return derived_[id] = value;
}

const Value* Hypothesis::written(EntityId entity, std::string_view name) const {
  const auto write = std::ranges::find(writes_, entity, &Write::entity);
  return write == writes_.end() ? nullptr : write->value.as_object().find(name);
}

Value Hypothesis::state_of(EntityId entity) {
  Value actual = Evaluation::state_of(entity);
  if (const Value* state = written(entity, "state")) return *state;
  return is_optimistic_ ? in.commands.intended(entity) : actual;
}

Value Hypothesis::member_of(EntityId entity, std::string_view name) {
  Value actual = Evaluation::member_of(entity, name);
  if (name == "state" || name == "primary_value") return actual;
  if (const Value* attribute = written(entity, name)) return *attribute;
  const Value& reported = in.entities.facts(entity).attributes[name];
  if (!actual.is_number() || reported.is_null()) return actual;
  if (name == "brightness" && !expr::to_truth(state_of(entity))) return 0;
  return is_optimistic_ ? in.commands.intended(entity, name) : reported;
}

Value Hypothesis::answer(expr::Query query, std::span<const Value> arguments) {
  Value actual = Evaluation::answer(query, arguments);
  if (query == expr::Query::get_entity && !actual.is_null())
    throw expr::Error{"a `never` cannot use getEntity()", 0, "give the device a name, and use that"};
  return actual;
}

}  // namespace lamplighter::engine
