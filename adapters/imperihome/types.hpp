#pragma once

#include <optional>
#include <string>

#include "adapters/kit/values.hpp"
#include "engine/view.hpp"

/// The house's things as the devices of the ImperiHome Standard System API (types.cpp), and its
/// actions as the engine's inputs (actions.cpp).
namespace lamplighter::adapters::iss {

struct Listed {
  enum class Kind : std::uint8_t { entity, variable, routine };

  Kind kind = Kind::entity;
  /// For a routine, the rule that starts it.
  std::uint32_t index = 0;
  std::string id;
  std::string name;
};

/// Such as `DevSwitch`.
std::string_view type_of(const engine::HouseView& view, const Listed& listed);
/// Empty if it is in none.
std::string area_of(const engine::HouseView& view, const Listed& listed);
/// With `id`, `name`, `type` and `params`.
Attributes describe(const engine::HouseView& view, const Listed& listed);
/// What an entity keeps the history of a param under; nothing if it has none.
std::optional<std::string> series_for(const engine::HouseView& view, const Listed& listed, std::string_view key);

/// `action` is in lower case. Throws expr::Error if the device has no such action, or the parameter is wrong.
engine::Input input_for(const engine::HouseView& view, const Listed& listed, const std::string& action,
                        const std::optional<std::string>& parameter);

/// A choice as ISS can show it: its lists are joined by commas.
std::string choice_text(const Value& option);

}  // namespace lamplighter::adapters::iss
