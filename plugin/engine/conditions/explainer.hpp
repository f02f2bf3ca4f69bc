#pragma once

#include "engine/conditions/evaluation.hpp"
#include "expr/syntax/tree.hpp"

namespace lamplighter::engine {

/// Says what decides a condition as things stand: of an `and` that is false, only the parts that are. It evaluates the
/// parts afresh, and changes nothing.
class Explainer {
 public:
  /// It sees what `at` sees: its instance, trigger and locals.
  explicit Explainer(const Evaluation& at) : at_{at}, in_{at.in} {}

  /// Adds the grounds of a condition of the owner of these memories.
  void add(const config::Condition& condition, const Memories& memories, Grounds& grounds);
  void add(config::ProgramId test, Grounds& grounds);
  /// The same for the present value of a variable that is worked out.
  void add(VariableId variable, const Evidence& evidence, Grounds& grounds);
  /// Gives each count that has begun or broken its grounds.
  void explain_counts(const Memories& memories, Evidence& evidence);

 private:
  struct Finding {
    Truth truth = Truth::unknown;
    Grounds grounds = {};
  };
  /// A part of an expression, evaluated.
  struct Operand {
    Value value;
    Truth truth = Truth::unknown;
    std::vector<Evidence::Read> reads;
    /// It depends on the trigger or a local.
    bool is_of_run = false;
    bool calls_function = false;
  };

  Finding of(const config::Condition& condition, const Memories& memories);
  Finding of_timed(const config::Condition& condition, const Memories& memories);
  Finding of_program(config::ProgramId id);
  Finding of_node(const expr::Program& program, const expr::Node& node);
  Finding of_leaf(const expr::Program& program, const expr::Node& node);
  Grounds of_comparison(const expr::Program& program, const expr::Node& node, Truth truth);
  Grounds of_reads(std::span<const Evidence::Read> reads);
  Explainer& outermost() { return outermost_ != nullptr ? *outermost_ : *this; }
  Grounds behind(VariableId id);
  Grounds behind_value(const expr::Program& program);
  [[nodiscard]] bool is_secret(const config::Variable& variable) const;
  [[nodiscard]] bool names_secret(const expr::Node& node) const;
  [[nodiscard]] bool may_be_private(const expr::Node& node, const Operand& operand) const;
  Operand evaluate(const expr::Program& program, const expr::Node& node);
  std::string event_in_words(const config::Event& event);
  [[nodiscard]] bool is_of_pack(const expr::Program& program) const;

  const Evaluation& at_;
  const Evaluator& in_;
  /// Null, unless this explains a variable that another has read.
  Explainer* outermost_ = nullptr;
  int followed_ = 0;
};

}  // namespace lamplighter::engine
