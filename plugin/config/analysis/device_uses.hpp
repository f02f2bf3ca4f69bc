#pragma once

#include "model/house.hpp"

namespace lamplighter::config {

/// Works out what the house takes each device's state for, and whose repeated reports it would miss.
void link_device_uses(House& house);

}  // namespace lamplighter::config
