#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "adapters/kit/reporter.hpp"
#include "adapters/mqtt/device.hpp"

namespace lamplighter::adapters::mqtt {

/// The devices on one broker, and the last that was heard of each. A broker keeps no state of its
/// own, so after an outage or a restart this says what still stands.
class Devices {
 public:
  /// `zigbee_base` is empty if there is no zigbee2mqtt.
  Devices(std::string adapter, std::string zigbee_base, Port& port, Reporter& reporter, Wire& wire);

  /// Takes the devices of the engine's house. Returns the topics of those that are new.
  std::vector<std::string> attach(engine::Now now);
  [[nodiscard]] std::vector<std::string> filters() const;

  /// Until `open`, messages are only taken note of.
  void hear(const Message& message, engine::Now now);
  /// Reports every device, and asks for the states that the broker did not have.
  void open(engine::Now now);
  void close();

  void command(const std::string& id, const Value& setting);
  /// Makes unknown what has been silent for its `expire_after`. Returns when to call again.
  Millis expire(engine::Now now);

 private:
  struct Entry {
    /// Its key in `entries_`.
    std::string_view id;
    std::unique_ptr<Device> device;
    /// What it was made from: the house's settings, or what the Zigbee bridge says.
    Value definition;
    Value state = Value::unknown();
    /// The last state that was known, also once it has expired.
    Value known;
    Attributes unreported;
    /// The topics that say that it is offline.
    std::vector<std::string> offline;
    /// Steady times.
    Millis heard_at = config::kLongAgo;
    Millis asked_at = config::kLongAgo;
    Millis expire_after = 0;
    config::EntityKind kind = config::EntityKind::other;
    bool is_zigbee = false;
    /// Since the connection was made.
    bool is_heard = false;
    bool has_spoken = false;
  };

  /// Returns whether it is new.
  bool define(const std::string& id, config::EntityKind kind, Value definition,
              const std::function<std::unique_ptr<Device>()>& make, engine::Now now);
  void take_up_saved(Entry& entry, engine::Now now) const;
  void list_zigbee(engine::Now now);
  void index();
  void tell(Entry& entry, Delivery& delivery, engine::Now now, std::vector<engine::Reading>& readings);
  void introduce(Entry& entry, engine::Now now, std::vector<engine::Reading>& readings);
  void ask(Entry& entry, engine::Now now);
  void note_heard(Entry& entry, Millis at);
  static engine::Reading reading_of(Entry& entry, engine::Reading::Kind kind);

  std::string adapter_;
  std::string zigbee_base_;
  Port& port_;
  Reporter& reporter_;
  Wire& wire_;
  bool is_open_ = false;
  std::map<std::string, Entry, std::less<>> entries_;
  /// The keys are the devices' own strings.
  std::unordered_map<std::string_view, std::vector<Entry*>> by_topic_;
  std::vector<std::pair<std::string, Entry*>> by_filter_;
  std::set<std::pair<Millis, std::string>> expiries_;
  /// The ids that the house names, and gives no topics for.
  std::vector<std::string> named_;
  /// The bridge's list, and its last message on each other topic: they may come in any order.
  Value zigbee_list_;
  std::map<std::string, std::string> zigbee_messages_;
};

}  // namespace lamplighter::adapters::mqtt
