#include "host/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>

#include "api/files.hpp"
#include "expr/unicode.hpp"
#include "host/last_good.hpp"
#include "host/log.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;
using engine::Severity;
namespace input = engine::input;

/// Inputs that answer each other without end, such as a rule that toggles a simulated device on its
/// own change, get this many steps before the rest of the loop has a turn.
constexpr int kStepsAtOnce = 1'000;
constexpr auto kGlance = 20ms;
constexpr int kGlancesAtShutdown = 100;
/// Besides one for each entity, since one step may command them all.
constexpr std::size_t kLongestBacklog = 10'000;
constexpr const char* kSwamped = "50,000 writes and effects are waiting for the disk";
constexpr std::size_t kLargeStep = 200;
constexpr std::size_t kMostReadsWaiting = 256;
constexpr auto kTidyingWait = 2s;
constexpr auto kSlowSave = 5s;

/// An editor or a copy that fails halfway leaves an empty file, which must not stop the heating.
bool is_empty(const config::House& house) {
  return house.entities.empty() && house.variables.empty() && house.rules.empty();
}

std::string report_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory" : error.what();
}

std::string first_line(std::string_view report) {
  if (constexpr std::string_view kLead = "error: "; report.starts_with(kLead)) report.remove_prefix(kLead.size());
  return std::string{report.substr(0, report.find('\n'))};
}

/// An alert tells the first line, and logs it.
void log_if_longer(std::string_view report) {
  if (expr::trim(report).find('\n') != std::string_view::npos) log_lines(Severity::error, report);
}

std::runtime_error emptied(const Options& options) {
  return std::runtime_error{fmt::format(
      "the house is now empty; {}restart if that is meant",
      options.keeps_last_good ? fmt::format("delete {} and ", (options.data / store::kHouseCopyName).string()) : "")};
}

/// A callback that also counts its read as over.
template <class Callback>
auto ending_read(std::size_t& waiting, Callback callback) {
  return [&waiting, callback = std::move(callback)](const auto& result) {
    --waiting;
    callback(result);
  };
}

Options with_schemas(Options options) {
  options.load.adapters = adapters::schemas_of(options.adapters);
  return options;
}

}  // namespace

std::filesystem::path default_data_folder(const std::filesystem::path& house) {
  return config::Files{}.is_folder(house) ? house / ".lamplighter"
                                          : house.parent_path() / ".lamplighter" / house.stem();
}

Host::Host(net::Loop& loop, Options options)
    : loop_{loop},
      options_{with_schemas(std::move(options))},
      folder_watch_{loop, [this] { reload(true); }},
      patience_{loop},
      relocation_{loop},
      engine_{load_or_fall_back(), {.seed = fresh_seed()}},
      recorder_{engine_},
      api_{*this, site(), this},
      server_{loop, options_.address, options_.port,
              [this](const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange) {
                serve(request, exchange);
              }},
      store_{options_.data},
      saver_{loop, store_, engine_, saver_hooks()},
      backups_{loop, options_.data, backup_hooks()},
      file_worker_{loop},
      journal_{loop, saver_, engine_, recorder_},
      history_{loop, saver_},
      examiner_{loop, options_.examiner},
      outbox_{loop,
              [this](std::string_view name) {
                const auto found = adapters_.find(name);
                return found == adapters_.end() ? nullptr : found->second.adapter.get();
              }},
      clock_watch_{loop, [this] { submit(input::Tick{}); }},
      alarm_{loop},
      tidying_{loop} {
  read_certificate();
  if (options_.ingress_users_url.empty()) return;
  const auto complain = [this](const std::string& problem) {
    log(Severity::warning, "Home Assistant has not said who its administrators are: " + problem);
  };
  users_.emplace(loop, options_.ingress_users_url, options_.ingress_users_token,
                 adapters::hass::Users::Hooks{[this] { api_.begin_again(); }, complain});
}

Host::~Host() { stopping_ = true; }

api::Site Host::site() {
  api::Site site{api::is_loopback(options_.address), machine_name(), options_.trusted_proxies};
  if (!options_.ingress_users_url.empty())
    site.permission_of_user = [this](const std::string& user) { return users_->permission_of(user); };
  site.throttle = std::make_shared<api::Throttle>([](const std::string& line) { host::log(Severity::warning, line); });
  return site;
}

Saver::Hooks Host::saver_hooks() {
  return {.on_problem =
              [this](const std::string& problem) {
                if (problem.empty()) log(Severity::info, "saving works again");
                alert("store", problem);
                if (problem.empty() && engine_.core().has_alert("last good")) keep_last_good();
              },
          .on_repair = [this](const std::string& report) { alert("damage", report); },
          .on_commit = [this] { backups_.note_commit(); },
          .on_gap = [this] { recorder_.note_gap(); }};
}

