#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/messages.hpp"

namespace lamplighter::engine {

/// Finds a number by a name that is kept elsewhere. Every report is looked up here, so it is one
/// flat array, with no copies of the names.
class NameIndex {
 public:
  /// `has_name` says whether a number goes by `name`. Returns kNone if none does.
  template <class HasName>
  [[nodiscard]] std::uint32_t find(std::string_view name, HasName has_name) const {
    const std::uint32_t hash = hash_of(name);
    for (std::size_t at = hash & mask(); slots_[at].id != kNone; at = (at + 1) & mask()) {
      if (slots_[at].hash == hash && has_name(slots_[at].id)) return slots_[at].id;
    }
    return kNone;
  }

  void add(std::string_view name, std::uint32_t id) {
    if (++count_ * 4 > slots_.size() * 3) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
        if (slot.id != kNone) place(slot);
      }
    }
    place({hash_of(name), id});
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = kNone;
  };

  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
  }
  [[nodiscard]] std::size_t mask() const { return slots_.size() - 1; }
  void place(Slot slot) {
    std::size_t at = slot.hash & mask();
    while (slots_[at].id != kNone) at = (at + 1) & mask();
    slots_[at] = slot;
  }

  /// Its size is a power of two.
  std::vector<Slot> slots_ = std::vector<Slot>(8);
  std::size_t count_ = 0;
};

}  // namespace lamplighter::engine
