#include <fmt/core.h>

#include <algorithm>

#include "engine/delivery.hpp"
#include "engine/runner.hpp"
#include "engine/trace.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/unicode.hpp"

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

}  // namespace

void respond(Core& core, Firing& firing, int status, const Value& body, std::string content_type) {
  if (content_type.empty() && !body.is_null())
    content_type = body.is_string() ? "text/plain; charset=utf-8" : "application/json";
  std::string text = body.is_null() || body.is_string() ? text_of(body) : expr::to_json(body);
  core.request_holders.erase(firing.request);
  core.outcome.effects.emplace_back(
      Response{std::exchange(firing.request, 0), status, std::move(content_type), std::move(text)});
}

Value Runner::typed_fields(const config::action::Send& send, AdapterId& adapter) {
  const Value given = evaluation_.field(send.fields);
  Value fields = Value::object();
  for (const config::Key& key : shape_of(send.kind).keys) {
    const Value* raw = given.as_object().find(key.name);
    if (raw == nullptr) continue;
    if (key.is == config::Is::targets) {
      std::vector<EntityId> entities;
      evaluation_.collect_entities(*raw, entities);
      expr::Items ids;
      for (const EntityId entity : entities) {
        const EntityState& device = core_.state.entities[entity];
        if (adapter == kNone) adapter = device.adapter;
        if (device.adapter == kNone || device.adapter != adapter)
          throw Error{core_.name_of(entity) + " is not on the hub that is called"};
        ids.emplace_back(config::split_id(device.id).native);
      }
      if (ids.empty()) throw Error{"there is no device to call it on"};
      fields.as_object().set(key.name, Value::array(std::move(ids)));
    } else if (const Value value = evaluation_.settled(*raw); key.name == "message" || key.name == "reason") {
      fields.as_object().set(key.name, text_of(value));
    } else if (value.is_unknown() && key.name != "data" && send.kind != SendKind::respond) {
      throw Error{fmt::format("the {} is unknown", key.name)};
    } else if (!value.is_null() || key.required) {
      fields.as_object().set(key.name, config::to_key_type(key.is, key.detail, value));
      config::check_range(key.name, fields[key.name]);
    }
  }
  return expr::freeze(std::move(fields));
}

void Runner::refuse(const std::string& reason) {
  ActiveRun& active = core_.active.back();
  active.stopping = true;
  if (run_.firing.request != 0) {
    respond(core_, run_.firing, 400, Value::object({{"error", reason}}));
    return;
  }
  if (active.write == 0)
    throw Error{"there is no write to refuse (" + reason + ')', 0, "a write can be refused only before any wait"};
  core_.refusal = Refusal{active.write, reason, std::move(active.messages), core_.replays >= core_.limits.refusals};
}

void Runner::perform(const config::action::Send& send) {
  AdapterId adapter = send.adapter;
  const Value fields = typed_fields(send, adapter);
  const Delivery delivery = action().delivery;
  if (core_.origin != Origin::live &&
      (delivery == Delivery::guarded ||
       (delivery == Delivery::unstated && send.kind == SendKind::call && is_guarded_call(core_, adapter, fields)))) {
    const std::string& rule = core_.rule_of(instance_).name;
    const std::string reason = hold_back(core_, rule, fmt::format("the `{}` of {}", config::name_of(send.kind), rule));
    trace_fault(core_, action().place, rule, reason);
    return action().is_checked() ? finish({}, reason) : next();
  }
  if (delivery == Delivery::perishable && core_.active.back().is_overdue) {
    const std::string reason =
        fmt::format("the `{}` was dropped: an outage has made it late", config::name_of(send.kind));
    if (action().is_checked()) return finish({}, reason);
    core_.fault(action().place, core_.rule_of(instance_).name, reason);
    return next();
  }
  std::uint64_t awaited = 0;
  if (send.kind == SendKind::emit) {
    core_.occur(
        {.kind = Occurrence::Kind::named, .by = Actor::rule, .data = fields["data"], .name = text_of(fields["event"])});
  } else if (send.kind == SendKind::log) {
    core_.log(severity_named(fields["level"]), core_.rule_of(instance_).name + ": " + text_of(fields["message"]));
  } else if (send.kind == SendKind::refuse) {
    refuse(text_of(fields["reason"]));
  } else if (send.kind == SendKind::respond) {
    const double status = fields["status"].is_null() ? 200 : fields["status"].as_number();
    if (has_control_character(text_of(fields["content_type"]))) throw Error{"a content type is one line of text"};
    if (run_.firing.request != 0)
      respond(core_, run_.firing, static_cast<int>(status), fields["body"], text_of(fields["content_type"]));
  } else {
    if (send.kind == SendKind::publish) check_publish(fields);
    if (send.kind == SendKind::call) expect_work_of_call(core_, adapter, fields);
    awaited = ticket();
    if (send.kind == SendKind::notify) core_.post_message(text_of(fields["message"]));
    NoteId note = kNone;
    if (core_.is_tracing) {
      Speaker speaker = speaker_of(core_, instance_);
      speaker.place = action().place;
      note = trace_finding(core_, speaker, Note::Kind::commanded,
                           fmt::format("sent its `{}`", config::name_of(send.kind)), {}, core_.cause);
    }
    core_.outcome.effects.emplace_back(Outgoing{send.kind, awaited, adapter, fields, action().place, note});
  }
  if (core_.active.back().write != 0 && (send.kind == SendKind::log || send.kind == SendKind::notify)) {
    std::vector<Effect>& kept = core_.active.back().messages;
    kept.push_back(core_.outcome.effects.back());
  }
  if (awaited != 0) {
    await(awaited, 1);
  } else {
    next();
  }
}

}  // namespace lamplighter::engine
