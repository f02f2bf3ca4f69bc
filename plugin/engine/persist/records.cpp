#include "engine/persist/records.hpp"

#include <algorithm>

#include "model/hash.hpp"

namespace lamplighter::engine {
namespace {

/// Makes records, all in the same two buffers. One with nothing to say has no JSON.
class Serializer {
 public:
  Serializer(const Parts& parts, RecordSink sink) : parts_{parts}, sink_{std::move(sink)} {}

  void counters() {
    const auto& [sequence, random] = parts_.counters.saved();
    const auto& [skew, booted, has_network_time] = parts_.clock.calibration();
    out_.open('{');
    out_.count("elapsed", parts_.clock.now());
    out_.count("skew", skew);
    out_.count("sequence", sequence);
    out_.bits("random", random.state);
    out_.count("booted", booted);
    out_.flag("network_time", has_network_time);
    finish("counters");
  }

  void signatures() {
    out_.open('{');
    for (const Signature& each : signatures_of(parts_.house())) {
      if (each.whole != 0) out_.any_key(each.name).text(each.hashes());
    }
    finish("rules");
  }

  void alerts() {
    if (parts_.alerts.all().empty()) return give("alerts");
    out_.open('[');
    for (const auto& [key, severity, message, at, count] : parts_.alerts.all()) {
      out_.open('{');
      out_.key("key").text(key);
      out_.count("severity", static_cast<int>(severity));
      out_.key("message").text(message);
      out_.count("at", at);
      out_.count("count", count);
      out_.close('}');
    }
    out_.close(']');
    give("alerts");
  }

  void entity(EntityId entity, bool is_wanted = true) {
    const auto& [id, adapter, exists, timed_out, facts, reported_at, lost_at, lost_in] = parts_.entities[entity];
    const auto& [in_doubt, called_until, call_origin, decided, unconfirmed, deferred, owed, snapshots, aftermath,
                 corrections, stops_until] = parts_.commands[entity];
    key_.assign("entity/").append(id);
    if (!exists || !is_wanted) return give(key_);
    out_.open('{');
    out_.facts(facts);
    out_.count("reported_at", reported_at);
    if (const std::uint64_t formula = parts_.entities.spec(entity).formula_hash; formula != 0)
      out_.bits("formula", formula);
    out_.flag("timed_out", timed_out);
    out_.flag("in_doubt", in_doubt);
    out_.time("lost_at", lost_at);
    if (called_until >= parts_.clock.now()) {
      out_.time("called_until", called_until);
      out_.origin(call_origin);
    }
    out_.count("decided", decided);
    out_.owed(owed);
    out_.aftermath(aftermath);
    out_.corrections(corrections);
    out_.pending("unconfirmed", unconfirmed);
    out_.pending("deferred", deferred);
    out_.objects("snapshots", snapshots, [&](const Snapshot& snapshot) {
      const auto& [name, setting, taken] = snapshot;
      out_.key("name").text(name);
      out_.member("setting", setting);
      out_.count("taken", taken);
    });
    finish(key_, !parts_.entities.spec(entity).persist);
  }

  void variable(VariableId id, bool is_wanted = true) {
    const config::Variable& variable = parts_.house().variables[id];
    const auto& [facts, memories, history] = parts_.variables[id];
    // A variable that was never written follows its `initial` when that is edited.
    if (!is_wanted || (facts.touched == 0 && memories.empty() && !history)) return give(variable_record_key(variable));
    out_.open('{');
    out_.facts(facts);
    if (variable.is_computed()) out_.bits("hash", variable.hash);
    if (variable.test && !memories.empty()) out_.bits("outline", outline_of(*variable.test));
    out_.memories(memories);
    if (history) {
      out_.history(*history);
      out_.bits("scale", variable.statistic->scale_hash());
    }
    finish(variable_record_key(variable), !variable.persist);
  }

  void rule(RuleId id) {
    const config::Rule& rule = parts_.house().rules[id];
    const bool is_as_written = parts_.instances.is_enabled(id) == rule.enabled;
    const Handover handover = parts_.instances.handover(id);
    if (is_as_written && handover == Handover::not_begun) return give("rule/" + rule.name);
    out_.open('{');
    if (!is_as_written) out_.key("enabled").truth(!rule.enabled);
    out_.count("handover", static_cast<std::uint64_t>(handover));
    if (handover != Handover::not_begun) out_.key("original").text(parts_.entities[rule.original].id);
    finish("rule/" + rule.name);
  }

