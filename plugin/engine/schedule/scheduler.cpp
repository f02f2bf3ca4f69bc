#include "engine/schedule/scheduler.hpp"

#include "engine/step/step.hpp"

namespace lamplighter::engine {

InstanceId Holders::of(std::uint64_t number) const {
  const auto found = holders_.find(number);
  return found == holders_.end() ? kNone : found->second;
}

void Holders::set(std::uint64_t number, InstanceId instance) {
  if (must_record()) originals_.emplace_back(number, of(number));
  if (instance == kNone) {
    holders_.erase(number);
  } else {
    holders_[number] = instance;
  }
}

void Holders::finish(bool undo) {
  for (; !originals_.empty(); originals_.pop_back()) {
    if (undo) set(originals_.back().first, originals_.back().second);
  }
}

Inbox& Scheduler::queue(Watcher watcher) {
  const bool is_instance = watcher.kind == Watcher::Kind::instance;
  if (is_instance && watcher.index >= instance_inboxes_.size()) instance_inboxes_.resize(watcher.index + 1);
  Inbox& inbox = (is_instance ? instance_inboxes_ : variable_inboxes_)[watcher.index];
  if (std::exchange(inbox.queued, true)) return inbox;
  if (is_instance) {
    instances_.push_back(watcher.index);
  } else {
    variables_.emplace(house_.variables[watcher.index].rank, watcher.index);
  }
  return inbox;
}

void Scheduler::changed(Cell cell) {
  watchers_.for_each_of(cell, [this](Watcher watcher) { wake(watcher); });
}

void Scheduler::entity_changed(EntityId entity) {
  changed({Cell::Kind::entity, entity});
  for (const VariableId selection : house_.selections)
    queue({Watcher::Kind::variable, selection}).items.push_back(entity);
}

void Scheduler::deliver(Watcher watcher, std::uint32_t position) {
  Inbox& inbox = queue(watcher);
  const bool is_selection = watcher.kind == Watcher::Kind::variable &&
                            house_.variables[watcher.index].kind == config::Variable::Kind::selection;
  inbox.whole = true;
  const auto at = std::ranges::lower_bound(inbox.items, position);
  if (!is_selection && (at == inbox.items.end() || *at != position)) inbox.items.insert(at, position);
}

void Scheduler::deliver(std::optional<Cell> cell, std::uint32_t position) {
  if (cell) watchers_.for_each_of(*cell, [&](Watcher watcher) { deliver(watcher, position); });
}

std::uint32_t Scheduler::admit_upcoming() {
  const auto first = static_cast<std::uint32_t>(happened_.size());
  if (first == 0) happened_.swap(upcoming_);
  for (Occurrence& occurrence : upcoming_) happened_.push_back(std::move(occurrence));
  recycle(upcoming_);
  return first;
}

std::pair<VariableId, Inbox> Scheduler::take_variable() {
  if (variables_.empty()) return {kNone, {}};
  const VariableId id = variables_.top().second;
  variables_.pop();
  return {id, std::exchange(variable_inboxes_[id], {.whole = false})};
}

void Scheduler::take_instances(std::vector<InstanceId>& taken) {
  taken.clear();
  taken.swap(instances_);
}

void Scheduler::take_inbox(InstanceId id, std::vector<std::uint32_t>& taken) {
  taken.clear();
  taken.swap(instance_inboxes_[id].items);
  instance_inboxes_[id].queued = false;
}

void Scheduler::end_step() { recycle(happened_); }

void Scheduler::clear_agenda() {
  for (const InstanceId id : std::exchange(instances_, {})) instance_inboxes_[id] = {};
  while (!variables_.empty()) take_variable();
  upcoming_.clear();
  for_each_rules_.clear();
}

std::vector<Occurrence> Scheduler::carried_over(const Scheduler& old, const Renumbering& renumbering) {
  using Kind = Occurrence::Kind;
  std::vector<Occurrence> kept = old.upcoming_;
  std::erase_if(kept, [&](Occurrence& each) {
    each.write = 0;
    switch (each.kind) {
      case Kind::entity: return (each.subject = renumbering.entity(each.subject)) == kNone;
      case Kind::variable: return (each.subject = renumbering.variable(each.subject)) == kNone;
      case Kind::run:
      case Kind::run_reset: return (each.subject = renumbering.rule(each.subject)) == kNone;
      case Kind::named:
      case Kind::result: return false;
      case Kind::message:
      case Kind::request:
      case Kind::start:
      case Kind::hangup: break;
    }
    return true;
  });
  return kept;
}

void Scheduler::check() const {
  timers_.check();
  ensure(happened_.empty(), "no round is under way between steps");
  ensure(std::ranges::count(instance_inboxes_, true, &Inbox::queued) == std::ssize(instances_) &&
             std::ranges::count(variable_inboxes_, true, &Inbox::queued) == std::ssize(variables_),
         "what is awake is on the agenda once");
}

}  // namespace lamplighter::engine
