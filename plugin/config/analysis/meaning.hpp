#pragma once

#include <vector>

#include "model/house.hpp"

namespace lamplighter::config {

/// Finds what loads, but can never be true, never fire or never be sent.
///
/// `hubs` is null, or has for each hub that has been asked:
/// - `devices`: by id, what describe_device() gives, or an empty object for one that is only known to be there;
/// - `lists_all`: whether a device that is not among them is missing;
/// - `tells_of_missing`: whether something else tells of a missing device that the house names;
/// - `catalogue`: see adapters::Adapter::catalogue.
std::vector<Diagnostic> check_meaning(const House& house, const Value& hubs);

Value describe_device(const Value& state, const Value& attributes);

}  // namespace lamplighter::config
