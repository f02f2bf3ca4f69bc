#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "engine/codec.hpp"
#include "engine/devices.hpp"
#include "engine/edits.hpp"
#include "engine/instances.hpp"
#include "engine/records.hpp"
#include "engine/runner.hpp"
#include "engine/runs.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

bool is_about_rules(std::string_view key) {
  return key == "rules" || key == "departed" || key.starts_with("rule/") || key.starts_with("instance/");
}

/// Runs `read`, and tells if what was saved under `key` is of no use.
template <class Read>
void attempt_restoring(Core& core, const std::string& key, Read read) {
  try {
    read();
  } catch (const expr::Error& error) {
    core.alert("restore " + key,
               fmt::format("what was saved of {} no longer fits, so it starts afresh: {}", key, error.what()),
               Severity::warning);
  }
}

/// The key of a pack's variable or switch, after the pack's instance has been renamed.
std::string renamed_key(const std::string& key, const std::map<std::string, std::string>& packs) {
  const std::string own_entity = fmt::format("entity/{}>", config::kVirtual);
  const std::size_t name = key.starts_with(own_entity) ? own_entity.size() : key.find('/') + 1;
  // The innermost pack is the last.
  for (const auto& [from, to] : std::views::reverse(packs)) {
    if (name > 0 && key.compare(name, from.size(), from) == 0)
      return key.substr(0, name) + to + key.substr(name + from.size());
  }
  return key;
}

}  // namespace

bool restore_counters(Counters& counters, const std::vector<Record>& records) {
  const auto record = std::ranges::find(records, "counters", &Record::key);
  if (record == records.end()) return false;
  try {
    const Value saved = expr::parse_json(record->json);
    counters = {decode_time(saved["elapsed"], 0), decode_time(saved["skew"], 0),
                decode_count(saved["sequence"]),  {decode_bits(saved["random"])},
                decode_time(saved["booted"], 0),  expr::to_truth(saved["network_time"])};
    return true;
  } catch (const expr::Error&) {
    return false;  // Restoring meets this record again, and reports it.
  }
}

/// The saved state of the rules, by rule: those that the last engine had, and then those that had departed before.
struct Records::SavedRules {
  SavedRules(Core& core, const std::vector<const Record*>& records) {
    std::vector<DepartedRules::Rule> departed;
    for (const Record* record : records) {
      attempt_restoring(core, record->key, [&] {
        if (record->key == "departed") {
          departed = DepartedRules::decode(record->json, core.now());
        } else {
          add(record->key, expr::parse_json(record->json, kRecordDepth), core.now());
        }
      });
    }
    present = rules.size();
    // The latest to go is the likeliest to be back.
    rules.insert(rules.end(), departed.rbegin(), departed.rend());
    std::vector<Signature> before;
    before.reserve(rules.size());
    for (const DepartedRules::Rule& each : rules) {
      before.push_back(each.signature);
      // After so long, a new rule that has something in common with it is another rule.
      if (core.now() - each.since >= DepartedRules::kRunsKept) before.back().actions = before.back().trigger = 0;
    }
    const std::vector<Signature> after = signatures_of(*core.house);
    now_is = successors(before, after);
    packs = renamed_packs(before, after, now_is);
  }

  std::vector<DepartedRules::Rule> rules;
  std::size_t present = 0;
  /// What each has become in the house, or kNone.
  std::vector<RuleId> now_is;
  std::map<std::string, std::string> packs;

 private:
  void add(const std::string& key, const Value& saved, Millis now) {
    const auto named = [&](const std::string& name) -> DepartedRules::Rule& {
      const auto [found, is_new] = positions_.try_emplace(name, rules.size());
      return is_new ? rules.emplace_back(DepartedRules::Rule{{name}, now}) : rules[found->second];
    };
    if (key == "rules") {
      for (const auto& [name, hashes] : saved.members())
        named(decode_text(name)).signature = Signature::of(decode_text(name), decode_text(hashes));
      return;
    }
    const std::size_t name = key.find('/') + 1;
    const std::size_t member = std::min(key.find('/', name), key.size());
    DepartedRules::Rule& rule = named(key.substr(name, member - name));
    if (member == key.size()) {
      rule.flags = expr::freeze(saved);
    } else {
      rule.instances.as_object().set(key.substr(member + 1), saved);
    }
  }

