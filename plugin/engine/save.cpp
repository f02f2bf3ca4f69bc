#include <algorithm>

#include "config/yaml.hpp"
#include "engine/codec.hpp"
#include "engine/entity_view.hpp"
#include "engine/records.hpp"
#include "engine/rules.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

using expr::Items;
using Kind = config::Variable::Kind;

std::string json_of(const Value& value) { return expr::to_json(value, {}, SIZE_MAX); }

Record counters_record(const Core& core) {
  const Counters& counters = core.state.counters;
  return {"counters", json_of(Value::object({{"elapsed", counters.elapsed},
                                             {"skew", counters.skew},
                                             {"sequence", counters.sequence},
                                             {"random", encode_bits(counters.random.state)}}))};
}

Record alerts_record(const Core& core) {
  Items list;
  for (const Alert& alert : core.state.alerts[0]) {
    list.push_back(Value::object({{"key", alert.key},
                                  {"severity", static_cast<int>(alert.severity)},
                                  {"message", alert.message},
                                  {"at", alert.at},
                                  {"count", alert.count}}));
  }
  return {"alerts", list.empty() ? "" : json_of(Value::array(std::move(list)))};
}

Record entity_record(const Core& core, EntityId id) {
  const EntityState& entity = core.state.entities[id];
  const Encoder encoder{core};
  Record record{.key = "entity/" + entity.id, .transient = !core.spec(id).persist};
  if (!entity.exists) return record;
  Items snapshots;
  for (const Snapshot& snapshot : entity.snapshots) {
    snapshots.push_back(Value::object(
        {{"name", snapshot.name}, {"setting", encoder.value(snapshot.setting)}, {"taken", snapshot.taken}}));
  }
  record.json = json_of(Value::object({{"facts", encoder.facts(entity.facts)},
                                       {"reported_at", entity.reported_at},
                                       {"timed_out", entity.timed_out},
                                       {"unconfirmed", encoder.pending(entity.unconfirmed)},
                                       {"deferred", encoder.pending(entity.deferred)},
                                       {"snapshots", Value::array(std::move(snapshots))}}));
  return record;
}

Record variable_record(const Core& core, VariableId id) {
  const config::Variable& variable = core.house->variables[id];
  const VariableState& state = core.state.variables[id];
  Record record{.key = variable_record_key(variable), .transient = !variable.persist};
  // A variable that was never written follows its `initial` when that is edited.
  if (state.facts.touched == 0 && state.memories.empty()) return record;
  record.json = json_of(Value::object({{"facts", Encoder{core}.facts(state.facts)},
                                       {"hash", variable.is_computed() ? encode_bits(variable.hash) : Value{}},
                                       {"memories", encode_memories(state.memories)}}));
  return record;
}

Record rule_record(const Core& core, RuleId id) {
  const config::Rule& rule = core.house->rules[id];
  const bool enabled = core.state.rules[id].enabled;
  return {"rule/" + rule.name, enabled == rule.enabled ? "" : json_of(Value::object({{"enabled", enabled}}))};
}

Record instance_record(const Core& core, InstanceId id, bool with_requests) {
  const Instance& instance = core.state.instances[id];
  const config::Rule& rule = core.rule_of(id);
  const Encoder encoder{core};
  Items runs;
  for (const Run& run : instance.runs) {
    if (with_requests || !run.transient) runs.push_back(encoder.run(run));
  }
  Items queue;
  for (const Firing& firing : instance.queue) {
    if (with_requests || firing.request == 0) queue.push_back(encoder.firing(firing));
  }
  Record record{instance_record_key(core, id)};
  if (runs.empty() && queue.empty() && instance.memories.empty() && instance.variables.empty() &&
      instance.verdict == Truth::unknown && !instance.is_set && rule.roster == kNone) {
    return record;
  }
  Value variables = Value::object();
  for (std::size_t at = 0; at < instance.variables.size(); ++at)
    variables.as_object().set(rule.variables[at].name, encoder.value(instance.variables[at]));
  record.json = json_of(Value::object({{"hash", encode_bits(rule.hash)},
                                       {"finally_hash", encode_bits(rule.finally_hash)},
                                       {"memory_hash", encode_bits(rule.memory_hash)},
                                       {"when_hash", encode_bits(rule.when_hash)},
                                       {"item", encoder.value(instance.item)},
                                       {"leaving", instance.life == Instance::Life::leaving},
                                       {"verdict", encode_truth(instance.verdict)},
                                       {"set", instance.is_set},
                                       {"memories", encode_memories(instance.memories)},
                                       {"variables", std::move(variables)},
                                       {"runs", Value::array(std::move(runs))},
                                       {"queue", Value::array(std::move(queue))},
                                       {"line", instance.line == kNone ? Value{} : Value{instance.line}},
                                       {"wanted", encoder.value(instance.wanted)},
                                       {"manual_until", encode_time(instance.manual_until)}}));
  return record;
}

}  // namespace

