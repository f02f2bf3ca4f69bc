#include "engine/rules/send_actions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::engine {
namespace {

using expr::Error;
using SendKind = config::action::Send::Kind;

const config::Shape& shape_of(SendKind kind) {
  return *std::ranges::find(config::action_shapes(), config::name_of(kind), &config::Shape::name);
}

std::string text_of(const Value& value) { return value.is_null() ? "" : expr::to_text(value); }

bool has_control_character(std::string_view text) { return std::ranges::any_of(text, expr::is_control); }

void check_publish(const Value& fields) {
  const std::string_view topic = fields["topic"].as_text();
  if (topic.empty() || topic.size() > UINT16_MAX || topic.find_first_of("+#") != std::string_view::npos ||
      has_control_character(topic)) {
    throw Error{expr::in_quotes(topic) + " is not a topic to publish on"};
  }
}

Severity severity_named(const Value& level) {
  const std::vector<std::string_view> names = config::words_of("debug info warning error");
  return level.is_null() ? Severity::info
                         : static_cast<Severity>(std::ranges::find(names, level.as_text()) - names.begin());
}

/// Sets `adapter` if the action leaves it to its devices.
Value typed_fields(Evaluation& evaluation, const config::action::Send& send, AdapterId& adapter) {
  const Entities& entities = evaluation.in.entities;
  const Value given = evaluation.field(send.fields);
  Value fields = Value::object();
  for (const config::Key& key : shape_of(send.kind).keys) {
    const Value* raw = given.as_object().find(key.name);
    if (raw == nullptr) continue;
    if (key.is == config::Is::targets) {
      std::vector<EntityId> targets;
      evaluation.collect_entities(*raw, targets);
      expr::Items ids;
      for (const EntityId entity : targets) {
        const EntityState& device = entities[entity];
        if (adapter == kNone) adapter = device.adapter;
        if (device.adapter == kNone || device.adapter != adapter)
          throw Error{entities.name_of(entity) + " is not on the hub that is called"};
        ids.emplace_back(config::split_id(device.id).native);
      }
      if (ids.empty()) throw Error{"there is no device to call it on"};
      fields.as_object().set(key.name, Value::array(std::move(ids)));
    } else if (const Value value = evaluation.settled(*raw); key.name == "message" || key.name == "reason") {
      fields.as_object().set(key.name, text_of(value));
    } else if (value.is_unknown() && key.name != "data" && send.kind != SendKind::respond) {
      throw Error{fmt::format("the {} is unknown", key.name)};
    } else if (!value.is_null() || key.required) {
      fields.as_object().set(key.name, config::to_key_type(key.is, key.detail, value));
      config::check_range(key.name, fields[key.name]);
    }
  }
  // With no target at all, many a service acts on everything.
  const auto is_target = [&](std::string_view key) { return given.as_object().find(key) != nullptr; };
  const auto names_any = [&](std::string_view key) { return !fields[key].items().empty(); };
  if (send.kind == SendKind::call && std::ranges::any_of(config::kHubTargets, is_target) &&
      std::ranges::none_of(config::kHubTargets, names_any) && !names_any("entity"))
    throw Error{"there is no area, floor, label or device to call it on"};
  return expr::freeze(std::move(fields));
}

/// Ends the action if it is guarded and this step is not live, or if it has perished. Returns whether it did.
bool is_held_back(Runner& runner, SendKind kind, AdapterId adapter, const Value& fields) {
  const Evaluator& in = runner.in;
  const config::Action& action = runner.action();
  const std::string& rule = runner.rule().name;
  std::string reason;
  if (in.step.origin() != Origin::live &&
      (action.delivery == Delivery::guarded || (action.delivery == Delivery::unstated && kind == SendKind::call &&
                                                is_guarded_call(in.entities, adapter, fields)))) {
    reason = in.alerts.hold_back(rule, fmt::format("the `{}` of {}", config::name_of(kind), rule));
    runner.uses.tracer.fault(action.place, rule, reason);
  } else if (action.delivery == Delivery::perishable && runner.active.is_overdue) {
    reason = fmt::format("the `{}` was dropped: an outage has made it late", config::name_of(kind));
    if (!action.is_checked()) in.alerts.fault(action.place, rule, reason);
  }
  if (!reason.empty()) action.is_checked() ? runner.finish({}, reason) : runner.next();
  return !reason.empty();
}

/// Returns its ticket, or 0 if nothing waits for it.
std::uint64_t send_out(Runner& runner, SendKind kind, AdapterId adapter, const Value& fields) {
  Tracer& tracer = runner.uses.tracer;
  const Place place = runner.action().place;
  if (kind == SendKind::publish) check_publish(fields);
  // A question changes nothing, and the run cannot go on without its answer.
  if (kind != SendKind::ask && runner.withhold(config::name_of(kind), fields)) return 0;
  if (kind == SendKind::call) runner.uses.commands.expect_work_of_call(adapter, fields);
  // What follows a call may depend on it. But a write can be refused only before any wait.
  const bool is_awaited = (kind == SendKind::call || kind == SendKind::hub_action) &&
                          !(runner.rule().can_refuse && runner.active.write != 0);
  const std::uint64_t ticket = is_awaited ? runner.in.counters.next() : runner.ticket();
  if (is_awaited) runner.cursor().began = runner.in.clock.now();
  if (kind == SendKind::notify) runner.in.alerts.post_message(text_of(fields["message"]));
  const NoteId note =
      tracer.is_on() ? tracer.rule(tracer.author_of(runner.active.instance, place),
                                   kind == SendKind::call ? RuleEvent::called : RuleEvent::sent, tracer.cause(), {},
                                   kind == SendKind::call ? fields["service"].as_text() : config::name_of(kind))
                     : kNone;
  if (kind == SendKind::call && note != kNone)
    tracer.called(note, targets_of_call(runner.in.entities, adapter, fields));
  runner.in.step.emit(Outgoing{kind, ticket, adapter, fields, place, note, runner.rule().stops_on_failure});
  return ticket;
}

}  // namespace

