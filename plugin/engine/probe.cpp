#include "engine/probe.hpp"

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "engine/persist/records.hpp"

namespace lamplighter::engine {
namespace {

Probe::Owner owner_of(Watcher::Kind kind, std::uint32_t index) { return {static_cast<std::uint8_t>(kind), index}; }

}  // namespace

Probe::Probe(Engine& engine, const Scope& scope) : parts_{engine.parts()} {
  const Parts& parts = parts_;
  const auto is_guarded = [&](EntityId id) { return has_guarded_commands(parts.entities, id); };
  has_guards_ = scope.has_guarded_actions || std::ranges::any_of(scope.written, is_guarded);
  Digest digest{scope, parts.clock.now(), has_guards_, parts.startup, {deadlines_, sites_, calendar_}};
  digest.startup();
  for (const EntityId id : scope.entities) {
    digest.begin(owner_of(Watcher::Kind::entity, id));
    parts.entities.digest(digest, id);
    parts.commands.digest(digest, id);
  }
  for (const VariableId id : scope.variables) {
    digest.begin(owner_of(Watcher::Kind::variable, id));
    digest.add(parts.startup.is_stale(id));
    parts.variables.digest(digest, id);
  }
  for (const RuleId rule : scope.rules) {
    digest.add(parts.instances.is_enabled(rule), parts.instances.of(rule).size());
    for (const InstanceId id : parts.instances.of(rule)) {
      digest.begin(owner_of(Watcher::Kind::instance, id));
      parts.instances.digest(digest, id);
      parts.keeps.digest(digest, id);
      parts.changes.digest(digest, id);
      parts.runs.digest(digest, id);
    }
  }
  parts.constraints.digest(digest);
  fingerprint_ = digest.finish();
  is_complete_ = digest.is_complete;
}

void Probe::wake(Owner owner, Millis at) {
  const Watcher watcher{static_cast<Watcher::Kind>(owner.kind), owner.index};
  Timers& timers = parts_.scheduler.timers();
  at = std::min(at, timers.of(watcher));
  switch (watcher.kind) {
    case Watcher::Kind::entity: return timers.set(watcher, at, 0, parts_.entities[watcher.index].id);
    case Watcher::Kind::variable: return timers.set(watcher, at, parts_.house().variables[watcher.index].rank, {});
    case Watcher::Kind::instance: return parts_.instances.set_timer(watcher.index, at);
  }
}

// The owners hand out what they keep as const, and it belongs to the engine that the probe may change.

void Probe::move(std::size_t deadline, Millis left) {
  const Millis shift = left - std::exchange(deadlines_[deadline].left, left);
  for (const Millis* time : sites_[deadline].times) {
    if (time != nullptr) *const_cast<Millis*>(time) += shift;
  }
  if (deadlines_[deadline].wakes && left <= 0) wake(sites_[deadline].owner, parts_.clock.now() + left);
}

void Probe::set_calendar(std::span<const DueTime> due, Millis wall) {
  for (const auto& [owner, timing, kept] : calendar_) {
    const auto own = std::ranges::find(due, timing, &DueTime::timing);
    if (timing == nullptr || own != due.end()) wake(owner, parts_.clock.now());
    // One that has never been planned owes nothing for the past.
    if (timing == nullptr || kept->marks.empty()) continue;
    auto& memory = const_cast<config::OptionState&>(*kept);
    memory.since = own == due.end() ? wall : own->wall - 1;
    memory.marks.assign(1, own == due.end() ? kNever : own->wall);
  }
}

void Probe::end_start() { parts_.startup.run_out(); }

void Probe::set_wall(Engine& engine, Now now) { engine.parts().clock.set(now); }

std::vector<Record> Probe::saved(const Engine& engine, const Scope& scope) {
  std::vector<Record> records;
  engine.records().of_scope(scope, adding_to(records));
  return records;
}

bool Probe::awaits(const Engine& engine, std::uint64_t ticket) {
  return engine.core().parts_->scheduler.tickets().of(ticket) != kNone;
}

}  // namespace lamplighter::engine
