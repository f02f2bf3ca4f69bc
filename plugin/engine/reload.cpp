#include <algorithm>

#include "engine/changes.hpp"
#include "engine/codec.hpp"
#include "engine/engine.hpp"
#include "engine/runs.hpp"
#include "engine/steps.hpp"

namespace lamplighter::engine {
namespace {

/// The writes and events that wait in `old`, as `next` numbers their subjects.
std::vector<Occurrence> renumber_occurrences(const Core& old, const Core& next) {
  std::vector<Occurrence> kept;
  for (Occurrence occurrence : old.agenda.occurrences) {
    occurrence.write = 0;
    if (occurrence.kind == Occurrence::Kind::entity) {
      occurrence.subject = next.find_entity(old.state.entities[occurrence.subject].id);
    } else if (occurrence.kind == Occurrence::Kind::variable && old.house->variables[occurrence.subject].is_value()) {
      occurrence.subject = id_in(next.house->variable_ids, old.house->variables[occurrence.subject].name);
      if (occurrence.subject != kNone && !next.house->variables[occurrence.subject].is_value()) continue;
    } else if (occurrence.kind == Occurrence::Kind::run || occurrence.kind == Occurrence::Kind::run_reset) {
      occurrence.subject = id_in(next.house->rule_ids, old.house->rules[occurrence.subject].name);
    } else {
      if (occurrence.kind == Occurrence::Kind::named || occurrence.kind == Occurrence::Kind::result)
        kept.push_back(occurrence);
      continue;
    }
    if (occurrence.subject != kNone) kept.push_back(std::move(occurrence));
  }
  return kept;
}

/// Carries over what is kept of rules, groups and invariants in memory alone.
void carry_unsaved(const Core& old, Core& next) {
  const std::vector<std::uint32_t> now_is = successors(signatures_of(*old.house), signatures_of(*next.house));
  for (RuleId id = 0; id < now_is.size(); ++id) {
    if (now_is[id] != kNone) next.fired_at[now_is[id]] = old.fired_at[id];
  }
  for (const auto& [instance, trigger] : old.held_firings) {
    const RuleId rule = now_is[old.state.instances[instance].rule];
    if (rule == kNone || next.house->rules[rule].when_hash != old.rule_of(instance).when_hash) continue;
    for (const InstanceId each : next.instances_of[rule]) {
      if (next.state.instances[each].key != old.state.instances[instance].key) continue;
      next.held_firings.emplace_back(each, carry_over(trigger, old, next));
    }
  }
  const auto carry = [](const std::set<std::uint32_t>& from, const auto& before, const auto& after) {
    std::set<std::uint32_t> to;
    for (std::uint32_t id = 0; id < after.size() && !from.empty(); ++id) {
      if (std::ranges::any_of(from, [&](std::uint32_t each) { return before[each].name == after[id].name; }))
        to.insert(id);
    }
    return to;
  };
  next.breached = carry(old.breached, old.house->groups, next.house->groups);
  next.broken = carry(old.broken, old.house->invariants, next.house->invariants);
}

/// The instances whose runs have a `finally` that no rule of `next` would run for them.
std::vector<InstanceId> losing_their_finally(const Core& core, const House& next) {
  std::vector<InstanceId> found;
  const std::vector<std::uint32_t> now_is = successors(signatures_of(*core.house), signatures_of(next));
  for (InstanceId id = 0; id < core.state.instances.size(); ++id) {
    if (core.state.instances[id].runs.empty() || core.rule_of(id).finally == kNone) continue;
    const RuleId rule = now_is[core.state.instances[id].rule];
    if (rule == kNone || next.rules[rule].finally == kNone ||
        (next.rules[rule].roster == kNone) != (core.rule_of(id).roster == kNone))
      found.push_back(id);
  }
  return found;
}

}  // namespace

bool Engine::would_end_runs(const House& next) const { return !losing_their_finally(core_, next).empty(); }

/// Only the old house knows what such a `finally` would put right. It cannot wait, as that house is going.
void Engine::end_removed_runs(const House& next) {
  core_.origin = Origin::load;
  for (const InstanceId id : losing_their_finally(core_, next)) {
    report_cancelled(core_, core_.rule_of(id).name);
    stop_all_runs(core_, id);
    hurry_runs(core_, id);
    if (!core_.state.instances[id].is_set) mark_changes(core_, id, Change::Fate::abandoned);
  }
}

void Engine::renumber_effects(const Core& old) {
  const auto adapter_now = [&](AdapterId id) {
    const auto found = std::ranges::find(house().adapters, old.house->adapters[id].name, &config::Adapter::name);
    return found == house().adapters.end() ? kNone : static_cast<AdapterId>(found - house().adapters.begin());
  };
  std::vector<Effect> effects = old.outcome.effects;
  std::erase_if(effects, [&](Effect& effect) {
    if (auto* command = std::get_if<Command>(&effect)) {
      *command = {adapter_now(command->adapter), core_.find_entity(old.state.entities[command->entity].id),
                  command->setting};
      return command->entity == kNone;
    }
    auto* outgoing = std::get_if<Outgoing>(&effect);
    if (outgoing != nullptr) {
      outgoing->place = {};
      outgoing->note = kNone;
    }
    return outgoing != nullptr && outgoing->adapter != kNone &&
           (outgoing->adapter = adapter_now(outgoing->adapter)) == kNone;
  });
  core_.outcome.effects.insert(core_.outcome.effects.begin(), effects.begin(), effects.end());
  for (AdapterId id = 0; id < old.awaited.size(); ++id) {
    if (adapter_now(id) != kNone) core_.awaited[adapter_now(id)] = old.awaited[id];
  }
  for (EntityId id = 0; id < old.unheard.size(); ++id) {
    if (const EntityId same = core_.find_entity(old.state.entities[id].id); same != kNone)
      core_.unheard[same] = old.unheard[id];
  }
}

const Outcome& Engine::reload(Now now, std::shared_ptr<const House> house) {
  begin_call();
  catch_up(now);
  ++core_.step;
  core_.hurried = true;
  end_removed_runs(*house);
  std::vector<Record> records;
  records_.all(core_, false, adding_to(records));
  Engine next{std::move(house), {.limits = core_.limits}};
  Core& core = next.core_;
  core.state.counters = core_.state.counters;
  core.clock = core_.clock;
  core.starting = core_.starting;
  core.is_tracing = core_.is_tracing;
  core.started_at = core_.started_at;
  core.started_after = core_.started_after;
  next.records_.inherit(std::move(records_));
  next.records_.restore(core, records, Records::Occasion::reload);
  next.renumber_effects(core_);
  const std::vector<Occurrence> left_over = renumber_occurrences(core_, core);
  carry_unsaved(core_, core);
  *this = std::move(next);
  review_everything(Origin::load);
  // It is for the new rules to react to what the old ones did as they ended.
  play_step(core_, [&] {
    core_.origin = Origin::load;
    for (const Occurrence& occurrence : left_over) core_.occur(occurrence);
  });
  // What is due already fell due while its rule was away, or through the edit.
  catch_up(now, Origin::load);
  return core_.outcome;
}

}  // namespace lamplighter::engine