void perform(Runner& runner, const config::action::Send& send) {
  const Evaluator& in = runner.in;
  AdapterId adapter = send.adapter;
  const Value fields = typed_fields(runner.evaluation, send, adapter);
  if (is_held_back(runner, send.kind, adapter, fields)) return;
  std::uint64_t ticket = 0;
  switch (send.kind) {
    case SendKind::emit:
      if (adapter != kNone) {
        ticket = send_out(runner, send.kind, adapter, fields);
        break;
      }
      runner.uses.publisher.publish(
          {.kind = Occurrence::Kind::named,
           .by = Actor::rule,
           .is_from_shadow = in.shadow.isolates(runner.active.instance) && runner.withhold("emit", fields),
           .data = fields["data"],
           .name = text_of(fields["event"])});
      break;
    case SendKind::log:
      in.step.log(severity_named(fields["level"]), runner.rule().name + ": " + text_of(fields["message"]));
      break;
    case SendKind::refuse: runner.refuse(text_of(fields["reason"])); break;
    case SendKind::respond:
      if (runner.withhold("respond", fields)) break;
      if (has_control_character(text_of(fields["content_type"]))) throw Error{"a content type is one line of text"};
      respond(in.step, in.scheduler, runner.run.firing,
              fields["status"].is_null() ? 200 : static_cast<int>(fields["status"].as_number()), fields["body"],
              text_of(fields["content_type"]));
      break;
    case SendKind::notify:
    case SendKind::publish:
    case SendKind::http:
    case SendKind::exec:
    case SendKind::ask:
    case SendKind::hub_action:
    case SendKind::call: ticket = send_out(runner, send.kind, adapter, fields); break;
  }
  if (runner.active.write != 0 && (send.kind == SendKind::log || send.kind == SendKind::notify))
    runner.active.messages.push_back(in.step.outcome().effects.back());
  if (ticket == 0 && runner.action().is_checked()) return runner.finish({}, "");
  ticket != 0 ? runner.await(ticket, 1) : runner.next();
}

}  // namespace lamplighter::engine
