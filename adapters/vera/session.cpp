#include "adapters/vera/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "adapters/kit/uplink.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::vera {
namespace {

using engine::kNever;
using expr::kSecond;

constexpr Millis kPollTime = 60 * kSecond;
constexpr Millis kReadTime = 20 * kSecond;
constexpr Millis kActionTime = 10 * kSecond;
constexpr Millis kCallEffectTime = 5 * kSecond;
constexpr Millis kAfterNoNews = kSecond;
/// Keeps a hub that answers every poll at once from being asked without a break.
constexpr Millis kBetweenPolls = 50;
constexpr Millis kBeforeBeginningAgain = 250;
constexpr std::size_t kMostJobs = 1'000;
constexpr int kDeepestReply = 64;

/// A failure comes as plain text, whatever was asked for, and mostly with status 200. Throws expr::Error.
Value parse_reply(const net::HttpResponse& response) {
  const std::string_view body = expr::trim(response.body);
  if (response.status != 200) throw expr::Error{fmt::format("it answered with status {}", response.status)};
  if (body.empty()) throw expr::Error{"its reply was empty"};
  if (!body.starts_with('{')) throw expr::Error{"it answered " + expr::in_quotes(expr::repair_utf8(body))};
  try {
    // Names are in whatever encoding they were typed in.
    return expr::parse_json(expr::repair_utf8(body), kDeepestReply);
  } catch (const expr::Error& error) {
    throw expr::Error{std::string{"its reply is malformed: "} + error.what()};
  }
}

/// Whether a later setting leaves nothing of an earlier one to do.
bool overrides(const Value& later, const Value& earlier) {
  const auto is_level = [](std::string_view name) {
    return name == "state" || name == "brightness" || name == "position";
  };
  const bool sets_level =
      std::ranges::any_of(later.members(), [&](const expr::Member& each) { return is_level(each.key.as_text()); });
  const bool only_switches_on = later["state"].is_bool() && later["state"].as_bool() && later["brightness"].is_null();
  return std::ranges::all_of(earlier.members(), [&](const expr::Member& each) {
    const std::string_view name = each.key.as_text();
    return !later[name].is_null() || (sets_level && is_level(name) && !(name == "brightness" && only_switches_on));
  });
}

}  // namespace

Session::Session(Millis pace, Reporter& reporter, Get get) : pace_{pace}, reporter_{reporter}, get_{std::move(get)} {}

void Session::on_connecting(Millis now) {
  phase_ = Phase::directory;
  is_shaky_ = true;
  poll_at_ = now;
}

void Session::on_disconnected() {
  phase_ = Phase::down;
  is_up_ = is_acting_ = false;
  poll_at_ = kNever;
  // The engine sends a command again if its device comes back without it.
  for (const Job& job : std::exchange(jobs_, {})) {
    if (job.done) job.done({}, "the connection was lost before it answered");
  }
}

Millis Session::on_time(Millis now) {
  now_ = now;
  if (poll_at_ <= now) {
    poll_at_ = kNever;
    ask_next();
  }
  if (phase_ < Phase::polling || is_acting_ || jobs_.empty()) return poll_at_;
  if (act_at_ > now) return std::min(poll_at_, act_at_);
  const Action& action = jobs_.front().actions.front();
  std::string query = fmt::format("id=action&output_format=json&DeviceNum={}&serviceId={}&action={}", action.device,
                                  expr::percent_encode(action.service), expr::percent_encode(action.name));
  for (const auto& [name, value] : action.arguments)
    query += '&' + expr::percent_encode(name) + '=' + expr::percent_encode(value);
  is_acting_ = jobs_.front().has_begun = true;
  failed_meanwhile_.clear();
  // A plugin sets its variable before the action is answered.
  if (jobs_.front().done) called_until_[action.device] = now + kActionTime;
  get_(Lane::action, query, kActionTime);
  return poll_at_;
}

void Session::ask_next() {
  if (phase_ == Phase::polling) {
    get_(Lane::poll,
         fmt::format("id=status&output_format=json&DataVersion={}&LoadTime={}&Timeout=30&MinimumDelay=200",
                     data_version_, load_time_),
         kPollTime);
  } else {
    get_(Lane::poll, phase_ == Phase::status ? "id=status&output_format=json" : "id=user_data&output_format=json&ns=1",
         kReadTime);
  }
}

