#pragma once

#include "driver/step_loop.hpp"
#include "verify/analysis/cone.hpp"
#include "verify/search/move.hpp"

namespace lamplighter::verify {

/// Adapters that come back together after a start, and their devices among a cone's inputs.
struct Hub {
  std::vector<config::AdapterId> adapters;
  std::vector<std::uint16_t> devices;
};

/// What all the worlds of one search share.
struct Stage {
  Stage(const Cone& cone, Weather weather);

  const Cone& cone;
  Weather weather;
  engine::Engine unstarted;
  std::vector<Hub> hubs;
  /// By entity: its place among the inputs, or kNone.
  std::vector<std::uint32_t> input_of;
};

/// Hears what happens in a world.
class Witness {
 public:
  /// `is_answer` says that it comes of something that the house sent.
  virtual void hears(const engine::Input& /*input*/, bool /*is_answer*/) {}
  virtual void sees(const engine::HouseView& /*view*/, const engine::Outcome& /*outcome*/) {}
  virtual void sends(std::uint32_t /*input*/) {}
  /// The oldest command to this input that was still open has been carried out, or never will be.
  virtual void settles(std::uint32_t /*input*/, bool /*is_reported*/) {}

 protected:
  ~Witness() = default;
};

/// The real engine, and the devices of a cone. Unlike a Simulation it can be copied, so that a search can branch. Its
/// moves throw expr::Error if the house never comes to rest.
class World final : driver::StepLoop {
 public:
  struct Device {
    /// The command that it has yet to carry out. It does so before it takes another.
    Value command;
    /// What it has carried out unheard.
    Value unheard;
  };
  /// Something that the house has sent, and waits to hear of.
  struct Errand {
    std::uint64_t ticket = 0;
    /// What a `call` does to its devices.
    std::vector<std::pair<std::uint32_t, Value>> effects;
  };

  World(const Stage& stage, Millis wall, Witness* witness = nullptr);

  /// For any but a wait. A restart takes the time `down`.
  void make(const Move& move, Millis down = 0);
  /// Lets time pass, with each timer at its time. It stops where the invariant breaks.
  void advance(Millis duration);
  /// Moves both clocks on, and does nothing else.
  void skip(Millis duration);
  void set_wall(Millis wall) { now_.wall = wall; }
  void tick();
  void set_witness(Witness* witness) { witness_ = witness; }

  [[nodiscard]] const Stage& stage() const { return *stage_; }
  [[nodiscard]] engine::Engine& engine() { return engine_; }
  [[nodiscard]] const engine::HouseView& view() const { return engine_.core(); }
  [[nodiscard]] engine::Now now() const { return now_; }
  [[nodiscard]] std::optional<Millis> next_timer() const { return engine_.wake_at(); }
  [[nodiscard]] const Device& device(std::uint32_t input) const { return devices_[input]; }
  [[nodiscard]] const std::optional<Errand>& errand() const { return errand_; }
  [[nodiscard]] bool is_connected(std::uint32_t hub) const { return ((connected_ >> hub) & 1U) != 0; }
  /// Whether the house would hear a device.
  [[nodiscard]] bool is_heard(std::uint32_t input) const;
  /// No hub has been heard yet, ever.
  [[nodiscard]] bool is_new() const { return is_new_; }
  [[nodiscard]] bool owes_answers() const {
    return errand_ || std::ranges::any_of(devices_, [](const Device& each) { return !each.command.is_null(); });
  }
  [[nodiscard]] bool is_broken() const { return is_broken_; }
  /// The house has called a service on a device, and what that does is not known.
  [[nodiscard]] const std::string& unknown_call() const { return unknown_call_; }
  /// Of what it has besides the engine.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_.core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_.step(now_, input); }
  void deliver(const engine::Command& command, const std::string& id) override;
  void deliver(const engine::Outgoing& outgoing) override;
  void observe(const engine::Outcome& outcome) override;

  void give(engine::Input input, bool is_answer = false);
  [[nodiscard]] engine::Reading reading_of(std::uint32_t input, const Value& setting) const;
  [[nodiscard]] engine::input::Report report_of(const Move& move);
  [[nodiscard]] engine::Input write_of(const Move& move) const;
  void carry_out(std::uint32_t input, const Value& setting, std::optional<config::Actor> by = {});
  void answer(std::uint32_t input);
  void finish_errand(bool is_ok);
  void connect(const Move& move);
  void restart(Millis down);
  /// Plays what is queued, and the answers that cannot be late.
  void come_to_rest();

  const Stage* stage_;
  Witness* witness_;
  engine::Engine engine_;
  engine::Now now_;
  std::vector<Device> devices_;
  std::optional<Errand> errand_;
  std::uint32_t connected_ = 0;
  bool is_new_ = true;
  bool is_broken_ = false;
  std::string unknown_call_;
};

}  // namespace lamplighter::verify
