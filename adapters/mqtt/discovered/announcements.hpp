#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/mqtt/device.hpp"
#include "adapters/mqtt/discovered/settings.hpp"

namespace lamplighter::adapters::mqtt {

/// The entities that devices announce by Home Assistant's MQTT discovery.
class Announcements {
 public:
  /// `prefix` is empty if they are not read. zigbee2mqtt's are left out if its own list is read.
  Announcements(std::string prefix, bool has_zigbee_bridge)
      : prefix_{std::move(prefix)}, has_zigbee_bridge_{has_zigbee_bridge} {}

  [[nodiscard]] bool is_on() const { return !prefix_.empty(); }
  [[nodiscard]] std::vector<std::string> filters() const;
  /// What Home Assistant sends when it starts, at which devices announce themselves again.
  [[nodiscard]] Message roll_call() const { return {prefix_ + "/status", "online"}; }
  /// Returns whether the list has changed. Throws expr::Error.
  bool hear(Delivery& delivery);
  /// One that is not `enabled_by_default` is listed only if its id is among the `named`.
  [[nodiscard]] std::vector<Listed> list(const std::vector<std::string>& named) const;

 private:
  struct Entity {
    std::string id;
    std::string component;
    Settings settings;
  };

  [[nodiscard]] std::vector<Entity> entities_in(const std::string& topic, const Settings& whole) const;

  std::string prefix_;
  bool has_zigbee_bridge_;
  std::map<std::string, std::vector<Entity>> by_topic_;
};

}  // namespace lamplighter::adapters::mqtt
