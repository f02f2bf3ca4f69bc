#include "api/views.hpp"

#include <algorithm>
#include <array>

#include "engine/view.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::api {

using engine::HouseView;
using engine::Millis;
using expr::Items;

namespace {

Value text_or_null(const std::string& text) { return text.empty() ? Value{} : Value{text}; }

/// The reason for a failure may quote a value.
std::string without_reason(const engine::Alert& alert) {
  if (alert.key.starts_with("restore ") || alert.key == "reload")
    return alert.message.substr(0, alert.message.find(": "));
  if (!alert.key.starts_with("fault ")) return alert.message;
  return alert.message.substr(0, alert.message.find(": in ")) + ": this failed; an admin can see why";
}

/// The key of such an alert ends with the rule's name.
bool is_about_private_rule(const HouseView& live, const engine::Alert& alert) {
  for (std::size_t space = alert.key.find(' '); space != std::string::npos; space = alert.key.find(' ', space + 1)) {
    const engine::RuleId rule = config::id_in(live.house().rule_ids, std::string_view{alert.key}.substr(space + 1));
    if (rule != config::kNone && live.house().rules[rule].is_private && !alert.key.starts_with("command ")) return true;
  }
  return false;
}

}  // namespace

Value view_variable(const HouseView& live, engine::VariableId id) {
  const config::Variable& variable = live.house().variables[id];
  const engine::Facts& facts = live.variable(id);
  const bool is_derived = variable.kind == config::Variable::Kind::derived;
  return Value::object({{"name", variable.alias.empty() ? variable.name : variable.alias},
                        {"value", facts.current()},
                        {"expr", is_derived ? live.house().programs[variable.source.program].source : ""},
                        {"since", time_or_null(facts.changed_at)},
                        {"index", id},
                        {"type", name_of(variable.type)},
                        {"private", variable.is_private},
                        {"writable", !variable.is_computed() && !variable.is_read_only},
                        {"description", text_or_null(variable.description)}});
}

Value view_entity(const HouseView& live, engine::EntityId id) {
  Value view = expr::working_copy(live.entity_object(id));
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
  members.set("ref", live.name_of(id));
  members.set("lastupdate", time_or_null(std::max(live.facts(id).changed_at, live.reported_at(id))));
  members.set("owed", live.owed(id));
  members.set("actions", live.actions_of(id));
  return view;
}

Value view_rule(const HouseView& live, engine::RuleId id) {
  const config::Rule& rule = live.house().rules[id];
  const auto [enabled, is_set, runs, last_fired, next_timer, is_in_shadow, handover] = live.rule(id);
  return Value::object({{"id", rule.name},
                        {"name", rule.name},
                        {"enabled", enabled},
                        {"shadow", is_in_shadow},
                        {"private", rule.is_private},
                        {"state", enabled ? Value{is_set} : Value{}},
                        {"instances", live.instances_of(id).size()},
                        {"waiting", runs},
                        {"last_fired", time_or_null(last_fired)},
                        {"next_timer", time_or_null(next_timer)},
                        {"description", text_or_null(rule.description)}});
}

Value view_alerts(const HouseView& live, bool is_admin) {
  const bool hides_reasons = live.house().has_private_values();
  Items list;
  for (const engine::Alert& alert : live.alerts()) {
    const bool is_private = is_about_private_rule(live, alert);
    if (is_private && !is_admin) continue;
    const std::string for_all = is_private ? "" : hides_reasons ? without_reason(alert) : alert.message;
    list.push_back(Value::object(
        {{"id", alert.key},
         {"severity", std::array{"debug", "info", "warning", "error"}[static_cast<std::size_t>(alert.severity)]},
         {"message", is_admin ? alert.message : for_all},
         {"at", alert.at},
         {"count", alert.count}}));
    if (is_admin && for_all != alert.message) list.back().as_object().set("public_message", for_all);
  }
  return Value::array(std::move(list));
}

Value view_time(const HouseView& live, Millis wall) {
  const expr::Zone& zone = live.house().zone;
  return Value::object({{"time", wall},
                        {"timezone", zone.name},
                        {"tzoffset", zone.period_at(wall).offset / expr::kMinute},
                        {"engine_time", wall}});
}

}  // namespace lamplighter::api
