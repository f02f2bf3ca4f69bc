#include "expr/freeze.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "expr/error.hpp"
#include "expr/limits.hpp"

namespace lamplighter::expr {
namespace {

/// Equal without looking inside containers.
bool identical(const Value& left, const Value& right) {
  if (left.type() != right.type()) return false;
  if (left.is_container()) return &left.as_container() == &right.as_container();
  if (left.is_number()) {
    return std::bit_cast<std::uint64_t>(left.as_number()) == std::bit_cast<std::uint64_t>(right.as_number());
  }
  return same_data(left, right);
}

bool matches_original(const Value& value) {
  const Value& original = value.as_container().original;
  if (original.is_null()) return false;
  return std::ranges::equal(value.items(), original.items(), identical) &&
         std::ranges::equal(value.members(), original.members(), [](const Member& a, const Member& b) {
           return identical(a.key, b.key) && identical(a.value, b.value);
         });
}

void freeze_in_place(Value& value, int depth) {
  if (!value.is_container() || value.as_container().frozen) return;
  Container& container = value.as_container();
  if (container.unfilled) {
    value = container.original;
    return;
  }
  check_depth(depth);
  std::size_t weight = sizeof(Value);
  int below = 0;
  bool holds_entities = false;
  std::uint64_t key_bits = 0;
  const auto add = [&](Value& child) {
    freeze_in_place(child, depth + 1);
    weight += weight_of(child);
    if (weight > limits::kMemoryBytes) throw Error{"the value is larger than 64 MiB"};
    holds_entities |= child.is_entity();
    if (!child.is_container()) return;
    below = std::max<int>(below, child.as_container().depth);
    holds_entities |= child.as_container().holds_entities;
  };
  if (value.is_array()) {
    for (Value& item : value.as_array().edit()) add(item);
  } else {
    for (Member& member : value.as_object().edit()) {
      weight += weight_of(member.key);
      key_bits |= Object::bit_of(member.key.as_text());
      add(member.value);
    }
  }
  check_depth(below + 1);
  if (matches_original(value)) {
    value = container.original;
    return;
  }
  if (value.is_object()) value.as_object().key_bits = key_bits;
  container.frozen = true;
  container.holds_entities = holds_entities;
  container.depth = static_cast<std::uint16_t>(below + 1);
  container.weight = static_cast<std::uint32_t>(weight);
  container.original.reset();
}

bool may_hold_changeable(const Value& value) {
  return value.is_container() && !value.as_container().frozen && !value.as_container().unfilled;
}

}  // namespace

void check_depth(int depth) {
  if (depth > limits::kValueDepth) throw Error{"arrays and objects are nested more than 256 deep"};
}

Value working_copy(const Value& frozen) {
  if (!frozen.is_container()) return frozen;
  Value copy = frozen.is_array() ? Value::array() : Value::object();
  copy.as_container().original = frozen;
  copy.as_container().unfilled = true;
  return copy;
}

Value freeze(Value value) {
  freeze_in_place(value, 1);
  return value;
}

std::size_t weight_of(const Value& frozen) {
  if (frozen.is_container()) return frozen.as_container().weight;
  return sizeof(Value) + (frozen.is_string() ? frozen.as_text().size() : 0);
}

Value replace_entities(const Value& frozen, const std::function<Value(EntityId)>& replacement) {
  if (frozen.is_entity()) return replacement(frozen.as_entity());
  if (!frozen.is_container() || !frozen.as_container().holds_entities) return frozen;
  Value result = frozen.is_array() ? Value::array() : Value::object();
  for (const Value& item : frozen.items()) {
    result.as_array().edit().push_back(replace_entities(item, replacement));
  }
  for (const auto& [key, value] : frozen.members()) {
    result.as_object().set(key, replace_entities(value, replacement));
  }
  return freeze(std::move(result));
}

std::size_t refuse_cycle(const Container& target, const Value& value) {
  if (!value.is_container()) return 0;
  std::size_t work = 0;
  std::vector<const Value*> open;
  std::unordered_set<const Container*> seen;
  const auto visit = [&](const Value& child) {
    ++work;
    if (child.is_container() && &child.as_container() == &target) {
      throw Error{"an array or object cannot contain itself", 0, "store a clone() of it"};
    }
    if (!may_hold_changeable(child)) return;
    // What has one owner is reached once, so only shared containers need remembering.
    if (child.as_container().references == 1 || seen.insert(&child.as_container()).second) {
      open.push_back(&child);
    }
  };
  visit(value);
  while (!open.empty()) {
    const Value& next = *open.back();
    open.pop_back();
    for (const Value& item : next.items()) visit(item);
    for (const Member& member : next.members()) visit(member.value);
  }
  return work;
}

Value with_member(const Value& object, std::string_view key, const Value& value) {
  Value copy = object.is_object() ? working_copy(freeze(object)) : Value::object();
  if (value.is_null()) {
    copy.as_object().erase(key);
  } else {
    copy.as_object().set(key, value);
  }
  return freeze(std::move(copy));
}

}  // namespace lamplighter::expr