  std::unordered_map<std::string, std::size_t> positions_;
};

class Records::Restorer {
 public:
  enum class Fate : std::uint8_t { used, orphaned, dropped };

  Restorer(Core& core, Occasion occasion)
      : core_{core},
        house_{*core.house},
        decoder_{core},
        seamless_{occasion != Occasion::start},
        puts_back_{occasion != Occasion::resumption} {
    for (VariableId id = 0; id < house_.variables.size(); ++id)
      variables_[variable_record_key(house_.variables[id])] = id;
  }

  Fate read(const Record& record) {
    const Value saved = expr::parse_json(record.json, kRecordDepth);
    const std::size_t slash = record.key.find('/');
    const std::string kind = record.key.substr(0, slash);
    const std::string name = record.key.substr(slash + 1);
    if (kind == "entity") return entity(name, saved);
    if (kind == "alerts") alerts(saved);
    if (kind != "variable" && kind != "group" && kind != "for_each") return Fate::used;
    const auto found = variables_.find(record.key);
    if (found != variables_.end()) {
      variable(found->second, saved);
      return Fate::used;
    }
    if (!saved["outline"].is_null()) lost_conditions_[decode_bits(saved["hash"])] = saved;
    return saved["hash"].is_null() ? Fate::orphaned : Fate::dropped;
  }

  /// After all records have been read: gives the memories of conditions that are gone to new ones that say the same.
  void follow_renamed_conditions() {
    for (VariableId id = 0; id < house_.variables.size() && !lost_conditions_.empty(); ++id) {
      const auto same = lost_conditions_.find(house_.variables[id].hash);
      if (same != lost_conditions_.end() && core_.state.variables[id].facts.touched == 0) variable(id, same->second);
    }
  }

  /// Returns false if the record cannot be this rule's, since one of them has a `for_each` and the other has none.
  bool instance(RuleId rule_id, const std::string& key, const Value& saved) {
    const config::Rule& rule = house_.rules[rule_id];
    if (key.empty() != (rule.roster == kNone)) return false;
    const InstanceId id = key.empty() ? core_.instances_of[rule_id].front()
                                      : add_instance(core_, rule_id, key, decoder_.value(saved["item"]));
    Instance& instance = core_.state.instances.edit(id);
    if (expr::to_truth(saved["leaving"])) instance.life = Instance::Life::leaving;
    instance.is_set = expr::to_truth(saved["set"]) && rule.when;
    instance.manual_until = decode_time(saved["manual_until"], kLongAgo);
    instance.changes = decoder_.changes(saved["changes"]);
    verdicts(instance, rule, saved);
    runs(id, saved);
    for (std::size_t at = 0; at < rule.variables.size(); ++at) {
      const Value* value =
          saved["variables"].is_object() ? saved["variables"].as_object().find(rule.variables[at].name) : nullptr;
      if (value != nullptr)
        instance.variables[at] = config::to_variable(rule.variables[at].type, decoder_.value(*value));
    }
    return true;
  }

