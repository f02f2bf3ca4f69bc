#pragma once

#include <cstdint>
#include <string_view>

#include "expr/random.hpp"

/// Hashes that are saved with the state, so they must never change.
namespace lamplighter::config {

inline std::uint64_t combine(std::uint64_t first, std::uint64_t second) {
  return expr::Random{expr::Random{first}.next() ^ second}.next();
}

inline std::uint64_t fingerprint(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325U;  // FNV-1a
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return hash;
}

}  // namespace lamplighter::config
