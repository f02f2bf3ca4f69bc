#pragma once

#include "adapters/adapter.hpp"

namespace lamplighter::adapters {

AdapterType imperihome_type();

}  // namespace lamplighter::adapters
