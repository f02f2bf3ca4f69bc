#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace lamplighter::expr {

struct Program;

/// A fault in an expression, found while compiling or running it.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& problem, std::uint32_t at = 0, std::string advice = {})
      : std::runtime_error{problem}, offset{at}, hint{std::move(advice)} {}

  /// Bytes from the start of the expression's text.
  std::uint32_t offset;
  std::string hint;
  /// For a fault at run time: the program that `offset` lies in, which may be a called function.
  const Program* program = nullptr;
};

}  // namespace lamplighter::expr
