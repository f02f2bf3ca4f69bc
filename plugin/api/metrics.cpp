#include "api/metrics.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

namespace lamplighter::api {
namespace {

using expr::Value;

class Writer {
 public:
  void family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void single(std::string_view name, std::string_view help, const Value& value) {
    family(name, name.ends_with("_total") ? "counter" : "gauge", help);
    sample({}, {}, value);
  }

  void sample(std::string_view label, std::string_view of, const Value& value) {
    if (!value.is_bool() && !(value.is_number() && std::isfinite(value.as_number()))) return;
    std::string escaped;
    for (const char byte : of)
      escaped += byte == '\n' ? "\\n" : byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string{byte};
    text += fmt::format("{}{} {}\n", name_, label.empty() ? "" : fmt::format("{{{}=\"{}\"}}", label, escaped),
                        expr::to_number(value));
  }

  std::string text;

 private:
  std::string_view name_;
};

long resident_bytes() {
  long size = 0;
  long resident = 0;
  std::ifstream{"/proc/self/statm"} >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

std::string metrics_text(const engine::HouseView& view, const DashboardBackend::Totals& totals,
                         std::size_t live_clients, bool is_saving) {
  const config::House& house = view.house();
  std::size_t entities = 0;
  std::size_t unavailable = 0;
  for (engine::EntityId id = 0; id < view.entity_count(); ++id) {
    entities += view.exists(id) ? 1U : 0U;
    unavailable += view.exists(id) && !view.facts(id).available ? 1U : 0U;
  }
  std::size_t runs = 0;
  for (engine::RuleId id = 0; id < house.rules.size(); ++id) runs += view.rule(id).runs;
  Writer out;
  out.single("lamplighter_steps_total", "Inputs that the engine has handled.", totals.steps);
  out.single("lamplighter_commands_total", "Commands sent to devices.", totals.commands);
  out.single("lamplighter_effects_total", "Messages, calls, requests and programs sent or started.", totals.effects);
  out.single("lamplighter_entities", "Switches and devices.", entities);
  out.single("lamplighter_entities_unavailable", "Those whose state is unknown.", unavailable);
  out.single("lamplighter_rules", "Rules in the house.", house.rule_ids.size());
  out.single("lamplighter_runs_waiting", "Reactions that are waiting.", runs);
  out.single("lamplighter_alerts", "Entries on the alert list.", view.alerts().size());
  out.single("lamplighter_live_clients", "Connections to the live feed.", live_clients);
  out.single("lamplighter_store_up", "Whether the last save worked.", is_saving);
  out.single("process_resident_memory_bytes", "Resident memory size in bytes.", resident_bytes());
  out.family("lamplighter_adapter_up", "gauge", "Whether the adapter is connected to its hub.");
  for (const config::Adapter& adapter : house.adapters) {
    const engine::EntityId health = view.find_entity(adapter.name + '>' + std::string{config::kHealth});
    if (adapter.shows_health)
      out.sample("adapter", adapter.name, health != config::kNone && view.facts(health).is_on());
  }
  out.family("lamplighter_entity_state", "gauge", "The state of each named entity that is a number, or on or off.");
  for (engine::EntityId id = 0; id < house.entities.size(); ++id)
    out.sample("entity", house.entities[id].name, house.secrets.masked(view.facts(id).current()));
  out.family("lamplighter_variable_value", "gauge",
             "The value of each public variable that is a number, or true or false.");
  for (engine::VariableId id = 0; id < house.variables.size(); ++id) {
    const config::Variable& variable = house.variables[id];
    if (variable.is_value() && !variable.is_private)
      out.sample("variable", variable.name, house.secrets.masked(view.variable(id).current()));
  }
  return std::move(out.text);
}

}  // namespace lamplighter::api