Backups::Hooks Host::backup_hooks() {
  return {
      .files = [this] { return copy_of_files(engine_.house(), api::folder_of_house(options_.house), options_.load); },
      .on_problem =
          [this](const std::string& problem) {
            const bool stands = engine_.core().has_alert("backup");
            if (!problem.empty() || stands) alert("backup", problem.empty() ? "" : "no backup was taken: " + problem);
          },
      .damage_reporter = [this] { return saver_.damage_reporter(); }};
}

void Host::alert(const std::string& key, std::string message) {
  for (const std::filesystem::path& folder : {options_.data, api::folder_of_house(options_.house)}) {
    if (folder.is_absolute() && folder.has_relative_path()) boost::erase_all(message, (folder / "").string());
  }
  // A report starts with a file, which may be a pack's from outside the house.
  if (const std::size_t start = message.find(": /"); key == "reload" && start != std::string::npos) {
    const std::size_t size = std::min(message.find(':', start + 1), message.size()) - start - 2;
    const std::filesystem::path file = message.substr(start + 2, size);
    message.replace(start + 2, size, (file.parent_path().filename() / file.filename()).string());
  }
  submit(input::Alert{key, std::move(message)});
}

void Host::serve(const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange) {
  if (stopping_) return exchange->reply(net::error_response(503, "the server is stopping"));
  const std::string_view path = std::string_view{request.target}.substr(0, request.target.find_first_of("/?", 1));
  const auto owner = std::ranges::find(by_path_, path, &decltype(by_path_)::value_type::first);
  if (owner == by_path_.end()) return api_.handle(request, exchange);
  owner->second->serve(
      {request, [&](const std::string* token, config::Permission needed) { return api_.admit(request, token, needed); },
       [exchange](net::HttpResponse response) { api::Api::send(*exchange, std::move(response)); }});
}

std::shared_ptr<const config::House> Host::load() {
  config::Loaded loaded = config::load_house(options_.house, options_.load);
  if (const std::string problem = folder_watch_.watch(loaded.folders); !problem.empty())
    host::log(Severity::warning, problem);
  return home_.applied_to(accept(std::move(loaded)));
}

std::shared_ptr<const config::House> Host::accept(config::Loaded loaded) const {
  if (!loaded.house) throw std::runtime_error{loaded.report};
  log_lines(Severity::warning, loaded.report);
  const config::Access& access = loaded.house->access;
  if (!api::is_loopback(options_.address) && access.tokens.empty() && access.trusted_networks.empty() &&
      options_.trusted_proxies.empty()) {
    throw std::runtime_error{
        fmt::format("to listen on {}, the house needs tokens or trusted_networks under access:", options_.address)};
  }
  return std::move(loaded.house);
}

std::shared_ptr<const config::House> Host::load_or_fall_back() {
  if (!options_.keeps_last_good) return load();
  std::shared_ptr<const config::House> house;
  std::string report = emptied(options_).what();
  try {
    house = load();
    if (!is_empty(*house)) return house;
  } catch (const std::exception& error) {
    report = report_of(error);
  }
  std::shared_ptr<const config::House> last_good = load_last_good();
  if (!last_good && !house) throw std::runtime_error{report};
  if (!last_good) return house;
  log_if_longer(report);
  fallback_alert_ = "the house was not loaded, and the last good one runs: " + first_line(report);
  return last_good;
}

std::shared_ptr<const config::House> Host::load_last_good() const {
  try {
    std::optional<config::Loaded> loaded = load_from_copy(options_.house, options_.data, options_.load);
    return loaded ? accept(std::move(*loaded)) : nullptr;
  } catch (const std::runtime_error& error) {
    host::log(Severity::error, fmt::format("the last good house, in {}, cannot be used: {}",
                                           (options_.data / store::kHouseCopyName).string(), first_line(error.what())));
    return nullptr;
  }
}

void Host::keep_last_good() {
  if (!options_.keeps_last_good || is_empty(engine_.house())) return;
  saver_.in_background(
      [folder = options_.data, copy = copy_of_files(engine_.house(), options_.house, options_.load),
       secrets = copy_of_secrets(engine_.house())](store::Database& /*state*/) { write_copy(folder, copy, secrets); },
      [this](const std::string& error) {
        alert("last good", error.empty() ? "" : "the copy of the last good house is out of date: " + error);
      });
}

