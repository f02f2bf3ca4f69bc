#pragma once

#include <optional>
#include <vector>

#include "expr/compiler.hpp"
#include "expr/vm/scopes.hpp"

namespace lamplighter::expr {

/// Turns a syntax tree into a Program. Every node's code leaves one value on the stack.
/// Control flow is in compiler.cpp; names and calls are in compile_names.cpp.
class Generator {
 public:
  Generator(const Syntax& syntax, const Environment* environment, Compiled& out);
  void run(std::span<const std::string> parameters);

 private:
  using Jumps = std::vector<std::uint32_t>;
  struct Loop {
    /// The stack's depth between two passes.
    int depth = 0;
    std::uint32_t start = 0;
    Jumps exits;
  };
  /// A name of the environment, perhaps a dotted one.
  struct Outside {
    std::string name;
    Binding binding;
    std::uint32_t offset = 0;
  };

  [[nodiscard]] std::uint32_t here() const { return static_cast<std::uint32_t>(bytecode_.code.size()); }
  std::uint32_t emit(Instruction instruction, int stack_change, std::uint32_t offset);
  std::uint32_t emit(Op op, Scopes::Place place, int stack_change, std::uint32_t offset, std::uint32_t c = 0);
  std::uint32_t constant(Value value);
  void push(Value value, std::uint32_t offset);
  void land(const Jumps& jumps);
  void report(const std::string& problem, std::uint32_t offset, std::string hint = {});

  /// Where the value is not `used`, a loop need not collect its results.
  void expression(const Node& node, bool used = true);
  void conditional(const Node& node, bool used = true);
  void expressions(std::span<const Node* const> nodes);
  void chain(const Node& node);
  void binary_with(Op op, const Node& right, std::uint32_t offset);
  void lazy_with(const Node& node);
  void choice(const Node& node, bool used);
  void open_scope(const Node& node, std::span<const Node* const> parts);
  void walk(const Node& node, bool used);
  void repeat(const Node& node);
  void leave_pass(const Node& node);
  void end_loop(std::uint32_t offset);
  std::uint32_t function(std::span<const std::string> parameters, const Node& body);
  void function_body(std::uint32_t index, const Node& body, std::uint32_t parameters);

  void declare_globals();
  [[nodiscard]] std::optional<Outside> outside(const Node& node) const;
  void load_name(const Node& node);
  void load_outside(const Outside& found);
  void member(const Node& node);
  void assign(const Node& node);
  /// Compiles what is about to be changed in place.
  void target(const Node& node);
  void assign_member(const Node& node);
  void store_outside(const Outside& found);
  void report_unknown(const Outside& missing, std::string otherwise = {});
  [[nodiscard]] bool is_reported(const Node& node) const;
  [[nodiscard]] const Node* state_beside_word(const Node& node) const;
  void compare_with_word(const Node& node);
  void call(const Node& node);
  void call_outside(const Node& node);
  void call_builtin(const Node& node, std::uint32_t index);
  void sort_by_comparison(const Node& node);

  const Syntax& syntax_;
  const Environment* environment_;
  Compiled& out_;
  Bytecode bytecode_;
  Scopes scopes_;
  std::vector<Loop> loops_;
  int depth_ = 0;
  int deepest_ = 0;
};

}  // namespace lamplighter::expr
