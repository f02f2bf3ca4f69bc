#include <fmt/core.h>

#include <algorithm>

#include "engine/codec.hpp"
#include "engine/devices.hpp"
#include "engine/instances.hpp"
#include "engine/records.hpp"
#include "engine/runner.hpp"
#include "engine/runs.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

/// Room for the record's own levels around a value that is nested as deeply as values may be.
constexpr int kRecordDepth = expr::limits::kValueDepth + 16;

}  // namespace

bool restore_counters(Counters& counters, const std::vector<Record>& records) {
  const auto record = std::ranges::find(records, "counters", &Record::key);
  if (record == records.end()) return false;
  try {
    const Value saved = expr::parse_json(record->json);
    counters = {decode_time(saved["elapsed"], 0),
                decode_time(saved["skew"], 0),
                decode_count(saved["sequence"]),
                {decode_bits(saved["random"])}};
    return true;
  } catch (const expr::Error&) {
    return false;  // Restoring meets this record again, and reports it.
  }
}

class Records::Restorer {
 public:
  enum class Fate : std::uint8_t { used, orphaned, dropped };

  Restorer(Core& core, bool seamless) : core_{core}, house_{*core.house}, decoder_{core}, seamless_{seamless} {
    for (VariableId id = 0; id < house_.variables.size(); ++id)
      variables_[variable_record_key(house_.variables[id])] = id;
  }

  Fate read(const Record& record) {
    const Value saved = expr::parse_json(record.json, kRecordDepth);
    const std::size_t slash = record.key.find('/');
    const std::string kind = record.key.substr(0, slash);
    const std::string name = record.key.substr(slash + 1);
    if (kind == "entity") return entity(name, saved);
    if (kind == "instance") return instance(name, saved);
    if (kind == "alerts") alerts(saved);
    if (kind == "rule") {
      const RuleId id = id_in(house_.rule_ids, name);
      if (id == kNone) return Fate::dropped;
      core_.state.rules.edit(id).enabled = expr::to_truth(saved["enabled"]);
    }
    if (kind != "variable" && kind != "group" && kind != "for_each") return Fate::used;
    const auto found = variables_.find(record.key);
    if (found == variables_.end()) return saved["hash"].is_null() ? Fate::orphaned : Fate::dropped;
    variable(found->second, saved);
    return Fate::used;
  }

 private:
  void alerts(const Value& saved) {
    for (const Value& each : saved.items()) {
      const auto severity = static_cast<Severity>(std::min<std::uint64_t>(decode_count(each["severity"]), 3));
      core_.state.alerts.edit(0).push_back({decode_text(each["key"]), severity, decode_text(each["message"]),
                                            decode_time(each["at"], 0), decode_count(each["count"])});
    }
  }

  Fate entity(const std::string& id, const Value& saved) {
    const EntityId entity = add_device(core_, id);
    if (entity == kNone) return id.starts_with(std::string{config::kVirtual} + '>') ? Fate::orphaned : Fate::dropped;
    const config::Entity& spec = core_.spec(entity);
    if (!spec.persist && !seamless_) return Fate::used;
    Facts facts = decoder_.facts(saved["facts"]);
    if (spec.is_virtual()) {
      // What was never written follows its `initial` when that is edited.
      if (facts.touched == 0) facts = core_.facts(entity);
      const bool is_level = spec.domain->kind == config::EntityKind::dimmer;
      facts.value = config::to_setting(*spec.domain, true, facts.value)["state"];
      if (spec.domain->kind == config::EntityKind::button) facts.value = false;
      if (!is_level || facts.attributes.is_null()) facts.attributes = core_.facts(entity).attributes;
    }
    std::vector<Pending> unconfirmed = decoder_.pending(saved["unconfirmed"]);
    std::vector<Pending> deferred = decoder_.pending(saved["deferred"]);
    std::vector<Snapshot> snapshots;
    for (const Value& each : saved["snapshots"].items())
      snapshots.push_back({decode_text(each["name"]), decoder_.value(each["setting"]), decode_count(each["taken"])});
    EntityState& state = core_.state.entities.edit(entity);
    state = {.id = id,
             .adapter = state.adapter,
             .timed_out = expr::to_truth(saved["timed_out"]),
             .facts = std::move(facts),
             .reported_at = decode_time(saved["reported_at"], 0),
             .unconfirmed = std::move(unconfirmed),
             .deferred = std::move(deferred),
             .snapshots = std::move(snapshots)};
    if (!state.deferred.empty()) core_.deferring.insert(entity);
    return Fate::used;
  }

  void variable(VariableId id, const Value& saved) {
    const config::Variable& variable = house_.variables[id];
    const bool is_stored = variable.kind == config::Variable::Kind::stored;
    // An edited definition starts afresh, and its first value is no change.
    const bool fits =
        is_stored ? saved["hash"].is_null()
                  : variable.is_computed() && saved["hash"].is_string() && decode_bits(saved["hash"]) == variable.hash;
    if (!fits || (!variable.persist && !seamless_)) return;
    Facts facts = decoder_.facts(saved["facts"]);
    if (is_stored) facts.value = config::to_variable(variable.type, facts.value);
    if (variable.kind == config::Variable::Kind::selection) {
      expr::Items members = facts.value.items();
      std::erase_if(members, [](const Value& member) { return !member.is_entity(); });
      facts.value = expr::freeze(Value::array(std::move(members)));
    }
    core_.state.variables.edit(id) = {std::move(facts), decode_memories(saved["memories"], variable.memories)};
  }

