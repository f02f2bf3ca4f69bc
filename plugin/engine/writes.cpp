#include "engine/writes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/changes.hpp"
#include "engine/commands.hpp"
#include "engine/constraints.hpp"
#include "engine/debts.hpp"
#include "engine/delivery.hpp"
#include "engine/devices.hpp"
#include "engine/entity_view.hpp"
#include "engine/intent.hpp"
#include "engine/keep.hpp"
#include "engine/trace.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using Status = Verdict::Status;

bool turns_on(const Value& setting) { return expr::to_truth(setting["state"]); }

bool awaits_adapter(const Core& core, EntityId entity) {
  const AdapterId adapter = core.state.entities[entity].adapter;
  return core.starting && adapter != kNone && core.awaited[adapter];
}

void set_switch(Core& core, EntityId entity, const Pending& pending, Sequence write) {
  const bool is_button = core.spec(entity).domain->kind == config::EntityKind::button;
  if (is_button && !turns_on(pending.setting)) return;
  Occurrence occurrence{.subject = entity,
                        .write = write,
                        .by = pending.by,
                        .written = true,
                        .reported = is_button,
                        .before = core.facts(entity),
                        .after = core.facts(entity),
                        .data = pending.setting,
                        .delivery = pending.delivery};
  Facts& after = occurrence.after;
  if (const Value& state = pending.setting["state"]; !state.is_null()) after.value = state;
  if (const Value& level = pending.setting["brightness"]; !level.is_null())
    after.attributes = expr::freeze(Value::object({{"brightness", level}}));
  after.touched = core.next_sequence();
  commit_facts(core, occurrence);
  core.occur(std::move(occurrence));
}

void trace_refusals(Core& core, std::span<const Write> writes, const std::string& reason,
                    bool may_quote_private = false) {
  for (const Write& write : core.is_tracing ? writes : std::span<const Write>{}) {
    const config::Variable* variable = write.entity == kNone ? &core.house->variables[write.variable] : nullptr;
    if (variable != nullptr ? variable->is_journaled : core.spec(write.entity).is_journaled)
      trace_refusal(core, variable != nullptr ? variable->name : core.name_of(write.entity),
                    may_quote_private || (variable != nullptr && variable->is_private), write.value, reason);
  }
}

Pending pending_of(const Write& write, const Writer& writer, Origin origin) {
  Pending pending{.setting = write.value,
                  .by = writer.by,
                  .force = writer.force,
                  .delivery = write.delivery,
                  .origin = origin,
                  .is_kept = writer.is_keep};
  if (writer.ticket != 0) pending.tickets.push_back(writer.ticket);
  return pending;
}

/// Takes the place of the entity's deferred write, if it has one.
void replace_deferred(Core& core, EntityId entity, Pending& pending) {
  if (core.state.entities[entity].deferred.empty()) return;
  const Pending earlier = std::exchange(core.state.entities.edit(entity).deferred, {}).front();
  if (same_data(earlier.setting, pending.setting)) {
    pending.tickets.insert(pending.tickets.end(), earlier.tickets.begin(), earlier.tickets.end());
  } else {
    core.resolve(earlier.tickets, "a later write to " + core.name_of(entity) + " took its place", {});
  }
}

/// Makes a write the latest decision about its entity, and works out its delivery.
void decide(Core& core, Write& write, const Writer& writer) {
  bool undoes = writer.undoes || writer.is_keep;
  if (!writer.pays_debt) {
    EntityState& own = core.state.entities.edit(write.entity);
    const Sequence earlier = own.decided;
    // One side of a binding that follows the other's command decides nothing.
    if (!writer.is_binding || writer.by == Actor::outside || !core.spec(write.entity).is_virtual())
      own.decided = core.next_sequence();
    if (writer.instance != kNone)
      undoes |= note_change(core, writer.instance, writer.run, write.entity, write.value, earlier);
    // Its `off_after` has had its say and is overruled, so it counts afresh.
    if (turns_on(write.value) && own.facts.is_on() && std::exchange(own.timed_out, false))
      own.facts.switched_at = core.now();
    const EntityId partner = core.spec(write.entity).partner;
    supersede_debt(core, write.entity, write.value);
    if (partner != kNone && !writer.is_binding) supersede_debt(core, partner, write.value);
  }
  write.delivery = delivery_of(core, write.entity, write.value, writer.delivery, undoes);
}

