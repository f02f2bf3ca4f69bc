#include "verify/analysis/flow.hpp"

#include <algorithm>

#include "expr/freeze.hpp"

namespace lamplighter::verify {
namespace {

constexpr std::size_t kMostConstants = 256;
constexpr std::size_t kMostChoices = 1'024;

bool add_once(std::vector<Value>& values, const Value& value) {
  const auto is_it = [&](const Value& each) {
    return same_data(each, value) && each.is_missing() == value.is_missing();
  };
  if (std::ranges::any_of(values, is_it)) return false;
  values.push_back(value);
  return true;
}

void add_leaves(const Value& value, Flow& leaves) {
  for (const Value& item : value.items()) add_leaves(item, leaves);
  for (const auto& [key, member] : value.members()) {
    leaves.add(key);
    add_leaves(member, leaves);
  }
  if (!value.is_container()) leaves.add(value);
}

bool is_plain(const Value& value) { return value.is_number() || value.is_string(); }

}  // namespace

Flow::Flow(std::initializer_list<Value> values) {
  for (const Value& each : values) add(each);
}

bool Flow::add(const Value& constant) {
  if (!is_widened_ && constants.size() >= kMostConstants) {
    widen();
    add(constant);
    return true;
  }
  if (is_widened_ && is_plain(constant)) return false;
  return is_widened_ && constant.is_container() ? add_container_of({constant}) : add_once(constants, constant);
}

bool Flow::add(const Flow& more) {
  bool has_grown = false;
  for (const Value& each : more.constants) has_grown |= add(each);
  for (const Value& each : more.leaves) has_grown |= !(is_widened_ && is_plain(each)) && add_once(leaves, each);
  if (leaves.size() > kMostConstants && !is_widened_) widen();
  for (const Term& term : more.terms) {
    const auto is_it = [&](const Term& each) { return each.formula == term.formula && each.source == term.source; };
    if (std::ranges::any_of(terms, is_it)) continue;
    terms.push_back(term);
    has_grown = true;
  }
  for (const auto flag : {&Flow::has_container, &Flow::is_other, &Flow::is_trigger, &Flow::is_result, &Flow::is_answer})
    has_grown |= more.*flag && !std::exchange(this->*flag, true);
  for (const config::Event* event : more.events) has_grown |= events.insert(event).second;
  return has_grown;
}

bool Flow::add_container_of(const Flow& content) {
  Flow inner;
  for (const Value& each : content.constants) add_leaves(each, inner);
  Flow container;
  container.has_container = true;
  container.is_other = content.is_other || inner.is_other;
  container.leaves = std::move(inner.constants);
  for (const Value& each : content.leaves) add_once(container.leaves, each);
  return add(container);
}

void Flow::widen() {
  is_widened_ = is_other = true;
  std::erase_if(leaves, is_plain);
  for (const Value& each : std::exchange(constants, {})) add(each);
}

Flow Flow::content() const {
  Flow inner;
  for (const Value& each : constants) {
    if (each.is_container()) add_leaves(each, inner);
  }
  for (const Value& each : leaves) inner.add(each);
  inner.is_other |= is_other;
  return inner;
}

Flow any_truth() { return {true, false, Value::unknown()}; }

Flow fold(std::span<const Flow> operands, const std::function<Value(std::span<const Value>)>& operation) {
  std::size_t choices = 1;
  for (const Flow& each : operands) choices = std::min(choices * each.constants.size(), kMostChoices + 1);
  Flow results = choices > kMostChoices ? Flow::other() : Flow{};
  std::vector<Value> chosen(operands.size());
  for (std::size_t choice = 0; choice < choices && choices <= kMostChoices; ++choice) {
    for (std::size_t at = 0, rest = choice; at < operands.size(); rest /= operands[at++].constants.size())
      chosen[at] = operands[at].constants[rest % operands[at].constants.size()];
    try {
      results.add(expr::freeze(operation(chosen)));
    } catch (const expr::Error&) {
      continue;  // It has no value then.
    }
  }
  return results;
}

}  // namespace lamplighter::verify
