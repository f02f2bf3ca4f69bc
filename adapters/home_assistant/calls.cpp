// Commands, calls and notifications, as service calls.

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "adapters/home_assistant/session.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::hass {
namespace {

constexpr std::size_t kMostAsked = 10'000;
constexpr Millis kWaitForEarlier = 2 * expr::kSecond;
/// A setpoint means something else until the mode before it has been set.
constexpr Millis kWaitForFirstPart = 10 * expr::kSecond;
/// A rule waits for its `call`, and a service that hangs must not stop it for good. A script may take any time.
constexpr Millis kCallTime = 5 * expr::kMinute;

}  // namespace

void Session::call(ServiceCall service, const Value& entities, const std::string& commanded, Millis patience,
                   OnResult done, std::shared_ptr<const bool> is_cancelled) {
  if (asked_.size() + calls_.size() >= kMostAsked) return done({}, "10,000 calls are waiting for it already");
  const auto start = [this, service = std::move(service), entities, commanded, done = std::move(done),
                      is_cancelled = std::move(is_cancelled)](std::uint64_t turn) {
    if (is_cancelled && *is_cancelled) return calls_.end(turn);
    call_now(service, entities, commanded, [this, turn, done](const Value& result, const std::string& error) {
      calls_.end(turn);
      done(result, error);
    });
  };
  calls_.add({commanded, patience, start});
  calls_.start_due(now_);
}

void Session::call_now(const ServiceCall& service, const Value& entities, const std::string& commanded,
                       const OnResult& done) {
  if (phase_ != Phase::up) return done({}, "the connection was lost before it was sent");
  Attributes message = message_of("call_service");
  message.add("domain", service.domain)
      .add("service", service.service)
      .add("service_data", commanded.empty() ? service.data : completed(service, entities_.raw(commanded)));
  message.add("target", Attributes{service.target}.add("entity_id", entities).take());
  if (catalogue_.answers(service.domain + '.' + service.service)) message.add("return_response", true);
  const bool runs_actions = service.domain == "script" || service.domain == "automation";
  std::vector<std::string> targets;
  for (const Value* given : {&entities, &service.data["entity_id"]}) {
    for (const Value& id : given->is_string() ? expr::Items{*given} : given->items()) targets.push_back(text_of(id));
  }
  const auto stands_for_others = [&](const std::string& id) {
    const std::string_view domain = domain_of(id);
    return !entities_.has(id) || !members_of(entities_.raw(id)).empty() || is_pressed_domain(domain) ||
           domain == "script" || domain == "automation" || domain == "tts";
  };
  const bool has_side_effects =
      targets.empty() || !service.target.is_null() || std::ranges::any_of(targets, stands_for_others);
  const std::int64_t request = last_id_ + 1;
  contexts_.begin_request(request, {commanded, std::move(targets), has_side_effects && service.domain != "notify"});
  const auto answer = [this, request, done](const Value& result, const std::string& error) {
    contexts_.end_request(request, result["context"]);
    done(result, error);
  };
  ask(std::move(message), answer, !commanded.empty() ? kAnswerTime : runs_actions ? engine::kNever : kCallTime);
}

void Session::command(const std::string& id, const Value& setting, Millis now) {
  if (phase_ != Phase::up) return;
  now_ = now;
  std::vector<ServiceCall> services;
  try {
    services = calls_for(id, entities_.raw(id), setting);
  } catch (const expr::Error& error) {
    return reporter_.give_up(id, setting, error.what());
  }
  if (expr::to_truth(setting["stop"])) calls_.drop_waiting(id);
  const auto has_failed = std::make_shared<bool>(false);
  for (std::size_t at = 0; at < services.size(); ++at) {
    const auto done = [this, id, setting, has_failed, is_last = at + 1 == services.size()](const Value& /*result*/,
                                                                                           const std::string& error) {
      const bool is_press = is_pressed_domain(domain_of(id));
      // The engine has its own time-out, and may have had its echo.
      if (phase_ != Phase::up || *has_failed || (error.starts_with(kNoAnswer) && !is_press)) return;
      *has_failed = !error.empty();
      if (*has_failed) return reporter_.give_up(id, setting, error);
      if (!is_last || !reporter_.awaits(id)) return;
      if (domain_of(id) == "timer" && is_text(setting["state"], "paused") && entities_.has_state(id, "idle"))
        return reporter_.give_up(id, setting, "it is not running");
      // What leaves an entity as it was has no echo.
      reporter_.report({{.id = id,
                         .kind = engine::Reading::Kind::sync,
                         .is_result = is_moment_domain(domain_of(id)),
                         .answered = setting}});
    };
    const Millis patience = at > 0 ? kWaitForFirstPart : expr::to_truth(setting["stop"]) ? 0 : kWaitForEarlier;
    call(std::move(services[at]), id, id, patience, done, has_failed);
  }
}

