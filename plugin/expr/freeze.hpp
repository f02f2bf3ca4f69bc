#pragma once

#include <cstddef>
#include <functional>

#include "expr/value.hpp"

/// Inside one evaluation, arrays and objects are shared and change in place. Between evaluations
/// they are frozen trees, so copying a stored value is one pointer copy. These functions cross
/// that line.
namespace lamplighter::expr {

/// A changeable stand-in for a frozen value. It copies one level at a time, when first needed.
Value working_copy(const Value& frozen);

/// Freezes `value` in place, at every depth. An unchanged working copy gives back its original.
/// Throws Error past the limits on depth and size.
Value freeze(Value value);

/// About the bytes that a frozen value would take if nothing in it were shared.
std::size_t weight_of(const Value& frozen);

/// A frozen value with every entity in it replaced.
Value replace_entities(const Value& frozen, const std::function<Value(EntityId)>& replacement);

/// Throws Error if putting `value` into `target` would make a cycle. Returns the work done.
std::size_t refuse_cycle(const Container& target, const Value& value);

/// Throws Error if a walk has gone deeper than values may nest.
void check_depth(int depth);

/// A frozen copy of an object, or of none, with one member set; or with null, taken out.
Value with_member(const Value& object, std::string_view key, const Value& value);

}  // namespace lamplighter::expr
