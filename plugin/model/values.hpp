#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/value.hpp"
#include "model/keys.hpp"

/// What each kind of entity and variable accepts. The loader checks constants with the same
/// functions that the engine uses on every write. They throw expr::Error with the reason.
namespace lamplighter::config {

/// `other` is a device whose kind nobody has stated.
enum class EntityKind : std::uint8_t { binary, dimmer, button, select, number, text, other };
enum class VariableType : std::uint8_t { any, text, number, boolean, list, object };

/// The values that an entity's state may take.
struct Domain {
  EntityKind kind = EntityKind::other;
  std::vector<std::string> options;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  double step = 0;

  [[nodiscard]] bool is_binary() const { return kind <= EntityKind::button; }
  [[nodiscard]] bool wants_text() const { return kind == EntityKind::select || kind == EntityKind::text; }
};

/// `true`, `on` and `yes`, or their opposites, in any case.
std::optional<bool> parse_switch_word(std::string_view text);

/// What a write asks of an entity: a frozen object of `state` and attributes. `given` is such an
/// object or a bare state. A device takes any attribute; a virtual switch only its own.
expr::Value to_setting(const Domain& domain, bool is_virtual, const expr::Value& given);

expr::Value to_variable(VariableType type, const expr::Value& given);

/// A value as a key's type wants it. A duration becomes milliseconds, and `texts` a list.
expr::Value to_key_type(Is type, std::string_view choices, const expr::Value& given);

/// Checks the range of an action's `qos` or `status`; any other key passes.
void check_range(std::string_view key, const expr::Value& typed);

std::string_view name_of(EntityKind kind);
std::string_view name_of(VariableType type);

}  // namespace lamplighter::config