  Fate instance(const std::string& name, const Value& saved) {
    const std::string rule_name = name.substr(0, name.find('/'));
    const std::string key = name.substr(std::min(rule_name.size() + 1, name.size()));
    const auto found = std::ranges::lower_bound(house_.rules, rule_name, {}, &config::Rule::name);
    if (found == house_.rules.end() || found->name != rule_name || key.empty() != (found->roster == kNone)) {
      for (const Value& run : saved["runs"].items()) cancel(rule_name, run["firing"]);
      return Fate::dropped;
    }
    const config::Rule& rule = *found;
    const auto rule_id = static_cast<RuleId>(found - house_.rules.begin());
    const InstanceId id = key.empty() ? core_.instances_of[rule_id].front()
                                      : add_instance(core_, rule_id, key, decoder_.value(saved["item"]));
    Instance& instance = core_.state.instances.edit(id);
    if (expr::to_truth(saved["leaving"])) instance.life = Instance::Life::leaving;
    instance.is_set = expr::to_truth(saved["set"]) && rule.when;
    instance.manual_until = decode_time(saved["manual_until"], kLongAgo);
    if (decode_bits(saved["memory_hash"]) == rule.memory_hash) {
      // A `keep` is applied at every start, though not at a reload.
      if (rule.keeps == kNone || seamless_) instance.verdict = decode_truth(saved["verdict"]);
      instance.memories = decode_memories(saved["memories"], instance.memories.size());
      if (saved["line"].is_number() && decode_count(saved["line"]) < rule.lines.size()) {
        instance.line = static_cast<std::uint32_t>(decode_count(saved["line"]));
        instance.wanted = decoder_.value(saved["wanted"]);
      }
    } else if (decode_bits(saved["when_hash"]) == rule.when_hash && rule.keeps == kNone) {
      instance.verdict = decode_truth(saved["verdict"]);
      const Memories kept = decode_memories(saved["memories"], rule.when_memories);
      std::ranges::copy(kept, instance.memories.begin());
    }
    runs(id, saved);
    for (std::size_t at = 0; at < rule.variables.size(); ++at) {
      const Value* value =
          saved["variables"].is_object() ? saved["variables"].as_object().find(rule.variables[at].name) : nullptr;
      if (value != nullptr)
        instance.variables[at] = config::to_variable(rule.variables[at].type, decoder_.value(*value));
    }
    return Fate::used;
  }

  void runs(InstanceId id, const Value& saved) {
    Instance& instance = core_.state.instances.edit(id);
    const config::Rule& rule = core_.rule_of(id);
    const bool unchanged = decode_bits(saved["hash"]) == rule.hash;
    const bool same_finally = decode_bits(saved["finally_hash"]) == rule.finally_hash;
    for (const Value& firing : saved["queue"].items()) {
      if (unchanged) {
        instance.queue.push_back(decoder_.firing(firing));
      } else {
        cancel(rule.name, firing);
      }
    }
    for (const Value& each : saved["runs"].items()) {
      const std::string part = decode_text(each["part"]);
      if (unchanged || (same_finally && part == "finally")) {
        instance.runs.push_back(decoder_.run(each, instance.rule));
        continue;
      }
      cancel(rule.name, each["firing"]);
      if (rule.finally == kNone || part == "background" || each["tasks"].items().empty()) continue;
      Task task = first_task(rule, rule.finally);
      task.waiting.kind = Waiting::Kind::start;
      for (std::size_t at = 0; at < rule.locals.size(); ++at)
        task.locals[at] = decoder_.value(each["tasks"].items()[0]["locals"][rule.locals[at]]);
      instance.runs.push_back({.id = decode_count(each["id"]),
                               .part = Run::Part::finally,
                               .firing = {decoder_.value(each["firing"]["trigger"])},
                               .started = core_.now(),
                               .tasks_made = 1,
                               .tasks = {std::move(task)}});
    }
    index_runs(core_, id);
  }

  void cancel(const std::string& rule, const Value& saved_firing) {
    report_cancelled(core_, rule);
    if (Firing firing = decoder_.firing(saved_firing); firing.request != 0)
      respond(core_, firing, 503, Value::object({{"error", "the rule was edited"}}));
  }

  Core& core_;
  const House& house_;
  Decoder decoder_;
  bool seamless_;
  std::unordered_map<std::string, VariableId> variables_;
};

void report_cancelled(Core& core, const std::string& rule) {
  core.alert("edited " + rule, fmt::format("a run of {} was cancelled, because the rule was edited", rule),
             Severity::warning);
}

void Records::inherit(Records earlier) {
  stored_ = std::move(earlier.stored_);
  stored_skew_ = earlier.stored_skew_;
}

void Records::restore(Core& core, const std::vector<Record>& records, Occasion occasion) {
  const bool reload = occasion == Occasion::reload;
  Restorer restorer{core, occasion != Occasion::start};
  if (!reload) stored_skew_ = core.state.counters.skew;
  std::vector<const Record*> ordered;
  for (const Record& record : records)
    ordered.insert(record.key == "alerts" ? ordered.begin() : ordered.end(), &record);
  for (const Record* record : ordered) {
    if (!reload) stored_.update(record->key, record->json);
    if (record->json.empty() && reload) {
      core.dropped_records.push_back(record->key);
      continue;
    }
    try {
      const Restorer::Fate fate = restorer.read(*record);
      if (fate == Restorer::Fate::orphaned) orphans_.push_back(*record);
      if (fate == Restorer::Fate::orphaned && reload) unsaved_orphans_.push_back(*record);
      if (fate == Restorer::Fate::dropped) core.dropped_records.push_back(record->key);
    } catch (const expr::Error& error) {
      core.alert("restore " + record->key,
                 fmt::format("what was saved of {} no longer fits, so it starts afresh: {}", record->key, error.what()),
                 Severity::warning);
    }
  }
}

}  // namespace lamplighter::engine
