#pragma once

#include <map>
#include <memory>

#include "rehearse/script_writer.hpp"

namespace lamplighter::rehearse {

/// Turns a stretch of the journal into a scenario that plays its inputs and expects what was sent.
class Exporter {
 public:
  static constexpr std::size_t kMostEntries = 100'000;

  /// Each is truer to the recording than the one before, and harder to read or to edit.
  enum class Fidelity : std::uint8_t {
    plain,    ///< It starts the house from the states of devices, switches and variables.
    resumed,  ///< It goes on from the whole state, and devices take as long as they did.
    literal,  ///< Also, devices answer no command: their recorded answers are steps. Timers are as late as they were.
  };

  /// `engine` has the state at the start of the stretch.
  Exporter(const engine::Engine& engine, engine::Millis start, Fidelity fidelity);

  /// `view` is of an engine that has just been fed it. Throws expr::Error past kMostEntries.
  void feed(const store::Entry& entry, const engine::HouseView& view);
  std::string finish(engine::Millis end);

 private:
  struct Step {
    store::Entry entry;
    std::string refusal;
  };

  /// A tick, if the scenario's world brings it about by itself.
  [[nodiscard]] engine::Input played_part(const store::Entry& entry) const;
  void restart(const store::Entry& start);
  /// As a scenario says how the world answered what a step sent.
  [[nodiscard]] expr::Value conduct_after(std::size_t step, const store::Entry::Output& output) const;
  [[nodiscard]] expr::Value answer_after(std::size_t step, const store::Entry::Output& output) const;
  /// Sets the scenario's world up to answer so, no earlier than `from`.
  void prepare(std::size_t step, engine::Millis from);
  void follow_clock(engine::Now before, engine::Now now);
  void flush();
  /// After an input has been written.
  void follow_links(const engine::Input& given);

  std::shared_ptr<const config::House> house_;
  Fidelity fidelity_;
  ScriptWriter writer_;
  std::vector<Step> steps_;
  std::map<std::string, expr::Value> prepared_;
  std::vector<std::pair<store::Entry::Output, engine::Millis>> unchecked_;
  engine::Millis last_at_;
  /// Since the start or the last restart.
  bool has_drawn_ = false;
  /// The adapters that are down, and whether each has begun to catch up. A scenario's hub keeps those
  /// reports until its link is up, so what they caused cannot be checked before then.
  std::map<std::string, bool, std::less<>> catching_up_;
};

}  // namespace lamplighter::rehearse
