#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/kit/uplink.hpp"
#include "adapters/protocols.hpp"
#include "driver/step_loop.hpp"
#include "net/loop.hpp"
#include "support/houses.hpp"

namespace lamplighter::test {

/// Plays the lines of one transcript against the real engine, uplink and session of a house's first adapter. Nothing
/// has a socket or reads a clock. transcripts/README.md describes the lines.
class TranscriptPlayer final : adapters::Port, driver::StepLoop {
 public:
  /// Throws expr::Error if the line does not hold.
  void play(std::string_view line);

 private:
  void start();
  void reload();
  void connect();
  /// Lets the session and the engine do all that is due.
  expr::Millis settle();
  void wait(expr::Millis duration);
  void expect_said(std::string_view wanted, bool may_skip);
  void write(std::string_view line, bool is_refused);
  void expect(std::string_view question, const std::string& wanted);

  [[nodiscard]] const engine::Engine& engine() const override { return *engine_; }
  void submit(engine::Input input) override { enqueue(std::move(input)); }
  void log(engine::Severity severity, const std::string& text) override { write_log({severity, text}); }
  void write(engine::Input input, const OnVerdict& done) override;
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_->core(); }
  const engine::Outcome& step(const engine::Input& input) override { return engine_->step(now_, input); }
  void deliver(const engine::Command& command, const std::string& id) override;
  void deliver(const engine::Outgoing& outgoing) override;
  void write_log(const engine::Log& line) override;
  void observe(const engine::Outcome& outcome) override;

  std::string yaml_;
  std::shared_ptr<const config::House> house_;
  engine::Now now_{kEvening, 0};
  std::optional<engine::Engine> engine_;
  std::map<std::string, std::string> disk_;
  /// It never runs: the transcript says when to connect again.
  net::Loop loop_;
  std::optional<adapters::Uplink> uplink_;
  std::unique_ptr<Protocol> protocol_;
  bool is_connected_ = false;
  /// Those that no line has asked for yet.
  std::vector<std::string> warnings_;
};

}  // namespace lamplighter::test
