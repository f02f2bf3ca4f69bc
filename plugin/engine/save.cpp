#include <algorithm>

#include "engine/codec.hpp"
#include "engine/edits.hpp"
#include "engine/entity_view.hpp"
#include "engine/instances.hpp"
#include "engine/records.hpp"
#include "engine/runs.hpp"

namespace lamplighter::engine {
namespace {

using VariableKind = config::Variable::Kind;

/// Makes records, all in the same two buffers. One with nothing to say has no JSON.
class Scribe {
 public:
  Scribe(const Core& core, RecordSink sink) : core_{core}, sink_{std::move(sink)} {}

  void counters() {
    const Counters& counters = core_.state.counters;
    out_.open('{');
    encoder_.count("elapsed", counters.elapsed);
    encoder_.count("skew", counters.skew);
    encoder_.count("sequence", counters.sequence);
    encoder_.bits("random", counters.random.state);
    encoder_.count("booted", counters.booted);
    encoder_.flag("network_time", counters.has_network_time);
    finish("counters");
  }

  void signatures() {
    out_.open('{');
    for (const Signature& each : signatures_of(*core_.house)) {
      if (each.whole == 0) continue;
      out_.any_key(each.name);
      out_.text(each.hashes());
    }
    finish("rules");
  }

  void alerts() {
    if (core_.state.alerts[0].empty()) return give("alerts");
    out_.open('[');
    for (const Alert& alert : core_.state.alerts[0]) {
      out_.open('{');
      out_.key("key").text(alert.key);
      encoder_.count("severity", static_cast<int>(alert.severity));
      out_.key("message").text(alert.message);
      encoder_.count("at", alert.at);
      encoder_.count("count", alert.count);
      out_.close('}');
    }
    out_.close(']');
    give("alerts");
  }

  void entity(EntityId id, bool is_wanted = true) {
    const EntityState& entity = core_.state.entities[id];
    key_.assign("entity/").append(entity.id);
    if (!entity.exists || !is_wanted) return give(key_);
    out_.open('{');
    encoder_.facts(entity.facts);
    encoder_.count("reported_at", entity.reported_at);
    encoder_.flag("timed_out", entity.timed_out);
    encoder_.flag("in_doubt", entity.in_doubt);
    encoder_.time("lost_at", entity.lost_at);
    if (entity.called_until >= core_.now()) {
      encoder_.time("called_until", entity.called_until);
      encoder_.origin(entity.call_origin);
    }
    encoder_.count("decided", entity.decided);
    encoder_.debts(entity.owed);
    encoder_.pending("unconfirmed", entity.unconfirmed);
    encoder_.pending("deferred", entity.deferred);
    encoder_.list("snapshots", entity.snapshots, [&](const Snapshot& snapshot) {
      out_.open('{');
      out_.key("name").text(snapshot.name);
      encoder_.member("setting", snapshot.setting);
      encoder_.count("taken", snapshot.taken);
      out_.close('}');
    });
    finish(key_, !core_.spec(id).persist);
  }

  void variable(VariableId id, bool is_wanted = true) {
    const config::Variable& variable = core_.house->variables[id];
    const VariableState& state = core_.state.variables[id];
    // A variable that was never written follows its `initial` when that is edited.
    if (!is_wanted || (state.facts.touched == 0 && state.memories.empty())) return give(variable_record_key(variable));
    out_.open('{');
    encoder_.facts(state.facts);
    if (variable.is_computed()) encoder_.bits("hash", variable.hash);
    if (variable.test && !state.memories.empty()) encoder_.bits("outline", outline_of(*variable.test));
    encoder_.memories(state.memories);
    finish(variable_record_key(variable), !variable.persist);
  }

  void rule(RuleId id) {
    const config::Rule& rule = core_.house->rules[id];
    if (core_.state.rules[id].enabled == rule.enabled) return give("rule/" + rule.name);
    out_.open('{');
    out_.key("enabled").truth(!rule.enabled);
    finish("rule/" + rule.name);
  }

