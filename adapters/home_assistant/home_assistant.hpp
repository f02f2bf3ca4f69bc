#pragma once

#include "adapters/adapter.hpp"

namespace lamplighter::adapters {

AdapterType home_assistant_type();

}  // namespace lamplighter::adapters
