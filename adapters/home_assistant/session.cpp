#include "adapters/home_assistant/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::adapters::hass {
namespace {

using engine::kNever;
using expr::kSecond;

constexpr Millis kPoll = 500;
/// Changes to the registries come in bursts.
constexpr Millis kRereadDelay = 500;
/// After a restart, some integrations take minutes to bring their entities back.
constexpr Millis kForgetAfter = 5 * expr::kMinute;
/// The hub's time, and then that of each sensor's last report.
constexpr const char* kLastReported =
    "[{{ as_timestamp(now()) }}{% for id in ids %}, {{ as_timestamp(states[id].last_reported) if states[id] else 0 }}"
    "{% endfor %}]";
constexpr int kDeepestMessage = 64;

}  // namespace

Session::Session(std::string name, std::string token, Millis timeout, Reporter& reporter, Send send)
    : name_{std::move(name)},
      token_{std::move(token)},
      timeout_{timeout},
      reporter_{reporter},
      send_{std::move(send)} {}

void Session::attach(const config::Adapter& adapter) {
  wanted_events_ = {adapter.events.begin(), adapter.events.end()};
  repeats_.wanted = adapter.reporters;
  repeats_.period = std::clamp(adapter.shortest_silence / 4, kSecond, expr::kMinute);
  start_.is_wanted = adapter.hears_start;
  assistance_.attach(adapter);
  originals_.set_wanted({adapter.originals.begin(), adapter.originals.end()});
  if (entity_subscription_ != 0) subscribe_events();
  if (phase_ != Phase::up) return;
  originals_.subscribe();
  repeats_.due = repeats_.wanted.empty() ? kNever : now_ + repeats_.period;
  reporter_.report_missing([&](std::string_view id) { return has_device(id); });
}

void Session::follow_shadow(const engine::HouseView& view) {
  const auto is_in_shadow = [&](config::RuleId id) {
    return id == config::kNone ? view.is_in_shadow() : view.rule(id).is_in_shadow;
  };
  for (const config::HubTrigger& each : view.house().adapters[view.house().adapter_named(name_)].triggers)
    assistance_.set_in_shadow(each.name, !reporter_.is_survey() && std::ranges::all_of(each.rules, is_in_shadow));
  if (phase_ == Phase::up) assistance_.subscribe();
}

void Session::on_connecting(Millis now) {
  phase_ = Phase::logging_in;
  now_ = heard_at_ = now;
  has_pinged_ = false;
}

void Session::on_disconnected() {
  if (std::exchange(phase_, Phase::down) == Phase::up) start_.heard_until = entities_.span_of_updates().second;
  is_catching_up_ = false;
  batch_.flush();
  assistance_.on_disconnected();
  originals_.on_disconnected();
  last_id_ = entity_subscription_ = repeats_.subscription = 0;
  event_subscriptions_.clear();
  is_reading_registries_ = follows_floors_ = false;
  poll_at_ = reread_at_ = forget_at_ = repeats_.due = kNever;
  deadlines_.clear();
  for (const auto& [id, asked] : std::exchange(asked_, {}))
    asked.done({}, "the connection was lost before it answered");
  calls_.flush();
}

std::int64_t Session::ask(Attributes message, OnResult done, Millis patience) {
  const std::int64_t id = ++last_id_;
  if (done) {
    const Millis deadline = patience == kNever ? kNever : now_ + patience;
    asked_[id] = {std::move(done), patience, deadline};
    deadlines_.emplace(deadline, id);
  }
  send_(expr::to_json(message.add("id", id).take()));
  return id;
}

void Session::on_text(std::string_view text, Millis now) {
  if (phase_ == Phase::down) return;
  now_ = heard_at_ = now;
  has_pinged_ = false;
  try {
    const Value frame = expr::parse_json(text, kDeepestMessage);
    if (!frame.is_container()) throw expr::Error{"it is no JSON object"};
    if (frame.is_object()) take(frame);
    for (const Value& message : frame.items()) take(message);
    batch_.flush_if_due(now_);
    catch_up_if_settled();
    calls_.start_due(now_);
  } catch (const expr::Error& error) {
    // A diff may have been lost with it, so what we hold can no longer be trusted.
    reporter_.lost(std::string{"it sent a malformed message: "} + error.what(), Cure::time);
  }
}

