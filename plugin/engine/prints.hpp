#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "expr/random.hpp"

namespace lamplighter::engine {

/// What the store holds under each key, by fingerprints of both. It is one flat array, since a busy
/// house goes through all of it every second.
class Prints {
 public:
  /// Returns whether that is news. With no JSON, the key has no record.
  bool update(std::string_view key, std::string_view json) {
    if (used_ * 4 >= slots_.size() * 3) make_room();
    const Slot wanted{print_of(key), json.empty() ? 0 : print_of(json)};
    Slot& slot = slot_of(wanted.key);
    if (slot.json == wanted.json) return false;
    used_ += slot.key == 0 ? 1 : 0;
    slot = wanted;
    return true;
  }

 private:
  /// Zero is no fingerprint. A key whose record is deleted keeps its slot until room is made.
  struct Slot {
    std::uint64_t key = 0;
    std::uint64_t json = 0;
  };

  /// std::hash has only 32 bits on a 32-bit Raspberry Pi, which is too few to stake a write on.
  static std::uint64_t print_of(std::string_view text) {
    std::uint64_t print = text.size();
    for (; !text.empty(); text.remove_prefix(std::min(text.size(), sizeof print))) {
      std::uint64_t word = 0;
      if (text.size() >= sizeof word) {
        std::memcpy(&word, text.data(), sizeof word);
      } else {
        for (const char byte : text) word = (word << 8U) | static_cast<unsigned char>(byte);
      }
      print = expr::Random{print ^ word}.next();
    }
    return std::max<std::uint64_t>(print, 1);
  }

  Slot& slot_of(std::uint64_t key) {
    const std::size_t mask = slots_.size() - 1;
    auto at = static_cast<std::size_t>(key & mask);
    while (slots_[at].key != 0 && slots_[at].key != key) at = (at + 1) & mask;
    return slots_[at];
  }

  void make_room() {
    std::erase_if(slots_, [](const Slot& slot) { return slot.json == 0; });
    used_ = slots_.size();
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil((used_ * 2) + 8))))
      slot_of(slot.key) = slot;
  }

  /// Its size is a power of two.
  std::vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace lamplighter::engine
