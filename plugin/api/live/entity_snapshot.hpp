#pragma once

#include <vector>

#include "engine/view.hpp"
#include "net/websocket.hpp"

namespace lamplighter::api {

/// The JSON of all entities, as the live feed shows them. It is in parts, each of which all clients share for as long
/// as one of them has yet to take it and none of its entities changes.
class EntitySnapshot {
 public:
  void observe(const engine::Outcome& outcome);
  /// The engine has a new house.
  void clear() { parts_.clear(); }
  /// Adds the members of the object, without its braces.
  void add_to(net::SharedText& text, const engine::HouseView& live);

 private:
  std::vector<std::weak_ptr<const std::string>> parts_;
};

}  // namespace lamplighter::api
