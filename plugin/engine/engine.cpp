#include "engine/engine.hpp"

#include <algorithm>

#include "engine/bindings.hpp"
#include "engine/changes.hpp"
#include "engine/codec.hpp"
#include "engine/commands.hpp"
#include "engine/constraints.hpp"
#include "engine/delivery.hpp"
#include "engine/derived.hpp"
#include "engine/devices.hpp"
#include "engine/inputs.hpp"
#include "engine/instances.hpp"
#include "engine/outage.hpp"
#include "engine/runs.hpp"
#include "engine/steps.hpp"
#include "engine/trace.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

/// How long saved device values stand for an adapter that has not caught up.
constexpr Millis kCatchUp = 30 * expr::kSecond;
/// Of one timer for one moment. No house needs it: it keeps a fault of ours from stopping the whole house.
constexpr int kMostIdleWakes = 100'000;

Facts first_facts(const config::Domain& domain, const Value& setting) {
  Facts facts{.value = setting["state"], .available = true};
  if (domain.kind == config::EntityKind::dimmer) {
    const Value& level = setting["brightness"];
    facts.attributes = expr::freeze(Value::object({{"brightness", level.is_null() ? Value{100} : level}}));
  }
  return facts;
}

/// Applies the bindings and constraints that no change has set off, as at a start.
void enforce(Core& core) {
  for (EntityId id = 0; id < core.house->entities.size(); ++id) {
    if (core.spec(id).is_virtual() && core.spec(id).partner != kNone) push_binding(core, id);
  }
  for (GroupId id = 0; id < core.house->groups.size(); ++id) {
    if (core.house->groups[id].same) align(core, id, kNone, false);
    mend(core, id, kNone);
  }
}

/// Has everything judged again, since any of it may have been passed by.
void review(Core& core) {
  for (VariableId id = 0; id < core.state.variables.size(); ++id) {
    const config::Variable& variable = core.house->variables[id];
    if (variable.is_computed()) core.mark({Watcher::Kind::variable, id}).whole = true;
    if (variable.rule != kNone) core.agenda.rosters.push_back(variable.rule);
  }
  for (InstanceId id = 0; id < core.state.instances.size(); ++id) {
    core.mark({Watcher::Kind::instance, id});
    // An edit may have disabled it.
    const Instance& instance = core.state.instances[id];
    const auto is_tidying = [](const Run& run) { return run.part == Run::Part::finally; };
    const bool is_at_work = instance.is_set || !std::ranges::all_of(instance.runs, is_tidying);
    if (!is_at_work || core.state.rules[instance.rule].enabled) continue;
    forget_verdicts(core, id);
    stop_all_runs(core, id);
    mark_changes(core, id, Change::Fate::abandoned);
  }
  for (EntityId id = 0; id < core.state.entities.size(); ++id) {
    // An entity with an `off_after` that is on from the first has been so since now.
    if (core.facts(id).is_on() && core.facts(id).switched_at == kLongAgo)
      core.state.entities.edit(id).facts.switched_at = core.now();
    schedule_entity(core, id);
  }
  refresh_variables(core);
}

/// One step in which all is judged afresh, and timers that are overdue wait their turn.
void play_replanning(Core& core, const std::function<void()>& begin) {
  core.replan = true;
  core.horizon = kLongAgo;
  play_step(core, begin);
  core.replan = false;
  core.horizon = kNever;
}

}  // namespace