void Session::take(const Value& message) {
  const std::string type = text_of(message["type"]);
  const std::int64_t id = expr::to_integer(expr::to_number(number_of(message["id"])));
  if (type == "auth_required" && phase_ == Phase::logging_in) {
    send_(expr::to_json(Value::object({{"type", "auth"}, {"access_token", token_}})));
  } else if (type == "auth_invalid") {
    reporter_.lost("it refused the token: " + text_of(message["message"]), Cure::token);
  } else if (type == "auth_ok" && phase_ == Phase::logging_in) {
    phase_ = Phase::waiting;
    ask(std::move(message_of("supported_features").add("features", Value::object({{"coalesce_messages", 1}}))));
    ask_if_running();
  } else if (type == "event") {
    take_event(id, message["event"]);
  } else if (auto asked = type == "result" || type == "pong" ? asked_.extract(id) : decltype(asked_)::node_type{}) {
    const Value& error = message["error"];
    deadlines_.erase({asked.mapped().deadline, id});
    if (!asked.mapped().joins_batch) batch_.flush();
    asked.mapped().done(message["result"],
                        type == "pong" || expr::to_truth(message["success"])
                            ? ""
                            : fmt::format("{} ({})", text_of(error["message"]), text_of(error["code"])));
  }
}

void Session::take_snapshot(std::vector<engine::Reading> readings) {
  if (start_.is_wanted) {
    // Every state begins anew at a start, and some then stand for good.
    const auto [oldest, newest] = entities_.span_of_updates();
    const double known =
        std::max(start_.heard_until, expr::to_number(reporter_.known_attribute(config::kHealth, "listed_at")));
    start_.was_seen |= known > 0 && oldest > known && oldest <= newest;
    readings.push_back(
        {std::string{config::kHealth}, engine::Reading::Kind::sync, {}, Attributes{}.add("listed_at", newest).take()});
  }
  reporter_.report(std::move(readings));
  reporter_.report_missing([&](std::string_view entity) { return has_device(entity); });
  forget_at_ = now_ + kForgetAfter;
  if (!repeats_.wanted.empty()) repeats_.due = now_ + repeats_.period;
  is_catching_up_ = true;
  originals_.subscribe();
  assistance_.subscribe();
  catch_up_if_settled();
}

void Session::catch_up_if_settled() {
  if (!is_catching_up_ || !assistance_.is_settled()) return;
  is_catching_up_ = false;
  batch_.flush();
  reporter_.caught_up();
  if (std::exchange(start_.was_seen, false) && start_.is_wanted)
    reporter_.submit(engine::input::Emit{config::kHubStart, {}, name_});
}

void Session::take_changes(std::vector<engine::Reading> readings) {
  for (engine::Reading& each : readings) {
    std::set<std::string> followers = entities_.groups_of(each.id);
    const std::size_t groups = followers.size();
    assistance_.follow_up(each.id, followers);
    if (each.kind == engine::Reading::Kind::sync && domain_of(each.id) == "calendar")
      assistance_.subscribe_again(each.id);
    batch_.add(std::move(each), followers, now_);
    if (followers.size() > groups) batch_.wait_for_answers(now_);
  }
}

void Session::take_event(std::int64_t id, const Value& event) {
  if (id == entity_subscription_ && id != 0) {
    // First, since rules may answer the snapshot with commands.
    const bool was_up = std::exchange(phase_, Phase::up) == Phase::up;
    return was_up ? take_changes(entities_.apply(event)) : take_snapshot(entities_.apply(event));
  }
  if (originals_.take_event(id, event) || assistance_.take_event(id, event, now_)) return;
  if (id == repeats_.subscription && id != 0) return take_repeats(event["result"]);
  const std::string type = text_of(event["event_type"]);
  const auto subscription = event_subscriptions_.find(type);
  if (subscription != event_subscriptions_.end() && subscription->second == id) {
    batch_.add_event({type, expr::freeze(event["data"]), name_});
  } else if (type.ends_with("_registry_updated") || type.starts_with("service_re")) {
    reread_at_ = std::min(reread_at_, now_ + kRereadDelay);
  }
  if (type != "core_config_updated") return;
  ask(message_of("get_config"), [this](const Value& config, const std::string& error) {
    if (error.empty()) locate(config);
  });
}