  void instance(InstanceId id, bool with_requests, bool is_wanted = true) {
    const auto& [life, rule_id, key, order, item, verdict, is_set, memories, variables] = parts_.instances[id];
    const auto& [runs, queue] = parts_.runs[id];
    const auto& [line, wanted, manual_until] = parts_.keeps[id];
    const std::vector<Change>& changes = parts_.changes[id];
    const config::Rule& rule = parts_.instances.rule_of(id);
    parts_.instances.record_key(id, key_);
    const auto is_kept_run = [&](const Run& run) { return with_requests || !run.transient; };
    const auto is_kept_firing = [&](const Firing& firing) { return with_requests || firing.request == 0; };
    const bool is_busy = std::ranges::any_of(runs, is_kept_run) || std::ranges::any_of(queue, is_kept_firing);
    if (!is_wanted || (!is_busy && memories.empty() && variables.empty() && verdict == Truth::unknown && !is_set &&
                       changes.empty() && rule.for_each == kNone))
      return give(key_);
    out_.open('{');
    out_.bits("memory_hash", rule.memory_hash);
    out_.bits("when_hash", rule.when_hash);
    out_.member("item", item);
    out_.flag("leaving", life == Instance::Life::leaving);
    out_.verdict("verdict", verdict);
    out_.flag("set", is_set);
    if (rule.when && !memories.empty()) out_.bits("outline", outline_of(*rule.when));
    out_.memories(memories);
    out_.changes(changes);
    if (!variables.empty()) {
      out_.key("variables").open('{');
      for (std::size_t at = 0; at < variables.size(); ++at) {
        out_.any_key(rule.variables[at].name);
        out_.value(variables[at]);
      }
      out_.close('}');
    }
    if (is_busy || !changes.empty()) out_.bits("hash", rule.hash);
    if (is_busy) {
      out_.list("runs", runs, [&](const Run& run) {
        if (is_kept_run(run)) out_.run(run);
      });
      out_.list("queue", queue, [&](const Firing& firing) {
        if (is_kept_firing(firing)) out_.firing(firing);
      });
    }
    if (line != kNone) out_.key("line").integer(line);
    out_.member("wanted", wanted);
    out_.time("manual_until", manual_until);
    finish(key_);
  }

 private:
  void finish(std::string_view key, bool is_transient = false) {
    out_.close('}');
    give(key, is_transient);
  }
  void give(std::string_view key, bool is_transient = false) {
    sink_(key, out_.view(), is_transient);
    out_.clear();
  }