/// Keeps a write to an unavailable device for as long as its kind allows. Returns what to add to the reason.
const char* keep_for_later(Core& core, Write write, Writer writer) {
  decide(core, write, writer);
  writer.ticket = 0;
  Pending pending = pending_of(write, writer, core.origin);
  Pending none;
  replace_deferred(core, write.entity, none);
  // Or the end of its wait would make it a debt.
  for (Pending& sent : core.state.entities.edit(write.entity).unconfirmed) {
    if (!write.value["state"].is_null()) sent.delivery = std::max(sent.delivery, Delivery::perishable);
  }
  if (write.delivery == Delivery::owed) {
    owe(core, write.entity, pending);
    trace_write(core, write.entity, write.value, Note::Kind::commanded, "is owed, since it is unavailable");
    return "; the command is owed, and is sent when it is back";
  }
  // A group's members are counted from the moment that they are back, before a write could be judged again.
  if (write.delivery == Delivery::guarded || !writer.may_wait || !groups_concerned(core, write.entity, kNone).empty())
    return "";
  pending.expires = core.now();
  core.state.entities.edit(write.entity).deferred.push_back(std::move(pending));
  core.deferring.insert(write.entity);
  trace_write(core, write.entity, write.value, Note::Kind::commanded, "had to wait, since it is unavailable");
  return "; the command is dropped unless it is back within a minute";
}

bool is_held_back(const Core& core, const Write& write, const Writer& writer) {
  return core.origin != Origin::live && write.entity != kNone &&
         delivery_of(core, write.entity, write.value, writer.delivery) == Delivery::guarded;
}

std::string hold_back(Core& core, const Write& write) {
  const std::string& name = core.name_of(write.entity);
  return engine::hold_back(core, name, fmt::format("setting {} to {}", name, setting_in_words(core, write.value)));
}

/// Whether a write comes from an overdue run, and has perished.
bool is_too_late(const Core& core, const Write& write, const Writer& writer) {
  const config::Entity& spec = core.spec(write.entity);
  if (!writer.is_overdue || (spec.is_virtual() && spec.partner == kNone) ||
      is_heading_for(core, write.entity, write.value))
    return false;
  const bool undoes =
      writer.undoes || std::ranges::any_of(core.state.instances[writer.instance].changes, [&](auto& each) {
        return each.entity == write.entity && !is_rest(core, write.entity, each.back);
      });
  return delivery_of(core, write.entity, write.value, writer.delivery, undoes) == Delivery::perishable;
}

/// Drops the writes that cannot be made now, and returns the reason for the first. Those to unavailable devices go
/// to `unreachable`.
Written leave_out_impossible(Core& core, std::vector<Write>& writes, const Writer& writer,
                             std::vector<Write>& unreachable) {
  Written result;
  std::erase_if(writes, [&](const Write& write) {
    if (write.entity == kNone) return false;
    std::string reason = writer.is_keep ? "" : keep_objection(core, write.entity, write.value);
    const EntityId partner = writer.is_binding || writer.is_keep ? kNone : core.spec(write.entity).partner;
    if (reason.empty() && partner != kNone) reason = keep_objection(core, partner, write.value);
    const bool is_held = reason.empty() && is_held_back(core, write, writer);
    if (is_held && !writer.force && !is_button(core, write.entity) && is_heading_for(core, write.entity, write.value))
      return true;
    if (is_held) reason = hold_back(core, write);
    if (reason.empty() && is_too_late(core, write, writer))
      reason = fmt::format("a command to {} was dropped: an outage has made it late", core.name_of(write.entity));
    if (reason.empty() && !core.facts(write.entity).available && !awaits_adapter(core, write.entity)) {
      unreachable.push_back(write);
      return true;
    }
    if (reason.empty()) return false;
    if (result.verdict.ok() || (result.is_told && !is_held)) result = {{Status::refused, reason}, 0, is_held};
    trace_refusals(core, {&write, 1}, reason);
    return true;
  });
  return result;
}

void fail_unreachable(Core& core, const Write& write, const Writer& writer, Written& result) {
  const std::string& name = core.name_of(write.entity);
  const std::string_view fate = keep_for_later(core, write, writer);
  const std::string reason = fmt::format("{} is unavailable{}", name, fate);
  // This alert goes when the command has been delivered. Whoever hears the verdict needs none.
  const bool is_told = !fate.empty() && writer.by == Actor::rule && writer.ticket == 0;
  const std::string where = core.house->sources.cite_shortly(core.acting_at);
  if (is_told) core.alert("command " + name, where.empty() ? reason : where + ": " + reason, Severity::warning);
  if (fate.empty()) trace_refusals(core, {&write, 1}, reason);
  if (result.verdict.ok() || (result.is_told && !is_told)) result = {{Status::refused, reason}, 0, is_told};
}

