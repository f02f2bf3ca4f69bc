#include "engine/steps.hpp"

#include "engine/instances.hpp"
#include "engine/invariants.hpp"
#include "engine/rounds.hpp"
#include "engine/runs.hpp"

namespace lamplighter::engine {
namespace {

/// Records all that changes from its making on, so that it can be undone.
class Checkpoint {
 public:
  explicit Checkpoint(Core& core)
      : core_{core},
        counters_{core.state.counters},
        effects_{core.outcome.effects.size()},
        notes_{core.outcome.notes.size()},
        breached_{core.breached},
        held_firings_{core.held_firings} {
    for_each_part([](auto& part) { part.begin_recording(); });
  }

  void keep() {
    for_each_part([](auto& part) { part.end_recording(false); });
  }

  void undo() {
    const std::vector<EntityId> entities = core_.state.entities.end_recording(true);
    const std::vector<InstanceId> instances = core_.state.instances.end_recording(true);
    for_each_part([](auto& part) { part.end_recording(true); });
    core_.state.counters = counters_;
    core_.breached = std::move(breached_);
    core_.held_firings = std::move(held_firings_);
    core_.outcome.effects.resize(effects_);
    core_.outcome.notes.resize(notes_);
    for (const InstanceId id : core_.agenda.instances) core_.instance_attention[id] = {};
    for (; !core_.agenda.variables.empty(); core_.agenda.variables.pop())
      core_.variable_attention[core_.agenda.variables.top().second] = {.whole = false};
    core_.agenda = {};
    if (std::exchange(core_.instances_came_or_went, false)) index_instances(core_);
    for (const InstanceId id : instances) index_runs(core_, id);
    for (const EntityId id : entities) {
      if (!core_.state.entities[id].deferred.empty()) core_.deferring.insert(id);
    }
  }

 private:
  template <class Visit>
  void for_each_part(Visit visit) {
    State& state = core_.state;
    visit(state.entities);
    visit(state.variables);
    visit(state.rules);
    visit(state.instances);
    visit(state.alerts);
    visit(core_.watchers);
    visit(core_.timers);
  }

  Core& core_;
  Counters counters_;
  std::size_t effects_;
  std::size_t notes_;
  std::set<GroupId> breached_;
  std::vector<std::pair<InstanceId, Value>> held_firings_;
};

void attempt(Core& core, const std::function<void()>& begin) {
  ++core.step;
  core.writes_made = 0;
  core.origin = Origin::live;
  core.has_enabled = false;
  core.latest_actor = Actor::outside;
  core.latest_is_quiet = false;
  if (!core.latest_notes.empty()) core.latest_notes = decltype(core.latest_notes){};
  begin();
  settle(core);
  if (!core.refusal) watch_invariants(core);
}

void pass_on_messages(Core& core, Refusal& refusal) {
  for (Effect& message : refusal.messages) {
    if (auto* outgoing = std::get_if<Outgoing>(&message)) {
      outgoing->note = kNone;
      core.post_message(expr::to_text(outgoing->fields["message"]));
    }
    core.outcome.effects.push_back(std::move(message));
  }
}

}  // namespace

void play_step(Core& core, const std::function<void()>& begin) {
  if (!core.may_refuse) {
    attempt(core, begin);
    return;
  }
  for (core.replays = 0;; ++core.replays) {
    Checkpoint checkpoint{core};
    attempt(core, begin);
    std::optional<Refusal> refusal = std::exchange(core.refusal, std::nullopt);
    if (!refusal) {
      checkpoint.keep();
      break;
    }
    checkpoint.undo();
    // Without this write, the ones after it may be others.
    std::erase_if(core.refused, [&](const Refusal& earlier) { return earlier.write > refusal->write; });
    core.refused.push_back(std::move(*refusal));
  }
  for (Refusal& refusal : std::exchange(core.refused, {})) pass_on_messages(core, refusal);
}

}  // namespace lamplighter::engine
