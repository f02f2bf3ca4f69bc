#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "adapters/kit/values.hpp"
#include "adapters/mqtt/wire.hpp"
#include "engine/messages.hpp"
#include "expr/error.hpp"
#include "expr/machine.hpp"
#include "model/house.hpp"

namespace lamplighter::adapters::mqtt {

/// A message that should have had a device's state, which is therefore unknown now.
struct Unreadable : expr::Error {
  using Error::Error;
};

/// A message, as the devices on its topic get it.
class Delivery {
 public:
  explicit Delivery(const Message& given) : message{given} {}

  /// Its JSON value, or else its text.
  const Value& payload();
  /// Without padding.
  [[nodiscard]] std::string_view text() const { return config::unpadded(message.payload); }
  /// Throws Unreadable if it is not a JSON object.
  const Value& object();

  const Message& message;
  /// The device has just been asked for its state, so this may be nothing new.
  bool is_answer = false;
  /// Steady time.
  expr::Millis at = 0;

 private:
  std::optional<Value> payload_;
};

/// What a device comes to by itself, unless it reports a state first.
struct Later {
  expr::Millis delay = 0;
  Value state;
  Value attributes;
};

/// What a message says about one device.
struct News {
  /// Null if it says nothing of the state.
  Value state;
  Attributes attributes;
  /// From a topic that says whether the device is there.
  std::optional<bool> online;
  /// The device spoke, as opposed to something that repeats what it said.
  bool is_report = false;
  /// `online` speaks for all such topics.
  bool is_verdict = false;
  /// It comes from a cache, which may be older than what is known.
  bool is_replay = false;
  /// Who made the change, if the device says.
  std::optional<engine::Actor> by;
  /// The device has refused a command, for this reason.
  std::string refusal;
  std::optional<Later> later;
  /// What was wrong with a part of the message, for the log.
  std::string complaint;
};

/// The topics and payloads of one kind of device. Devices keeps its state.
class Device {
 public:
  struct Traits {
    std::vector<std::string> topics;
    /// Attributes that never change.
    Value description;
    /// Its state until it says otherwise; null for unknown.
    Value initial;
    bool takes_commands = false;
    /// It never reports, so it is taken to obey.
    bool is_assumed = false;
    /// Its reports are presses, and an old one means nothing.
    bool is_button = false;
    /// Something else passes its messages on, so a message does not prove that it is online.
    bool is_relayed = false;
    /// Ask it for its state.
    std::vector<Message> questions;
    /// A retained message does not answer them all.
    bool is_always_asked = false;
    /// After an outage or a restart, a sensor's last value stands if it is no older than this. Most call in hourly.
    expr::Millis longest_silence = 2 * expr::kHour;
    /// It is unknown after a silence this long, unless that is 0.
    expr::Millis expire_after = 0;
    /// It goes off by itself after this long, unless that is 0. This stands in for a `Later` that a restart has lost.
    expr::Millis off_after = 0;
    /// The topic by which a bridge names it when a command has failed.
    std::string bridged_as;
    /// The topics of the devices that a command to it changes too.
    std::vector<std::string> affects;
  };

  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Both throw expr::Error.
  virtual News hear(Delivery& delivery) = 0;
  /// `state` is the device's last known one.
  virtual std::vector<Message> command(const Value& setting, const Value& state) = 0;
  /// For one that `is_assumed`: how a command ends by itself.
  [[nodiscard]] virtual std::optional<Later> ending_of(const Value& /*setting*/) const { return std::nullopt; }
  /// Takes the attributes that it had before a restart.
  virtual void resume(const Value& /*attributes*/) {}
  /// The connection is gone, so messages will be missed.
  virtual void lose_track() {}

  Traits traits;
};

/// A device's own expression, whose parameters were checked when the house was loaded.
class Formula {
 public:
  Formula(const Value& source, const std::vector<std::string>& parameters);

  explicit operator bool() const { return compiled_ != nullptr; }
  /// The arguments are frozen.
  Value operator()(std::initializer_list<Value> arguments) const;
  /// What it reads of `payload`, as a state or a map of attributes. A message that has none of the
  /// members which it names is about something else; one that has them as null makes it unknown.
  /// With `is_whole`, a member that is missing has failed, and is unknown too.
  [[nodiscard]] News read(const Value& payload, const std::string& topic, bool is_whole = false) const;

 private:
  struct Compiled {
    expr::Program program;
    /// Each `payload.a.b` in it.
    std::vector<std::vector<std::string>> paths;
  };

  std::shared_ptr<const Compiled> compiled_;
};

/// A device that a bridge lists, or that announces itself.
struct Listed {
  std::string id;
  /// Frozen. The device is made anew when this changes.
  Value definition;
  /// Throws expr::Error.
  std::function<std::unique_ptr<Device>()> make;
  /// What the house says that it is. It is made anew when this changes too.
  config::EntityKind kind = config::EntityKind::other;
};

/// A device that sleeps may be silent for most of a day.
inline constexpr expr::Millis kSleepersSilence = 25 * expr::kHour;

/// `class`, and `travel` if it takes commands, or else `read_only`.
Value describe_as(std::string_view device_class, bool takes_commands);
/// Throws Unreadable unless it is a word for on or off.
bool switch_state(const Value& word, std::string_view device_class = {});

/// `zigbee_base` is that of zigbee2mqtt, whose devices and groups have units of their own.
std::unique_ptr<Device> make_topic_device(const config::Entity& entity, const std::string& zigbee_base);
std::unique_ptr<Device> make_tasmota(const config::Entity& entity);
/// Throws expr::Error if a Shelly of its generation has no such `component`.
std::unique_ptr<Device> make_shelly(const config::Entity& entity);

}  // namespace lamplighter::adapters::mqtt
