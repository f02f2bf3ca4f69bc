#pragma once

#include <cstddef>
#include <cstdint>

#include "expr/error.hpp"
#include "expr/limits.hpp"
#include "expr/vm/memory.hpp"

namespace lamplighter::expr {

/// The price of an error that is thrown and caught.
inline constexpr std::size_t kErrorCost = 2'000;

/// What one evaluation may still spend. All other work counts as the instructions that would take about as long.
/// tests/bench/stalls.py shows how well the prices fit.
class Budget {
 public:
  void reset(std::int64_t instructions) {
    work_ceiling_ = allocation_work + instructions;
    memory_ceiling_ = live_bytes + static_cast<std::ptrdiff_t>(limits::kMemoryBytes);
  }
  [[nodiscard]] std::int64_t left() const { return work_ceiling_ - allocation_work; }

  void spend(std::size_t instructions) {
    owe(instructions);
    if (left() < 0 || live_bytes > memory_ceiling_) [[unlikely]] {
      exhausted();
    }
  }
  /// For text that is copied or compared. What is read letter by letter costs an instruction or more for each byte.
  void spend_on_text(std::size_t bytes) { spend(bytes / 4); }
  /// Spends without stopping: the next `spend` does that.
  void owe(std::size_t instructions) { work_ceiling_ -= static_cast<std::int64_t>(instructions); }

 private:
  [[noreturn]] void exhausted() const {
    if (left() < 0) throw Error{"stopped after too many instructions", 0, "is there a loop that never ends?"};
    throw Error{"stopped for using more than 64 MiB of memory"};
  }

  std::int64_t work_ceiling_ = 0;
  std::ptrdiff_t memory_ceiling_ = 0;
};

}  // namespace lamplighter::expr
