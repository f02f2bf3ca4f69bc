#pragma once

#include <vector>

#include "model/keys.hpp"

namespace lamplighter::rehearse {

/// The keys of scenario files, in the order of the manual.
const std::vector<config::Shape>& scenario_shapes();
const config::Shape& scenario_shape(std::string_view name);

}  // namespace lamplighter::rehearse