void Host::read_certificate() {
  if (options_.tls_certificate.empty()) return;
  server_.secure_with(
      {options_.tls_certificate, options_.tls_key.empty() ? options_.tls_certificate : options_.tls_key});
}

void Host::renew_certificate() {
  if (options_.tls_certificate.empty()) return;
  try {
    read_certificate();
    submit(input::Alert{"tls"});
  } catch (const std::runtime_error& error) {
    submit(input::Alert{"tls", std::string{"the old certificate stays in use: "} + error.what()});
  }
}

void Host::start() {
  std::vector<engine::Record> saved = store_.take_records();
  if (const auto home = std::ranges::find(saved, Home::kRecordKey, &engine::Record::key); home != saved.end()) {
    home_ = Home::from_json(home->json);
    saver_.keep(home->key, home->json);
  }
  if (auto placed = home_.applied_to(engine_.core().house); placed != engine_.core().house)
    engine_ = {std::move(placed), {.seed = fresh_seed()}};
  drive([&]() -> const engine::Outcome& {
    const engine::Outcome& outcome = recorder_.start(read_clocks(), std::move(saved));
    // An alert about the files or the store is from the last run, and is raised again if it still holds.
    backlog_ = {{input::Alert{"store"}}, {input::Alert{"reload"}}, {input::Alert{"tls"}}, {input::Alert{"last good"}}};
    if (!fallback_alert_.empty()) alert("reload", fallback_alert_);
    connect_adapters();
    return outcome;
  });
  saver_.when_saved([](const std::string& /*error*/) {});
  if (fallback_alert_.empty()) keep_last_good();
}

void Host::connect_adapters() {
  std::map<std::string, Connected, std::less<>> earlier = std::exchange(adapters_, {});
  by_id_.clear();
  by_path_.clear();
  unasked_.clear();
  for (const config::Adapter& settings : engine_.house().adapters) {
    Connected& connected = adapters_[settings.name] = {settings};
    if (const auto old = earlier.find(settings.name); old != earlier.end()) {
      if (old->second.settings.type == settings.type && same_data(old->second.settings.settings, settings.settings)) {
        connected.adapter = std::move(old->second.adapter);
      } else {
        earlier.erase(old);
        submit(input::Link{settings.name, false});
      }
    }
    const auto type = std::ranges::find(options_.adapters, settings.type,
                                        [](const adapters::AdapterType& each) { return each.schema.type; });
    if (!connected.adapter) connected.adapter = type->create(settings, *this, loop_);
    by_id_.push_back(connected.adapter.get());
    if (!type->path.empty()) by_path_.emplace_back(type->path, by_id_.back());
  }
  earlier.clear();
  for (const adapters::AdapterType& type : options_.adapters) {
    if (type.path.empty() || std::ranges::count(by_path_, type.path, &decltype(by_path_)::value_type::first) > 0)
      continue;
    by_path_.emplace_back(type.path, unasked_.emplace_back(type.create({}, *this, loop_)).get());
    unasked_.back()->attach();
  }
  for (adapters::Adapter* adapter : by_id_) adapter->attach();
  history_.attach(engine_.core());
  api_.begin_again();
  tidy_soon();
}

bool Host::may_be_half_saved(const config::House& next) const {
  const config::House& present = engine_.house();
  const auto was_emptied = [&](const config::SourceFile& file) {
    return file.text.empty() && std::ranges::any_of(present.sources.files(), [&](const config::SourceFile& old) {
             return old.path == file.path && !old.text.empty();
           });
  };
  return std::ranges::any_of(next.sources.files(), was_emptied) || engine_.would_end_runs(next) ||
         (next.access.tokens.empty() && !present.access.tokens.empty());
}

void Host::locate(const std::string& adapter, const std::string& zone, std::optional<config::Location> location) {
  const std::vector<config::Adapter>& all = engine_.house().adapters;
  // Of several hubs, one that names a zone is believed before one that does not, and the first before the others.
  const auto first = std::ranges::find_if(all, [&](const config::Adapter& each) {
    return each.knows_place && each.type == std::ranges::find(all, adapter, &config::Adapter::name)->type;
  });
  const Home told{zone, location};
  if (first == all.end() || first->name != adapter || told == home_ || (zone.empty() && !home_.zone.empty())) return;
  const bool is_unknown = !zone.empty() && !engine_.house().states_zone && !config::load_zone(zone);
  if (is_unknown || engine_.core().has_alert("zone")) {
    alert("zone", is_unknown ? fmt::format("this machine does not know {}, the time zone of {}; update tzdata",
                                           expr::in_quotes(zone), adapter)
                             : "");
  }
  home_ = told;
  saver_.keep(Home::kRecordKey, home_.to_json());
  // Not within the adapter's own call.
  relocation_.start({}, [this, adapter] {
    const std::shared_ptr<const config::House> placed = home_.applied_to(engine_.core().house);
    if (placed == engine_.core().house) return;
    log(Severity::info, fmt::format("{} has said where the house is; its time zone is {}", adapter, placed->zone.name));
    switch_to(placed);
  });
}

