#include "engine/outage.hpp"

#include "engine/delivery.hpp"

namespace lamplighter::engine {
namespace {

/// The effect of a `publish`, `http` or the like may have been lost with the process, and nobody
/// will say. A device's confirmation still comes, or times out.
void interrupt_lost_waits(Core& core, Run& run) {
  for (Task& task : run.tasks) {
    if (task.waiting.kind != Waiting::Kind::result) continue;
    const config::Action& action = core.house->blocks[task.path.back().block].actions[task.path.back().at];
    if (std::holds_alternative<config::action::Send>(action.what)) task.waiting.deadline = core.now();
  }
}

/// Moves the times from before the start further into the past.
class Ageing {
 public:
  Ageing(const Core& core, Millis by) : core_{core}, by_{by} {}

  void entity(EntityState& own) const {
    if (core_.is_before_start(own.facts.switched)) age(own.facts.switched_at);
    if (own.lost_at <= core_.started_at) age(own.lost_at);
  }

  void memories(const config::Test& test, Memories& all) const {
    for (const config::Test& part : test.parts) memories(part, all);
    // A schedule or a window remembers wall times.
    if (test.kind < config::Test::Kind::count) return;
    Memory& memory = all[test.memory];
    if (core_.is_before_start(memory.begun)) age(memory.since);
    if (test.kind != config::Test::Kind::count) return;
    for (Millis& rise : memory.marks) {
      if (rise < core_.started_at) age(rise);
    }
  }

  void instance(Instance& own) const {
    const config::Rule& rule = core_.house->rules[own.rule];
    if (rule.when) memories(*rule.when, own.memories);
    for (const config::Test& each : rule.tracked) memories(each, own.memories);
    for (const config::KeepLine& line : rule.lines) {
      if (line.when) memories(*line.when, own.memories);
    }
    if (rule.keeps != kNone && core_.is_before_start(core_.facts(rule.keeps).touched)) age(own.manual_until);
    for (Run& run : own.runs) {
      if (!core_.is_before_start(run.id)) continue;
      age(run.started);
      for (Task& each : run.tasks) task(each);
    }
  }

 private:
  void age(Millis& time) const {
    if (time != kNever && time != kLongAgo) time -= by_;
  }

  void task(Task& own) const {
    const bool is_old = core_.is_before_start(own.waiting.since);
    // A fade's next step and a loop's next beat are reckoned from where it began.
    const bool is_paced = own.waiting.kind == Waiting::Kind::fade || own.waiting.kind == Waiting::Kind::next_pass;
    if (is_old || (is_paced && own.path.back().began < core_.started_at)) age(own.waiting.deadline);
    for (Cursor& cursor : own.path) {
      if (is_old || cursor.began < core_.started_at) age(cursor.began);
    }
    if (own.waiting.kind != Waiting::Kind::goal) return;
    const config::Action& action = core_.house->blocks[own.path.back().block].actions[own.path.back().at];
    if (const auto& test = std::get<config::action::Wait>(action.what).goal->test)
      memories(*test, own.waiting.memories);
  }

  const Core& core_;
  Millis by_;
};

}  // namespace

void begin_after_outage(Core& core, Millis last_seen) {
  const bool is_known = core.clock.knows_outage();
  if (!is_known) last_seen = std::min(last_seen, core.now() - kGuardedLife - 1);
  for (EntityId id = 0; id < core.state.entities.size(); ++id) {
    EntityState& own = core.state.entities.edit(id);
    if (own.adapter != kNone && !own.facts.value.is_unknown()) own.lost_at = std::min(own.lost_at, last_seen);
    for (std::vector<Pending>* writes : {&own.unconfirmed, &own.deferred}) {
      for (Pending& each : *writes) each.is_stale |= perishes_at(each) < (is_known ? core.now() : kNever);
    }
  }
  for (InstanceId id = 0; id < core.state.instances.size(); ++id) {
    if (core.state.instances[id].runs.empty() && core.state.instances[id].queue.empty()) continue;
    Instance& instance = core.state.instances.edit(id);
    for (Run& run : instance.runs) interrupt_lost_waits(core, run);
    for (Firing& queued : instance.queue) {
      if (core.now() - last_seen > kGuardedLife) queued.origin = std::max(queued.origin, Origin::late);
    }
  }
}

void lengthen_outage(Core& core, Millis further) {
  const Ageing ageing{core, further};
  for (EntityId id = 0; id < core.state.entities.size(); ++id) ageing.entity(core.state.entities.edit(id));
  for (VariableId id = 0; id < core.state.variables.size(); ++id) {
    if (const auto& test = core.house->variables[id].test)
      ageing.memories(*test, core.state.variables.edit(id).memories);
  }
  for (InstanceId id = 0; id < core.state.instances.size(); ++id) {
    if (core.state.instances[id].life != Instance::Life::free) ageing.instance(core.state.instances.edit(id));
  }
}

void tell_about_clock(Core& core) {
  if (core.clock.is_set()) return core.clear_alert("clock");
  if (!core.has_alert("clock")) core.alert("clock", kClockAlert, Severity::warning);
}

}  // namespace lamplighter::engine
