#pragma once

#include "adapters/adapter.hpp"

namespace lamplighter::adapters {

AdapterType vera_type();

}  // namespace lamplighter::adapters
