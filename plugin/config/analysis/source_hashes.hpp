#pragma once

#include "model/house.hpp"

namespace lamplighter::config {

/// What a `becomes` or a statistic remembers is good only for the same devices and definitions, however indirectly it
/// reads them. This puts those into the hashes of its rule or variable, so that an edit to one starts it afresh.
void link_source_hashes(House& house);

}  // namespace lamplighter::config
