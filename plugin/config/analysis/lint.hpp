#pragma once

#include "model/house.hpp"

namespace lamplighter::config {

/// Warns of what loads, but is probably not meant: rules that set each other off for ever, two rules
/// that command one device both ways at once, and names that nothing uses.
void lint(const House& house, Diagnostics& diagnostics);

}  // namespace lamplighter::config