Engine::Engine(std::shared_ptr<const House> house, Options options) {
  Core& core = core_;
  core.house = std::move(house);
  core.limits = options.limits;
  core.state.counters.random.state = options.seed;
  // Room for the health of each adapter too, or the first would double the table.
  core.state.entities.reserve(core.house->entities.size() + core.house->adapters.size());
  core.state.instances.reserve(core.house->rules.size());
  for (const config::Entity& entity : core.house->entities) {
    const EntityId id = core.state.entities.add(
        {.id = entity.id,
         .adapter = entity.adapter,
         .facts = entity.is_virtual() ? first_facts(*entity.domain, entity.settings) : Facts{}});
    core.entity_names.add(entity.id, id);
    if (entity.name != entity.id) core.entity_names.add(entity.name, id);
  }
  for (const config::Variable& variable : core.house->variables) {
    const bool has_value = !variable.is_computed() || variable.kind == config::Variable::Kind::selection;
    core.state.variables.add(
        {has_value ? Facts{.value = variable.initial, .available = true} : Facts{}, Memories(variable.memories)});
  }
  core.state.alerts.add({});
  core.unheard.resize(core.state.entities.size());
  core.awaited.resize(core.house->adapters.size());
  core.variable_attention.resize(core.house->variables.size());
  core.stale.resize(core.house->variables.size());
  core.instances_of.resize(core.house->rules.size());
  core.spending.resize(core.house->rules.size());
  core.fired_at.resize(core.house->rules.size());
  for (const config::Rule& rule : core.house->rules) {
    const RuleId id = core.state.rules.add({rule.enabled});
    core.may_refuse |= rule.can_refuse;
    if (rule.roster == kNone) add_instance(core, id, {}, {});
  }
}

void Engine::preset(const std::string& name, const Value& value) {
  std::vector<Write> writes = writes_for(core_, name, value);
  if (const Verdict verdict = normalise(core_, writes); !verdict.ok()) throw expr::Error{verdict.reason};
  for (const Write& write : writes) {
    if (write.entity == kNone) {
      core_.state.variables.edit(write.variable).facts = {
          .value = write.value, .available = true, .touched = core_.next_sequence()};
    } else if (core_.spec(write.entity).is_virtual()) {
      Facts& facts = core_.state.entities.edit(write.entity).facts =
          first_facts(*core_.spec(write.entity).domain, write.value);
      facts.touched = core_.next_sequence();
    } else {
      throw expr::Error{core_.name_of(write.entity) + " is a device; give its state by its own name"};
    }
  }
}

void Engine::begin_call() {
  Outcome& outcome = core_.outcome;
  outcome.verdict = {};
  clear_sparingly(outcome.effects);
  outcome.entities.clear();
  outcome.variables.clear();
  outcome.rules.clear();
  outcome.echoes.clear();
  outcome.needs_saving_now = false;
  clear_sparingly(outcome.notes);
}

void Engine::review_everything(Origin origin, const std::function<void()>& first) {
  if (origin == Origin::load) core_.loaded_at = core_.now();
  play_replanning(core_, [&] {
    core_.origin = origin;
    tell_about_clock(core_);
    if (first) first();
    review(core_);
    if (!core_.starting) enforce(core_);
  });
}

const Outcome& Engine::start(Now now, const std::vector<Record>& saved) {
  const bool has_run = restore_counters(core_.state.counters, saved);
  const Millis last_seen = core_.now();
  core_.clock.start(core_.state.counters, now, has_run);
  core_.starting = true;
  core_.started_at = core_.now();
  core_.started_after = core_.state.counters.sequence++;
  records_.restore(core_, saved, Records::Occasion::start);
  begin_after_outage(core_, last_seen);
  core_.awaited.assign(core_.awaited.size(), true);
  core_.unheard.assign(core_.unheard.size(), true);
  review_everything(Origin::load);
  catch_up(now);
  return core_.outcome;
}

const Outcome& Engine::resume(Now now, const std::vector<Record>& saved) {
  core_.clock.start(core_.state.counters, now, restore_counters(core_.state.counters, saved));
  records_.restore(core_, saved, Records::Occasion::resumption);
  // The engine that was saved went on without a break, so it put no binding or group right here.
  play_replanning(core_, [&] { review(core_); });
  catch_up(now);
  return core_.outcome;
}

