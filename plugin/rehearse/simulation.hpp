#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "adapters/simulated/simulated.hpp"
#include "driver/step_loop.hpp"

namespace lamplighter::rehearse {

using engine::Millis;
using expr::Value;

bool is_connected(const engine::HouseView& view, const std::string& adapter);

/// The real engine on a made-up clock, with simulated devices in place of every adapter and a map
/// in place of the disk. Nothing leaves it. Its calls throw expr::Error if the house never rests.
class Simulation final : adapters::Port, driver::StepLoop {
 public:
  /// A command or a one-off effect.
  struct Sent {
    /// Wall time.
    Millis at = 0;
    /// A device's name, or the action's.
    std::string what;
    /// The setting, or the action's keys.
    Value value;
    bool is_command = false;
  };
  /// What the world says to a `http`, `exec` or the like.
  struct Answer {
    Value value;
    std::string error;
    Millis after = 0;
  };

  Simulation(std::shared_ptr<const config::House> house, Millis wall, engine::Engine::Options options);

  /// Gives a switch, a bank or a variable its value before the first start, so that no rule sees a change.
  void preset(const std::string& name, const Value& value);
  /// Starts the engine from what has been saved, and lets the devices report.
  void start();
  /// Instead of the first start: goes on from a snapshot, with the hubs connected as they were then.
  void resume(const std::vector<engine::Record>& snapshot);
  void set_random(std::uint64_t state) { engine_->set_random(state); }
  /// Ends the engine without warning. Time can pass, and devices change, until the next start.
  void kill();
  void reload(std::shared_ptr<const config::House> house);

  engine::Verdict apply(const engine::Input& input);
  void advance(Millis duration);
  /// Time passes while neither the engine nor a device has a turn.
  void stall(Millis duration);
  /// Sets the wall clock, while elapsed time stands still.
  void set_clock(Millis wall, bool synchronised);

  /// The hub of an adapter; nullptr if there is no such adapter.
  adapters::SimulatedHub* hub(std::string_view adapter);
  /// Changes devices, by name or id, in one report.
  void report(const std::vector<std::pair<std::string, Value>>& changes, engine::Reading::Kind kind);
  /// The hub and own id of a device.
  std::pair<adapters::SimulatedHub*, std::string> hub_of(const std::string& device);

  [[nodiscard]] const engine::Engine& engine() const override { return *engine_; }
  /// The value of an expression on the present state. Throws expr::Error.
  Value evaluate(std::string_view source);
  [[nodiscard]] const config::House& house() const { return *house_; }
  [[nodiscard]] Millis wall() const { return now_.wall; }

  // The caller takes from these what it has dealt with.
  std::vector<Sent> sent;
  std::vector<engine::Response> responses;
  std::set<std::uint64_t> unanswered;
  std::vector<std::pair<Millis, std::string>> alerts;
  /// By action.
  std::map<std::string, Answer, std::less<>> answers;

 private:
  void submit(engine::Input input) override;
  void log(engine::Severity /*severity*/, const std::string& /*text*/) override {}
  void make_hubs();
  /// After the engine's call for a start or a reload.
  void attach(const engine::Outcome& outcome);
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_->core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_->step(now_, input); }
  void deliver(const engine::Command& command, const std::string& id) override;
  void deliver(const engine::Outgoing& outgoing) override;
  void respond(const engine::Response& response) override;
  void write_log(const engine::Log& line) override;
  void observe(const engine::Outcome& outcome) override;

  std::shared_ptr<const config::House> house_;
  engine::Engine::Options options_;
  engine::Now now_;
  std::unique_ptr<engine::Engine> engine_;
  bool running_ = false;
  std::map<std::string, std::string> disk_;
  std::map<std::string, adapters::SimulatedHub, std::less<>> hubs_;
  /// By steady time.
  std::multimap<Millis, std::function<void()>> later_;
  std::uint64_t starts_ = 0;
};

}  // namespace lamplighter::rehearse
