// The routes behind the page "Move in".

#include <array>

#include "api/routes.hpp"
#include "api/views.hpp"
#include "expr/json.hpp"

namespace lamplighter::api {
namespace {

const char* stage_of(const engine::RuleStatus& status) {
  switch (status.handover) {
    case engine::Handover::taking_over: return "taking over";
    case engine::Handover::handing_back: return "handing back";
    case engine::Handover::taken_over: return status.is_in_shadow ? "interrupted" : "taken over";
    case engine::Handover::not_begun: break;
  }
  return "shadow";
}

Value original_of(const engine::HouseView& view, const config::Rule& rule) {
  if (rule.original == config::kNone) return {};
  const engine::Facts& facts = view.facts(rule.original);
  return Value::object({{"id", config::split_id(view.id_of(rule.original)).native},
                        {"state", !facts.available ? "unavailable"
                                  : facts.is_on()  ? "on"
                                                   : "off"}});
}

RestAnswer rules_in_shadow(const RestCall& call) {
  const engine::HouseView& view = call.backend.engine().core();
  const config::House& house = view.house();
  expr::Items rules;
  for (const auto& [name, id] : house.rule_ids) {
    const config::Rule& rule = house.rules[id];
    if (rule.original == config::kNone && !rule.is_in_shadow) continue;
    const engine::RuleStatus status = view.rule(id);
    rules.push_back(Value::object({{"name", name},
                                   {"enabled", status.is_enabled},
                                   {"stage", stage_of(status)},
                                   {"original", original_of(view, rule)},
                                   {"evidence", call.dashboard->evidence_of(name)}}));
  }
  const auto hub = std::ranges::find_if(house.adapters, &config::Adapter::assists);
  return json(call, Value::object({{"hub", hub == house.adapters.end() ? Value{} : Value{hub->name}},
                                   {"zone", house.zone.name},
                                   {"rules", Value::array(std::move(rules))}}));
}

RestAnswer task(const RestCall& call) {
  const Value given = call.request.body.empty() ? Value{} : body_of(call.request, true);
  // An import that is stopped half way would leave half of its files.
  const WatchClient never = [](const std::function<void()>& /*give_up*/) {};
  return in_other_process(call, call.path[1], Value::object({{"since", given["since"]}}),
                          call.path[1] == "import" ? never : call.watch_client);
}

constexpr auto kMovingRoutes = std::to_array<Route>({
    {"moving", kRead, Permission::admin, rules_in_shadow,
     "The rules that are in shadow or replace an automation, with their evidence"},
    {"moving report", kRead, Permission::admin, task, "The report of the latest import"},
    {"moving import", "POST", Permission::admin, task, "Import the automations of the house's Home Assistant"},
    {"moving backtest", "POST", Permission::admin, task,
     "Compare the imported rules with what Home Assistant has recorded `since` a time"},
});

}  // namespace

std::span<const Route> moving_routes() { return kMovingRoutes; }

}  // namespace lamplighter::api