void Engine::finish_starting() {
  const std::vector<bool> late = std::exchange(core_.awaited, std::vector<bool>(core_.awaited.size()));
  core_.starting = false;
  review_everything(Origin::load, [&] {
    for (EntityId entity = 0; entity < core_.state.entities.size(); ++entity) {
      const AdapterId adapter = core_.state.entities[entity].adapter;
      if (adapter == kNone || !late[adapter] || !core_.unheard[entity] || !core_.facts(entity).available) continue;
      const Because because{core_, trace_link(core_, {}, [&] {
                              return core_.house->adapters[adapter].name + " did not connect after the start";
                            })};
      make_unavailable(core_, entity);
    }
  });
}

Millis Engine::next_deadline() const {
  return std::min({core_.timers.next(), core_.clock.next_look(core_.now()),
                   core_.starting ? core_.started_at + kCatchUp : records_.next_departure()});
}

void Engine::catch_up(Now now, Origin origin) {
  if (const Clock::Movement movement = core_.clock.advance(core_.state.counters, now); movement.is_news) {
    core_.outcome.needs_saving_now = true;
    if (movement.further_outage > 0) lengthen_outage(core_, movement.further_outage);
    review_everything(Origin::late);
  }
  const bool is_ready = core_.starting && (core_.now() >= core_.started_at + kCatchUp ||
                                           std::ranges::none_of(core_.awaited, std::identity{}));
  if (is_ready) finish_starting();
  Watcher latest;
  for (int repeats = 0; core_.timers.next() <= core_.now();) {
    const Millis before = std::exchange(core_.horizon, core_.timers.next());
    const Watcher watcher = core_.timers.pop();
    repeats = std::exchange(latest, watcher) == watcher && before == core_.horizon ? repeats + 1 : 0;
    if (repeats == kMostIdleWakes) {
      core_.alert("timer",
                  "a timer went off again and again to no effect, and was dropped; this is a fault in Lamplighter");
      continue;
    }
    play_step(core_, [&] {
      core_.origin = core_.now() - core_.horizon > kGuardedLife ? Origin::late : origin;
      if (watcher.kind == Watcher::Kind::entity) {
        wake_entity(core_, watcher.index);
      } else {
        core_.mark(watcher).whole = true;
      }
    });
  }
  core_.horizon = kNever;
  if (!core_.starting && records_.next_departure() <= core_.now()) {
    const auto due = records_.take_departures(core_);
    play_step(core_, [&] {
      core_.origin = Origin::load;
      for (const auto& [rule, change] : due) put_back(core_, change, rule);
    });
  }
  if (!is_ready) return;
  play_step(core_, [&] {
    core_.origin = Origin::load;
    core_.occur({.kind = Occurrence::Kind::start});
    for (const auto& [instance, trigger] : core_.held_firings) core_.mark({Watcher::Kind::instance, instance});
  });
  core_.held_firings.clear();
}

const Outcome& Engine::step(Now now, const Input& input) {
  begin_call();
  catch_up(now);
  play_step(core_, [&] { apply_input(core_, input); });
  if (std::exchange(core_.open_request, 0) != 0)
    core_.outcome.verdict = {Verdict::Status::not_found, "no rule takes this request"};
  if (core_.starting || core_.timers.next() <= core_.now()) catch_up(now);
  return core_.outcome;
}

std::vector<Record> Engine::take_unsaved() {
  std::vector<Record> records;
  take_unsaved(false, adding_to(records));
  return records;
}

std::vector<Record> Engine::snapshot() const {
  std::vector<Record> records;
  snapshot(adding_to(records));
  return records;
}

std::optional<Millis> Engine::wake_at() const {
  const Millis deadline = next_deadline();
  return deadline == kNever ? std::nullopt : std::optional{core_.clock.steady_at(deadline)};
}

Value Engine::evaluate(const expr::Program& program) { return evaluate(program, {}, {}).value; }

Engine::Evaluated Engine::evaluate(const expr::Program& program, std::span<const Value> arguments,
                                   std::string_view prefix) {
  Inspection inspection{core_};
  inspection.prefix = prefix;
  Evaluated result{inspection.settled(core_.machine.run(program, inspection, arguments, core_.limits.instructions))};
  if (!inspection.is_open_ended) result.basis = std::move(inspection.seen);
  return result;
}

}  // namespace lamplighter::engine
