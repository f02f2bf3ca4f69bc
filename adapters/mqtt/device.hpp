#pragma once

#include <memory>
#include <optional>

#include "adapters/kit/values.hpp"
#include "adapters/mqtt/wire.hpp"
#include "expr/machine.hpp"
#include "model/house.hpp"

namespace lamplighter::adapters::mqtt {

/// A message, as the devices on its topic get it.
class Delivery {
 public:
  explicit Delivery(const Message& given) : message{given} {}

  /// Its JSON value, or else its text.
  const Value& payload();
  /// Throws expr::Error if it is not a JSON object.
  const Value& object();

  const Message& message;
  /// The device has just been asked for its state, so this may be nothing new.
  bool is_answer = false;

 private:
  std::optional<Value> payload_;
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
  };

  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Both throw expr::Error.
  virtual News hear(Delivery& delivery) = 0;
  /// `state` is the device's last known one.
  virtual std::vector<Message> command(const Value& setting, const Value& state) = 0;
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
  [[nodiscard]] News read(const Value& payload, const std::string& topic) const;

 private:
  struct Compiled {
    expr::Program program;
    /// Each `payload.a.b` in it.
    std::vector<std::vector<std::string>> paths;
  };

  std::shared_ptr<const Compiled> compiled_;
};

/// `class`, and `read_only` unless it takes commands.
Value describe_as(std::string_view device_class, bool takes_commands);
/// True or false for `ON` and `OFF` in any case; otherwise null.
Value switch_state(const Value& word);

std::unique_ptr<Device> make_topic_device(const config::Entity& entity);
std::unique_ptr<Device> make_tasmota(const config::Entity& entity);
std::unique_ptr<Device> make_shelly(const config::Entity& entity);

}  // namespace lamplighter::adapters::mqtt