  /// Answers the requests that an instance with no rule was serving, and returns its record without them.
  Value without_requests(const Value& saved) {
    Value rest = expr::working_copy(saved);
    for (const char* list : {"runs", "queue"}) {
      expr::Items kept;
      for (const Value& each : saved[list].items()) {
        const Value& firing = each["firing"].is_null() ? each : each["firing"];
        turn_away(firing);
        if (firing["request"].is_null() && each["transient"].is_null()) kept.push_back(each);
      }
      rest.as_object().set(list, Value::array(std::move(kept)));
    }
    return rest;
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
    // A device whose adapter is gone is remembered if a rule has written it: it may be owed something.
    const bool is_worth_keeping = id.starts_with(std::string{config::kVirtual} + '>') || !saved["decided"].is_null();
    if (entity == kNone) return is_worth_keeping ? Fate::orphaned : Fate::dropped;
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
    core_.state.entities.edit(entity).facts = facts;
    std::vector<Pending> unconfirmed = decoder_.pending(saved["unconfirmed"], entity);
    std::vector<Pending> deferred = decoder_.pending(saved["deferred"], entity);
    std::vector<Debt> owed = decoder_.debts(saved["owed"]);
    std::vector<Snapshot> snapshots;
    for (const Value& each : saved["snapshots"].items())
      snapshots.push_back({decode_text(each["name"]), decoder_.value(each["setting"]), decode_count(each["taken"])});
    EntityState& state = core_.state.entities.edit(entity);
    state = {.id = id,
             .adapter = state.adapter,
             .timed_out = expr::to_truth(saved["timed_out"]),
             .in_doubt = expr::to_truth(saved["in_doubt"]),
             .facts = std::move(facts),
             .reported_at = decode_time(saved["reported_at"], 0),
             .lost_at = decode_time(saved["lost_at"], kNever),
             .called_until = decode_time(saved["called_until"], kLongAgo),
             .call_origin = decode_origin(saved["origin"]),
             .decided = decode_count(saved["decided"]),
             .unconfirmed = std::move(unconfirmed),
             .deferred = std::move(deferred),
             .owed = std::move(owed),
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
    if (!variable.persist && !seamless_) return;
    if (!fits && variable.test && saved["hash"].is_string() && expr::to_truth(saved["facts"]["value"]))
      keep_true(core_, *variable.test, saved, core_.state.variables.edit(id).memories);
    if (!fits) return;
    Facts facts = decoder_.facts(saved["facts"]);
    if (is_stored) facts.value = config::to_variable(variable.type, facts.value);
    if (variable.kind == config::Variable::Kind::selection) {
      expr::Items members = facts.value.items();
      std::erase_if(members, [](const Value& member) { return !member.is_entity(); });
      facts.value = expr::freeze(Value::array(std::move(members)));
    }
    core_.state.variables.edit(id) = {std::move(facts), decode_memories(saved["memories"], variable.memories)};
  }

  void verdicts(Instance& instance, const config::Rule& rule, const Value& saved) {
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
      std::ranges::copy(decode_memories(saved["memories"], rule.when_memories), instance.memories.begin());
    } else if (rule.when && decode_truth(saved["verdict"]) == Truth::yes) {
      instance.verdict = Truth::yes;
      keep_true(core_, *rule.when, saved, instance.memories);
    }
  }

  void runs(InstanceId id, const Value& saved) {
    Instance& instance = core_.state.instances.edit(id);
    const config::Rule& rule = core_.rule_of(id);
    const bool is_edited = decode_bits(saved["hash"]) != rule.hash;
    for (const Value& firing : saved["queue"].items()) instance.queue.push_back(decoder_.firing(firing));
    for (Change& change : instance.changes) {
      if (is_edited && puts_back_) change.fate = std::max(change.fate, Change::Fate::inherited);
    }
    for (const Value& each : saved["runs"].items()) {
      std::optional<Run> run =
          is_edited ? follow_edit(core_, decoder_, each, instance.rule) : decoder_.run(each, instance.rule);
      if (!run) run = cancel(instance, rule, each);
      if (run) instance.runs.push_back(std::move(*run));
    }
    index_runs(core_, id);
  }

  /// Returns the run's `finally`, if there is one to run.
  std::optional<Run> cancel(Instance& instance, const config::Rule& rule, const Value& saved) {
    const Sequence id = decode_count(saved["id"]);
    report_cancelled(core_, rule.name);
    turn_away(saved["firing"]);
    for (Change& change : instance.changes) {
      if (change.run == id && puts_back_) change.fate = Change::Fate::abandoned;
    }
    if (rule.finally == kNone || decode_text(saved["part"]) == "background" || saved["tasks"].items().empty())
      return std::nullopt;
    Task task = first_task(rule, rule.finally);
    task.waiting.kind = Waiting::Kind::start;
    for (std::size_t at = 0; at < rule.locals.size(); ++at)
      task.locals[at] = decoder_.value(saved["tasks"].items()[0]["locals"][rule.locals[at]]);
    return Run{.id = id,
               .part = Run::Part::finally,
               .firing = {decoder_.value(saved["firing"]["trigger"]), 0, Origin::load},
               .started = core_.now(),
               .tasks_made = 1,
               .tasks = {std::move(task)}};
  }

  void turn_away(const Value& saved_firing) {
    if (Firing firing{.request = decode_count(saved_firing["request"])}; firing.request != 0)
      respond(core_, firing, 503, Value::object({{"error", "the rule was edited"}}));
  }

