#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace lamplighter::expr {

/// Bytes held by this thread's strings, arrays and objects. An evaluation compares it with the
/// figure at its start, so its memory budget counts what is alive, not what was ever made.
inline thread_local std::ptrdiff_t live_bytes = 0;
/// The work of all those allocations so far, in instructions. It charges an evaluation for whatever it makes or copies.
inline thread_local std::int64_t allocation_work = 0;

/// The standard allocator, counted in `live_bytes` and `allocation_work`.
template <class T>
struct Metered {
  using value_type = T;

  Metered() = default;
  template <class U>
  Metered(const Metered<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    live_bytes += static_cast<std::ptrdiff_t>(count * sizeof(T));
    allocation_work += static_cast<std::int64_t>(8 + (count * sizeof(T) / 16));
    return std::allocator<T>{}.allocate(count);
  }
  void deallocate(T* memory, std::size_t count) {
    live_bytes -= static_cast<std::ptrdiff_t>(count * sizeof(T));
    std::allocator<T>{}.deallocate(memory, count);
  }
  friend bool operator==(const Metered&, const Metered&) = default;
};

}  // namespace lamplighter::expr
