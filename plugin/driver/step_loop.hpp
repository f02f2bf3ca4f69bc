#pragma once

#include <deque>
#include <functional>
#include <string>

#include "engine/engine.hpp"

namespace lamplighter::driver {

/// The loop around an engine that `run`, `test`, `replay` and `verify` share: a step, then its output through the
/// gate, then the inputs that the world gave meanwhile. Each of them supplies the engine's calls and the world.
class StepLoop {
 protected:
  StepLoop() = default;
  StepLoop(const StepLoop&) = default;
  StepLoop& operator=(const StepLoop&) = default;
  ~StepLoop() = default;

  /// The gate. Nothing that an engine produces leaves by any other way.
  void release(const engine::Outcome& outcome);
  /// Queues an input. One that comes while a step's output is being released is an answer to it.
  void enqueue(engine::Input input) { backlog_.push_back({std::move(input), is_releasing_}); }
  /// Plays the queued inputs, and those that come of them, but at most `most`.
  void drain(int most);
  /// The same until none are left. Throws expr::Error if that never happens.
  void drain();
  /// Plays an input, and all that comes of it.
  engine::Verdict play(const engine::Input& input);

  [[nodiscard]] bool has_backlog() const { return !backlog_.empty(); }
  void drop_from_backlog(const std::function<bool(const engine::Input&)>& is_dropped);
  /// Only devices that answer at once, to rules that answer each report with several commands, make the backlog grow.
  /// This drops their reports, with an alert, if there are too many.
  void cut_runaway_backlog();

 private:
  struct Waiting {
    engine::Input input;
    bool is_answer = false;
  };

  [[nodiscard]] virtual const engine::HouseView& stepped() const = 0;
  virtual const engine::Outcome& step(const engine::Input& input) = 0;
  /// `id` is the device's `adapter>id`.
  virtual void deliver(const engine::Command& command, const std::string& id) = 0;
  virtual void deliver(const engine::Outgoing& outgoing) = 0;
  virtual void record(const engine::Withheld& /*withheld*/) {}
  virtual void respond(const engine::Response& /*response*/) {}
  virtual void write_log(const engine::Log& /*line*/) {}
  /// After the effects of each step.
  virtual void observe(const engine::Outcome& /*outcome*/) {}

  std::deque<Waiting> backlog_;
  bool is_releasing_ = false;
};

/// What a device that obeys at once reports. A setting with no state leaves `state`.
engine::input::Report echo_of(const std::string& id, const expr::Value& setting, const expr::Value& state = {});

}  // namespace lamplighter::driver