void Host::switch_to(const std::shared_ptr<const config::House>& house) {
  drive([&]() -> const engine::Outcome& {
    const engine::Outcome& outcome = recorder_.reload(read_clocks(), house);
    connect_adapters();
    return outcome;
  });
}

std::string Host::reload(bool is_patient) {
  if (stopping_) return "the server is stopping";
  renew_certificate();
  std::shared_ptr<const config::House> house;
  try {
    house = load();
    if (is_empty(*house) && !is_empty(engine_.house())) throw emptied(options_);
  } catch (const std::exception& error) {
    std::string report = report_of(error);
    alert("reload", "the edited house was not loaded, and the old one runs on: " + first_line(report));
    log_if_longer(report);
    return report;
  }
  if (is_patient && may_be_half_saved(*house)) {
    log(Severity::info, "the edit takes something away that a slow save would bring back, so it waits for 5 seconds");
    patience_.start(kSlowSave, [this] { reload(false); });
    return {};
  }
  patience_.cancel();
  switch_to(house);
  submit(input::Alert{"reload"});
  keep_last_good();
  backups_.note_edit();
  log(Severity::info, "reloaded the house");
  return {};
}

engine::Verdict Host::apply(const engine::Input& input) {
  return drive([&]() -> const engine::Outcome& { return recorder_.step(read_clocks(), input); });
}

void Host::write(engine::Input input, const OnVerdict& done) {
  using Status = engine::Verdict::Status;
  if (stopping_) return done({Status::busy, "the server is stopping"});
  if (saver_.is_swamped()) return done({Status::busy, kSwamped});
  if (driving_) return Port::write(std::move(input), done);
  const engine::Verdict verdict = apply(input);
  // A command that is refused for now may be owed, and that must be saved too.
  if (verdict.status == Status::refused)
    return saver_.when_saved([done, verdict](const std::string& /*error*/) { done(verdict); });
  if (!verdict.ok()) return done(verdict);
  saver_.when_saved(
      [done](const std::string& error) { done({Status::ok, error.empty() ? "" : api::kNotSaved + error}); });
}

void Host::read_history(const engine::SeriesQuery& query, const engine::OnSamples& done,
                        const engine::OnProblem& failed) {
  ++reads_waiting_;
  history_.read(query, wall_time(), ending_read(reads_waiting_, done), ending_read(reads_waiting_, failed));
}

void Host::ask(const store::Question& question, const OnStories& done, const engine::OnProblem& failed) {
  ++reads_waiting_;
  journal_.ask(question, ending_read(reads_waiting_, done), ending_read(reads_waiting_, failed));
}

void Host::use_disk(std::function<net::HttpResponse()> work, const api::OnResponse& done) {
  const auto response = std::make_shared<net::HttpResponse>();
  file_worker_.run(
      [response, work = std::move(work)] {
        try {
          *response = work();
        } catch (const std::exception& error) {
          *response = net::error_response(500, report_of(error));
        }
      },
      [response, done] { done(std::move(*response)); });
}

std::string Host::reading_problem() const {
  return reads_waiting_ < kMostReadsWaiting ? "" : "256 reads of the past are waiting for the disk";
}

void Host::examine(const std::string& task, const std::string& details, const api::OnResponse& done,
                   const api::WatchClient& watch) {
  if (task != "replay") return examiner_.examine(task, details, done, watch);
  // The other process reads the journal from the disk.
  saver_.when_saved([this, task, details, done, watch](const std::string& /*error*/) {
    examiner_.examine(task, details, done, watch);
  });
}

void Host::submit(engine::Input input) {
  if (stopping_) return;
  if (driving_ || !backlog_.empty()) {
    const bool is_instant_report = driving_ && std::holds_alternative<input::Report>(input);
    backlog_.push_back({std::move(input), is_instant_report});
  } else {
    apply(input);
  }
}

