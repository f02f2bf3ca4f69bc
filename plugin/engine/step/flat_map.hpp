#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

namespace lamplighter::engine {

/// Boost's, for the parts of an engine, which are assigned to. In Boost 1.83, which Debian 13 and Ubuntu 24.04 have,
/// assigning an empty map to one that has had elements corrupts it.
template <class... Parameters>
struct FlatMap : boost::unordered_flat_map<Parameters...> {
  FlatMap() = default;
  FlatMap(const FlatMap&) = default;
  FlatMap(FlatMap&&) noexcept = default;
  FlatMap& operator=(FlatMap&&) noexcept = default;
  FlatMap& operator=(const FlatMap& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    if (other.empty()) {
      this->clear();
    } else {
      boost::unordered_flat_map<Parameters...>::operator=(other);
    }
    return *this;
  }
  ~FlatMap() = default;
};

}  // namespace lamplighter::engine
