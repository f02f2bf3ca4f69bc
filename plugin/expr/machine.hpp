#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "expr/text/regex.hpp"
#include "expr/vm/budget.hpp"
#include "expr/vm/host.hpp"
#include "expr/vm/program.hpp"

namespace lamplighter::expr {

/// An instruction of a program.
struct Site {
  const Program* program = nullptr;
  const Instruction* instruction = nullptr;

  [[nodiscard]] std::uint32_t offset() const {
    return program->offsets()[static_cast<std::size_t>(instruction - program->code().data())];
  }
};

/// A host slot that a program gave a new value, by assignment or by changing it in place.
struct Assignment {
  std::uint32_t slot = 0;
  Value value;
  bool in_place = false;
  /// The last change that named it. There is none if it was changed only under another name.
  Site site;
};

/// Runs programs, one at a time. It keeps nothing between runs but spare memory and compiled
/// patterns, and changes nothing in the host: the caller commits `assignments()`.
class Machine {
 public:
  /// Arguments must be frozen, and the result is. Throws Error.
  Value run(const Program& program, Host& host, std::span<const Value> arguments = {},
            std::int64_t instructions = limits::kInstructions);

  /// What the last successful run wrote, frozen.
  [[nodiscard]] std::span<const Assignment> assignments() const { return assignments_; }
  [[nodiscard]] std::int64_t instructions_left() const { return left_; }

 private:
  struct Frame {
    const Program* program = nullptr;
    /// Where the caller goes on.
    const Instruction* resume = nullptr;
    std::size_t base = 0;
    /// The frame of the function that this one was defined in.
    std::size_t enclosing = 0;
  };
  /// A host slot as this run sees it.
  struct Held {
    std::uint32_t slot = 0;
    Value stored;
    Value value;
    bool assigned = false;
    Site changed_at = {};
  };

  Value attempt(const Program& program, std::span<const Value> arguments);
  void clear();
  /// Runs the top frame to its end.
  Value execute(const Instruction* start, std::size_t top_index);
  /// Pushes a frame whose arguments are the `count` values at `base`.
  void enter(const Frame& frame, const Function& function, std::size_t count);
  [[nodiscard]] std::size_t frame_of(const Instruction& instruction) const;
  Value& variable(const Instruction& instruction) {
    return stack_[frames_[frame_of(instruction)].base + instruction.b];
  }

  [[nodiscard]] Value usable(Value from_host) const;
  Held* find_held(std::uint32_t slot);
  Value load_host(Site site);
  void store_host(Site site, const Value& value);
  void begin_walk(Value* loop, bool keyed);
  void begin_range(Value* loop);
  Value make_object(std::span<Value> pairs);
  void store_index(Value* operands, Op combine);
  Value call_builtin(std::uint32_t index, std::span<const Value> arguments);
  Value sort(const Value& list, std::uint32_t function, std::size_t top);

  std::vector<Value> stack_;
  /// Everything in `stack_` from here on is null.
  std::size_t used_ = 0;
  std::vector<Frame> frames_;
  std::vector<Held> held_;
  std::vector<Assignment> assignments_;
  Host* host_ = nullptr;
  Budget budget_;
  std::int64_t left_ = 0;
  RegexCache patterns_;
  bool copying_ = false;
  int sorts_ = 0;
};

}  // namespace lamplighter::expr