void Session::on_reply(Lane lane, const net::HttpResponse& response, const std::string& error, Millis now) {
  now_ = now;
  if (phase_ == Phase::down) return;
  if (lane == Lane::action) return take_action(response, error);
  try {
    take_poll(response, error);
  } catch (const expr::Error& problem) {
    begin_again(problem.what(), response.status == 401 || response.status == 403 ? Cure::settings : Cure::time);
  }
}

void Session::take_poll(const net::HttpResponse& response, const std::string& error) {
  if (!error.empty()) return begin_again(error, cure_for(error));
  if (response.status == 401 || response.status == 403)
    throw expr::Error{"it wants a login, or refused the one in the url"};
  if (phase_ == Phase::polling && expr::trim(response.body) == "NO_CHANGES") {
    is_shaky_ = false;
    poll_at_ = now_ + kAfterNoNews;
    return;
  }
  const Value reply = parse_reply(response);
  if (phase_ == Phase::status || phase_ == Phase::polling) return take_status(reply);
  if (!reply["devices"].is_array()) throw expr::Error{"its user_data lists no devices"};
  hub_.take_directory(reply);
  // Its `timezone` is an offset in hours, which says nothing of summer time.
  reporter_.locate({}, reply["latitude"], reply["longitude"]);
  if (phase_ == Phase::new_directory) reporter_.report(hub_.survey(false));
  phase_ = phase_ == Phase::directory ? Phase::status : Phase::polling;
  poll_at_ = now_;
}

void Session::take_status(const Value& reply) {
  const std::string version = text_of(number_of(reply["DataVersion"]));
  const std::string load_time = text_of(number_of(reply["LoadTime"]));
  if (version.empty() || load_time.empty()) throw expr::Error{"its status has no DataVersion and LoadTime"};
  const bool whole = phase_ == Phase::status;
  if (!whole && load_time != load_time_) {
    // The old counters give wrong answers from here on.
    is_shaky_ = false;
    return begin_again("it has reloaded");
  }
  data_version_ = version;
  load_time_ = load_time;
  const std::string directory = text_of(number_of(reply["UserData_DataVersion"]));
  const bool is_renamed = !directory.empty() && std::exchange(directory_version_, directory) != directory && !whole;
  phase_ = is_renamed ? Phase::new_directory : Phase::polling;
  poll_at_ = now_ + (whole ? 0 : kBetweenPolls);
  is_shaky_ = whole && is_up_;
  std::vector<engine::Reading> readings = hub_.take_status(reply, whole);
  std::erase_if(called_until_, [&](const auto& each) { return each.second < now_; });
  for (engine::Reading& each : readings) {
    if (each.kind == engine::Reading::Kind::live && called_until_.erase(each.id) > 0) each.by = engine::Actor::call;
  }
  reporter_.report(std::move(readings));
  if (!whole) {
    notice_failed_jobs(reply);
    return settle_commands(reply);
  }
  queued_.clear();
  const bool was_up = std::exchange(is_up_, true);
  reporter_.report(hub_.survey(!was_up));
  reporter_.keep_only([&](std::string_view id) { return hub_.has(id); });
  reporter_.caught_up();
  // A hub that reloads forgets the jobs that it had accepted.
  for (const auto& [id, setting] : was_up ? reporter_.unconfirmed() : std::vector<std::pair<std::string, Value>>{}) {
    if (std::ranges::count(jobs_, id, &Job::id) == 0) command(id, setting);
  }
}

/// On and then off between two polls shows only as the state's variable being listed again.
void Session::settle_commands(const Value& reply) {
  const auto is_state = [](const Value& each) {
    return is_text(each["variable"], "Status") || is_text(each["variable"], "LoadLevelStatus");
  };
  for (const Value& device : reply["devices"].items()) {
    const std::string id = text_of(number_of(device["id"]));
    const auto is_waiting = [&](const Job& job) { return job.id == id && !job.has_begun; };
    if (std::ranges::any_of(device["states"].items(), is_state) && std::ranges::none_of(jobs_, is_waiting))
      reporter_.worked_through(id);
  }
}

