#include "engine/view.hpp"

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "engine/devices/entity_actions.hpp"
#include "engine/parts.hpp"
#include "engine/state/members.hpp"

namespace lamplighter::engine {
namespace {

Millis wall_time(const Clock& clock, Millis elapsed) { return elapsed == kNever ? 0 : clock.wall_at(elapsed); }

}  // namespace

const std::shared_ptr<const House>& HouseView::shared_house() const { return parts_->shared_house; }
const Outcome& HouseView::outcome() const { return parts_->step.outcome(); }
Now HouseView::now() const { return {parts_->clock.wall(), parts_->clock.steady_at(parts_->clock.now())}; }
bool HouseView::is_clock_set() const { return parts_->clock.is_set(); }
bool HouseView::is_starting() const { return parts_->startup.is_starting(); }
std::uint64_t HouseView::random_state() const { return parts_->counters.saved().random.state; }
std::size_t HouseView::rules_evaluated() const { return parts_->step.rules_evaluated(); }

EntityId HouseView::entity_count() const { return parts_->entities.size(); }
EntityId HouseView::find_entity(std::string_view name) const { return parts_->entities.find(name); }
EntityId HouseView::find_entity(const Reading& reading) const { return parts_->entities.find(reading); }
EntityId HouseView::find_even_removed(std::string_view name) const { return parts_->entities.find_even_removed(name); }
bool HouseView::exists(EntityId id) const { return parts_->entities[id].exists; }
const std::string& HouseView::id_of(EntityId id) const { return parts_->entities[id].id; }
const std::string& HouseView::name_of(EntityId id) const { return parts_->entities.name_of(id); }
const config::Entity& HouseView::spec(EntityId id) const { return parts_->entities.spec(id); }
const config::Domain& HouseView::domain_for_writes(EntityId id) const { return parts_->entities.domain_for_writes(id); }
const Facts& HouseView::facts(EntityId id) const { return parts_->entities.facts(id); }
Millis HouseView::reported_at(EntityId id) const { return parts_->entities[id].reported_at; }
Value HouseView::member(EntityId id, std::string_view name) const { return entity_member(parts_->entities, id, name); }
Value HouseView::entity_object(EntityId id) const { return engine::entity_object(parts_->entities, id); }
Value HouseView::actions_of(EntityId id) const { return entity_actions(parts_->entities, id); }
std::vector<std::string_view> HouseView::series_of(EntityId id) const {
  return engine::series_of(parts_->entities, id);
}
bool HouseView::is_unheard(EntityId id) const { return parts_->startup.is_unheard(id) && !spec(id).is_virtual(); }
bool HouseView::is_in_use(EntityId id) const { return parts_->reports.is_in_use(id); }

std::vector<Value> HouseView::unconfirmed(EntityId id) const {
  std::vector<Value> settings;
  for (const Pending& each : parts_->commands[id].unconfirmed) settings.push_back(each.setting);
  return settings;
}

Value HouseView::repeatable_command(EntityId id) const {
  const std::vector<Pending>& sent = parts_->commands[id].unconfirmed;
  return sent.empty() || sent.back().is_stale ? Value{} : sent.back().setting;
}

bool HouseView::is_guarded(EntityId id, const Value& setting) const {
  return delivery_of(parts_->entities, id, setting) == Delivery::guarded;
}

bool HouseView::has_guarded_commands(EntityId id) const { return engine::has_guarded_commands(parts_->entities, id); }

Value HouseView::owed(EntityId id) const {
  const OwedCommand* owed = parts_->commands.owed(id);
  if (owed == nullptr) return {};
  return Value::object({{"setting", owed->setting}, {"since", parts_->clock.wall_at(owed->since)}});
}

const Facts& HouseView::variable(VariableId id) const { return parts_->variables[id].facts; }

bool HouseView::is_in_shadow() const { return parts_->shadow.covers_house(); }

RuleStatus HouseView::rule(RuleId id) const {
  RuleStatus status{parts_->instances.is_enabled(id), parts_->instances.is_rule_set(id), 0, parts_->runs.fired_at(id)};
  status.is_in_shadow = parts_->shadow.covers(id);
  status.handover = parts_->instances.handover(id);
  Millis next = kNever;
  for (const InstanceId each : instances_of(id)) {
    status.runs += parts_->runs[each].runs.size();
    next = std::min(next, parts_->scheduler.timers().of({Watcher::Kind::instance, each}));
  }
  status.next_timer = wall_time(parts_->clock, next);
  return status;
}

const std::vector<InstanceId>& HouseView::instances_of(RuleId id) const { return parts_->instances.of(id); }

InstanceStatus HouseView::instance(InstanceId id) const {
  const Instance& instance = parts_->instances[id];
  const Clock& clock = parts_->clock;
  InstanceStatus status{instance.item.is_entity() ? name_of(instance.item.as_entity()) : instance.key, instance.is_set,
                        wall_time(clock, parts_->scheduler.timers().of({Watcher::Kind::instance, id}))};
  for (const Run& run : parts_->runs[id].runs) {
    status.runs.push_back({Run::kParts[static_cast<std::size_t>(run.part)], clock.wall_at(run.started)});
    for (const Task& task : run.tasks) {
      if (task.waiting.kind == Waiting::Kind::children || task.path.empty()) continue;
      const config::Action* action = action_at(house(), task.path.back());
      status.runs.back().waits.push_back({Waiting::kKinds[static_cast<std::size_t>(task.waiting.kind)],
                                          action != nullptr ? action->place : Place{},
                                          wall_time(clock, task.waiting.deadline)});
    }
  }
  return status;
}

RuleId HouseView::rule_serving(std::uint64_t request) const {
  const InstanceId id = parts_->scheduler.requests().of(request);
  return id == kNone ? kNone : parts_->instances[id].rule;
}

const std::vector<Alert>& HouseView::alerts() const { return parts_->alerts.all(); }
bool HouseView::has_alert(std::string_view key) const { return parts_->alerts.has(key); }
bool HouseView::is_broken(std::uint32_t invariant) const { return parts_->constraints.is_broken(invariant); }

}  // namespace lamplighter::engine
