#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "expr/value.hpp"

namespace lamplighter::expr {

/// The machine's instructions. Each line gives the operands used and the effect on the stack.
/// A variable is `a` frames out along the chain of enclosing functions, in slot `b`.
// clang-format off
enum class Op : std::uint8_t {
  constant,      // c: constant             -> value
  null,          //                         -> null
  pop,           // c: count       values.. ->
  clear,         // b: slot, c: count          (a scope begins: its variables do not exist yet)
  load_local,    // b                       -> value
  store_local,   // b                 value -> value
  load,          // a, b                    -> value
  store,         // a, b              value -> value
  try_load,      // a, b, c: target         -> value and jumps, if the variable exists
  try_store,     // a, b, c: target   value -> value; stores and jumps, if the variable exists
  load_host,     // c: host slot            -> value    `a` is 1 if it is about to be changed in place.
  store_host,    // c: host slot      value -> value

  // left right -> result. Operand `a` is a Right: the right side may be in `c` instead.
  add, subtract, multiply, divide, remainder, power,
  shift_left, shift_right, shift_unsigned, bit_and, bit_xor, bit_or,
  less, less_equal, greater, greater_equal, equal, not_equal, same, not_same,
  range, contains, index,

  negate, to_number, logical_not, bit_not,  // value -> result
  null_to_missing,                          // value -> value; see Value::missing()

  make_array,    // c: count        items.. -> array
  make_object,   // c: count  (key value).. -> object
  store_index,   // a: Op to combine with, or 0   value container index -> value

  jump,          // c: target
  loop,          // c: target behind this one; spends the budget
  branch,        // c: target if false    test ->    Unknown is kept and goes to c - 1, a jump.
  unless,        // c: target if not true test ->
  and_left,      // c: target          left -> left; jumps if it is false
  and_right,     //              left right -> result
  or_left,       // c: target          left -> left; jumps if it is true
  or_right,      //              left right -> result
  if_present,    // c: target         value -> value and jumps, or nothing if null or unknown
  if_numeric,    // c: target         value -> number and jumps, or nothing
  if_null,       // c: target         value -> value; jumps if it is null

  // A loop keeps four values: result, source, keys or end, position.
  walk,          // a: 1 if keys are used    result source -> the four
  walk_range,    //                         result from to -> the four
  next,          // a: 1 if keys are used, b: slot of the value (then the key), c: target at the end
  collect,       // the four, value -> the four
  found,         // the four, value -> the four, with value as the result

  if_undefined,  // a, b, c: target if the function does not exist yet
  call,          // a, b, c: count         arguments.. -> result
  call_shared,   // b: count, c: function  arguments.. -> result
  call_builtin,  // b: count, c: built-in  arguments.. -> result
  sort,          // c: comparing function        array -> array
  fail,          // c: constant with the message, and after it the hint
  finish,        //                              value -> (returns it)
};
// clang-format on

/// Where a binary instruction finds its right side.
enum class Right : std::uint8_t { stack, constant, local };

struct Instruction {
  Op op = Op::null;
  std::uint8_t a = 0;
  std::uint16_t b = 0;
  std::uint32_t c = 0;

  friend auto operator<=>(const Instruction&, const Instruction&) = default;
};

/// The body of a program, of a `define` in it, or of a sort comparison.
struct Function {
  std::uint32_t entry = 0;
  std::uint32_t length = 0;
  std::uint32_t parameters = 0;
  std::uint32_t slots = 0;
  std::uint32_t stack = 0;

  friend auto operator<=>(const Function&, const Function&) = default;
};

/// The shape of a program. Those that differ only in their constants, as `hall > 25` and `loft > 18` do, can share one.
struct Bytecode {
  std::vector<Instruction> code;
  /// For each instruction, where in the source it came from.
  std::vector<std::uint32_t> offsets;
  /// The first is the program itself.
  std::vector<Function> functions;

  friend auto operator<=>(const Bytecode&, const Bytecode&) = default;
};

/// A compiled expression.
struct Program {
  /// Null if it has not been compiled, or has errors.
  std::shared_ptr<const Bytecode> bytecode;
  std::vector<Value> constants;
  std::string source;
  /// The ids of devices in `source`, such as `hub>lamp`, as a frozen array; or null. See syntax_of().
  Value ids;
  /// The words among `while`, `break`, `continue` and `return` that were names around it, as bits. See syntax_of().
  std::uint8_t shadowed_words = 0;
  /// Set if it changes an array or object, or does something that cannot be done twice. The
  /// machine then reads stored values through working copies from the start.
  bool needs_working_copies = false;
  /// For the owner to say where `source` came from.
  std::uint32_t origin = 0;

  [[nodiscard]] std::span<const Instruction> code() const {
    return bytecode ? bytecode->code : std::span<const Instruction>{};
  }
  [[nodiscard]] const std::vector<std::uint32_t>& offsets() const { return bytecode->offsets; }
  [[nodiscard]] const std::vector<Function>& functions() const { return bytecode->functions; }
};

}  // namespace lamplighter::expr
