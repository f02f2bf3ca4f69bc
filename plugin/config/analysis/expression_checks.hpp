#pragma once

#include "config/analysis/findings.hpp"
#include "config/analysis/typing.hpp"

namespace lamplighter::config {

/// What becomes of an expression's result.
enum class Purpose : std::uint8_t {
  value,
  test,
  effect,  ///< Nothing.
};

void check_expression(const Known& known, ProgramId id, const Surroundings& surroundings, Purpose purpose,
                      Findings& findings);

}  // namespace lamplighter::config
