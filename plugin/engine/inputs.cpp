#include "engine/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/changes.hpp"
#include "engine/commands.hpp"
#include "engine/devices.hpp"
#include "engine/entity_view.hpp"
#include "engine/judge.hpp"
#include "engine/runs.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::engine {
namespace {

using Status = Verdict::Status;

Verdict not_found(const char* what, const std::string& name) {
  return {Status::not_found, std::string{"there is no "} + what + ' ' + expr::in_quotes(name)};
}

AdapterId adapter_named(const Core& core, const std::string& name) {
  const std::vector<config::Adapter>& adapters = core.house->adapters;
  const auto found = std::ranges::find(adapters, name, &config::Adapter::name);
  return found == adapters.end() ? kNone : static_cast<AdapterId>(found - adapters.begin());
}

/// The entity with a name, or the members of a bank or group.
std::optional<std::vector<EntityId>> entities_named(const Core& core, const std::string& name) {
  if (const EntityId entity = core.find_entity(name); entity != kNone) return std::vector{entity};
  const VariableId list = id_in(core.house->variable_ids, name);
  if (list == kNone || !core.house->variables[list].is_entity_list()) return std::nullopt;
  std::vector<EntityId> members;
  for (const Value& member : core.members_of(list)) members.push_back(member.as_entity());
  return members;
}

Verdict write_from_outside(Core& core, std::vector<Write> writes) {
  for (const Write& each : writes) {
    const bool is_entity = each.entity != kNone;
    if (is_entity ? core.spec(each.entity).is_read_only : core.house->variables[each.variable].is_read_only)
      return {Status::invalid, (is_entity ? core.name_of(each.entity) : core.house->variables[each.variable].name) +
                                   ": only rules may write it"};
  }
  return write(core, std::move(writes), {.by = Actor::outside}).verdict;
}

Verdict take(Core& /*core*/, const input::Tick& /*tick*/) { return {}; }

Verdict take(Core& core, const input::Write& given) {
  std::vector<Write> writes;
  for (const auto& [name, value] : given.values) {
    for (Write& each : writes_for(core, name, value)) writes.push_back(std::move(each));
  }
  return write_from_outside(core, std::move(writes));
}

Verdict take(Core& core, const input::Perform& perform) {
  const auto entities = entities_named(core, perform.entity);
  if (!entities) return not_found("entity", perform.entity);
  std::vector<Write> writes;
  if (perform.action == "set" && !entities->empty()) {
    spread_value(*entities, action_setting(core, entities->front(), perform.action, perform.arguments), writes);
  } else {
    for (const EntityId entity : *entities)
      writes.push_back({.entity = entity, .value = action_setting(core, entity, perform.action, perform.arguments)});
  }
  return write_from_outside(core, std::move(writes));
}

Verdict take(Core& core, const input::Report& report) {
  for (const Reading& reading : report.readings) take_reading(core, reading);
  const auto is_echo = [](const Occurrence& each) {
    return each.kind != Occurrence::Kind::entity || each.by == Actor::rule;
  };
  core.latest_actor = std::ranges::all_of(core.agenda.occurrences, is_echo) ? Actor::rule : Actor::outside;
  core.latest_is_quiet =
      std::ranges::all_of(report.readings, [](const Reading& each) { return each.kind == Reading::Kind::retained; });
  return {};
}

Verdict take(Core& core, const input::Link& link) {
  const AdapterId adapter = adapter_named(core, link.adapter);
  if (adapter == kNone) return not_found("adapter", link.adapter);
  const std::string health = link.adapter + '>' + std::string{config::kHealth};
  const bool shows_health = core.house->adapters[adapter].shows_health;
  if (shows_health) {
    const Value problem = link.problem.empty() ? Value{} : Value{core.house->unloggable.redact(link.problem)};
    take_reading(core,
                 {health, Reading::Kind::sync, link.up,
                  expr::freeze(Value::object(
                      {{"name", link.adapter}, {"class", "connection"}, {"read_only", true}, {"problem", problem}}))});
  }
  // Until an adapter has first caught up, the saved values stand.
  if (!link.up && core.awaited[adapter]) return {};
  core.awaited[adapter] = false;
  const Because because{core, trace_link(core, {}, [&] {
                          return link.up ? link.adapter + " connected, and did not have it"
                                         : "the connection to " + link.adapter + " was lost";
                        })};
  for (EntityId entity = 0; entity < core.state.entities.size(); ++entity) {
    const EntityState& device = core.state.entities[entity];
    if (device.adapter != adapter || (link.up && !core.unheard[entity]) || (shows_health && device.id == health))
      continue;
    if (link.up && shows_health && entity < core.house->entities.size() && core.facts(entity).value.is_unknown()) {
      core.log(Severity::warning, fmt::format("{} has no device {}; `lamplighter check --online` suggests one",
                                              link.adapter, expr::in_quotes(core.spec(entity).native_id())));
    }
    make_unavailable(core, entity);
  }
  return {};
}

Verdict take(Core& core, const input::Emit& emit) {
  const AdapterId adapter = adapter_named(core, emit.adapter);
  if (adapter == kNone && !emit.adapter.empty()) return not_found("adapter", emit.adapter);
  core.occur({.kind = Occurrence::Kind::named, .subject = adapter, .data = emit.data, .name = emit.name});
  return {};
}

Verdict take(Core& core, const input::Message& message) {
  const AdapterId adapter = adapter_named(core, message.adapter);
  if (adapter == kNone) return not_found("adapter", message.adapter);
  core.occur({.kind = Occurrence::Kind::message,
              .subject = adapter,
              .quiet = message.retained,
              .data = parse_payload(message.payload),
              .name = message.topic});
  return {};
}

Verdict take(Core& core, const input::Request& request) {
  core.open_request = request.id;
  core.occur({.kind = Occurrence::Kind::request,
              .data = request.details,
              .name = expr::to_text(request.details["path"]),
              .ticket = request.id});
  return {};
}

Verdict take(Core& core, const input::Hangup& hangup) {
  core.occur({.kind = Occurrence::Kind::hangup, .ticket = hangup.request});
  return {};
}

Verdict take(Core& core, const input::Result& result) {
  const std::string error =
      result.ok || !result.error.empty() ? core.house->unloggable.redact(result.error) : "it failed";
  core.occur({.kind = Occurrence::Kind::result,
              .data = make_result(result.value, result.ok ? "" : error),
              .ticket = result.ticket});
  return {};
}

Verdict take(Core& core, const input::Control& control) {
  const RuleId rule = id_in(core.house->rule_ids, control.rule);
  if (rule == kNone) return not_found("rule", control.rule);
  // Whoever disables a rule in the middle of its delay does not mean its heater to stay on. One that is merely set is
  // often disabled just so that its lamp does.
  for (const InstanceId each : core.instances_of[rule]) {
    if (control.order == config::action::Control::Order::disable && !core.state.instances[each].runs.empty())
      abandon_temporary_changes(core, each);
  }
  return control_rule(core, rule, control.order);
}

Verdict take(Core& core, const input::Failure& failure) {
  if (const EntityId entity = core.find_entity(failure.id); entity != kNone)
    give_up_command(core, entity, failure.setting, failure.reason);
  return {};
}

Verdict take(Core& core, const input::Alert& alert) {
  if (alert.message.empty()) {
    core.clear_alert(alert.key);
  } else {
    core.alert(alert.key, alert.message);
  }
  return {};
}

}  // namespace

std::vector<Write> writes_for(const Core& core, const std::string& name, const Value& value) {
  const VariableId variable = id_in(core.house->variable_ids, name);
  if (variable != kNone && core.house->variables[variable].is_value()) return {{.variable = variable, .value = value}};
  const auto entities = entities_named(core, name);
  if (!entities) throw expr::Error{not_found("entity or variable", name).reason};
  std::vector<Write> writes;
  spread_value(*entities, value, writes);
  return writes;
}

void apply_input(Core& core, const Input& input) {
  try {
    core.outcome.verdict = std::visit([&](const auto& given) { return take(core, given); }, input);
  } catch (const expr::Error& error) {
    core.outcome.verdict = {Status::invalid, error.what()};
  }
}

}  // namespace lamplighter::engine
