#pragma once

#include <cstddef>
#include <cstdint>

#include "expr/error.hpp"
#include "expr/limits.hpp"
#include "expr/memory.hpp"

namespace lamplighter::expr {

/// What one evaluation may still spend. Work on long text and arrays counts as instructions too.
class Budget {
 public:
  void reset(std::int64_t instructions) {
    left_ = instructions;
    memory_ceiling_ = live_bytes + static_cast<std::ptrdiff_t>(limits::kMemoryBytes);
  }
  [[nodiscard]] std::int64_t left() const { return left_; }

  void spend(std::size_t instructions) {
    left_ -= static_cast<std::int64_t>(instructions);
    if (left_ < 0 || live_bytes > memory_ceiling_) [[unlikely]] {
      exhausted();
    }
  }
  void spend_on_text(std::size_t bytes) { spend(bytes / 4); }

 private:
  [[noreturn]] void exhausted() const {
    if (left_ < 0) throw Error{"stopped after too many instructions", 0, "is there a loop that never ends?"};
    throw Error{"stopped for using more than 64 MiB of memory"};
  }

  std::int64_t left_ = 0;
  std::ptrdiff_t memory_ceiling_ = 0;
};

}  // namespace lamplighter::expr
