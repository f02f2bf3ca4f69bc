#pragma once

#include <cstddef>
#include <memory>

namespace lamplighter::expr {

/// Bytes held by this thread's strings, arrays and objects. An evaluation compares it with the
/// figure at its start, so its memory budget counts what is alive, not what was ever made.
inline thread_local std::ptrdiff_t live_bytes = 0;

/// The standard allocator, counted in `live_bytes`.
template <class T>
struct Metered {
  using value_type = T;

  Metered() = default;
  template <class U>
  Metered(const Metered<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    live_bytes += static_cast<std::ptrdiff_t>(count * sizeof(T));
    return std::allocator<T>{}.allocate(count);
  }
  void deallocate(T* memory, std::size_t count) {
    live_bytes -= static_cast<std::ptrdiff_t>(count * sizeof(T));
    std::allocator<T>{}.deallocate(memory, count);
  }
  friend bool operator==(const Metered&, const Metered&) = default;
};

}  // namespace lamplighter::expr
