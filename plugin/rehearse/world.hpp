#pragma once

#include <optional>

#include "driver/step_loop.hpp"
#include "rehearse/cone.hpp"

namespace lamplighter::rehearse {

/// One thing that can happen to a house under verification.
struct Move {
  enum class Kind : std::uint8_t { input, write, dropout, restart, wait };

  Kind kind = Kind::wait;
  /// Positions in the cone's inputs, and in that one's values.
  std::uint16_t input = 0;
  std::uint16_t value = 0;
  /// For a wait: how long; 0 is until the next deadline.
  engine::Millis duration = 0;
};

/// The real engine with devices that obey at once. Unlike a Simulation it can be copied, so that a
/// search can branch.
class World final : driver::StepLoop {
 public:
  /// 2027-01-13 12:00, as in a scenario.
  static engine::Millis start_time(const config::House& house);

  World(const std::shared_ptr<const config::House>& house, const Cone& cone, std::uint32_t invariant);

  /// Returns whether the move can be made here. It stops as soon as the invariant breaks.
  bool make(const Move& move);
  /// The engine's input for a move of the kind `input`, `write` or `dropout`.
  [[nodiscard]] engine::Input input_for(const Move& move) const;

  [[nodiscard]] bool is_broken() const { return is_broken_; }
  /// Until the next timer of the cone's, or edge of one of its windows; nothing if there is none.
  [[nodiscard]] std::optional<engine::Millis> time_to_deadline() const;
  [[nodiscard]] engine::Millis wall() const { return now_.wall; }
  /// The same for two worlds from which the same moves lead to the same things.
  [[nodiscard]] std::uint64_t fingerprint() const { return engine_.core().digest(*cone_); }

 private:
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_.core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_.step(now_, input); }
  void deliver(const engine::Command& command, const std::string& id) override;
  void deliver(const engine::Outgoing& outgoing) override;
  void observe(const engine::Outcome& /*outcome*/) override { is_broken_ |= stepped().is_broken(invariant_); }
  void start(const std::vector<engine::Record>& saved);
  void connect(const std::vector<engine::Reading>& devices);
  void restart();
  void wait(engine::Millis duration);

  const Cone* cone_;
  std::uint32_t invariant_;
  engine::Engine engine_;
  engine::Now now_;
  bool is_broken_ = false;
};

}  // namespace lamplighter::rehearse
