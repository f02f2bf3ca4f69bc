#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "adapters/mqtt/device.hpp"

/// zigbee2mqtt. Its bridge lists each device with what it "exposes", and that says how to read and drive it.
namespace lamplighter::adapters::mqtt {

enum Access : std::uint8_t { kPublished = 1, kSettable = 2, kGettable = 4 };

inline bool allows(const Value& expose, Access access) {
  return (expr::to_int32(expr::to_number(expose["access"])) & access) != 0;
}

/// A bridge that starts plays its cache again within this time. That lacks `linkquality`, which a real report has.
inline constexpr expr::Millis kZigbeeReplayTime = 30 * expr::kSecond;

struct ZigbeeDetector {
  std::string_view device_class;
  /// A binary property that is on while it detects.
  Value expose;
};

/// One for each class of thing that a device's properties detect, what it is chiefly for first. `description` is the
/// maker's, in lower case.
std::vector<ZigbeeDetector> zigbee_detectors(std::span<const Value> properties, const std::string& description);

/// One entity of a Zigbee device or group. All its members are frozen.
struct ZigbeePart {
  std::string id;
  std::string friendly_name;
  /// What gives the state: a light, switch, cover, lock, fan or climate with its features, or one property. For a
  /// scene it has the type `scene`, and the scene's `id` and `name`.
  Value main;
  /// The properties that are its attributes.
  Value others;
  /// Attributes that never change. `class` is among them if `main` does not tell it.
  Value model;
  /// The friendly names of a group's members, or of a device's groups.
  std::vector<std::string> related;
  bool is_group = false;
};

/// The entities for the messages `bridge/devices` and `bridge/groups`. Each device has one for each light, switch and
/// the like, or else for its chief property. `named` are the ids that the house uses: one like `NAME/PROPERTY`, or with
/// the IEEE address for the name, gets an entity too.
std::vector<ZigbeePart> zigbee_parts(const Value& devices, const Value& groups, const std::vector<std::string>& named);

/// `started_at` is the steady time at which the bridge last said that it had started.
std::unique_ptr<Device> make_zigbee_device(const std::string& base, const ZigbeePart& part, expr::Millis started_at);

/// For a light or group whose topics the house spells out: its level and colour in our units, and in the bridge's.
void read_zigbee_look(const Value& body, Attributes& attributes);
Value zigbee_look(const Value& setting);

/// What the bridge says about itself. Its lists and its devices' messages may come in any order, so it keeps the last
/// of each.
class ZigbeeBridge {
 public:
  struct Heard {
    bool has_new_list = false;
    /// The topic of a device that a command did not reach, and why.
    std::string failed_topic;
    std::string failure;
    /// The topic of a device that has just got power, or joined the network again.
    std::string returned_topic = {};
  };

  /// `base` is empty if there is none.
  explicit ZigbeeBridge(std::string base) : base_{std::move(base)} {}

  [[nodiscard]] const std::string& base() const { return base_; }
  [[nodiscard]] bool is_awaited() const { return !base_.empty() && devices_.is_null(); }
  /// Throws expr::Error.
  Heard hear(Delivery& delivery);
  [[nodiscard]] std::vector<Listed> list(const std::vector<std::string>& named) const;
  /// Null if there has been none.
  [[nodiscard]] const std::string* last_on(const std::string& topic) const;
  void forget_messages() { messages_.clear(); }

 private:
  std::string base_;
  Value devices_;
  Value groups_;
  expr::Millis started_at_ = config::kLongAgo;
  std::map<std::string, std::string> messages_;
};

}  // namespace lamplighter::adapters::mqtt
