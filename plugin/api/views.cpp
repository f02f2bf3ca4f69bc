#include "api/views.hpp"

#include <algorithm>
#include <array>

#include "engine/debts.hpp"
#include "engine/entity_view.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::api {

using engine::Core;
using engine::Millis;
using expr::Items;

namespace {

Value text_or_null(const std::string& text) { return text.empty() ? Value{} : Value{text}; }
Value time_or_null(Millis wall) { return wall == 0 ? Value{} : Value{wall}; }

/// The reason for a failure may quote a value.
std::string without_reason(const engine::Alert& alert) {
  if (alert.key.starts_with("restore ") || alert.key == "reload")
    return alert.message.substr(0, alert.message.find(": "));
  if (!alert.key.starts_with("fault ")) return alert.message;
  return alert.message.substr(0, alert.message.find(": in ")) + ": this failed; an admin can see why";
}

/// The key of such an alert ends with the rule's name.
bool is_about_private_rule(const Core& core, const engine::Alert& alert) {
  for (std::size_t space = alert.key.find(' '); space != std::string::npos; space = alert.key.find(' ', space + 1)) {
    const engine::RuleId rule = config::id_in(core.house->rule_ids, std::string_view{alert.key}.substr(space + 1));
    if (rule != config::kNone && core.house->rules[rule].is_private && !alert.key.starts_with("command ")) return true;
  }
  return false;
}

}  // namespace

Value view_variable(const Core& core, engine::VariableId id) {
  const config::Variable& variable = core.house->variables[id];
  const engine::Facts& facts = core.state.variables[id].facts;
  const bool is_derived = variable.kind == config::Variable::Kind::derived;
  return Value::object({{"name", variable.alias.empty() ? variable.name : variable.alias},
                        {"value", facts.current()},
                        {"expr", is_derived ? core.house->programs[variable.source.program].source : ""},
                        {"since", time_or_null(facts.changed_at)},
                        {"index", id},
                        {"type", name_of(variable.type)},
                        {"writable", !variable.is_computed() && !variable.is_read_only},
                        {"description", text_or_null(variable.description)}});
}

Value view_debt(const Core& core, engine::EntityId id) {
  const engine::Debt* debt = engine::open_debt(core, id);
  return debt == nullptr ? Value{}
                         : Value::object({{"setting", debt->setting}, {"since", core.clock.wall_at(debt->since)}});
}

Value view_entity(const Core& core, engine::EntityId id) {
  Value view = expr::working_copy(engine::entity_object(core, id));
  Value capabilities = Value::object();
  for (const auto& [name, attributes] : view["attributes"].members()) {
    Value types = Value::object();
    for (const auto& [attribute, value] : attributes.members()) {
      types.as_object().set(attribute, Value::object({{"type", value.is_bool()     ? "bool"
                                                               : value.is_number() ? "real"
                                                                                   : "string"}}));
    }
    capabilities.as_object().set(name, Value::object({{"attributes", std::move(types)}}));
  }
  expr::Object& members = view.as_object();
  members.set("capabilities", std::move(capabilities));
  members.set("controller", view["controller_id"]);
  members.set("type", view["kind"].is_absent() ? view["class"] : view["kind"]);
  members.set("ref", core.name_of(id));
  members.set("lastupdate", time_or_null(std::max(core.facts(id).changed_at, core.state.entities[id].reported_at)));
  members.set("owed", view_debt(core, id));
  members.set("actions", engine::entity_actions(core, id));
  return view;
}

Value view_rule(const Core& core, engine::RuleId id) {
  const config::Rule& rule = core.house->rules[id];
  bool is_set = false;
  std::size_t runs = 0;
  Millis next = engine::kNever;
  for (const engine::InstanceId each : core.instances_of[id]) {
    is_set |= core.state.instances[each].is_set;
    runs += core.state.instances[each].runs.size();
    next = std::min(next, core.timers.of({engine::Watcher::Kind::instance, each}));
  }
  const bool enabled = core.state.rules[id].enabled;
  return Value::object({{"id", rule.name},
                        {"name", rule.name},
                        {"enabled", enabled},
                        {"state", enabled ? Value{is_set} : Value{}},
                        {"instances", core.instances_of[id].size()},
                        {"waiting", runs},
                        {"last_fired", time_or_null(core.fired_at[id])},
                        {"next_timer", next == engine::kNever ? Value{} : Value{core.clock.wall_at(next)}},
                        {"description", text_or_null(rule.description)}});
}

Value view_alerts(const Core& core, bool is_admin) {
  const bool hides_reasons = !is_admin && engine::has_private_values(core);
  Items list;
  for (const engine::Alert& alert : core.state.alerts[0]) {
    if (!is_admin && is_about_private_rule(core, alert)) continue;
    list.push_back(Value::object(
        {{"id", alert.key},
         {"severity", std::array{"debug", "info", "warning", "error"}[static_cast<std::size_t>(alert.severity)]},
         {"message", hides_reasons ? without_reason(alert) : alert.message},
         {"at", alert.at},
         {"count", alert.count}}));
  }
  return Value::array(std::move(list));
}

Value view_time(const Core& core, Millis wall) {
  const expr::Zone& zone = core.house->zone;
  return Value::object({{"time", wall},
                        {"timezone", zone.name},
                        {"tzoffset", zone.period_at(wall).offset / expr::kMinute},
                        {"engine_time", wall}});
}

}  // namespace lamplighter::api
