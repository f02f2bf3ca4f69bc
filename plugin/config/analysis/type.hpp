#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "model/field.hpp"
#include "model/source.hpp"

namespace lamplighter::config {

/// What a value can be, besides unknown. It may say less than is so, but never more.
struct Type {
  enum Kind : std::uint8_t { truth = 1, number = 2, text = 4, list = 8, object = 16, null = 32, any = 63 };
  enum class Role : std::uint8_t {
    none,
    time,  ///< Milliseconds since 1970.
    span,  ///< The difference of two of those.
    trigger,
    raw,       ///< What a hub itself says of `entity`.
    entities,  ///< A bank or group.
    some_entity,
    result,  ///< Of an action.

  };

  static Type of(const Value& constant);
  static Type one_of(const std::vector<std::string_view>& words);
  [[nodiscard]] bool may_be(unsigned some) const { return (kinds & some) != 0; }
  /// Apart from null.
  [[nodiscard]] bool is_only(unsigned some) const { return may_be(some) && !may_be(any & ~(some | null)); }
  /// Either this or the other.
  [[nodiscard]] Type joined(const Type& other) const;

  unsigned kinds = any;
  /// Texts that it is known to take, and whether there are no others.
  std::vector<std::string> words = {};
  bool has_all_words = false;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  /// It goes by what devices usually have, so a clash with it is only a warning.
  bool is_presumed = false;
  Role role = Role::none;
  /// It is this entity, which stands for its state.
  EntityId entity = kNone;
  /// Of an entity whose state is on or off: what it is, which tells the words that its state goes by.
  std::string_view device_class = {};
  /// An object with all the members that it has.
  Value sample = {};
  /// What messages call it; empty if it is not something with a name.
  std::string name = {};
};

}  // namespace lamplighter::config
