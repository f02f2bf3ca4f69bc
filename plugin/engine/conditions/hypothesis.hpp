#pragma once

#include <map>
#include <span>

#include "engine/conditions/evaluation.hpp"

namespace lamplighter::engine {

/// Evaluates on the house as it would be after some writes.
class Hypothesis final : public Evaluation {
 public:
  /// If `is_optimistic`, devices count as having obeyed their pending commands.
  Hypothesis(const Evaluator& evaluator, std::span<const Write> writes, bool is_optimistic = true)
      : Evaluation{evaluator}, writes_{writes}, is_optimistic_{is_optimistic} {}

  Value run(config::ProgramId program) override;
  Value read(std::uint32_t slot) override;
  Value state_of(EntityId entity) override;
  Value member_of(EntityId entity, std::string_view name) override;
  Value answer(expr::Query query, std::span<const Value> arguments) override;

 private:
  Value supposed(VariableId id);
  [[nodiscard]] const Value* written(EntityId entity, std::string_view name) const;

  std::span<const Write> writes_;
  bool is_optimistic_;
  std::map<VariableId, Value> derived_;
  int depth_ = 0;
};

}  // namespace lamplighter::engine