void Session::send(const engine::Outgoing& outgoing, const Adapter::OnSent& done, Millis now) {
  now_ = now;
  const Value& fields = outgoing.fields;
  const auto answer = [done](const Value& result, const std::string& error) {
    done(expr::freeze(result["response"]), error);
  };
  if (outgoing.kind != engine::Outgoing::Kind::call && outgoing.kind != engine::Outgoing::Kind::notify) {
    const auto start = [this, outgoing, done](std::uint64_t turn) {
      calls_.end(turn);
      if (phase_ != Phase::up) return done({}, "the connection was lost before it was sent");
      if (outgoing.kind == engine::Outgoing::Kind::ask)
        return assistance_.answer(outgoing.fields, [this, done](const Value& value, const std::string& error) {
          batch_.flush();
          done(value, error);
        });
      if (outgoing.kind == engine::Outgoing::Kind::hub_action) return carry_out(outgoing.fields, done);
      ask(std::move(message_of("fire_event")
                        .add("event_type", outgoing.fields["event"])
                        .add("event_data", outgoing.fields["data"])),
          [done](const Value& /*result*/, const std::string& error) { done({}, error); });
    };
    if (asked_.size() + calls_.size() >= kMostAsked) return done({}, "10,000 calls are waiting for it already");
    calls_.add({{}, kWaitForEarlier, start});
    calls_.start_due(now_);
    return;
  }
  if (outgoing.kind == engine::Outgoing::Kind::call) return call_service(fields, outgoing.may_skip_devices, answer);
  const std::string to = text_of(fields["to"]);
  const std::string entity = to.starts_with("notify.") ? to : "notify." + to;
  Attributes data;
  data.add("message", fields["message"]).add("title", fields["title"]);
  if (entities_.has(entity)) return call({"notify", "send_message", data.take()}, entity, {}, 0, answer);
  call({"notify", entity.substr(entity.find('.') + 1), data.add("data", fields["data"]).take()}, {}, {}, 0, answer);
}

void Session::carry_out(const Value& fields, const OnResult& done) {
  const std::int64_t request = last_id_ + 1;
  contexts_.begin_request(request, {.has_side_effects = true});
  Attributes message = message_of("execute_script");
  message.add("sequence", Value::array({fields["hub_action"]})).add("variables", fields["variables"]);
  const auto answer = [this, request, done](const Value& result, const std::string& error) {
    contexts_.end_request(request, result["context"]);
    done(expr::freeze(result["response"]), error);
  };
  ask(std::move(message), answer, kCallTime);
}

/// The hub would skip an entity that it does not have or cannot reach, and report success.
void Session::call_service(const Value& fields, bool may_skip, const OnResult& done) {
  const std::string service = text_of(fields["service"]);
  const std::size_t dot = service.find('.');
  if (dot == std::string::npos) return done({}, expr::in_quotes(service) + " is not a service like light.turn_on");
  expr::Items targets = fields["entity"].items();
  for (const Value& id : targets) {
    if (!may_skip && !entities_.has(id.as_text()))
      return done({}, fmt::format("{} has no entity {}", name_, expr::describe(id)));
  }
  const Value& in_data = fields["data"]["entity_id"];
  for (const Value& id : in_data.is_string() ? expr::Items{in_data} : in_data.items()) targets.push_back(id);
  std::string skipped;
  for (const Value& id : targets) {
    // The other services that take an entity, such as those that reload it or write its logbook, need no device.
    const bool needs_device =
        domain_of(text_of(id)) == service.substr(0, dot) || service.starts_with("homeassistant.t");
    if (needs_device && !may_skip && entities_.has_state(text_of(id), "unavailable"))
      skipped = text_of(id) + " is unavailable";
  }
  Value target;
  try {
    target = catalogue_.target_of(fields);
  } catch (const expr::Error& error) {
    return done({}, error.what());
  }
  call({service.substr(0, dot), service.substr(dot + 1), fields["data"], target}, fields["entity"], {}, kWaitForEarlier,
       [done, skipped](const Value& result, const std::string& error) {
         done(result, error.empty() ? skipped : error);
       });
}

}  // namespace lamplighter::adapters::hass
