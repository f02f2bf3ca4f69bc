#pragma once

#include "engine/parts.hpp"

/// Looking into a running house without changing it. See the functions of Engine that have these names.
namespace lamplighter::engine {

Engine::Evaluated evaluate(const Evaluator& in, const expr::Program& program, std::span<const Value> arguments,
                           std::string_view prefix);
std::vector<std::pair<std::string, ConditionStatus>> inspect(const Evaluator& in, const KeepState& keep, InstanceId id);

}  // namespace lamplighter::engine