/// Whether a rule that can refuse listens for a write.
bool may_be_refused(const Core& core, const Write& write) {
  bool found = false;
  const auto look_at = [&](Cell cell) {
    core.watchers.for_each_of(cell, [&](Watcher watcher) {
      found |= watcher.kind == Watcher::Kind::instance && core.rule_of(watcher.index).can_refuse;
    });
  };
  if (write.entity == kNone) {
    look_at({Cell::Kind::variable_events, write.variable});
    return found;
  }
  look_at({Cell::Kind::entity_events, write.entity});
  for (const VariableId list : core.spec(write.entity).lists) look_at({Cell::Kind::variable_events, list});
  for (const VariableId list : core.house->selections) {
    if (core.position_in(list, write.entity)) look_at({Cell::Kind::variable_events, list});
  }
  return found;
}

/// Why a rule has refused this write in an earlier attempt at the step; nothing if none has.
std::optional<std::string> refusal_of(const Core& core, Sequence id, std::span<const Write> writes) {
  for (const Refusal& each : core.refused) {
    if (each.write == id) return each.reason;
    if (each.is_sweeping && each.write < id &&
        std::ranges::any_of(writes, [&](const Write& write) { return may_be_refused(core, write); }))
      return "too many writes were refused in one step, so this one was refused unseen";
  }
  return std::nullopt;
}

/// With no earlier link in the chain, this write is its first cause.
bool is_first_cause(const Core& core, const Writer& writer) {
  return core.cause == kNone && writer.by == Actor::outside;
}

/// The cause of a write that nobody asked for, but that has to go along with `asked`.
NoteId trace_tie(Core& core, const Write& asked, const Writer& writer) {
  return trace_link(core, core.acting_at, [&] {
    return fmt::format("a group or a binding ties it to {}{}",
                       asked.entity == kNone ? "a variable" : core.name_of(asked.entity),
                       is_first_cause(core, writer) ? ", which was set from outside" : "");
  });
}

/// Returns whether the write had to wait.
bool defer_or_apply(Core& core, const Write& write, const Writer& writer, Sequence id) {
  Pending pending = pending_of(write, writer, core.origin);
  replace_deferred(core, write.entity, pending);
  const Hold hold = turns_on(write.value) ? hold_on(core, write) : Hold{};
  if (!hold.holds && !awaits_adapter(core, write.entity)) return apply(core, write.entity, std::move(pending), id);
  trace_write(core, write.entity, write.value, Note::Kind::commanded,
              fmt::format("{}had to wait for {}", is_first_cause(core, writer) ? "from outside " : "",
                          hold.holds ? "the group " + hold.group : "its hub"));
  pending.expires = core.now() + hold.patience;
  core.state.entities.edit(write.entity).deferred.push_back(std::move(pending));
  core.deferring.insert(write.entity);
  return true;
}

/// For a deferred write to a device that is unavailable. Returns whether it waits on.
bool wait_for_device(Core& core, EntityId entity, const Pending& pending) {
  const std::string& name = core.name_of(entity);
  if (pending.delivery == Delivery::perishable && pending.tickets.empty() && !pending.is_stale &&
      core.now() < perishes_at(pending) && groups_concerned(core, entity, kNone).empty()) {
    schedule_entity(core, entity);
    return true;
  }
  core.state.entities.edit(entity).deferred.clear();
  const bool is_owed = pending.delivery == Delivery::owed;
  if (is_owed) owe(core, entity, pending);
  trace_write(core, entity, pending.setting, Note::Kind::failed,
              is_owed ? "is owed, since it is unavailable" : "was given up: it is unavailable", true);
  const std::string error = is_owed ? name + " is unavailable; the command is owed, and is sent when it is back"
                                    : fmt::format("a write to {} was given up: it is unavailable", name);
  core.resolve(pending.tickets, error, {});
  if (pending.tickets.empty()) core.update_alert("command " + name, error);
  return false;
}

