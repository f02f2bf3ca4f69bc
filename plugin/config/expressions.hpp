#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/house.hpp"

/// Expressions that come after a house is loaded, such as a scenario's.
namespace lamplighter::config {

/// Gives a device that a hub has and the house does not name, by its id, or kNone.
using FindDevice = std::function<EntityId(std::string_view id)>;
/// Compiles one that may read anything by its full name, and change nothing. Throws expr::Error.
expr::Program compile_question(const House& house, std::string_view source, const FindDevice& find_device = {});

/// The entities and variables that it names, in order.
std::vector<std::string> names_in(const House& house, std::string_view source);

}  // namespace lamplighter::config