void Session::locate(const Value& config) {
  entities_.set_fahrenheit(is_text(config["unit_system"]["temperature"], "°F"));
  reporter_.locate(text_of(config["time_zone"]), config["latitude"], config["longitude"]);
}

void Session::ask_if_running() {
  ask(message_of("get_config"), [this](const Value& config, const std::string& error) {
    if (phase_ != Phase::waiting) return;
    if (!error.empty()) return reporter_.lost("it did not give its state: " + error, Cure::time);
    if (expr::to_truth(config["recovery_mode"])) return reporter_.lost("it is in recovery mode", Cure::settings);
    if (!is_text(config["state"], "RUNNING")) {
      start_.was_seen = true;
      poll_at_ = now_ + kPoll;
      return;
    }
    phase_ = Phase::listing;
    locate(config);
    entities_.begin_again();
    for (const char* event :
         {"area_registry_updated", "label_registry_updated", "device_registry_updated", "entity_registry_updated",
          "service_registered", "service_removed", "core_config_updated"}) {
      ask(std::move(message_of("subscribe_events").add("event_type", event)));
    }
    read_registries();
  });
}

/// A list that it will not give leaves entities without an area, and nothing worse.
void Session::read_registries() {
  struct Gathering {
    Registries registries;
    int left = 5;
  };
  is_reading_registries_ = true;
  const auto gathering = std::make_shared<Gathering>();
  const auto fetch = [this, gathering](const char* type, const std::function<void(const Value&)>& keep) {
    ask(message_of(type), [this, gathering, type, keep](const Value& result, const std::string& error) {
      if (phase_ == Phase::down) return;
      if (!error.empty()) reporter_.complain(type, error);
      keep(result);
      if (--gathering->left == 0) registries_read(gathering->registries);
    });
  };
  Registries& lists = gathering->registries;
  fetch("config/area_registry/list", [this, fetch, &lists, &left = gathering->left](const Value& result) {
    lists.areas = result;
    lists.floors = Value::array();
    // A floor with no area has nothing on it.
    if (std::ranges::none_of(result.items(), [](const Value& area) { return area["floor_id"].is_string(); })) return;
    if (!std::exchange(follows_floors_, true))
      ask(std::move(message_of("subscribe_events").add("event_type", "floor_registry_updated")));
    ++left;
    fetch("config/floor_registry/list", [&lists](const Value& floors) { lists.floors = floors; });
  });

  fetch("config/label_registry/list", [&lists](const Value& result) { lists.labels = result; });
  fetch("config/device_registry/list", [&lists](const Value& result) { lists.devices = result; });
  fetch("config/entity_registry/list_for_display", [&lists](const Value& result) { lists.entities = result; });
  fetch("get_services", [this](const Value& result) { catalogue_.set_services(result); });
}

Value Session::catalogue() const {
  return phase_ == Phase::up ? catalogue_.to_value(entities_.ids_in("notify"), assistance_.problems()) : Value{};
}

void Session::registries_read(const Registries& registries) {
  is_reading_registries_ = false;
  catalogue_.set_places(registries);
  reporter_.note_catalogue();
  reporter_.report(entities_.place(registries));
  // What it refused may have been waiting for a device or an integration.
  if (phase_ == Phase::up) assistance_.subscribe();
  if (entity_subscription_ != 0) return;
  subscribe_events();
  entity_subscription_ =
      ask(message_of("subscribe_entities"), [this](const Value& /*result*/, const std::string& error) {
        if (!error.empty() && phase_ != Phase::down)
          reporter_.lost("it did not list its entities: " + error, Cure::time);
      });
}