/// The answer to an action says only that it is queued. A device's own `status` may be that of anybody's job.
void Session::notice_failed_jobs(const Value& reply) {
  for (const Value& device : reply["devices"].items()) {
    const std::string id = text_of(number_of(device["id"]));
    for (const Value& job : device["Jobs"].items()) {
      const auto own = queued_.find(id);
      const std::string status = text_of(number_of(job["status"]));
      if (status != "2" && status != "3") continue;
      const std::string comments = text_of(job["comments"]);
      const std::string problem = "the hub's job failed" + (comments.empty() ? "" : ": " + comments);
      if (own != queued_.end() && own->second.second.contains(text_of(job["id"]))) {
        reporter_.give_up(id, queued_.extract(own).mapped().first, problem);
      } else if (is_acting_ && jobs_.front().id == id) {
        failed_meanwhile_[text_of(job["id"])] = problem;
      }
    }
  }
}

void Session::begin_again(const std::string& problem, Cure cure) {
  if (std::exchange(is_shaky_, true) || cure != Cure::time) return reporter_.lost(problem, cure);
  phase_ = Phase::directory;
  poll_at_ = now_ + kBeforeBeginningAgain;
}

void Session::command(const std::string& id, const Value& setting) {
  if (!is_up_) return;
  Job job{id, setting};
  try {
    const std::vector<Action> actions = hub_.actions_for(id, setting);
    job.actions = {actions.begin(), actions.end()};
  } catch (const expr::Error& error) {
    return finish(job, {}, error.what());
  }
  if (job.actions.empty()) return;
  if (job.actions.front().name != "RunScene") {
    job.tries_left = 3;
    std::erase_if(jobs_, [&](const Job& earlier) {
      const bool is_replaced = earlier.id == id && !earlier.has_begun && overrides(setting, earlier.setting);
      if (is_replaced && !same_data(setting, earlier.setting)) reporter_.give_up(id, earlier.setting, {});
      return is_replaced;
    });
  }
  enqueue(std::move(job));
}

void Session::call(const Value& fields, Adapter::OnSent done) {
  Job job{.done = std::move(done)};
  try {
    const std::vector<Action> actions =
        hub_.actions_for_call(text_of(fields["service"]), fields["entity"], fields["data"]);
    job.actions = {actions.begin(), actions.end()};
  } catch (const expr::Error& error) {
    return finish(job, {}, error.what());
  }
  enqueue(std::move(job));
}

void Session::enqueue(Job job) {
  if (jobs_.size() == kMostJobs) return finish(job, {}, "1,000 commands are waiting for the hub already");
  jobs_.push_back(std::move(job));
}

void Session::take_action(const net::HttpResponse& response, const std::string& error) {
  is_acting_ = false;
  act_at_ = now_ + pace_;
  Job& job = jobs_.front();
  const std::string_view body = expr::trim(response.body);
  // That is how a hub that is reloading answers.
  if ((!error.empty() || body.empty() || body == "Exiting") && --job.tries_left > 0) {
    act_at_ = now_ + kSecond;
    return;
  }
  Value value;
  std::string problem = error;
  try {
    // An old hub answers in XML whatever it is asked for.
    if (error.empty() && !(response.status == 200 && body.starts_with("<?xml"))) {
      const Value reply = parse_reply(response);
      value = expr::freeze(reply.members().size() == 1 ? reply.members().front().value : reply);
    }
  } catch (const expr::Error& refusal) {
    problem = refusal.what();
  }
  if (const auto called = called_until_.find(job.actions.front().device); called != called_until_.end())
    called->second = problem.empty() && job.done ? now_ + kCallEffectTime : config::kLongAgo;
  if (const std::string number = text_of(value["JobID"]); !job.done && !number.empty()) {
    auto& [setting, numbers] = queued_[job.id];
    if (!same_data(std::exchange(setting, job.setting), job.setting) || numbers.size() > 8) numbers.clear();
    numbers.insert(number);
    if (failed_meanwhile_.contains(number)) problem = failed_meanwhile_[number];
  }
  job.actions.pop_front();
  if (problem.empty() && !job.actions.empty()) return;
  const Job over = std::move(job);
  jobs_.pop_front();
  finish(over, value, problem);
}

void Session::finish(const Job& job, const Value& value, const std::string& error) {
  if (job.done) {
    job.done(value, error);
  } else if (!error.empty()) {
    reporter_.give_up(job.id, job.setting, error);
  }
}

}  // namespace lamplighter::adapters::vera
