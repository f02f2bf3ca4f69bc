#pragma once

#include <span>

#include "adapters/mqtt/device.hpp"

/// One component of a Shelly. The first generation has a topic for each value; the later ones speak JSON-RPC.
namespace lamplighter::adapters::mqtt {

class Shelly : public Device {
 public:
  enum class Role : std::uint8_t { relay, light, cover, button, input, meter, sensor };
  struct Component {
    /// As the house gives it.
    std::string_view name;
    Role role;
    std::string_view device_class;
    /// What the device calls it: a level of a topic, the start of a method, or a member of its status.
    std::string_view own = {};
    /// The attributes that it takes, with spaces between them.
    std::string_view takes = {};
  };

 protected:
  Shelly(const config::Entity& entity, std::span<const Component> components);

  /// Throws expr::Error.
  void check_takes(const Value& setting) const;
  /// A device that sleeps is offline nearly always, and its last reading stands.
  [[nodiscard]] News presence(Delivery& delivery) const;
  static News at_position(const Value& position);
  static std::optional<engine::Actor> actor_of(const Value& source);

  std::string prefix_;
  Value channel_;
  const Component& component_;
  bool sleeps_ = false;
};

std::unique_ptr<Device> make_first_shelly(const config::Entity& entity);
std::unique_ptr<Device> make_rpc_shelly(const config::Entity& entity);

}  // namespace lamplighter::adapters::mqtt
