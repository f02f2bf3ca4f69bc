#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "adapters/home_assistant/users.hpp"
#include "api/api.hpp"
#include "driver/step_loop.hpp"
#include "host/adapter_set.hpp"
#include "host/data/evidence_keeper.hpp"
#include "host/data/persistence.hpp"
#include "host/draft_checker.hpp"
#include "host/house_source.hpp"
#include "host/hub_checks.hpp"
#include "host/hub_queues.hpp"
#include "host/outbox.hpp"

namespace lamplighter::host {

/// Where a house's state is kept unless the user says otherwise: in a hidden folder of its own.
std::filesystem::path default_data_folder(const std::filesystem::path& house);

/// Runs a house for real: joins the engine to the clocks, the store, the adapters and the server.
class Host final : api::Backend, api::DashboardBackend, adapters::Port, driver::StepLoop {
 public:
  /// Loads the house, opens the store and listens. Throws std::runtime_error with all that is wrong.
  Host(net::Loop& loop, Options options);
  ~Host() override;

  [[nodiscard]] std::uint16_t port() const { return server_.port(); }
  [[nodiscard]] const HouseSource& source() const { return source_; }
  /// Starts the engine and the adapters. The caller then runs the loop.
  void start();
  /// Loads the files again. Returns the errors, in which case the old house runs on.
  std::string reload() override { return reload(false); }
  /// Saves, gives effects that are under way a moment to leave, and stops the loop.
  void shut_down();
  /// Why the last save failed; empty if it did not.
  [[nodiscard]] const std::string& save_problem() const override { return disk_.saver().problem(); }

 private:
  // For the API and the adapters.
  [[nodiscard]] const engine::Engine& engine() const override { return engine_; }
  [[nodiscard]] engine::Millis wall_time() const override { return read_clocks().wall; }
  engine::Verdict apply(const engine::Input& input) override;
  void when_saved(std::function<void(const std::string&)> done) override { disk_.saver().when_saved(std::move(done)); }
  void submit(engine::Input input) override;
  void log(engine::Severity severity, const std::string& text) override;
  void write(engine::Input input, const OnVerdict& done) override;
  void request(const net::HttpRequest& request, const adapters::OnResponse& done) override {
    api_.handle_admitted(request, done);
  }
  void read_history(const engine::SeriesQuery& query, const engine::OnSamples& done,
                    const engine::OnProblem& failed) override {
    disk_.read_history(query, wall_time(), done, failed);
  }
  void locate(const std::string& adapter, const std::string& zone, std::optional<config::Location> location) override;
  void note_catalogue() override { hub_checks_.check_soon(); }
  void note_original(const adapters::OriginalAct& act) override { evidence_.record(act); }
  [[nodiscard]] expr::Value evidence_of(const std::string& rule) const override {
    return evidence_.evidence().of(rule);
  }
  void use_disk(std::function<net::HttpResponse()> work, const api::OnResponse& done) override;
  [[nodiscard]] std::string reading_problem() const override { return disk_.reading_problem(); }
  [[nodiscard]] Places places() const override {
    return {options_.house, options_.pages, options_.data, options_.load.pack_folders};
  }
  [[nodiscard]] Setup setup() const override;
  [[nodiscard]] std::string keys() const override;
  [[nodiscard]] net::Loop& loop() const override { return loop_; }
  engine::Engine& inspected() override { return engine_; }
  [[nodiscard]] Totals totals() const override { return totals_; }
  [[nodiscard]] std::string schema() const override { return options_.schema ? options_.schema() : "{}"; }
  void check_draft(const std::string& task, const std::string& details, const api::OnResponse& done,
                   const api::WatchClient& watch) override;
  void ask(const store::Question& question, const OnStories& done, const engine::OnProblem& failed) override {
    disk_.ask(question, done, failed);
  }

  // For the step loop.
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_.core(); }
  const engine::Outcome& step(const engine::Input& input) override {
    return disk_.recorder().step(read_clocks(), input);
  }
  void deliver(const engine::Command& command, const std::string& id) override;
  void deliver(const engine::Outgoing& outgoing) override;
  void record(const engine::Withheld& withheld) override { evidence_.record(withheld); }
  void respond(const engine::Response& response) override;
  void write_log(const engine::Log& line) override;
  void observe(const engine::Outcome& outcome) override;

  api::Site site();
  void serve(const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange);
  /// Throws std::runtime_error.
  void read_certificate();
  void renew_certificate();
  /// An alert is shown to clients who have no business knowing where things lie on this machine.
  void alert(const std::string& key, std::string message);
  /// A save that is under way can look like an edit that takes things away. `is_patient` waits for it to end.
  std::string reload(bool is_patient);
  void switch_to(const std::shared_ptr<const config::House>& house);
  void attach();
  /// Makes a call to the engine, releases its output, and then plays the inputs that came meanwhile.
  engine::Verdict drive(const std::function<const engine::Outcome&()>& call);
  void set_alarm();
  /// After a step that touched the whole house, once its results have been saved.
  void tidy_soon();
  void stop_when_idle(int glances_left);

  net::Loop& loop_;
  Options options_;
  HouseSource source_;
  engine::Engine engine_;
  api::Api api_;
  net::HttpServer server_;
  Persistence disk_;
  EvidenceKeeper evidence_{loop_, engine_, disk_.saver()};
  /// For the editor's saves.
  Worker file_worker_{loop_};
  std::optional<adapters::hass::Users> users_;
  DraftChecker draft_checker_;
  Outbox outbox_;
  HubQueues hub_queues_;
  ClockWatch clock_watch_;
  net::Timer patience_{loop_};
  net::Timer relocation_{loop_};
  net::Timer tidying_{loop_};
  net::Timer alarm_{loop_};
  std::optional<engine::Millis> alarm_at_;
  AdapterSet adapters_;
  HubChecks hub_checks_{loop_, engine_, adapters_, [this](const std::string& key, std::string message) {
                          submit(engine::input::Alert{key, std::move(message)});
                        }};
  Totals totals_;
  bool driving_ = false;
  bool stopping_ = false;
};

}  // namespace lamplighter::host
