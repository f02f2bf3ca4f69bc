#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "adapters/adapter.hpp"
#include "adapters/home_assistant/users.hpp"
#include "api/api.hpp"
#include "host/backups.hpp"
#include "host/examiner.hpp"
#include "host/history.hpp"
#include "host/home.hpp"
#include "host/journal_keeper.hpp"
#include "host/outbox.hpp"
#include "host/saver.hpp"
#include "host/system.hpp"

namespace lamplighter::host {

struct Options {
  std::filesystem::path house;
  std::filesystem::path data;
  /// An IP address.
  std::string address = "127.0.0.1";
  /// 0 takes a free one.
  std::uint16_t port = 8111;
  /// Its `adapters` are filled in from the list below.
  config::LoadOptions load;
  std::vector<adapters::AdapterType> adapters = adapters::shipped_adapters();
  /// The folder of the dashboard's bundled pages.
  std::filesystem::path pages;
  /// For the editor: see Examiner. Without it, drafts cannot be checked.
  std::vector<std::string> examiner;
  /// For the editor's completion.
  std::function<std::string()> schema;
  /// PEM files, which are read again at each reload. With a certificate the server speaks TLS.
  std::string tls_certificate;
  /// By default the key is in the certificate's file.
  std::string tls_key;
  /// See api::Site.
  std::vector<config::Address> trusted_proxies;
  /// Keeps a copy of the house's files in the data folder, and starts from that if they do not load.
  bool keeps_last_good = false;
  /// The address of Home Assistant's WebSocket, if the trusted proxy is its ingress, and an administrator's token.
  std::string ingress_users_url;
  std::string ingress_users_token;
};

/// Where a house's state is kept unless the user says otherwise: in a hidden folder of its own.
std::filesystem::path default_data_folder(const std::filesystem::path& house);

/// Runs a house for real: joins the engine to the clocks, the store, the adapters and the server.
class Host final : api::Backend, api::Workshop, adapters::Port {
 public:
  /// Loads the house, opens the store and listens. Throws std::runtime_error with all that is wrong.
  Host(net::Loop& loop, Options options);
  ~Host() override;

  [[nodiscard]] std::uint16_t port() const { return server_.port(); }
  /// Starts the engine and the adapters. The caller then runs the loop.
  void start();
  /// Loads the files again. Returns the errors, in which case the old house runs on.
  std::string reload() override { return reload(false); }
  /// Saves, gives effects that are under way a moment to leave, and stops the loop.
  void shut_down();
  /// Why the last save failed; empty if it did not.
  [[nodiscard]] const std::string& save_problem() const override { return saver_.problem(); }

 private:
  struct Connected {
    config::Adapter settings;
    std::unique_ptr<adapters::Adapter> adapter;
  };

  [[nodiscard]] const engine::Engine& engine() const override { return engine_; }
  [[nodiscard]] engine::Millis wall_time() const override { return read_clocks().wall; }
  engine::Verdict apply(const engine::Input& input) override;
  void when_saved(std::function<void(const std::string&)> done) override { saver_.when_saved(std::move(done)); }
  void submit(engine::Input input) override;
  void log(engine::Severity severity, const std::string& text) override;
  void write(engine::Input input, const OnVerdict& done) override;
  void request(const net::HttpRequest& request, const adapters::OnResponse& done) override {
    api_.handle_admitted(request, done);
  }
  void read_history(const engine::SeriesQuery& query, const engine::OnSamples& done,
                    const engine::OnProblem& failed) override;
  void locate(const std::string& adapter, const std::string& zone, std::optional<config::Location> location) override;
  void use_disk(std::function<net::HttpResponse()> work, const api::OnResponse& done) override;
  [[nodiscard]] std::string reading_problem() const override;
  [[nodiscard]] Places places() const override { return {options_.house, options_.pages}; }
  [[nodiscard]] net::Loop& loop() const override { return loop_; }
  engine::Engine& inspected() override { return engine_; }
  [[nodiscard]] Totals totals() const override { return totals_; }
  [[nodiscard]] std::string schema() const override { return options_.schema ? options_.schema() : "{}"; }
  void examine(const std::string& task, const std::string& details, const api::OnResponse& done,
               const api::WatchClient& watch) override;

  void ask(const store::Question& question, const OnStories& done, const engine::OnProblem& failed) override;

  void serve(const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange);

  api::Site site();
  Saver::Hooks saver_hooks();
  Backups::Hooks backup_hooks();
  /// An alert is shown to clients who have no business knowing where things lie on this machine.
  void alert(const std::string& key, std::string message);
  /// A save that is under way can look like an edit that takes things away. `is_patient` waits for it to end.
  std::string reload(bool is_patient);
  [[nodiscard]] bool may_be_half_saved(const config::House& next) const;
  void switch_to(const std::shared_ptr<const config::House>& house);

  /// Throws std::runtime_error.
  std::shared_ptr<const config::House> load();
  /// Throws std::runtime_error if the house has an error, or would be open to the network.
  [[nodiscard]] std::shared_ptr<const config::House> accept(config::Loaded loaded) const;
  /// The house to start with. Throws std::runtime_error.
  std::shared_ptr<const config::House> load_or_fall_back();
  /// Null if there is none. If there is one that does not load, the log says why.
  [[nodiscard]] std::shared_ptr<const config::House> load_last_good() const;
  void keep_last_good();
  /// Throws std::runtime_error.
  void read_certificate();
  void renew_certificate();
  /// Runs `step`, carries out its effects, and then handles the inputs that came meanwhile.
  engine::Verdict drive(const std::function<const engine::Outcome&()>& step);
  void cut_runaway_backlog();
  void carry_out(const engine::Outcome& outcome);
  void send_when_saved(const engine::Outgoing& outgoing);
  void set_alarm();
  /// After a step that touched the whole house, once its results have been saved.
  void tidy_soon();
  void connect_adapters();
  void stop_when_idle(int glances_left);

  net::Loop& loop_;
  Options options_;
  FolderWatch folder_watch_;
  net::Timer patience_;
  net::Timer relocation_;
  Home home_;
  /// The alert of a server that has started from the last good house.
  std::string fallback_alert_;
  engine::Engine engine_;
  store::Recorder recorder_;
  api::Api api_;
  net::HttpServer server_;
  store::Store store_;
  Saver saver_;
  Backups backups_;
  /// For the editor's saves.
  Worker file_worker_;
  std::optional<adapters::hass::Users> users_;
  JournalKeeper journal_;
  History history_;
  Examiner examiner_;
  Outbox outbox_;
  ClockWatch clock_watch_;
  net::Timer alarm_;
  net::Timer tidying_;
  std::optional<engine::Millis> alarm_at_;
  std::map<std::string, Connected, std::less<>> adapters_;
  /// In the order of the house's adapters.
  std::vector<adapters::Adapter*> by_id_;
  /// For each type with a path of which the house has no adapter.
  std::vector<std::unique_ptr<adapters::Adapter>> unasked_;
  std::vector<std::pair<std::string_view, adapters::Adapter*>> by_path_;
  Totals totals_;
  /// Of history and of the journal. A client may leave, but its read stays in the queue.
  std::size_t reads_waiting_ = 0;
  struct Waiting {
    engine::Input input;
    /// A report that a device gave within the step that commanded it.
    bool is_instant_report = false;
  };
  std::deque<Waiting> backlog_;
  bool driving_ = false;
  bool stopping_ = false;
};

}  // namespace lamplighter::host
