#pragma once

#include <functional>
#include <map>
#include <string>

#include "adapters/adapter.hpp"
#include "adapters/simulated/habits.hpp"

namespace lamplighter::adapters {

/// A hub of make-believe devices. Scenarios put one in place of every adapter, and a house can use
/// one as `type: simulated` to be tried without hardware. The devices outlive the engine, as real
/// ones do.
class SimulatedHub : public Adapter {
 public:
  using Later = std::function<void(Millis delay, std::function<void()> action)>;

  SimulatedHub(std::string name, Port& port, Later later = {})
      : name_{std::move(name)}, port_{port}, later_{std::move(later)} {}

  void attach() override;
  void command(const std::string& id, const Value& setting) override;
  void send(const engine::Outgoing& outgoing, OnSent done) override;

  /// Changes a device by itself. `setting` has `state` and attributes; an unknown state makes it unavailable,
  /// unless it has `reachable`. Its `by` says who did it.
  engine::Reading change(const std::string& id, const Value& setting, engine::Reading::Kind kind);
  void set_habits(const std::string& id, Habits habits);
  /// While the link is down, nothing gets through in either direction.
  void set_link(bool up);
  [[nodiscard]] bool is_linked() const { return linked_; }

 private:
  struct Device {
    Value state;
    Value attributes;
    Habits habits;
    /// A ramp ends when the next command comes.
    std::uint64_t commands = 0;
    bool is_stateless = false;
    /// What the hub has of it is an old message, as with a broker's retained one.
    bool retained = false;
  };

  std::string name_;
  Port& port_;
  Later later_;
  std::map<std::string, Device> devices_;
  /// The hashes of the devices that are a condition or template.
  std::map<std::string, std::uint64_t> formulas_;
  bool linked_ = true;
};

AdapterType simulated_type();

}  // namespace lamplighter::adapters