std::string variable_record_key(const config::Variable& variable) {
  return (variable.kind == Kind::roster ? "for_each/" : variable.is_value() ? "variable/" : "group/") + variable.name;
}

bool Records::has_changes(const Core& core) const {
  const State& state = core.state;
  return state.entities.has_unsaved() || state.variables.has_unsaved() || state.rules.has_unsaved() ||
         state.instances.has_unsaved() || state.alerts.has_unsaved() || !core.dropped_records.empty() ||
         state.counters.skew != stored_skew_;
}

std::vector<Record> Records::take_changes(Core& core, bool sparing) {
  State& state = core.state;
  std::vector<Record> changes;
  const auto add = [&](Record record) {
    if (record.transient) record = {std::move(record.key)};
    if (record.json.empty()) {
      if (stored_.erase(record.key) > 0) changes.push_back(std::move(record));
    } else if (const std::uint64_t print = config::fingerprint(record.json);
               std::exchange(stored_[record.key], print) != print) {
      changes.push_back(std::move(record));
    }
  };
  for (std::string& key : std::exchange(core.dropped_records, {})) add({std::move(key)});
  for (Record& orphan : std::exchange(unsaved_orphans_, {})) add(std::move(orphan));
  std::vector<EntityId> entities = state.entities.take_unsaved();
  if (!sparing) entities.insert(entities.end(), spared_.begin(), spared_.end());
  for (const EntityId id : entities) {
    const bool is_spared = sparing && !is_in_use(core, id);
    if (is_spared) {
      spared_.insert(id);
    } else {
      spared_.erase(id);
    }
    add(core.spec(id).persist && !is_spared ? entity_record(core, id) : Record{"entity/" + state.entities[id].id});
  }
  for (const VariableId id : state.variables.take_unsaved()) {
    const config::Variable& variable = core.house->variables[id];
    add(variable.persist ? variable_record(core, id) : Record{variable_record_key(variable)});
  }
  for (const RuleId id : state.rules.take_unsaved()) add(rule_record(core, id));
  for (const InstanceId id : state.instances.take_unsaved()) {
    if (state.instances[id].life == Instance::Life::free) continue;
    add(core.rule_of(id).persist ? instance_record(core, id, false) : Record{instance_record_key(core, id)});
  }
  if (!state.alerts.take_unsaved().empty()) add(alerts_record(core));
  if (!changes.empty() || state.counters.skew != stored_skew_) changes.push_back(counters_record(core));
  stored_skew_ = state.counters.skew;
  return changes;
}

std::vector<Record> Records::all(const Core& core, bool for_journal) const {
  const State& state = core.state;
  std::vector<Record> records = orphans_;
  records.push_back(counters_record(core));
  records.push_back(alerts_record(core));
  for (EntityId id = 0; id < state.entities.size(); ++id) {
    if (!for_journal || (core.spec(id).is_journaled && is_in_use(core, id))) records.push_back(entity_record(core, id));
  }
  for (VariableId id = 0; id < state.variables.size(); ++id) {
    if (!for_journal || core.house->variables[id].is_journaled) records.push_back(variable_record(core, id));
  }
  for (RuleId id = 0; id < state.rules.size(); ++id) records.push_back(rule_record(core, id));
  for (InstanceId id = 0; id < state.instances.size(); ++id) {
    if (state.instances[id].life != Instance::Life::free && (!for_journal || core.rule_of(id).persist))
      records.push_back(instance_record(core, id, true));
  }
  std::erase_if(records, [](const Record& record) { return record.json.empty(); });
  return records;
}

}  // namespace lamplighter::engine
