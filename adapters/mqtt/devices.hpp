#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <set>

#include "adapters/kit/reporter.hpp"
#include "adapters/mqtt/device_state.hpp"
#include "adapters/mqtt/devices/zigbee.hpp"
#include "adapters/mqtt/discovered/announcements.hpp"

namespace lamplighter::adapters::mqtt {

/// The devices on one broker: those that the house spells out, those of zigbee2mqtt, and those that announce
/// themselves. It hands each its messages, and reports what comes of them.
class Devices {
 public:
  Devices(const config::Adapter& adapter, Port& port, Reporter& reporter, Wire& wire);

  /// Takes the devices of the engine's house.
  void attach(engine::Now now);
  [[nodiscard]] std::vector<std::string> filters() const;
  /// The topics of the devices that have been added since the last call, whose retained messages are wanted.
  std::vector<std::string> take_new_topics(engine::Now now);

  /// Until `open`, messages are only taken note of.
  void hear(const Message& message, engine::Now now);
  /// Reports every device, and asks for the states that the broker did not have.
  void open(engine::Now now);
  void close();

  void command(engine::EntityId handle, std::string_view id, const Value& setting, engine::Now now);
  /// Does what is due.
  void on_time(engine::Now now);
  /// A steady time.
  [[nodiscard]] Millis next_deadline() const;

 private:
  enum class Source : std::uint8_t { house, zigbee, announcement };
  struct Entry {
    /// Its key in `entries_`.
    const std::string* id = nullptr;
    Source source = Source::house;
    config::EntityKind kind = config::EntityKind::other;
    /// Its number in the engine, once it has one.
    engine::EntityId handle = engine::kNone;
    Value definition;
    std::optional<DeviceState> state;
    /// Its place in `deadlines_`.
    Millis deadline = engine::kNever;
  };
  struct Sent {
    Value setting;
    Millis at = 0;
  };

  /// Makes `listed` the devices of a source. An id that an earlier source has is left out.
  void take_list(Source source, const std::vector<Listed>& listed, engine::Now now);
  void define(Entry& entry, const Listed& listed, engine::Now now, std::vector<engine::Reading>& readings);
  void index();
  void report_unlisted();
  engine::Reading reading_of(Entry& entry, engine::Reading::Kind kind, std::optional<engine::Actor> by = {});
  void tell(Entry& entry, Delivery& delivery, engine::Now now, std::vector<engine::Reading>& readings);
  void introduce(Entry& entry, engine::Now now, std::vector<engine::Reading>& readings);
  void ask(Entry& entry, engine::Now now);
  void take_failure(const ZigbeeBridge::Heard& heard, engine::Now now);
  void give_up_on(std::string_view id, const std::string& reason);
  void schedule(Entry& entry);

  std::string adapter_;
  Port& port_;
  Reporter& reporter_;
  Wire& wire_;
  ZigbeeBridge bridge_;
  Announcements announcements_;
  bool is_open_ = false;
  std::map<std::string, Entry, std::less<>> entries_;
  /// The keys are the devices' own strings.
  boost::unordered_flat_map<std::string_view, boost::container::small_vector<Entry*, 1>, std::hash<std::string_view>>
      by_topic_;
  /// Those that have been commanded, by their handles.
  std::vector<Entry*> by_handle_;
  /// The latest command to each bridged device that is taken to obey, by its id.
  std::map<std::string, Sent> unanswered_;
  std::vector<std::pair<std::string, Entry*>> by_filter_;
  std::set<std::pair<Millis, std::string>> deadlines_;
  /// The ids that the house names, and gives no topics for.
  std::vector<std::string> named_;
  std::vector<std::string> new_topics_;
  /// Announcements come in bursts, and are taken up together at this time.
  Millis relist_at_ = engine::kNever;
  /// Until then, a device that is not listed may yet announce itself.
  Millis roll_call_ends_at_ = engine::kNever;
};

}  // namespace lamplighter::adapters::mqtt
