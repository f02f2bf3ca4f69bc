#include "engine/rounds.hpp"

#include <algorithm>

#include "engine/bindings.hpp"
#include "engine/constraints.hpp"
#include "engine/derived.hpp"
#include "engine/instances.hpp"
#include "engine/judge.hpp"
#include "engine/rules.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"

namespace lamplighter::engine {
namespace {

using OccurrenceKind = Occurrence::Kind;

/// Bindings, constraints and named conditions can answer each other before any rule is judged.
constexpr int kMostFollowUps = 100;
/// Each rule has its own budget. This one is for loops that run no rule's reaction.
constexpr int kMostRounds = 100'000;

void hand_to(Core& core, Watcher watcher, std::uint32_t position) {
  Attention& attention = core.mark(watcher);
  const bool is_selection = watcher.kind == Watcher::Kind::variable &&
                            core.house->variables[watcher.index].kind == config::Variable::Kind::selection;
  attention.whole = true;
  const auto at = std::ranges::lower_bound(attention.inbox, position);
  if (!is_selection && (at == attention.inbox.end() || *at != position)) attention.inbox.insert(at, position);
}

/// Puts an occurrence in the inbox of everything that listens for it.
void deliver(Core& core, std::uint32_t position) {
  const Occurrence& occurrence = core.happened[position];
  const auto to_cell = [&](std::optional<Cell> cell) {
    if (cell) core.watchers.for_each_of(*cell, [&](Watcher watcher) { hand_to(core, watcher, position); });
  };
  const auto to_rule = [&](RuleId rule) {
    for (const InstanceId id : core.instances_of[rule]) hand_to(core, {Watcher::Kind::instance, id}, position);
  };
  const auto to_holder = [&](const std::unordered_map<std::uint64_t, InstanceId>& holders) {
    if (const auto holder = holders.find(occurrence.ticket); holder != holders.end())
      hand_to(core, {Watcher::Kind::instance, holder->second}, position);
  };
  switch (occurrence.kind) {
    case OccurrenceKind::entity:
      to_cell(Cell{Cell::Kind::entity_events, occurrence.subject});
      for (const VariableId list : core.spec(occurrence.subject).lists)
        to_cell(Cell{Cell::Kind::variable_events, list});
      break;
    case OccurrenceKind::variable: to_cell(Cell{Cell::Kind::variable_events, occurrence.subject}); break;
    case OccurrenceKind::named:
      to_cell(core.watchers.find_named(event_cell_name(occurrence.subject, occurrence.name)));
      break;
    case OccurrenceKind::start: to_cell(core.watchers.find_named(kStartCell)); break;
    case OccurrenceKind::message:
      to_cell(core.watchers.find_named(topic_cell_name(occurrence.subject, occurrence.name)));
      to_cell(core.watchers.find_named(kAnyTopicCell));
      break;
    case OccurrenceKind::request:
      for (auto [route, end] = core.house->routes.equal_range(occurrence.name); route != end; ++route)
        to_rule(route->second);
      break;
    case OccurrenceKind::result: to_holder(core.ticket_holders); break;
    case OccurrenceKind::hangup: to_holder(core.request_holders); break;
    case OccurrenceKind::run:
    case OccurrenceKind::run_reset: to_rule(occurrence.subject); break;
  }
}

/// A selection's members are known only once it has been refreshed, so its listeners hear later.
void deliver_to_selections(Core& core, std::uint32_t position) {
  const Occurrence& occurrence = core.happened[position];
  for (const VariableId list : core.house->selections) {
    const Cell cell{Cell::Kind::variable_events, list};
    if (occurrence.kind != OccurrenceKind::entity || !core.watchers.is_watched(cell) ||
        !core.position_in(list, occurrence.subject))
      continue;
    core.watchers.for_each_of(cell, [&](Watcher watcher) { hand_to(core, watcher, position); });
  }
}

/// What bindings and group constraints do about an occurrence.
void follow_up(Core& core, const Occurrence& occurrence) {
  if (occurrence.kind != OccurrenceKind::entity && occurrence.kind != OccurrenceKind::variable) return;
  const EntityId entity = occurrence.kind == OccurrenceKind::entity ? occurrence.subject : kNone;
  const Because because{core, occurrence.note};
  if (entity != kNone) follow_binding(core, occurrence);
  if (core.starting) return;
  for (const GroupId id : groups_concerned(core, entity, occurrence.subject)) {
    if (core.house->groups[id].same && (occurrence.uncommanded || occurrence.came_back()))
      align(core, id, entity, occurrence.came_back());
    // A write was judged before it was made.
    if (!occurrence.written || core.breached.contains(id)) mend(core, id, entity);
  }
}

std::uint32_t take_occurrences(Core& core) {
  const auto first = static_cast<std::uint32_t>(core.happened.size());
  if (first == 0) core.happened.swap(core.agenda.occurrences);
  for (Occurrence& occurrence : core.agenda.occurrences) core.happened.push_back(std::move(occurrence));
  clear_sparingly(core.agenda.occurrences);
  for (std::uint32_t position = first; position < core.happened.size(); ++position) deliver(core, position);
  return first;
}

/// Brings everything but the rules up to date.
void prepare(Core& core) {
  std::uint32_t first = 0;
  for (int pass = 0; pass < kMostFollowUps; ++pass) {
    refresh_variables(core);
    for (std::uint32_t position = first; position < core.happened.size(); ++position) {
      deliver_to_selections(core, position);
      follow_up(core, core.happened[position]);
    }
    release_deferred(core);
    refresh_variables(core);
    for (const RuleId rule : std::exchange(core.agenda.rosters, {})) sync_roster(core, rule);
    if (core.agenda.occurrences.empty()) return;
    first = take_occurrences(core);
  }
  core.alert("loop", "bindings, groups or conditions set each other off again and again, and were stopped");
  refresh_variables(core);
  core.agenda.occurrences.clear();
}

/// A button is on for the one round in which its press is judged.
void release_buttons(Core& core) {
  for (const Occurrence& occurrence : core.happened) {
    if (occurrence.kind != OccurrenceKind::entity || !occurrence.reported ||
        !core.spec(occurrence.subject).is_virtual())
      continue;
    core.state.entities.edit(occurrence.subject).facts.value = false;
    core.notify_entity(occurrence.subject);
  }
}

void react(Core& core) {
  if (core.agenda.instances.empty()) return release_buttons(core);
  std::vector<Job> jobs;
  std::vector<InstanceId> affected = std::exchange(core.agenda.instances, {});
  std::ranges::sort(affected, [&](InstanceId a, InstanceId b) {
    const Instance& left = core.state.instances[a];
    const Instance& right = core.state.instances[b];
    return std::tie(left.rule, left.order) < std::tie(right.rule, right.order);
  });
  for (const InstanceId id : affected) judge_instance(core, id, jobs);
  // The next round reuses its memory.
  affected.clear();
  if (core.agenda.instances.empty()) core.agenda.instances = std::move(affected);
  release_buttons(core);
  // Where one `keep` hands over to another under a group constraint, the off must come first.
  const auto goes_early = [](const Job& job) {
    return job.kind != Job::Kind::keep || !expr::to_truth(job.firing.trigger["state"]);
  };
  if (jobs.size() > 1) std::stable_partition(jobs.begin(), jobs.end(), goes_early);
  for (Job& job : jobs) {
    if (!core.refusal) do_job(core, std::move(job));
  }
}

}  // namespace

void settle(Core& core) {
  const Agenda& agenda = core.agenda;
  release_deferred(core);
  for (int round = 0;
       !agenda.occurrences.empty() || !agenda.instances.empty() || !agenda.variables.empty() || !agenda.rosters.empty();
       ++round) {
    if (round == kMostRounds) {
      core.alert("loop", "a step did not come to rest in 100,000 rounds, and was cut short");
      core.agenda.occurrences.clear();
      break;
    }
    ++core.round;
    if (std::exchange(core.has_enabled, false)) core.stem_from(Origin::load);
    core.happened.clear();
    take_occurrences(core);
    prepare(core);
    react(core);
    if (core.refusal) break;
  }
  clear_sparingly(core.happened);
}

}  // namespace lamplighter::engine
