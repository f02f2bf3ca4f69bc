#include "engine/rules/inputs.hpp"

#include <algorithm>

#include "engine/devices/entity_actions.hpp"
#include "expr/text/unicode.hpp"
#include "model/topics.hpp"

namespace lamplighter::engine {
namespace {

Verdict not_found(const char* what, const std::string& name) {
  return {Verdict::Status::not_found, std::string{"there is no "} + what + ' ' + expr::in_quotes(name)};
}

}  // namespace

void Inputs::apply(const Input& input) {
  try {
    step_.outcome().verdict = std::visit(
        [this](const auto& given) {
          if constexpr (requires { given.who; }) tracer_.set_who(given.who);
          return this->take(given);
        },
        input);
  } catch (const expr::Error& error) {
    step_.outcome().verdict = {Verdict::Status::invalid, error.what()};
  }
}

void Inputs::preset(const std::string& name, const Value& value) {
  std::vector<Write> writes;
  add_writes(name, value, writes);
  if (const Verdict verdict = pipeline_.normalise(writes); !verdict.ok()) throw expr::Error{verdict.reason};
  for (const Write& write : writes) {
    if (write.entity == kNone) {
      variables_.preset(write.variable, write.value);
    } else if (entities_.spec(write.entity).is_virtual()) {
      entities_.preset(write.entity, write.value);
    } else {
      throw expr::Error{entities_.name_of(write.entity) + " is a device; give its state by its own name"};
    }
  }
}

std::optional<std::vector<EntityId>> Inputs::entities_named(const std::string& name) const {
  if (const EntityId entity = entities_.find(name); entity != kNone) return std::vector{entity};
  const VariableId list = id_in(house_.variable_ids, name);
  if (list == kNone || !house_.variables[list].is_entity_list()) return std::nullopt;
  std::vector<EntityId> members;
  for (const Value& member : variables_.members_of(list)) members.push_back(member.as_entity());
  return members;
}

void Inputs::add_writes(const std::string& name, const Value& value, std::vector<Write>& writes) const {
  const VariableId variable = id_in(house_.variable_ids, name);
  if (variable != kNone && house_.variables[variable].is_value())
    return writes.push_back({.variable = variable, .value = value});
  const auto entities = entities_named(name);
  if (!entities) throw expr::Error{not_found("entity or variable", name).reason};
  spread_value(*entities, value, writes);
}

Verdict Inputs::write_from_outside(std::vector<Write> writes) {
  for (Write& each : writes) {
    const bool is_entity = each.entity != kNone;
    // A query or a message has nothing but text.
    if (const config::Variable* variable = is_entity ? nullptr : &house_.variables[each.variable];
        variable != nullptr && each.value.is_string()) {
      try {
        each.value = config::to_variable(variable->plain_type, each.value);
      } catch (const expr::Error& error) {
        return {Verdict::Status::invalid, variable->name + ": " + error.what()};
      }
    }
    if (is_entity ? entities_.spec(each.entity).is_read_only : house_.variables[each.variable].is_read_only)
      return {Verdict::Status::invalid,
              (is_entity ? entities_.name_of(each.entity) : house_.variables[each.variable].name) +
                  ": only rules may write it"};
  }
  return pipeline_.write(std::move(writes), {.by = Actor::person}).verdict;
}

Verdict Inputs::take(const input::Write& write) {
  std::vector<Write> writes;
  for (const auto& [name, value] : write.values) add_writes(name, value, writes);
  return write_from_outside(std::move(writes));
}

Verdict Inputs::take(const input::Perform& perform) {
  const auto entities = entities_named(perform.entity);
  if (!entities) return not_found("entity", perform.entity);
  const auto setting_for = [&](EntityId entity) {
    return action_setting(entities_, commands_, entity, perform.action, perform.arguments);
  };
  std::vector<Write> writes;
  if (perform.action == "set" && !entities->empty()) {
    spread_value(*entities, setting_for(entities->front()), writes);
  } else {
    for (const EntityId entity : *entities) writes.push_back({.entity = entity, .value = setting_for(entity)});
  }
  return write_from_outside(std::move(writes));
}

Verdict Inputs::take(const input::Report& report) {
  for (const Reading& reading : report.readings) reports_.take(reading);
  Actor by = Actor::rule;
  for (const Occurrence& each : scheduler_.upcoming()) {
    if (each.kind == Occurrence::Kind::entity && each.by != Actor::rule && by != Actor::person) by = each.by;
  }
  const auto is_retained = [](const Reading& each) { return each.kind == Reading::Kind::retained; };
  step_.set_source({by, std::ranges::all_of(report.readings, is_retained)});
  return {};
}

Verdict Inputs::take(const input::Link& link) {
  const AdapterId adapter = house_.adapter_named(link.adapter);
  if (adapter == kNone) return not_found("adapter", link.adapter);
  reports_.link(adapter, link.up, link.problem);
  return {};
}

Verdict Inputs::take(const input::Emit& emit) {
  const AdapterId adapter = house_.adapter_named(emit.adapter);
  if (adapter == kNone && !emit.adapter.empty()) return not_found("adapter", emit.adapter);
  // After a power cut, the hub's start is as little a reason to unlock as our own.
  if (adapter != kNone && emit.name == config::kHubStart) step_.stem_from(Origin::load);
  publisher_.publish({.kind = Occurrence::Kind::named, .subject = adapter, .data = emit.data, .name = emit.name});
  return {};
}

Verdict Inputs::take(const input::Message& message) {
  const AdapterId adapter = house_.adapter_named(message.adapter);
  if (adapter == kNone) return not_found("adapter", message.adapter);
  publisher_.publish({.kind = Occurrence::Kind::message,
                      .subject = adapter,
                      .quiet = message.retained,
                      .data = config::parse_payload(message.payload),
                      .name = message.topic});
  return {};
}

Verdict Inputs::take(const input::Request& request) {
  if (request.id != 0) step_.open_request();
  publisher_.publish({.kind = Occurrence::Kind::request,
                      .data = request.details,
                      .name = expr::to_text(request.details["path"]),
                      .ticket = request.id});
  return {};
}

Verdict Inputs::take(const input::Hangup& hangup) {
  publisher_.publish({.kind = Occurrence::Kind::hangup, .ticket = hangup.request});
  return {};
}

Verdict Inputs::take(const input::Result& result) {
  const std::string error = result.ok              ? ""
                            : result.error.empty() ? "it failed"
                                                   : house_.unloggable.redact(result.error);
  // The run that would have told of it has been stopped.
  if (!error.empty() && result.ticket != 0 && scheduler_.tickets().of(result.ticket) == kNone)
    alerts_.warn("effect", "something that a rule had sent failed after its run had moved on: " + error);
  publisher_.publish(
      {.kind = Occurrence::Kind::result, .data = make_result(result.value, error), .ticket = result.ticket});
  return {};
}

Verdict Inputs::take(const input::Control& control) {
  const RuleId rule = id_in(house_.rule_ids, control.rule);
  if (rule == kNone) return not_found("rule", control.rule);
  if (control.order == config::action::Control::Order::take_over) return handovers_.take_over(rule);
  if (control.order == config::action::Control::Order::hand_back) return handovers_.hand_back(rule);
  // Whoever disables a rule in the middle of its delay does not mean its heater to stay on. One that is merely set is
  // often disabled just so that its lamp does.
  for (const InstanceId each : instances_.of(rule)) {
    if (control.order == config::action::Control::Order::disable && !runs_[each].runs.empty())
      changes_.abandon_temporary(each);
  }
  return runs_.control(rule, control.order);
}

Verdict Inputs::take(const input::Failure& failure) {
  if (const EntityId entity = entities_.find(failure.id); entity != kNone)
    commands_.give_up(entity, failure.setting, failure.reason);
  return {};
}

Verdict Inputs::take(const input::Alert& alert) {
  alert.message.empty() ? alerts_.clear(alert.key) : alerts_.raise(alert.key, alert.message);
  return {};
}

}  // namespace lamplighter::engine
