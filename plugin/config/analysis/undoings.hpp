#pragma once

#include "model/house.hpp"

namespace lamplighter::config {

/// Fills in a rule's `lasts` and `undoings`, by going through its actions in the order in which they are written.
void find_undoings(const House& house, Rule& rule);

}  // namespace lamplighter::config
