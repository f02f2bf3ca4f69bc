#pragma once

#include <string>
#include <vector>

#include "adapters/mqtt/device.hpp"

/// zigbee2mqtt. Its bridge lists each device with what it "exposes", and that says how to read and drive it.
namespace lamplighter::adapters::mqtt {

/// One entity of a Zigbee device. All its members are frozen.
struct ZigbeePart {
  std::string id;
  std::string friendly_name;
  /// What gives the state: a light, switch, cover, lock, fan or climate with its features, or one property.
  Value main;
  /// The properties that are its attributes.
  Value others;
  Value model;
};

/// The entities for a `bridge/devices` message. Each device has one for each light, switch and the
/// like, or else for its chief property. `named` are the ids that the house uses: one like
/// `NAME/PROPERTY`, or with the IEEE address for the name, gets an entity too. Throws expr::Error.
std::vector<ZigbeePart> zigbee_parts(const Value& devices, const std::vector<std::string>& named);

std::unique_ptr<Device> make_zigbee_device(const std::string& base, const ZigbeePart& part);

}  // namespace lamplighter::adapters::mqtt
