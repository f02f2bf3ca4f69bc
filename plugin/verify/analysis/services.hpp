#pragma once

#include <optional>
#include <string_view>

#include "expr/value.hpp"

/// What the services of a `call` do to the devices that they are called on.
namespace lamplighter::verify {

/// Nothing if that is not known.
std::optional<expr::Value> state_after(std::string_view service);
/// A scene or a script may change devices that the call does not name.
bool may_change_anything(std::string_view service);
bool may_be_guarded(std::string_view service);

}  // namespace lamplighter::verify