  const Parts& parts_;
  RecordSink sink_;
  std::string key_;
  Encoder out_{parts_.entities};
};

}  // namespace

bool Records::note_stored(std::string_view key, std::string_view json) {
  if (json.empty()) return stored_.erase(config::quick_hash(key)) > 0;
  const std::uint64_t hash = config::quick_hash(json);
  return std::exchange(stored_[config::quick_hash(key)], hash) != hash;
}

void Records::note_stored(const std::vector<Record>& records) {
  for (const Record& record : records) note_stored(record.key, record.json);
  stored_clock_ = parts_.clock.calibration();
}

void Records::carry_over(Records& old) {
  stored_ = std::move(old.stored_);
  stored_clock_ = old.stored_clock_;
}

void Records::adopt(Unused unused, bool is_stored) {
  unused_ = std::move(unused);
  are_orphans_unsaved_ = !is_stored;
}

bool Records::has_changes(Worth least) const {
  if (least <= Worth::reading && (!unsaved_.readings.empty() || !unsaved_.derived.empty())) return true;
  return (least <= Worth::switching && !unsaved_.switchings.empty()) || !unsaved_.entities.empty() ||
         !unsaved_.variables.empty() || !unsaved_.rules.empty() || !unsaved_.instances.empty() || unsaved_.alerts ||
         !unsaved_.dropped.empty() || are_rules_unsaved_ || parts_.clock.calibration() != stored_clock_;
}

void Records::forget_stored() {
  stored_.clear();
  are_orphans_unsaved_ = are_rules_unsaved_ = unsaved_.alerts = true;
  for (EntityId id = 0; id < parts_.entities.size(); ++id) unsaved_.entities.insert(id);
  for (VariableId id = 0; id < parts_.variables.size(); ++id) unsaved_.variables.insert(id);
  for (RuleId id = 0; id < parts_.house().rules.size(); ++id) unsaved_.rules.insert(id);
  for (InstanceId id = 0; id < parts_.instances.size(); ++id) unsaved_.instances.insert(id);
}

void Records::take_changes(Worth least, const RecordSink& sink) {
  bool has_changed = false;
  const auto add = [&](std::string_view key, std::string_view json, bool transient) {
    if (transient) json = {};
    if (!note_stored(key, json)) return;
    has_changed = true;
    sink(key, json, false);
  };
  Serializer out{parts_, add};
  for (const std::string& key : std::exchange(unsaved_.dropped, {})) add(key, {}, false);
  if (std::exchange(are_orphans_unsaved_, false)) {
    for (const Record& orphan : unused_.orphans) add(orphan.key, orphan.json, orphan.transient);
  }
  const auto take_entity = [&](EntityId id) {
    const bool is_skipped = least > Worth::unused && !parts_.reports.is_in_use(id);
    if (is_skipped) {
      skipped_.insert(id);
    } else {
      skipped_.erase(id);
    }
    out.entity(id, parts_.entities.spec(id).persist && !is_skipped);
    unsaved_.switchings.erase(id);
    unsaved_.readings.erase(id);
  };
  const auto take_variable = [&](VariableId id) { out.variable(id, parts_.house().variables[id].persist); };
  std::ranges::for_each(unsaved_.entities.take(), take_entity);
  std::ranges::for_each(unsaved_.variables.take(), take_variable);
  for (const RuleId id : unsaved_.rules.take()) out.rule(id);
  for (const InstanceId id : unsaved_.instances.take()) {
    if (parts_.instances[id].life != Instance::Life::free)
      out.instance(id, false, parts_.instances.rule_of(id).persist);
  }
  if (std::exchange(unsaved_.alerts, false)) out.alerts();
  if (std::exchange(are_rules_unsaved_, false)) {
    out.signatures();
    add("departed", unused_.rules.encode(), false);
  }
  has_changed |= parts_.clock.calibration() != stored_clock_;
  if (has_changed || least <= Worth::switching) std::ranges::for_each(unsaved_.switchings.take(), take_entity);
  if (has_changed || least <= Worth::reading) {
    std::ranges::for_each(unsaved_.readings.take(), take_entity);
    std::ranges::for_each(unsaved_.derived.take(), take_variable);
  }
  if (least == Worth::unused) std::ranges::for_each(std::exchange(skipped_, {}), take_entity);
  if (has_changed) Serializer{parts_, sink}.counters();
  stored_clock_ = parts_.clock.calibration();
}

void Records::of_scope(const Scope& scope, const RecordSink& sink) const {
  Serializer out{parts_, [&](std::string_view key, std::string_view json, bool transient) {
                   if (!json.empty() && !transient) sink(key, json, false);
                 }};
  out.counters();
  for (const EntityId id : scope.entities) out.entity(id);
  for (const VariableId id : scope.variables) out.variable(id);
  for (const RuleId rule : scope.rules) {
    out.rule(rule);
    for (const InstanceId id : parts_.instances.of(rule)) out.instance(id, false, parts_.house().rules[rule].persist);
  }
}

void Records::all(bool for_journal, const RecordSink& sink) const {
  const House& house = parts_.house();
  const auto add = [&](std::string_view key, std::string_view json, bool transient) {
    if (!json.empty() || !for_journal) sink(key, json, transient);
  };
  Serializer out{parts_, add};
  for (const std::string& key : unsaved_.dropped) add(key, {}, false);
  for (const Record& orphan : unused_.orphans) add(orphan.key, orphan.json, orphan.transient);
  out.counters();
  out.alerts();
  if (!for_journal) out.signatures();
  add("departed", unused_.rules.encode(), false);
  for (EntityId id = 0; id < parts_.entities.size(); ++id) {
    if (!for_journal || (parts_.entities.spec(id).is_journaled && parts_.reports.is_in_use(id))) out.entity(id);
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    if (!for_journal || house.variables[id].is_journaled) out.variable(id);
  }
  for (RuleId id = 0; id < house.rules.size(); ++id) out.rule(id);
  for (InstanceId id = 0; id < parts_.instances.size(); ++id) {
    if (parts_.instances[id].life != Instance::Life::free && (!for_journal || parts_.instances.rule_of(id).persist))
      out.instance(id, true);
  }
}

}  // namespace lamplighter::engine
