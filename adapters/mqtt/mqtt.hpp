#pragma once

#include "adapters/adapter.hpp"

namespace lamplighter::adapters {

AdapterType mqtt_type();

}  // namespace lamplighter::adapters
