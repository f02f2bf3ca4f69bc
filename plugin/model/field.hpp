#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "expr/value.hpp"
#include "model/source.hpp"

namespace lamplighter::config {

using expr::EntityId;
using expr::Value;

// Indexes into the lists of a House.
using ProgramId = std::uint32_t;
using VariableId = std::uint32_t;
using RuleId = std::uint32_t;
using RoutineId = std::uint32_t;
using BlockId = std::uint32_t;
using GroupId = std::uint32_t;
using AdapterId = std::uint32_t;

/// A value of the house's files, in which expressions may be substituted.
struct Field {
  enum class Kind : std::uint8_t {
    constant,
    expression,
    text,     ///< The parts, joined as text.
    escaped,  ///< Its one part, percent-encoded.
    list,     ///< The parts.
    object,   ///< The parts, under the keys that `value` lists.
  };

  Kind kind = Kind::constant;
  ProgramId program = kNone;
  /// Frozen. A constant duration is a number of milliseconds.
  Value value;
  std::vector<Field> parts;

  [[nodiscard]] bool is_constant() const { return kind == Kind::constant; }
  [[nodiscard]] bool is_given() const { return !is_constant() || !value.is_null(); }
};

/// One member of a field that is an object. It is not given if there is none, or if all of the object is worked out.
Field member_of(const Field& object, std::string_view key);

/// A field's value, frozen. `run` evaluates an expression, and `settle` turns the entities in a
/// value into their states before it becomes text.
Value fill_in(const Field& field, const std::function<Value(ProgramId)>& run,
              const std::function<Value(const Value&)>& settle);

/// What an expression's host slot stands for.
struct Slot {
  enum class Kind : std::uint8_t {
    variable,       ///< House::variables
    rule_variable,  ///< Rule::variables, of the instance
    local,          ///< of the running reaction or routine
    trigger,
    item,  ///< the member that an instance of a rule is for, or that `select` is looking at
  };

  Kind kind = Kind::variable;
  std::uint32_t index = 0;

  [[nodiscard]] std::uint32_t pack() const { return (index << 3U) | static_cast<std::uint32_t>(kind); }
  static Slot unpack(std::uint32_t slot) { return {static_cast<Kind>(slot & 7U), slot >> 3U}; }
};

}  // namespace lamplighter::config