void release(Core& core, EntityId entity) {
  if (awaits_adapter(core, entity)) return;
  Pending pending = core.state.entities[entity].deferred.front();
  if (!core.facts(entity).available) {
    if (!wait_for_device(core, entity, pending)) schedule_entity(core, entity);
    return;
  }
  const Write write{.entity = entity, .value = pending.setting};
  // The write is judged again as if it were new, so it must not count as pending meanwhile.
  core.state.entities.edit(entity).deferred.clear();
  const Hold hold = turns_on(pending.setting) ? hold_on(core, write) : Hold{};
  std::vector<Write> writes{write};
  include_partners(core, writes);
  Verdict verdict =
      pending.is_stale ? Verdict{Status::refused, "an outage has made it late"} : plan(core, writes, Planning::strict);
  if (verdict.ok() && hold.holds && hold.until == kNever && core.reached(pending.expires)) {
    verdict = {Status::refused, "another member of " + hold.group + " did not go off in time"};
  }
  if (verdict.ok() && hold.holds) {
    if (hold.until != kNever) pending.expires = std::max(pending.expires, hold.until);
    core.state.entities.edit(entity).deferred.push_back(std::move(pending));
    schedule_entity(core, entity, hold.until);
    return;
  }
  const Sequence id = ++core.writes_made;
  if (const auto reason = refusal_of(core, id, {&write, 1})) verdict = {Status::invalid, *reason};
  const Because because{core,
                        trace_write(core, entity, pending.setting, verdict.ok() ? Note::Kind::link : Note::Kind::failed,
                                    verdict.ok() ? "had waited long enough" : "was given up: " + verdict.reason, true)};
  const std::vector<std::uint64_t> tickets = pending.tickets;
  core.stem_from(pending.origin);
  if (!verdict.ok()) {
    core.resolve(tickets,
                 fmt::format("a write to {} was {}: {}", core.name_of(entity),
                             verdict.status == Status::invalid ? "refused" : "given up", verdict.reason),
                 "write " + core.name_of(entity));
  } else if (!apply(core, entity, std::move(pending), id)) {
    core.resolve(tickets, {}, {});
    core.clear_alert("command " + core.name_of(entity));
  }
  schedule_entity(core, entity);
}

}  // namespace

Verdict normalise(Core& core, std::vector<Write>& writes) {
  for (Write& write : writes) {
    try {
      if (write.entity == kNone) {
        const config::Variable& variable = core.house->variables[write.variable];
        if (variable.kind != config::Variable::Kind::stored)
          throw expr::Error{"it is worked out from other values, and cannot be set"};
        write.value = config::to_variable(variable.type, write.value);
      } else {
        if (expr::to_truth(core.facts(write.entity).attributes["read_only"])) throw expr::Error{"it can only be read"};
        if (write.value.is_bool() && is_of_class(core, write.entity, "climate") &&
            core.facts(write.entity).value.is_string()) {
          if (write.value.as_bool()) throw expr::Error{"set it to a mode, such as heat"};
          write.value = "off";
        }
        write.value = config::to_setting(domain_for_writes(core, write.entity), core.spec(write.entity).is_virtual(),
                                         write.value);
      }
    } catch (const expr::Error& error) {
      const std::string& name =
          write.entity == kNone ? core.house->variables[write.variable].name : core.name_of(write.entity);
      return {Status::invalid, fmt::format("{}: {}", name, error.what())};
    }
  }
  if (writes.size() > 1) {
    std::set<std::pair<EntityId, VariableId>> seen;
    std::ranges::reverse(writes);
    std::erase_if(writes, [&](const Write& write) { return !seen.emplace(write.entity, write.variable).second; });
    std::ranges::reverse(writes);
  }
  return {};
}

void set_variable(Core& core, VariableId id, const Value& value, Occurrence cause) {
  const Facts& before = core.state.variables[id].facts;
  const bool differs =
      value.is_unknown() ? before.available : !before.available || !same_data(before.value, value, true);
  if (!differs && !cause.written) return;
  cause.kind = Occurrence::Kind::variable;
  cause.subject = id;
  // From its first write on, it no longer follows its `initial`.
  if (!differs && before.touched == 0) core.state.variables.edit(id).facts.touched = core.next_sequence();
  cause.before = cause.after = before;
  if (differs) {
    cause.after.available = !value.is_unknown();
    if (cause.after.available) cause.after.value = value;
    cause.after.changed_at = core.wall();
    cause.after.touched = core.next_sequence();
    core.state.variables.edit(id).facts = cause.after;
    core.notify({Cell::Kind::variable, id});
    core.outcome.variables.push_back(id);
  }
  core.occur(std::move(cause));
}

bool apply(Core& core, EntityId entity, Pending pending, Sequence write) {
  if (!core.spec(entity).is_virtual()) return command(core, entity, std::move(pending), write);
  set_switch(core, entity, pending, write);
  return false;
}