void Session::subscribe_events() {
  std::erase_if(event_subscriptions_, [&](const auto& each) {
    if (wanted_events_.contains(each.first)) return false;
    ask(std::move(message_of("unsubscribe_events").add("subscription", each.second)));
    return true;
  });
  for (const std::string& event : wanted_events_) {
    if (event_subscriptions_.contains(event)) continue;
    const auto check = [this, event](const Value& /*result*/, const std::string& error) {
      if (phase_ == Phase::down) return;
      const char* advice =
          error.find("unauthorized") == std::string::npos ? "" : "; the token must be an administrator's";
      reporter_.submit(engine::input::Alert{
          fmt::format("adapter {} {}", name_, event),
          error.empty() ? ""
                        : fmt::format("{}: cannot listen for {}: {}{}", name_, expr::in_quotes(event), error, advice)});
    };
    event_subscriptions_[event] = ask(std::move(message_of("subscribe_events").add("event_type", event)), check);
  }
}

Millis Session::on_time(Millis now) {
  if (phase_ == Phase::down) return kNever;
  now_ = now;
  const Millis ping_at = heard_at_ + timeout_;
  const Millis lost_at = ping_at + (timeout_ * 3 / 4);
  const auto is_due = [&](Millis& time) { return time <= now && std::exchange(time, kNever) != kNever; };
  if (now >= lost_at || (phase_ == Phase::logging_in && now >= ping_at)) {
    reporter_.lost(
        phase_ == Phase::logging_in ? "no answer within " + expr::format_duration(timeout_) : "it stopped answering",
        Cure::time);
    return kNever;
  }
  if (now >= ping_at && !std::exchange(has_pinged_, true)) ask(message_of("ping"));
  if (is_due(poll_at_)) ask_if_running();
  if (!is_reading_registries_ && is_due(reread_at_)) read_registries();
  if (is_due(forget_at_)) reporter_.keep_only([&](std::string_view id) { return has_device(id); });
  if (is_due(repeats_.due)) ask_for_repeats();
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) {
    const Asked asked = std::move(asked_.extract(deadlines_.extract(deadlines_.begin()).value().second).mapped());
    asked.done({}, kNoAnswer + expr::format_duration(asked.patience));
  }
  catch_up_if_settled();
  const Millis batch_at = batch_.flush_if_due(now);
  const Millis calls_at = calls_.start_due(now);
  return std::min({has_pinged_ ? lost_at : ping_at, poll_at_, is_reading_registries_ ? kNever : reread_at_, forget_at_,
                   repeats_.due, batch_at, calls_at, deadlines_.empty() ? kNever : deadlines_.begin()->first});
}

void Session::ask_for_repeats() {
  repeats_.due = now_ + repeats_.period;
  if (repeats_.subscription != 0) return;
  repeats_.asked.clear();
  std::ranges::copy_if(repeats_.wanted, std::back_inserter(repeats_.asked),
                       [&](const std::string& id) { return entities_.is_measurement(id); });
  if (repeats_.asked.empty()) return;
  Attributes message = message_of("render_template");
  message.add("template", kLastReported)
      .add("variables",
           Value::object({{"ids", Value::array(expr::Items{repeats_.asked.begin(), repeats_.asked.end()})}}));
  repeats_.subscription = ask(std::move(message), [this](const Value& /*result*/, const std::string& error) {
    if (error.empty() || phase_ == Phase::down) return;
    repeats_.subscription = 0;
    reporter_.complain("sensors that repeat their value", error);
  });
}

void Session::take_repeats(const Value& times) {
  ask(std::move(message_of("unsubscribe_events").add("subscription", std::exchange(repeats_.subscription, 0))));
  if (times.items().size() != repeats_.asked.size() + 1) return;
  const auto seconds = [&](std::size_t at) { return expr::to_number(number_of(times.items()[at])); };
  const double since = seconds(0) - (2.0 * static_cast<double>(repeats_.period) / kSecond);
  for (std::size_t at = 0; at < repeats_.asked.size(); ++at) {
    if (auto reading = entities_.repeat(repeats_.asked[at], seconds(at + 1), since))
      batch_.add(std::move(*reading), {}, now_);
  }
}

}  // namespace lamplighter::adapters::hass
