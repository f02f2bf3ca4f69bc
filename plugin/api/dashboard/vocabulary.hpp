#pragma once

#include "model/house.hpp"

namespace lamplighter::api {

/// What the editor can complete: the house's names, and the functions and records that its script files declare.
expr::Value vocabulary_of(const config::House& house);

}  // namespace lamplighter::api
