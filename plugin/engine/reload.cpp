#include <algorithm>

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

void carry_held_firings(const Core& old, Core& next) {
  for (const auto& [instance, trigger] : old.held_firings) {
    const RuleId rule = id_in(next.house->rule_ids, old.rule_of(instance).name);
    if (rule == kNone || next.house->rules[rule].when_hash != old.rule_of(instance).when_hash) continue;
    for (const InstanceId each : next.instances_of[rule]) {
      if (next.state.instances[each].key != old.state.instances[instance].key) continue;
      next.held_firings.emplace_back(each, carry_over(trigger, old, next));
    }
  }
}

}  // namespace

/// Runs the old `finally` of each run whose new rule would not do the same, for it is the old one
/// that knows what to put right; it cannot wait, as its house is going. The other cancelled runs get theirs from the
/// new house.
void Engine::cancel_edited_runs(const House& next) {
  for (InstanceId id = 0; id < core_.state.instances.size(); ++id) {
    if (core_.state.instances[id].runs.empty()) continue;
    const config::Rule& rule = core_.rule_of(id);
    const RuleId successor = id_in(next.rule_ids, rule.name);
    if (successor != kNone && next.rules[successor].finally_hash == rule.finally_hash &&
        (next.rules[successor].roster == kNone) == (rule.roster == kNone)) {
      continue;
    }
    report_cancelled(core_, rule.name);
    stop_all_runs(core_, id);
    hurry_runs(core_, id);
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
  cancel_edited_runs(*house);
  std::vector<Record> records;
  records_.all(core_, false, adding_to(records));
  Engine next{std::move(house), {.limits = core_.limits}};
  Core& core = next.core_;
  core.state.counters = core_.state.counters;
  core.clock = core_.clock;
  core.starting = core_.starting;
  core.is_tracing = core_.is_tracing;
  core.started_at = core_.started_at;
  next.records_.inherit(std::move(records_));
  next.records_.restore(core, records, Records::Occasion::reload);
  next.renumber_effects(core_);
  const std::vector<Occurrence> left_over = renumber_occurrences(core_, core);
  carry_held_firings(core_, core);
  *this = std::move(next);
  review_everything();
  // It is for the new rules to react to what the old ones did as they ended.
  play_step(core_, [&] {
    for (const Occurrence& occurrence : left_over) core_.occur(occurrence);
  });
  catch_up(now);
  return core_.outcome;
}

}  // namespace lamplighter::engine
