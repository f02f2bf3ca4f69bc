#pragma once

#include "config/analysis/comparisons.hpp"
#include "config/analysis/findings.hpp"
#include "config/analysis/typing.hpp"

namespace lamplighter::config {

/// What becomes of an expression's result.
enum class Purpose : std::uint8_t {
  value,
  test,
  effect,  ///< Nothing.
};

/// `conjunction` has what the tests beside it demand, if all of them must hold.
void check_expression(const Known& known, ProgramId id, const Surroundings& surroundings, Purpose purpose,
                      Findings& findings, Conjunction* conjunction = nullptr);

}  // namespace lamplighter::config