  void instance(InstanceId id, bool with_requests, bool is_wanted = true) {
    const Instance& instance = core_.state.instances[id];
    const config::Rule& rule = core_.rule_of(id);
    set_instance_record_key(core_, id, key_);
    if (!is_wanted) return give(key_);
    const auto is_kept_run = [&](const Run& run) { return with_requests || !run.transient; };
    const auto is_kept_firing = [&](const Firing& firing) { return with_requests || firing.request == 0; };
    const bool is_busy =
        std::ranges::any_of(instance.runs, is_kept_run) || std::ranges::any_of(instance.queue, is_kept_firing);
    if (!is_busy && instance.memories.empty() && instance.variables.empty() && instance.verdict == Truth::unknown &&
        !instance.is_set && instance.changes.empty() && rule.roster == kNone) {
      return give(key_);
    }
    out_.open('{');
    encoder_.bits("memory_hash", rule.memory_hash);
    encoder_.bits("when_hash", rule.when_hash);
    encoder_.member("item", instance.item);
    encoder_.flag("leaving", instance.life == Instance::Life::leaving);
    encoder_.truth("verdict", instance.verdict);
    encoder_.flag("set", instance.is_set);
    if (rule.when && !instance.memories.empty()) encoder_.bits("outline", outline_of(*rule.when));
    encoder_.memories(instance.memories);
    encoder_.changes(instance.changes);
    if (!instance.variables.empty()) {
      out_.key("variables").open('{');
      for (std::size_t at = 0; at < instance.variables.size(); ++at) {
        out_.any_key(rule.variables[at].name);
        encoder_.value(instance.variables[at]);
      }
      out_.close('}');
    }
    if (is_busy || !instance.changes.empty()) encoder_.bits("hash", rule.hash);
    if (is_busy) {
      encoder_.list("runs", instance.runs, [&](const Run& run) {
        if (is_kept_run(run)) encoder_.run(run);
      });
      encoder_.list("queue", instance.queue, [&](const Firing& firing) {
        if (is_kept_firing(firing)) encoder_.firing(firing);
      });
    }
    if (instance.line != kNone) out_.key("line").integer(instance.line);
    encoder_.member("wanted", instance.wanted);
    encoder_.time("manual_until", instance.manual_until);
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

  const Core& core_;
  RecordSink sink_;
  std::string key_;
  expr::JsonWriter out_;
  Encoder encoder_{core_, out_};
};

}  // namespace

std::string variable_record_key(const config::Variable& variable) {
  return (variable.kind == VariableKind::roster ? "for_each/"
          : variable.is_value()                 ? "variable/"
                                                : "group/") +
         variable.name;
}

bool Records::has_changes(const Core& core) const {
  const State& state = core.state;
  return state.entities.has_unsaved() || state.variables.has_unsaved() || state.rules.has_unsaved() ||
         state.instances.has_unsaved() || state.alerts.has_unsaved() || !core.dropped_records.empty() ||
         are_rules_unsaved_ || has_clock_changed(state.counters);
}

bool Records::has_clock_changed(const Counters& counters) const {
  return counters.skew != stored_clock_.skew || counters.booted != stored_clock_.booted ||
         counters.has_network_time != stored_clock_.has_network_time;
}

void Records::forget_stored(Core& core) {
  stored_ = {};
  unsaved_orphans_ = orphans_;
  are_rules_unsaved_ = true;
  const auto touch = [](auto& table) {
    for (std::uint32_t id = 0; id < table.size(); ++id) table.edit(id);
  };
  touch(core.state.entities);
  touch(core.state.variables);
  touch(core.state.rules);
  touch(core.state.instances);
  touch(core.state.alerts);
}

void Records::take_changes(Core& core, bool sparing, const RecordSink& sink) {
  State& state = core.state;
  bool has_changed = false;
  const auto add = [&](std::string_view key, std::string_view json, bool transient) {
    if (transient) json = {};
    if (!stored_.update(key, json)) return;
    has_changed = true;
    sink(key, json, false);
  };
  Scribe scribe{core, add};
  for (const std::string& key : std::exchange(core.dropped_records, {})) add(key, {}, false);
  for (const Record& orphan : std::exchange(unsaved_orphans_, {})) add(orphan.key, orphan.json, orphan.transient);
  std::vector<EntityId> entities = state.entities.take_unsaved();
  if (!sparing) entities.insert(entities.end(), spared_.begin(), spared_.end());
  for (const EntityId id : entities) {
    const bool is_spared = sparing && !is_in_use(core, id);
    if (is_spared) {
      spared_.insert(id);
    } else {
      spared_.erase(id);
    }
    scribe.entity(id, core.spec(id).persist && !is_spared);
  }
  for (const VariableId id : state.variables.take_unsaved()) scribe.variable(id, core.house->variables[id].persist);
  for (const RuleId id : state.rules.take_unsaved()) scribe.rule(id);
  for (const InstanceId id : state.instances.take_unsaved()) {
    if (state.instances[id].life != Instance::Life::free) scribe.instance(id, false, core.rule_of(id).persist);
  }
  if (!state.alerts.take_unsaved().empty()) scribe.alerts();
  if (std::exchange(are_rules_unsaved_, false)) {
    scribe.signatures();
    add("departed", departed_.encode(), false);
  }
  if (has_changed || has_clock_changed(state.counters)) Scribe{core, sink}.counters();
  stored_clock_ = state.counters;
}

void Records::all(const Core& core, bool for_journal, const RecordSink& sink) const {
  const State& state = core.state;
  const auto add = [&](std::string_view key, std::string_view json, bool transient) {
    if (!json.empty() || !for_journal) sink(key, json, transient);
  };
  Scribe scribe{core, add};
  for (const std::string& key : core.dropped_records) add(key, {}, false);
  for (const Record& orphan : orphans_) add(orphan.key, orphan.json, orphan.transient);
  scribe.counters();
  scribe.alerts();
  if (!for_journal) scribe.signatures();
  add("departed", departed_.encode(), false);
  for (EntityId id = 0; id < state.entities.size(); ++id) {
    if (!for_journal || (core.spec(id).is_journaled && is_in_use(core, id))) scribe.entity(id);
  }
  for (VariableId id = 0; id < state.variables.size(); ++id) {
    if (!for_journal || core.house->variables[id].is_journaled) scribe.variable(id);
  }
  for (RuleId id = 0; id < state.rules.size(); ++id) scribe.rule(id);
  for (InstanceId id = 0; id < state.instances.size(); ++id) {
    if (state.instances[id].life != Instance::Life::free && (!for_journal || core.rule_of(id).persist))
      scribe.instance(id, true);
  }
}

}  // namespace lamplighter::engine