  Core& core_;
  const House& house_;
  Decoder decoder_;
  bool seamless_;
  /// A replay asks what the edited house would have done had it always been so, and then nothing needs putting back.
  bool puts_back_;
  std::unordered_map<std::string, VariableId> variables_;
  /// The records of conditions that the house no longer has, by their hashes.
  std::unordered_map<std::uint64_t, Value> lost_conditions_;
};

void report_cancelled(Core& core, const std::string& rule) {
  core.alert("edited " + rule, fmt::format("a run of {} was cancelled, because the rule was edited", rule),
             Severity::warning);
}

void Records::inherit(Records earlier) {
  stored_ = std::move(earlier.stored_);
  stored_clock_ = earlier.stored_clock_;
}

void Records::restore_rules(Core& core, Restorer& restorer, SavedRules& saved, Occasion occasion) {
  for (std::size_t at = 0; at < saved.rules.size(); ++at) {
    DepartedRules::Rule& old = saved.rules[at];
    const RuleId id = saved.now_is[at];
    const std::string& name = old.signature.name;
    const bool is_in_place = id != kNone && core.house->rules[id].name == name;
    if (id != kNone && !is_in_place)
      core.log(Severity::info, fmt::format("the rule {} goes on from {}", core.house->rules[id].name, name));
    if (id != kNone && !old.flags.is_null()) core.state.rules.edit(id).enabled = expr::to_truth(old.flags["enabled"]);
    if (!is_in_place && at < saved.present) core.dropped_records.push_back("rule/" + name);
    Value homeless = Value::object();
    for (const auto& [member, instance] : old.instances.members()) {
      const std::string key = fmt::format("instance/{}/{}", name, member.as_text());
      attempt_restoring(core, key, [&, &member = member, &instance = instance] {
        const bool is_taken = id != kNone && restorer.instance(id, decode_text(member), instance);
        if (!is_taken) homeless.as_object().set(member, restorer.without_requests(instance));
        if ((!is_taken || !is_in_place) && at < saved.present) core.dropped_records.push_back(key);
      });
    }
    old.instances = std::move(homeless);
    if (id != kNone) {
      // Its rule is there, and has no use for these, so they will not be back.
      for (const auto& [member, instance] : old.instances.members()) {
        if (!instance["runs"].items().empty()) report_cancelled(core, core.house->rules[id].name);
      }
      old = {{core.house->rules[id].name + " as it was"}, core.now() - DepartedRules::kRunsKept, {}, old.instances};
    }
    if (at >= saved.present || occasion != Occasion::resumption) departed_.add(std::move(old));
  }
}

void Records::restore(Core& core, const std::vector<Record>& records, Occasion occasion) {
  const bool reload = occasion == Occasion::reload;
  Restorer restorer{core, occasion};
  if (!reload) restore_counters(stored_clock_, records);
  const auto read = [&](const Record& record) {
    attempt_restoring(core, record.key, [&] {
      const Restorer::Fate fate = restorer.read(record);
      if (fate == Restorer::Fate::orphaned) orphans_.push_back(record);
      if (fate == Restorer::Fate::orphaned && reload) unsaved_orphans_.push_back(record);
      if (fate == Restorer::Fate::dropped) core.dropped_records.push_back(record.key);
    });
  };
  std::vector<const Record*> of_rules;
  std::vector<const Record*> others;
  for (const Record& record : records) {
    if (!reload) stored_.update(record.key, record.json);
    if (record.json.empty() && reload) {
      core.dropped_records.push_back(record.key);
    } else if (record.key == "alerts") {
      read(record);
    } else {
      (is_about_rules(record.key) ? of_rules : others).push_back(&record);
    }
  }
  SavedRules saved{core, of_rules};
  std::vector<Record> moved;
  for (const Record* record : others) {
    if (saved.packs.empty() || renamed_key(record->key, saved.packs) == record->key) {
      read(*record);
    } else {
      core.dropped_records.push_back(record->key);
      moved.push_back({renamed_key(record->key, saved.packs), record->json});
    }
  }
  std::ranges::for_each(moved, read);
  restorer.follow_renamed_conditions();
  restore_rules(core, restorer, saved, occasion);
}

}  // namespace lamplighter::engine
