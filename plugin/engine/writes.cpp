#include "engine/writes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/commands.hpp"
#include "engine/constraints.hpp"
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
                        .data = pending.setting};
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

/// Drops the writes to what is unavailable or kept, and returns the reason for the first.
Verdict leave_out_impossible(Core& core, std::vector<Write>& writes, const Writer& writer) {
  Verdict verdict;
  std::erase_if(writes, [&](const Write& write) {
    if (write.entity == kNone) return false;
    std::string reason = writer.is_keep ? "" : keep_objection(core, write.entity, write.value);
    const EntityId partner = writer.is_binding || writer.is_keep ? kNone : core.spec(write.entity).partner;
    if (reason.empty() && partner != kNone) reason = keep_objection(core, partner, write.value);
    if (!core.facts(write.entity).available && !awaits_adapter(core, write.entity))
      reason = core.name_of(write.entity) + " is unavailable";
    if (!reason.empty() && verdict.ok()) verdict = {Status::refused, reason};
    if (!reason.empty()) trace_refusals(core, {&write, 1}, reason);
    return !reason.empty();
  });
  return verdict;
}

const Refusal* refusal_of(const Core& core, Sequence write) {
  const auto found = std::ranges::find(core.refused, write, &Refusal::write);
  return found == core.refused.end() ? nullptr : &*found;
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
  Pending pending{.setting = write.value, .by = writer.by, .force = writer.force};
  if (writer.ticket != 0) pending.tickets.push_back(writer.ticket);
  std::optional<Pending> earlier;
  if (!core.state.entities[write.entity].deferred.empty()) {
    std::vector<Pending>& deferred = core.state.entities.edit(write.entity).deferred;
    earlier = std::move(deferred.front());
    deferred.clear();
    if (same_data(earlier->setting, pending.setting)) {
      pending.tickets.insert(pending.tickets.end(), earlier->tickets.begin(), earlier->tickets.end());
    } else {
      core.resolve(earlier->tickets, "a later write to " + core.name_of(write.entity) + " took its place", {});
    }
  }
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

void release(Core& core, EntityId entity) {
  if (awaits_adapter(core, entity)) return;
  Pending pending = core.state.entities[entity].deferred.front();
  const Write write{.entity = entity, .value = pending.setting};
  // The write is judged again as if it were new, so it must not count as pending meanwhile.
  core.state.entities.edit(entity).deferred.clear();
  const Hold hold = turns_on(pending.setting) ? hold_on(core, write) : Hold{};
  std::vector<Write> writes{write};
  include_partners(core, writes);
  Verdict verdict = core.facts(entity).available ? plan(core, writes, Planning::strict)
                                                 : Verdict{Status::refused, "it is unavailable"};
  if (verdict.ok() && hold.holds && hold.until == kNever && core.reached(pending.expires)) {
    verdict = {Status::refused, "another member of " + hold.group + " did not go off in time"};
  }
  if (verdict.ok() && hold.holds) {
    core.state.entities.edit(entity).deferred.push_back(std::move(pending));
    schedule_entity(core, entity, hold.until);
    return;
  }
  const Sequence id = ++core.writes_made;
  if (const Refusal* refusal = refusal_of(core, id)) verdict = {Status::invalid, refusal->reason};
  const Because because{core,
                        trace_write(core, entity, pending.setting, verdict.ok() ? Note::Kind::link : Note::Kind::failed,
                                    verdict.ok() ? "had waited long enough" : "was given up: " + verdict.reason, true)};
  const std::vector<std::uint64_t> tickets = pending.tickets;
  if (!verdict.ok()) {
    core.resolve(tickets,
                 fmt::format("a write to {} was {}: {}", core.name_of(entity),
                             verdict.status == Status::invalid ? "refused" : "given up", verdict.reason),
                 "write " + core.name_of(entity));
  } else if (!apply(core, entity, std::move(pending), id)) {
    core.resolve(tickets, {}, {});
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
  if (const Refusal* refusal = refusal_of(core, id)) return refused({Status::invalid, refusal->reason});
  Written result{normalise(core, writes)};
  if (!result.verdict.ok()) return refused(result.verdict);
  result.verdict = leave_out_impossible(core, writes, writer);
  const std::size_t asked = writes.size();
  if (!writer.is_binding) include_partners(core, writes);
  if (Verdict verdict = plan(core, writes, Planning::write); !verdict.ok()) {
    writes.resize(asked);
    return refused(std::move(verdict));
  }

  core.latest_actor = writer.by;
  core.latest_is_quiet = false;
  for (const bool on : {false, true}) {
    for (std::size_t at = 0; at < writes.size(); ++at) {
      const Write& each = writes[at];
      if (each.entity == kNone) {
        if (!on) set_variable(core, each.variable, each.value, {.write = id, .by = writer.by, .written = true});
      } else if (turns_on(each.value) == on) {
        if (!writer.is_keep || at >= asked) note_manual(core, each.entity);
        const Because because{core, at < asked ? core.cause : trace_tie(core, writes[0], writer), core.acting_at};
        Writer own = writer;
        own.force = writer.force && at < asked;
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
