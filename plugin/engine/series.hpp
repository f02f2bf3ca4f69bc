#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core.hpp"

/// The numbers whose past is kept, for graphs.
namespace lamplighter::engine {

struct Sample {
  /// Wall time.
  Millis at = 0;
  /// Nothing if it was unknown from then on.
  std::optional<double> value;
};

struct SeriesQuery {
  /// An entity's id.
  std::string entity;
  /// `state`, or an attribute.
  std::string key;
  Millis from = 0;
  Millis to = 0;
  /// A range with more is thinned out.
  std::size_t most_points = 500;
};

using OnSamples = std::function<void(std::vector<Sample>)>;
/// Hears why a read of the past has failed.
using OnProblem = std::function<void(const std::string& problem)>;

/// The keys of an entity that have a history: of one that the house names, its state if that is a
/// number, and what it measures besides.
std::vector<std::string_view> series_of(const Core& core, EntityId entity);

}  // namespace lamplighter::engine