void include_partners(const Core& core, std::vector<Write>& writes) {
  for (std::size_t at = 0, count = writes.size(); at < count; ++at) {
    const EntityId partner = writes[at].entity == kNone ? kNone : core.spec(writes[at].entity).partner;
    if (partner == kNone || groups_concerned(core, partner, kNone).empty()) continue;
    const Value& state = writes[at].value["state"];
    if (state.is_null() || !core.facts(partner).available || same_data(intended_state(core, partner), state)) continue;
    if (std::ranges::find(writes, partner, &Write::entity) != writes.end()) continue;
    Value setting =
        core.spec(partner).is_virtual() ? expr::freeze(Value::object({{"state", state}})) : writes[at].value;
    writes.push_back({.entity = partner, .value = std::move(setting)});
  }
}

void spread_value(const std::vector<EntityId>& entities, const Value& value, std::vector<Write>& writes) {
  if (value.is_array() && value.items().size() != entities.size()) {
    throw expr::Error{fmt::format("there are {} values for {} entities", value.items().size(), entities.size())};
  }
  for (std::size_t at = 0; at < entities.size(); ++at) {
    if (!value.is_array() || !value.items()[at].is_null()) {
      writes.push_back({.entity = entities[at], .value = value.is_array() ? value.items()[at] : value});
    }
  }
}

Written write(Core& core, std::vector<Write> writes, const Writer& writer) {
  const Sequence id = ++core.writes_made;
  const auto refused = [&](Verdict verdict) {
    trace_refusals(
        core, writes, verdict.reason,
        core.is_tracing && verdict.status == Status::invalid && writer.by == Actor::rule && has_private_values(core));
    return Written{std::move(verdict)};
  };
  if (const auto reason = refusal_of(core, id, writes)) return refused({Status::invalid, *reason});
  Written result{normalise(core, writes)};
  if (!result.verdict.ok()) return refused(result.verdict);
  std::vector<Write> unreachable;
  result = leave_out_impossible(core, writes, writer, unreachable);
  const std::size_t asked = writes.size();
  if (!writer.is_binding) include_partners(core, writes);
  if (Verdict verdict = plan(core, writes, Planning::write); !verdict.ok()) {
    writes.resize(asked);
    return refused(std::move(verdict));
  }
  for (std::size_t at = asked; at < writes.size(); ++at) {
    const bool is_partner = std::ranges::count(writes, core.spec(writes[at].entity).partner, &Write::entity) > 0 &&
                            core.spec(writes[at].entity).partner != kNone;
    if (is_partner || !is_held_back(core, writes[at], {})) continue;
    const std::string reason = hold_back(core, writes[at]);
    writes.resize(asked);
    return {refused({Status::refused, reason}).verdict, 0, true};
  }
  for (const Write& each : unreachable) fail_unreachable(core, each, writer, result);

  core.latest_actor = writer.by;
  core.latest_is_quiet = false;
  for (const bool on : {false, true}) {
    for (std::size_t at = 0; at < writes.size(); ++at) {
      Write& each = writes[at];
      if (each.entity == kNone) {
        if (!on) set_variable(core, each.variable, each.value, {.write = id, .by = writer.by, .written = true});
      } else if (turns_on(each.value) == on) {
        if (!writer.is_keep || at >= asked) note_manual(core, each.entity);
        const Because because{core, at < asked ? core.cause : trace_tie(core, writes[0], writer), core.acting_at};
        const Writer own = at < asked ? writer : Writer{.by = writer.by, .ticket = writer.ticket};
        decide(core, each, own);
        result.outstanding += defer_or_apply(core, each, own, id) ? 1U : 0U;
      }
    }
  }
  return result;
}

void release_deferred(Core& core) {
  if (core.deferring.empty()) return;
  std::map<std::string_view, EntityId> by_id;
  for (const EntityId entity : core.deferring) by_id[core.state.entities[entity].id] = entity;
  // Offs go first here too: a write that waited for its adapter may be what another waits for.
  for (const bool on : {false, true}) {
    for (const auto& [id, entity] : by_id) {
      const std::vector<Pending>& deferred = core.state.entities[entity].deferred;
      if (!deferred.empty() && turns_on(deferred.front().setting) == on) release(core, entity);
    }
  }
  std::erase_if(core.deferring, [&](EntityId entity) { return core.state.entities[entity].deferred.empty(); });
}

}  // namespace lamplighter::engine
