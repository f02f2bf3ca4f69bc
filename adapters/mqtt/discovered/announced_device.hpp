#pragma once

#include <functional>
#include <map>

#include "adapters/mqtt/device.hpp"
#include "adapters/mqtt/discovered/settings.hpp"

namespace lamplighter::adapters::mqtt {

/// A device that has announced itself. Its component says which topics it reads and writes, and what they mean.
class AnnouncedDevice final : public Device {
 public:
  /// Takes a payload after its template. Throws Unreadable if that makes no sense.
  using Reader = std::function<void(const std::string& text, News& news)>;
  /// Gives the variables for the template of a command, whose `value` is sent if there is none; or null to send
  /// nothing.
  using Writer = std::function<Value(const Value& setting)>;

  explicit AnnouncedDevice(Settings given);

  // These take the names of keys, and do nothing and return false if the announcement has no such topic.
  bool read(std::string_view topic, std::string_view value_template, Reader reader);
  /// Commands go out in the order of these calls. `takes` are the members of a setting, with spaces between them.
  bool write(std::string_view takes, std::string_view topic, std::string_view command_template, Writer writer);
  /// An attribute that is read and sent as it is, on the topics whose keys start with `stem`.
  void pass(const std::string& attribute, const std::string& stem, std::string_view template_key, bool is_number);
  /// The state, as one of two payloads.
  void read_switch(std::string_view value_template, std::string on, std::string off);
  void write_switch();
  /// After the component has made its calls.
  void finish(std::string_view device_class);

  News hear(Delivery& delivery) override;
  std::vector<Message> command(const Value& given, const Value& state) override;
  void lose_track() override;

  const Settings settings;
  Attributes description;
  /// If set, it turns a setting into the one that is sent, given the last known state.
  std::function<Value(const Value& setting, const Value& state)> prepare;

 private:
  struct Input {
    std::string topic;
    Template value_template;
    Reader reader;
  };
  struct Output {
    std::vector<std::string> takes;
    std::string topic;
    Template command_template;
    Writer writer;
  };
  struct Presence {
    std::string topic;
    Template value_template;
    std::string online;
    std::string offline;
    std::optional<bool> is_online;
  };

  void hear_presence(Delivery& delivery, News& news);

  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<Presence> presences_;
  /// When it came online, until its next state.
  expr::Millis back_at_ = config::kLongAgo;
};

/// Whether a payload is the one that an announcement names. `21` is `21.0`, and `true` is `True`.
bool is_payload(std::string_view text, std::string_view named);
/// For a command with no other variable.
inline Value just(Value value) { return value.is_null() ? value : Value::object({{"value", std::move(value)}}); }
/// Null for a word for no value. Throws Unreadable for any other text that is no number.
Value number_in(const std::string& text);

void describe_light(AnnouncedDevice& device);
bool is_known_component(std::string_view component);
/// Throws expr::Error.
std::unique_ptr<Device> make_announced_device(std::string_view component, const Settings& settings);

}  // namespace lamplighter::adapters::mqtt
