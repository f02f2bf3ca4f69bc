#pragma once

#include <deque>
#include <functional>

#include "adapters/kit/reporter.hpp"
#include "api/api.hpp"
#include "store/journal/recorder.hpp"

namespace lamplighter::fuzz {

/// Small enough that a runaway costs milliseconds.
inline constexpr engine::Limits kLimits{.rounds = 10, .actions = 300, .refusals = 5, .instructions = 50'000};

config::LoadOptions load_options();
/// One of the houses in tests/fuzz/houses.
std::shared_ptr<const config::House> load_house(const std::string& name);

/// The program around a parser, with no socket, disk or clock: an engine and its journal.
class Rig final : public adapters::Port, public adapters::Reporter, public api::Backend {
 public:
  /// The adapter that reports is called `hub`.
  explicit Rig(std::shared_ptr<const config::House> house);

  std::function<void(const engine::Effect&)> on_effect;
  std::function<void(const engine::Outcome&)> on_outcome;

  [[nodiscard]] engine::Now now() const { return now_; }
  void advance(engine::Millis duration);
  /// Handles what has been submitted.
  void settle();
  /// Writes a value, given as JSON, to every device in turn.
  void command_all(std::string_view json);
  /// Throws unless the saved state and the journal can be read back, and every entity can be shown.
  void check_records();
  /// Whether an input has been taken.
  [[nodiscard]] bool has_stepped() const { return has_stepped_; }
  engine::Engine& inspected() { return engine_; }

  [[nodiscard]] const engine::Engine& engine() const override { return engine_; }
  void submit(engine::Input input) override { backlog_.push_back(std::move(input)); }
  void log(engine::Severity /*severity*/, const std::string& /*text*/) override {}
  void write(engine::Input input, const OnVerdict& done) override { done(apply(input)); }

  void report(std::vector<engine::Reading> readings) override;
  void keep_only(const std::function<bool(std::string_view id)>& is_listed) override { is_listed("lamp"); }
  void give_up(const std::string& id, const expr::Value& setting, const std::string& reason) override {
    submit(engine::input::Failure{"hub>" + id, setting, reason});
  }
  [[nodiscard]] std::vector<std::pair<std::string, expr::Value>> unconfirmed() const override;
  void worked_through(const std::string& /*id*/) override {}
  void caught_up() override { submit(engine::input::Link{"hub"}); }
  void lost(const std::string& problem, adapters::Cure /*cure*/) override;
  void complain(const std::string& /*subject*/, const std::string& /*problem*/) override {}
  /// Whether the hub has been lost since the last call.
  bool take_loss() { return std::exchange(is_lost_, false); }

  [[nodiscard]] engine::Millis wall_time() const override { return now_.wall; }
  engine::Verdict apply(const engine::Input& input) override;
  void when_saved(std::function<void(const std::string& error)> done) override { done({}); }
  [[nodiscard]] const std::string& save_problem() const override { return no_problem_; }
  std::string reload() override { return {}; }

 private:
  engine::Now now_{1'799'863'200'000, 0};
  engine::Engine engine_;
  store::Recorder recorder_{engine_};
  std::deque<engine::Input> backlog_;
  std::string no_problem_;
  bool has_stepped_ = false;
  bool is_lost_ = false;
};

}  // namespace lamplighter::fuzz
