#include "host/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>

#include "api/dashboard/files.hpp"
#include "config/schema.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "host/system/log.hpp"
#include "rehearse/preview.hpp"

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
constexpr const char* kSwamped = "50,000 writes and effects are waiting for the disk";
constexpr std::size_t kLargeStep = 200;
constexpr auto kTidyingWait = 2s;
constexpr auto kSlowSave = 5s;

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
      source_{loop, options_, [this] { reload(true); }},
      engine_{source_.load_first(), {.seed = fresh_seed()}},
      api_{*this, site(), this},
      server_{loop, options_.address, options_.port,
              [this](const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange) {
                serve(request, exchange);
              }},
      disk_{loop, options_, engine_,
            [this](const std::string& key, std::string message) { alert(key, std::move(message)); }},
      draft_checker_{loop, options_.examiner},
      outbox_{loop, [this](std::string_view name) { return adapters_.named(name); }},
      clock_watch_{loop, [this] { submit(input::Tick{}); }},
      adapters_{loop, options_.adapters, *this} {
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

api::DashboardBackend::Setup Host::setup() const {
  return {source_.is_new(), source_.needs_access(), !options_.ingress_users_url.empty()};
}

std::string Host::keys() const { return config::keys_as_json(options_.load.adapters); }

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
  adapters::Adapter* owner = adapters_.serving(path);
  if (owner == nullptr) return api_.handle(request, exchange);
  owner->serve({request,
                [&](const std::string* token, config::Permission needed) { return api_.admit(request, token, needed); },
                [exchange](net::HttpResponse response) { api::Api::send(*exchange, std::move(response)); }});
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
  std::vector<engine::Record> saved = disk_.take_records();
  // A disk that is not mounted looks like an empty folder, and an empty house would end the real one's timers.
  const auto is_of_a_house = [](const engine::Record& record) { return record.key.find('/') != std::string::npos; };
  if (source_.is_new() && std::ranges::any_of(saved, is_of_a_house))
    throw std::runtime_error{fmt::format(
        "there is no YAML file in {}, but {} has the state of a house. Put its files back, or delete that state to set "
        "up a new house",
        options_.house.string(), options_.data.string())};
  if (const auto home = std::ranges::find(saved, Home::kRecordKey, &engine::Record::key); home != saved.end()) {
    source_.set_home(Home::from_json(home->json));
    disk_.saver().keep(home->key, home->json);
  }
  evidence_.restore(saved);
  if (auto placed = source_.home().applied_to(stepped().shared_house()); placed != stepped().shared_house())
    engine_ = {std::move(placed), {.seed = fresh_seed()}};
  drive([&]() -> const engine::Outcome& {
    const engine::Outcome& outcome = disk_.recorder().start(read_clocks(), std::move(saved));
    // An alert about the files or the store is from the last run, and is raised again if it still holds.
    for (const char* key : {"store", "reload", "tls", "last good"}) enqueue(input::Alert{key});
    if (!source_.fallback_alert().empty()) alert("reload", source_.fallback_alert());
    attach();
    return outcome;
  });
  when_saved([](const std::string& /*error*/) {});
  if (source_.fallback_alert().empty()) disk_.keep_last_good();
}

void Host::attach() {
  adapters_.connect(engine_.house());
  disk_.attach();
  evidence_.attach();
  api_.begin_again();
  hub_checks_.check_soon();
  tidy_soon();
}

void Host::locate(const std::string& adapter, const std::string& zone, std::optional<config::Location> location) {
  const Home told{zone, location};
  if (!source_.believes(engine_.house(), adapter, told)) return;
  const bool is_unknown = !zone.empty() && !engine_.house().states_zone && !config::load_zone(zone);
  if (is_unknown || stepped().has_alert("zone")) {
    alert("zone", is_unknown ? fmt::format("this machine does not know {}, the time zone of {}; update tzdata",
                                           expr::in_quotes(zone), adapter)
                             : "");
  }
  source_.set_home(told);
  disk_.saver().keep(Home::kRecordKey, told.to_json());
  // Not within the adapter's own call.
  relocation_.start({}, [this, adapter] {
    const std::shared_ptr<const config::House> placed = source_.home().applied_to(stepped().shared_house());
    if (placed == stepped().shared_house()) return;
    log(Severity::info, fmt::format("{} has said where the house is; its time zone is {}", adapter, placed->zone.name));
    switch_to(placed);
  });
}

void Host::switch_to(const std::shared_ptr<const config::House>& house) {
  drive([&]() -> const engine::Outcome& {
    const engine::Outcome& outcome = disk_.recorder().reload(read_clocks(), house);
    attach();
    return outcome;
  });
}

std::string Host::reload(bool is_patient) {
  if (stopping_) return "the server is stopping";
  renew_certificate();
  const HouseSource::Edit edit = source_.load_edit(engine_.house());
  if (!edit.house) {
    alert("reload", edit.alert);
    log_if_longer(edit.report);
    return edit.report;
  }
  if (is_patient && may_be_half_saved(engine_, *edit.house)) {
    log(Severity::info, "the edit takes something away that a slow save would bring back, so it waits for 5 seconds");
    patience_.start(kSlowSave, [this] { reload(false); });
    return {};
  }
  patience_.cancel();
  switch_to(edit.house);
  submit(input::Alert{"reload"});
  disk_.note_edit();
  log(Severity::info, "reloaded the house");
  return {};
}

