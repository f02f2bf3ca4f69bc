#include <fmt/core.h>

#include <map>

#include "engine/writes/pipeline.hpp"

namespace lamplighter::engine {

bool Pipeline::defer_or_apply(const Write& write, Pending pending, Sequence id) {
  commands_.replace_deferred(write.entity, pending);
  const Constraints::Hold hold = constraints_.hold_on(write);
  if (!hold.holds && !awaits_adapter(write.entity)) return commands_.apply(write.entity, std::move(pending), id);
  tracer_.write(write.entity, write.value, WriteEvent::waits, hold.holds ? "the group " + hold.group : "its hub",
                pending.by);
  pending.expires = clock_.now() + hold.patience;
  commands_.defer(write.entity, std::move(pending));
  return true;
}

void Pipeline::fail_unreachable(const Write& write, const Writer& writer, Written& result) {
  const std::string& name = entities_.name_of(write.entity);
  const std::string_view fate = keep_for_later(write, writer);
  const std::string reason = fmt::format("{} is unavailable{}", name, fate);
  // This alert goes when the command has been delivered. Whoever hears the verdict needs none.
  const bool is_alerted = !fate.empty() && writer.by == Actor::rule && writer.ticket == 0;
  if (is_alerted) alerts_.warn_here("command " + name, reason);
  if (fate.empty()) trace_refusals({&write, 1}, reason);
  if (result.verdict.ok() || (result.is_alerted && !is_alerted))
    result = {{Verdict::Status::refused, reason}, 0, is_alerted};
}

const char* Pipeline::keep_for_later(const Write& write, Writer writer) {
  const EntityId entity = write.entity;
  writer.ticket = 0;
  Pending pending = decide(write, writer);
  Pending none;
  commands_.replace_deferred(entity, none);
  // Or the end of its wait would make an older command owed.
  if (!write.value["state"].is_null()) commands_.make_perishable(entity);
  if (pending.delivery == Delivery::owed) {
    commands_.owe(entity, pending);
    tracer_.write(entity, write.value, WriteEvent::owed);
    return "; the command is owed, and is sent when it is back";
  }
  // A group's members are counted from the moment that they are back, before a write could be checked again.
  if (pending.delivery == Delivery::guarded || !writer.may_wait || !constraints_.concerning(entity).empty()) return "";
  pending.expires = clock_.now();
  commands_.defer(entity, std::move(pending));
  tracer_.write(entity, write.value, WriteEvent::waits_for_device);
  return "; the command is dropped unless it is back within a minute";
}

void Pipeline::wait_for_device(EntityId entity) {
  if (const Pending& waiting = commands_[entity].deferred.front();
      waiting.delivery == Delivery::perishable && waiting.tickets.empty() && !waiting.is_stale &&
      clock_.now() < waiting.perishes_at() && constraints_.concerning(entity).empty())
    return;
  const Pending pending = commands_.take_deferred(entity);
  const std::string& name = entities_.name_of(entity);
  const bool is_owed = pending.delivery == Delivery::owed;
  if (is_owed) commands_.owe(entity, pending);
  tracer_.write(entity, pending.setting, is_owed ? WriteEvent::became_owed : WriteEvent::given_up, "it is unavailable");
  const std::string error = is_owed ? name + " is unavailable; the command is owed, and is sent when it is back"
                                    : fmt::format("a write to {} was given up: it is unavailable", name);
  publisher_.resolve(pending.tickets, error);
  if (pending.tickets.empty()) alerts_.update("command " + name, error);
}

void Pipeline::release(EntityId entity) {
  using Status = Verdict::Status;
  if (awaits_adapter(entity)) return;
  if (!entities_.facts(entity).is_reachable()) {
    wait_for_device(entity);
    return commands_.schedule(entity);
  }
  // The write is checked again as if it were new, so it must not count as pending meanwhile.
  Pending pending = commands_.take_deferred(entity);
  const Write write{.entity = entity, .value = pending.setting};
  const Constraints::Hold hold = constraints_.hold_on(write);
  std::vector<Write> writes{write};
  constraints_.include_partners(writes);
  Verdict verdict = pending.is_stale ? Verdict{Status::refused, "an outage has made it late"}
                                     : constraints_.plan(writes, Constraints::Planning::strict);
  if (verdict.ok() && hold.holds && hold.until == kNever && startup_.has_reached(pending.expires))
    verdict = {Status::refused, "another member of " + hold.group + " did not go off in time"};
  if (verdict.ok() && hold.holds) {
    if (hold.until != kNever) pending.expires = std::max(pending.expires, hold.until);
    commands_.defer(entity, std::move(pending));
    return commands_.schedule(entity, hold.until);
  }
  const Sequence id = step_.next_write();
  if (const auto reason = refusal_of(id, {&write, 1})) verdict = {Status::invalid, *reason};
  const Tracer::Because because{
      tracer_, tracer_.write(entity, pending.setting, verdict.ok() ? WriteEvent::released : WriteEvent::given_up,
                             verdict.reason)};
  const std::vector<std::uint64_t> tickets = pending.tickets;
  const std::string& name = entities_.name_of(entity);
  step_.stem_from(pending.origin);
  if (!verdict.ok()) {
    const char* fate = verdict.status == Status::invalid ? "refused" : "given up";
    publisher_.resolve(tickets, fmt::format("a write to {} was {}: {}", name, fate, verdict.reason), "write " + name);
  } else if (!commands_.apply(entity, std::move(pending), id)) {
    publisher_.resolve(tickets);
    alerts_.clear("command " + name);
  }
  commands_.schedule(entity);
}

void Pipeline::release_deferred() {
  if (commands_.deferring().empty()) return;
  std::map<std::string_view, EntityId> by_id;
  for (const EntityId entity : commands_.deferring()) by_id[entities_[entity].id] = entity;
  // Offs go first here too: a write that waited for its adapter may be what another waits for.
  for (const bool on : {false, true}) {
    for (const auto& [id, entity] : by_id) {
      const std::vector<Pending>& deferred = commands_[entity].deferred;
      if (!deferred.empty() && expr::to_truth(deferred.front().setting["state"]) == on) release(entity);
    }
  }
}

}  // namespace lamplighter::engine
