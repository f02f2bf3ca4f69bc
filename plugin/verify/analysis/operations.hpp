#pragma once

#include "verify/analysis/ledger.hpp"

/// What the operators and built-ins make of flows. Whatever they cannot follow goes into the ledger as a doubt.
namespace lamplighter::verify {

Flow unary_flow(Ledger& ledger, expr::Op op, const Flow& operand);
Flow binary_flow(Ledger& ledger, expr::Op op, const Flow& left, const Flow& right);
/// For a built-in that changes nothing and asks the house nothing.
Flow builtin_flow(Ledger& ledger, const std::string& name, std::span<const Flow> arguments);

}  // namespace lamplighter::verify