engine::Verdict Host::apply(const engine::Input& input) {
  return drive([&]() -> const engine::Outcome& { return step(input); });
}

void Host::write(engine::Input input, const OnVerdict& done) {
  using Status = engine::Verdict::Status;
  if (stopping_) return done({Status::busy, "the server is stopping"});
  if (disk_.saver().is_swamped()) return done({Status::busy, kSwamped});
  if (driving_) return Port::write(std::move(input), done);
  const engine::Verdict verdict = apply(input);
  // A command that is refused for now may be owed, and that must be saved too.
  if (verdict.status == Status::refused)
    return when_saved([done, verdict](const std::string& /*error*/) { done(verdict); });
  if (!verdict.ok()) return done(verdict);
  when_saved([done](const std::string& error) { done({Status::ok, error.empty() ? "" : api::kNotSaved + error}); });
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

void Host::check_draft(const std::string& task, const std::string& details, const api::OnResponse& done,
                       const api::WatchClient& watch) {
  if (task == "replay") return draft_checker_.check_draft(task, details, done, watch);
  expr::Value draft = expr::parse_json(details);
  draft.as_object().set("hubs", hub_checks_.knowledge(details));
  draft.as_object().set("is_empty", is_empty(engine_.house()));
  if (task == "preview") draft.as_object().set("present", rehearse::present_of(engine_, read_clocks()));
  draft_checker_.check_draft(task, expr::to_json(draft, {}, SIZE_MAX), done, watch);
}

void Host::submit(engine::Input input) {
  if (stopping_) return;
  if (driving_ || has_backlog()) return enqueue(std::move(input));
  apply(input);
}

engine::Verdict Host::drive(const std::function<const engine::Outcome&()>& call) {
  if (stopping_) return {};
  driving_ = true;
  const engine::Outcome& outcome = call();
  engine::Verdict verdict = outcome.verdict;
  release(outcome);
  drain(kStepsAtOnce);
  cut_runaway_backlog();
  driving_ = false;
  disk_.save_soon();
  set_alarm();
  return verdict;
}

void Host::deliver(const engine::Command& command, const std::string& id) {
  ++totals_.commands;
  const auto [hub, native] = config::split_id(id);
  if (!hub_queues_.is_holding(hub))
    return adapters_.all()[command.adapter]->command_device(command.entity, native, command.setting);
  hub_queues_.append(std::string{hub}, [this, id, setting = command.setting] {
    if (adapters::Adapter* adapter = adapters_.named(config::split_id(id).adapter))
      adapter->command(std::string{config::split_id(id).native}, setting);
  });
}

void Host::respond(const engine::Response& response) {
  const engine::Outcome& outcome = stepped().outcome();
  api_.deliver(response, !outcome.variables.empty() || !outcome.entities.empty() ||
                             (engine_.has_unsaved(engine::Worth::state) && save_problem().empty()));
}

void Host::write_log(const engine::Log& line) { host::log(line.severity, line.text); }

void Host::observe(const engine::Outcome& outcome) {
  ++totals_.steps;
  if (outcome.entities.size() > kLargeStep) tidy_soon();
  disk_.observe(outcome);
  hub_checks_.observe(outcome);
  evidence_.observe(outcome);
  for (adapters::Adapter* adapter : adapters_.all()) adapter->observe(outcome);
  api_.observe(outcome);
}

/// If the step cannot be saved, or not in time, the effect leaves all the same: an alarm that might be repeated
/// after a crash is better than one that is never sent.
void Host::deliver(const engine::Outgoing& outgoing) {
  ++totals_.effects;
  const std::shared_ptr<const config::House>& house = stepped().shared_house();
  const auto done = [this, ticket = outgoing.ticket, place = outgoing.place, house](expr::Value value,
                                                                                    const std::string& error) {
    if (ticket != 0) {
      submit(input::Result{ticket, error.empty(), std::move(value), error});
    } else if (!error.empty()) {
      const std::string where = house->sources.cite_shortly(place);
      submit(input::Alert{"effect " + where, fmt::format("{}: {}", where.empty() ? "an effect failed" : where, error)});
    }
  };
  if (disk_.saver().is_swamped()) return done({}, kSwamped);
  std::function<void()> send = [this, outgoing, house, done] { outbox_.send(outgoing, *house, done); };
  if (outgoing.adapter != config::kNone)
    send = hub_queues_.reserve(house->adapters[outgoing.adapter].name, std::move(send));
  disk_.saver().when_saved_or_soon(std::move(send));
}

void Host::tidy_soon() {
  if (!tidying_.is_running()) tidying_.start(kTidyingWait, release_free_memory);
}

void Host::set_alarm() {
  const std::optional<engine::Millis> wake = has_backlog() ? 0 : engine_.wake_at();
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
  evidence_.finish();
  disk_.finish(read_clocks());
  stop_when_idle(kGlancesAtShutdown);
}

void Host::stop_when_idle(int glances_left) {
  alarm_.start(kGlance, [this, glances_left] {
    if (outbox_.is_idle() || glances_left == 0) return loop_.stop();
    stop_when_idle(glances_left - 1);
  });
}

}  // namespace lamplighter::host