engine::Verdict Host::drive(const std::function<const engine::Outcome&()>& step) {
  if (stopping_) return {};
  driving_ = true;
  const engine::Outcome& outcome = step();
  engine::Verdict verdict = outcome.verdict;
  carry_out(outcome);
  for (int steps = 0; !backlog_.empty() && steps < kStepsAtOnce; ++steps) {
    const engine::Input next = std::move(backlog_.front().input);
    backlog_.pop_front();
    carry_out(recorder_.step(read_clocks(), next));
  }
  cut_runaway_backlog();
  driving_ = false;
  saver_.save_soon();
  journal_.save_soon();
  set_alarm();
  return verdict;
}

/// Only devices that answer at once, to rules that answer each report with several commands, make it grow.
void Host::cut_runaway_backlog() {
  const std::size_t most = kLongestBacklog + engine_.core().state.entities.size();
  const auto is_report = [](const Waiting& each) { return each.is_instant_report; };
  if (backlog_.size() <= most || static_cast<std::size_t>(std::ranges::count_if(backlog_, is_report)) <= most) return;
  std::erase_if(backlog_, is_report);
  backlog_.push_back({input::Alert{"backlog",
                                   "rules and devices set each other off again and again; more than 10,000 reports "
                                   "were waiting, and were dropped"}});
}

void Host::carry_out(const engine::Outcome& outcome) {
  ++totals_.steps;
  if (outcome.entities.size() > kLargeStep) tidy_soon();
  for (const engine::Effect& effect : outcome.effects) {
    if (const auto* command = std::get_if<engine::Command>(&effect)) {
      ++totals_.commands;
      const std::string& id = engine_.core().state.entities[command->entity].id;
      by_id_[command->adapter]->command(std::string{config::split_id(id).native}, command->setting);
    } else if (const auto* outgoing = std::get_if<engine::Outgoing>(&effect)) {
      ++totals_.effects;
      send_when_saved(*outgoing);
    } else if (const auto* response = std::get_if<engine::Response>(&effect)) {
      api_.deliver(*response, !outcome.variables.empty() || !outcome.entities.empty() ||
                                  (engine_.has_unsaved() && saver_.problem().empty()));
    } else if (const auto* line = std::get_if<engine::Log>(&effect)) {
      host::log(line->severity, line->text);
    }
  }
  if (outcome.needs_saving_now) saver_.hurry();
  for (adapters::Adapter* adapter : by_id_) adapter->observe(outcome);
  history_.observe(engine_.core(), outcome);
  api_.observe(outcome);
}

/// If the step cannot be saved, or not in time, the effect leaves all the same: an alarm that might be repeated
/// after a crash is better than one that is never sent.
void Host::send_when_saved(const engine::Outgoing& outgoing) {
  const std::shared_ptr<const config::House>& house = engine_.core().house;
  const auto done = [this, ticket = outgoing.ticket, place = outgoing.place, house](expr::Value value,
                                                                                    const std::string& error) {
    if (ticket != 0) {
      submit(input::Result{ticket, error.empty(), std::move(value), error});
    } else if (!error.empty()) {
      const std::string where = house->sources.cite_shortly(place);
      submit(input::Alert{"effect " + where, fmt::format("{}: {}", where.empty() ? "an effect failed" : where, error)});
    }
  };
  if (saver_.is_swamped()) return done({}, kSwamped);
  saver_.when_saved_or_soon([this, outgoing, house, done] { outbox_.send(outgoing, *house, done); });
}

void Host::tidy_soon() {
  if (!tidying_.is_running()) tidying_.start(kTidyingWait, release_free_memory);
}

void Host::set_alarm() {
  const std::optional<engine::Millis> wake = backlog_.empty() ? engine_.wake_at() : 0;
  if (wake == alarm_at_) return;
  alarm_at_ = wake;
  if (!wake) {
    alarm_.cancel();
    return;
  }
  alarm_.start(std::chrono::milliseconds{std::max<engine::Millis>(*wake - read_clocks().steady, 0)}, [this] {
    alarm_at_.reset();
    apply(input::Tick{});
  });
}

void Host::log(Severity severity, const std::string& text) {
  host::log(severity, engine_.house().unloggable.redact(text));
}

void Host::shut_down() {
  if (std::exchange(stopping_, true)) return;
  history_.flush();
  journal_.hurry();
  saver_.finish();
  if (saver_.problem().empty()) backups_.finish();
  stop_when_idle(kGlancesAtShutdown);
}

void Host::stop_when_idle(int glances_left) {
  alarm_.start(kGlance, [this, glances_left] {
    if (outbox_.is_idle() || glances_left == 0) return loop_.stop();
    stop_when_idle(glances_left - 1);
  });
}

}  // namespace lamplighter::host
