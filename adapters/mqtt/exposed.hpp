#pragma once

#include <string>

#include "adapters/mqtt/wire.hpp"
#include "engine/view.hpp"

namespace lamplighter::adapters::mqtt {

/// A virtual switch, variable or rule that the house shows on the broker.
struct Exposed {
  /// Each is a level of the topic.
  enum class Kind : std::uint8_t { entity, variable, rule };

  Kind kind = Kind::entity;
  std::uint32_t index = 0;
  std::string name;
  /// Of its state. Commands go to this with `/set` after it.
  std::string topic;
  bool is_writable = true;
};

struct DiscoverySettings {
  /// Where Home Assistant looks.
  std::string prefix;
  /// The engine's own topics start with this.
  std::string base;

  /// Tells this engine from others on the broker.
  [[nodiscard]] std::string node() const;
};

/// The retained message that makes Home Assistant show it as one of its own entities.
Message discovery_message(const config::House& house, const Exposed& exposed, const DiscoverySettings& settings);

/// The type of a variable; for one that has none, that of its first value, if that tells.
config::VariableType type_to_show(const config::Variable& variable);

}  // namespace lamplighter::adapters::mqtt
