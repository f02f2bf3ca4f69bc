#pragma once

#include <string>
#include <vector>

#include "config/load.hpp"

/// The table of keys in other forms.
namespace lamplighter::config {

/// For completion and checking in an editor. It covers a house's files, a pack's, and scenarios.
std::string json_schema(const std::vector<AdapterSchema>& adapters, const std::vector<Shape>& scenario_shapes = {});

/// The table itself, as JSON, from which the dashboard makes its forms.
std::string keys_as_json(const std::vector<AdapterSchema>& adapters);

/// The manual's reference page.
std::string keys_as_markdown(const std::vector<AdapterSchema>& adapters, const std::vector<Shape>& scenario_shapes);

}  // namespace lamplighter::config
