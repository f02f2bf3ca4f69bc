#pragma once

#include "adapters/home_assistant/entities.hpp"
#include "adapters/kit/uplink.hpp"
#include "driver/step_loop.hpp"

namespace lamplighter::moving {

/// A house on the clock of a hub's past, from one start of that hub to its next. Nothing that it sends goes anywhere.
class PastHouse final : adapters::Port, driver::StepLoop {
 public:
  struct Listener {
    std::function<void(const engine::Withheld&, engine::Millis at)> withheld;
    std::function<void(const engine::Outcome&)> stepped;
  };

  /// The rules that replace an automation begin disabled.
  PastHouse(const std::shared_ptr<const config::House>& house, const std::string& hub, bool is_fahrenheit,
            engine::Millis now, Listener listener);

  [[nodiscard]] const engine::HouseView& view() const { return engine_.core(); }
  /// Lets its timers run.
  void advance(engine::Millis time);
  /// Takes an event of `subscribe_entities`. The first is a snapshot.
  void hear(const expr::Value& event);
  void set_enabled(config::RuleId id, bool is_enabled);
  void tell_of_start() { play(engine::input::Emit{config::kHubStart, {}, hub_}); }

 private:
  [[nodiscard]] const engine::Engine& engine() const override { return engine_; }
  void submit(engine::Input input) override { play(input); }
  void log(engine::Severity /*severity*/, const std::string& /*text*/) override {}
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_.core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_.step({now_, now_}, input); }
  void deliver(const engine::Command& /*command*/, const std::string& /*id*/) override {}
  void deliver(const engine::Outgoing& outgoing) override;
  void record(const engine::Withheld& withheld) override { listener_.withheld(withheld, now_); }
  void observe(const engine::Outcome& outcome) override { listener_.stepped(outcome); }

  std::string hub_;
  engine::Millis now_;
  Listener listener_;
  engine::Engine engine_;
  bool is_linked_ = false;
  /// It never runs.
  net::Loop loop_;
  adapters::Uplink uplink_{hub_, "the recording", *this, loop_, {[] {}}};
  adapters::hass::Contexts contexts_;
  adapters::hass::Entities entities_{contexts_, uplink_};
};

}  // namespace lamplighter::moving
