#pragma once

#include "config/analysis/findings.hpp"
#include "config/analysis/typing.hpp"

namespace lamplighter::config {

/// The types of a run's locals, by their slots.
using LocalTypes = std::map<std::uint32_t, DeclaredType>;

/// Follows declared types through one program, whose value must fit `wanted`, and gives the type of that value. The
/// `locals` that it assigns are widened.
DeclaredType follow_types(const Known& known, ProgramId id, const DeclaredType& wanted, LocalTypes& locals,
                          Findings& findings);

}  // namespace lamplighter::config
