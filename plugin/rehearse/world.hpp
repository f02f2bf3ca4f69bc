#pragma once

#include <optional>

#include "engine/engine.hpp"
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
class World {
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
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  /// Returns whether the engine accepted it.
  bool apply(const engine::Input& given);
  void obey(const engine::Outcome& first);
  void connect(const std::vector<engine::Reading>& devices);
  void restart();
  void wait(engine::Millis duration);

  const Cone* cone_;
  std::uint32_t invariant_;
  engine::Engine engine_;
  engine::Now now_;
  bool is_broken_ = false;
};

/// In state_print.cpp: a hash of the cone's part of the state, with times counted from now.
std::uint64_t print_of_state(const engine::Core& core, const Cone& cone);

}  // namespace lamplighter::rehearse
