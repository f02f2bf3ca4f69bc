#include "engine/persist/restore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "engine/persist/edits.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

bool is_about_rules(std::string_view key) {
  return key == "rules" || key == "departed" || key.starts_with("rule/") || key.starts_with("instance/");
}

/// Runs `read`, and tells if what was saved under `key` is of no use.
template <class Read>
void attempt_restoring(Alerts& alerts, const std::string& key, Read read) {
  try {
    read();
  } catch (const expr::Error& error) {
    alerts.warn("restore " + key,
                fmt::format("what was saved of {} no longer fits, so it starts afresh: {}", key, error.what()));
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

/// The saved state of the rules, by rule: those that the last engine had, and then those that had been removed before.
struct SavedRules {
  SavedRules(const House& house, Millis now, Alerts& alerts, const std::vector<const Record*>& records) {
    std::vector<RemovedRules::Rule> removed;
    for (const Record* record : records) {
      attempt_restoring(alerts, record->key, [&] {
        if (record->key == "departed") {
          removed = RemovedRules::decode(record->json, now);
        } else {
          add(record->key, expr::parse_json(record->json, expr::kRecordDepth), now);
        }
      });
    }
    present = rules.size();
    // The latest to go is the likeliest to be back.
    rules.insert(rules.end(), removed.rbegin(), removed.rend());
    std::vector<Signature> before;
    before.reserve(rules.size());
    for (const RemovedRules::Rule& each : rules) {
      before.push_back(each.signature);
      // After so long, a new rule that has something in common with it is another rule.
      if (now - each.since >= RemovedRules::kRunsKept) before.back().actions = before.back().trigger = 0;
    }
    const std::vector<Signature> after = signatures_of(house);
    now_is = successors(before, after);
    packs = renamed_packs(before, after, now_is);
  }

  std::vector<RemovedRules::Rule> rules;
  std::size_t present = 0;
  /// What each has become in the house, or kNone.
  std::vector<RuleId> now_is;
  std::map<std::string, std::string> packs;

 private:
  void add(const std::string& key, const Value& saved, Millis now) {
    const auto named = [&](const std::string& name) -> RemovedRules::Rule& {
      const auto [found, is_new] = positions_.try_emplace(name, rules.size());
      return is_new ? rules.emplace_back(RemovedRules::Rule{{name}, now}) : rules[found->second];
    };
    if (key == "rules") {
      for (const auto& [name, hashes] : saved.members())
        named(decode_text(name)).signature = Signature::of(decode_text(name), decode_text(hashes));
      return;
    }
    const std::size_t name = key.find('/') + 1;
    const std::size_t member = std::min(key.find('/', name), key.size());
    RemovedRules::Rule& rule = named(key.substr(name, member - name));
    if (member == key.size()) {
      rule.flags = expr::freeze(saved);
    } else {
      rule.instances.as_object().set(key.substr(member + 1), saved);
    }
  }

  std::unordered_map<std::string, std::size_t> positions_;
};

class Restorer {
 public:
  Restorer(Parts& parts, Occasion occasion)
      : parts_{parts}, house_{parts.house()}, decoder_{parts.entities, parts.reports}, occasion_{occasion} {
    for (VariableId id = 0; id < house_.variables.size(); ++id)
      variables_[variable_record_key(house_.variables[id])] = id;
  }

  Unused restore(const std::vector<Record>& records) {
    std::vector<const Record*> of_rules;
    std::vector<const Record*> others;
    for (const Record& record : records) {
      if (record.json.empty() && occasion_ == Occasion::reload) {
        drop(record.key);
      } else if (record.key == "alerts") {
        read(record);
      } else {
        (is_about_rules(record.key) ? of_rules : others).push_back(&record);
      }
    }
    SavedRules saved{house_, parts_.clock.now(), parts_.alerts, of_rules};
    std::vector<Record> moved;
    for (const Record* record : others) {
      if (saved.packs.empty() || renamed_key(record->key, saved.packs) == record->key) {
        read(*record);
      } else {
        drop(record->key);
        moved.push_back({renamed_key(record->key, saved.packs), record->json});
      }
    }
    for (const Record& record : moved) read(record);
    follow_renamed_conditions();
    for (std::size_t at = 0; at < saved.rules.size(); ++at)
      rule(std::move(saved.rules[at]), saved.now_is[at], at < saved.present);
    return std::move(unused_);
  }

 private:
  void drop(const std::string& key) { parts_.unsaved.dropped.push_back(key); }

  void read(const Record& record) {
    attempt_restoring(parts_.alerts, record.key, [&] {
      const Value saved = expr::parse_json(record.json, expr::kRecordDepth);
      const std::size_t slash = record.key.find('/');
      const std::string kind = record.key.substr(0, slash);
      if (kind == "alerts") alerts(saved);
      if (kind == "entity") entity(record, record.key.substr(slash + 1), saved);
      if (kind != "variable" && kind != "group" && kind != "for_each") return;
      if (const auto found = variables_.find(record.key); found != variables_.end())
        return variable(found->second, saved);
      if (!saved["outline"].is_null() || !saved["history"].is_null())
        lost_conditions_[decode_bits(saved["hash"])] = saved;
      saved["hash"].is_null() ? unused_.orphans.push_back(record) : drop(record.key);
    });
  }

  void alerts(const Value& saved) {
    for (const Value& each : saved.items()) {
      const auto severity = static_cast<Severity>(std::min<std::uint64_t>(decode_count(each["severity"]), 3));
      parts_.alerts.restore({decode_text(each["key"]), severity, decode_text(each["message"]),
                             decode_time(each["at"], 0), decode_count(each["count"])});
    }
  }

  void entity(const Record& record, const std::string& id, const Value& saved) {
    Entities& entities = parts_.entities;
    const EntityId entity = parts_.reports.add_device(id);
    // A device whose adapter is gone is remembered if a rule has written it: it may be owed something.
    const bool is_worth_keeping = config::split_id(id).adapter == config::kVirtual || !saved["decided"].is_null();
    if (entity == kNone) return is_worth_keeping ? unused_.orphans.push_back(record) : drop(record.key);
    const config::Entity& spec = entities.spec(entity);
    if (!spec.persist && occasion_ == Occasion::start) return;
    if (spec.formula_hash != 0 && decode_bits(saved["formula"]) != spec.formula_hash) return;
    Facts facts = decoder_.facts(saved["facts"]);
    if (spec.is_virtual()) {
      // What was never written follows its `initial` when that is edited.
      if (facts.touched == 0) facts = entities.facts(entity);
      const bool is_level = spec.domain->kind == config::EntityKind::dimmer;
      facts.value = config::to_setting(*spec.domain, true, facts.value)["state"];
      if (spec.domain->kind == config::EntityKind::button) facts.value = false;
      if (!is_level || facts.attributes.is_null()) facts.attributes = entities.facts(entity).attributes;
    }
    entities.restore(entity, {.id = id,
                              .adapter = entities[entity].adapter,
                              .timed_out = expr::to_truth(saved["timed_out"]),
                              .facts = std::move(facts),
                              .reported_at = decode_time(saved["reported_at"], 0),
                              .lost_at = decode_time(saved["lost_at"], kNever)});
    parts_.commands.restore(entity, decoder_.commands(saved, entity));
  }

  void variable(VariableId id, const Value& saved) {
    const config::Variable& variable = house_.variables[id];
    const bool is_stored = variable.kind == config::Variable::Kind::stored;
    // An edited definition starts afresh, and its first value is no change.
    const bool fits =
        is_stored ? saved["hash"].is_null()
                  : variable.is_computed() && saved["hash"].is_string() && decode_bits(saved["hash"]) == variable.hash;
    if (!variable.persist && occasion_ == Occasion::start) return;
    if (!fits && variable.test && saved["hash"].is_string() && expr::to_truth(saved["facts"]["value"])) {
      Memories memories = parts_.variables[id].memories;
      keep_true(*variable.test, saved, parts_.clock.now(), parts_.counters.latest(), memories);
      parts_.variables.remember(id, std::move(memories));
    }
    if (!fits) return;
    Facts facts = decoder_.facts(saved["facts"]);
    if (is_stored) facts.value = config::to_variable(variable.type, facts.value);
    if (variable.kind == config::Variable::Kind::selection) {
      expr::Items members = facts.value.items();
      std::erase_if(members, [](const Value& member) { return !member.is_entity(); });
      facts.value = expr::freeze(Value::array(std::move(members)));
    }
    const bool is_rescaled = variable.statistic && decode_bits(saved["scale"]) != variable.statistic->scale_hash();
    std::shared_ptr<const config::ValueHistory> history =
        variable.statistic ? decode_history(saved["history"]) : nullptr;
    // Its first result in another window is no change.
    if (is_rescaled) facts = {};
    parts_.variables.restore(
        id, {std::move(facts), decode_memories(saved["memories"], variable.memories), std::move(history)});
  }

  /// Gives the memories of conditions that are gone to new ones that say the same.
  void follow_renamed_conditions() {
    for (VariableId id = 0; id < house_.variables.size() && !lost_conditions_.empty(); ++id) {
      const auto same = lost_conditions_.find(house_.variables[id].hash);
      if (same != lost_conditions_.end() && parts_.variables[id].facts.touched == 0) variable(id, same->second);
    }
  }

  /// A handover goes with its automation, whatever has become of the rule's name and text.
  void handover(RemovedRules::Rule& old, RuleId id, bool was_present) {
    const std::uint64_t stage = decode_count(old.flags["handover"]);
    if (stage == 0 || stage > static_cast<std::uint64_t>(Handover::handing_back)) return;
    const std::string original = decode_text(old.flags["original"]);
    const auto heir = house_.replacements.find(parts_.entities.find(original));
    if (heir != house_.replacements.end()) {
      parts_.instances.set_handover(heir->second, static_cast<Handover>(stage));
      parts_.alerts.clear("left off " + original);
      old.flags = expr::with_member(old.flags, "handover", {});
    } else if (was_present && (id == kNone || house_.rules[id].original != kNone)) {
      parts_.alerts.warn("left off " + original, fmt::format("{} was turned off for the rule {}, and no rule does its "
                                                             "job now; to have it done, turn the automation on again",
                                                             original, old.signature.name));
    }
  }

  /// Gives the saved state of a rule to the rule that it has become, or keeps it as removed.
  void rule(RemovedRules::Rule old, RuleId id, bool was_present) {
    const std::string name = old.signature.name;
    const bool is_in_place = id != kNone && house_.rules[id].name == name;
    if (id != kNone && !is_in_place)
      parts_.step.log(Severity::info, fmt::format("the rule {} goes on from {}", house_.rules[id].name, name));
    if (id != kNone && !old.flags["enabled"].is_null())
      parts_.instances.restore_enabled(id, expr::to_truth(old.flags["enabled"]));
    handover(old, id, was_present);
    if (!is_in_place && was_present) drop("rule/" + name);
    Value unmatched = Value::object();
    for (const expr::Member& each : old.instances.members()) {
      const std::string key = fmt::format("instance/{}/{}", name, each.key.as_text());
      // It cannot be this rule's if one of them has a `for_each` and the other has none.
      const bool fits = id != kNone && each.key.as_text().empty() == (house_.rules[id].for_each == kNone);
      attempt_restoring(parts_.alerts, key, [&] {
        if (fits) instance(id, decode_text(each.key), each.value);
        if (!fits) unmatched.as_object().set(each.key, without_requests(each.value));
        if ((!fits || !is_in_place) && was_present) drop(key);
      });
    }
    old.instances = unmatched;
    if (id != kNone) {
      // Its rule is there, and has no use for these, so they will not be back.
      for (const auto& [member, saved] : unmatched.members()) {
        if (!saved["runs"].items().empty()) report_cancelled(parts_.alerts, house_.rules[id].name);
      }
      old = {{house_.rules[id].name + " as it was"},
             parts_.clock.now() - RemovedRules::kRunsKept,
             {},
             std::move(unmatched)};
    }
    if (!was_present || occasion_ != Occasion::resumption) unused_.rules.add(std::move(old));
  }

  void instance(RuleId rule_id, const std::string& key, const Value& saved) {
    const config::Rule& rule = house_.rules[rule_id];
    const InstanceId id = key.empty() ? parts_.instances.of(rule_id).front()
                                      : parts_.for_each.add_instance(rule_id, key, decoder_.value(saved["item"]));
    Instance state = parts_.instances[id];
    if (expr::to_truth(saved["leaving"])) state.life = Instance::Life::leaving;
    state.is_set = expr::to_truth(saved["set"]) && rule.when;
    KeepState keep{.manual_until = decode_time(saved["manual_until"], kLongAgo)};
    std::vector<Change> changes = decoder_.changes(saved["changes"]);
    verdicts(state, keep, rule, saved);
    parts_.instances.restore(id, std::move(state));
    if (rule.keeps != kNone) parts_.keeps.restore(id, std::move(keep));
    runs(id, saved, std::move(changes));
    // These come last, so that one whose type has been edited does not take the runs with it.
    for (std::uint32_t at = 0; at < rule.variables.size() && saved["variables"].is_object(); ++at) {
      if (const Value* value = saved["variables"].as_object().find(rule.variables[at].name))
        parts_.instances.set_variable(id, at, config::to_variable(rule.variables[at].type, decoder_.value(*value)));
    }
  }

  void verdicts(Instance& state, KeepState& keep, const config::Rule& rule, const Value& saved) {
    if (decode_bits(saved["memory_hash"]) == rule.memory_hash) {
      // A `keep` is applied at every start, though not at a reload.
      if (rule.keeps == kNone || occasion_ != Occasion::start) state.verdict = decode_truth(saved["verdict"]);
      state.memories = decode_memories(saved["memories"], state.memories.size());
      if (saved["line"].is_number() && decode_count(saved["line"]) < rule.lines.size()) {
        keep.line = static_cast<std::uint32_t>(decode_count(saved["line"]));
        keep.wanted = decoder_.value(saved["wanted"]);
      }
    } else if (decode_bits(saved["when_hash"]) == rule.when_hash && rule.keeps == kNone) {
      state.verdict = decode_truth(saved["verdict"]);
      std::ranges::copy(decode_memories(saved["memories"], rule.when_memories), state.memories.begin());
    } else if (rule.when && decode_truth(saved["verdict"]) == Truth::yes) {
      state.verdict = Truth::yes;
      keep_true(*rule.when, saved, parts_.clock.now(), parts_.counters.latest(), state.memories);
    }
  }

  void runs(InstanceId id, const Value& saved, std::vector<Change> changes) {
    const RuleId rule = parts_.instances[id].rule;
    const bool is_edited = decode_bits(saved["hash"]) != house_.rules[rule].hash;
    // A replay asks what the edited house would have done had it always been so, and then nothing needs putting back.
    const bool puts_back = occasion_ != Occasion::resumption;
    for (Change& change : changes) {
      if (is_edited && puts_back) change.fate = std::max(change.fate, Change::Fate::inherited);
    }
    // What a run that cannot be read has switched is still to be put back.
    parts_.changes.restore(id, changes);
    RunList list;
    for (const Value& firing : saved["queue"].items()) list.queue.push_back(decoder_.firing(firing));
    for (const Value& each : saved["runs"].items()) {
      std::optional<Run> run =
          is_edited ? follow_edit(house_, parts_.clock.now(), decoder_, each, rule) : decoder_.run(each, rule);
      for (Change& change : changes) {
        if (!run && puts_back && change.run == decode_count(each["id"])) change.fate = Change::Fate::abandoned;
      }
      if (!run) run = cancel(house_.rules[rule], each);
      if (run) list.runs.push_back(std::move(*run));
    }
    parts_.changes.restore(id, std::move(changes));
    parts_.runs.restore(id, std::move(list));
  }

  /// Returns the run's `finally`, if there is one to run.
  std::optional<Run> cancel(const config::Rule& rule, const Value& saved) {
    report_cancelled(parts_.alerts, rule.name);
    turn_away(saved["firing"]);
    if (rule.finally == kNone || decode_text(saved["part"]) == "background" || saved["tasks"].items().empty())
      return std::nullopt;
    Task task = first_task(rule, rule.finally);
    task.waiting.kind = Waiting::Kind::start;
    for (std::size_t at = 0; at < rule.locals.size(); ++at)
      task.locals[at] = decoder_.value(saved["tasks"].items()[0]["locals"][rule.locals[at]]);
    return Run{.id = decode_count(saved["id"]),
               .part = Run::Part::finally,
               .firing = {decoder_.value(saved["firing"]["trigger"]), 0, Origin::load},
               .started = parts_.clock.now(),
               .tasks_made = 1,
               .tasks = {std::move(task)}};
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

  void turn_away(const Value& saved_firing) {
    Firing firing{.request = decode_count(saved_firing["request"])};
    respond(parts_.step, parts_.scheduler, firing, 503, Value::object({{"error", "the rule was edited"}}));
  }

  Parts& parts_;
  const House& house_;
  Decoder decoder_;
  Occasion occasion_;
  Unused unused_;
  std::unordered_map<std::string, VariableId> variables_;
  /// The records of conditions that the house no longer has, by their hashes.
  std::unordered_map<std::uint64_t, Value> lost_conditions_;
};

}  // namespace

void restore_counters(Clock& clock, Counters& counters, const std::vector<Record>& records) {
  const auto record = std::ranges::find(records, "counters", &Record::key);
  if (record == records.end()) return;
  try {
    const Value saved = expr::parse_json(record->json);
    clock.restore(decode_time(saved["elapsed"], 0), {decode_time(saved["skew"], 0), decode_time(saved["booted"], 0),
                                                     expr::to_truth(saved["network_time"])});
    counters.restore({decode_count(saved["sequence"]), {decode_bits(saved["random"])}});
  } catch (const expr::Error&) {
    return;  // Restoring meets this record again, and reports it.
  }
}

Unused restore(Parts& parts, const std::vector<Record>& records, Occasion occasion) {
  return Restorer{parts, occasion}.restore(records);
}

void report_cancelled(Alerts& alerts, const std::string& rule) {
  alerts.warn("edited " + rule, fmt::format("a run of {} was cancelled, because the rule was edited", rule));
}

}  // namespace lamplighter::engine
