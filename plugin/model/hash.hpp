#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "expr/random.hpp"

namespace lamplighter::config {

// These two are saved with the state, so they must never change.
inline std::uint64_t combine(std::uint64_t first, std::uint64_t second) {
  return expr::Random{expr::Random{first}.next() ^ second}.next();
}

inline std::uint64_t fingerprint(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325U;  // FNV-1a
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return hash;
}

/// Not one to be saved. std::hash has only 32 bits on a 32-bit Raspberry Pi, which is too few to stake a write on.
inline std::uint64_t quick_hash(std::string_view text) {
  std::uint64_t hash = text.size();
  for (; text.size() > sizeof hash; text.remove_prefix(sizeof hash)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    hash = expr::Random{hash ^ word}.next();
  }
  std::uint64_t rest = 0;
  for (const char byte : text) rest = (rest << 8U) | static_cast<unsigned char>(byte);
  return expr::Random{hash ^ rest}.next();
}

}  // namespace lamplighter::config
