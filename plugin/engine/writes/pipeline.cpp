#include "engine/writes/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "engine/devices/ranges.hpp"

namespace lamplighter::engine {

using Status = Verdict::Status;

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

Written Pipeline::write(std::vector<Write> writes, const Writer& writer) {
  const Sequence id = step_.next_write();
  const auto refused = [&](Verdict verdict) {
    trace_refusals(writes, verdict.reason, verdict.status == Status::invalid && writer.by == Actor::rule);
    return Written{std::move(verdict)};
  };
  if (const auto reason = refusal_of(id, writes)) return refused({Status::invalid, *reason});
  if (Verdict verdict = normalise(writes); !verdict.ok()) return refused(std::move(verdict));
  if (shadow_.covers_house() || shadow_.covers_instance(writer.instance))
    std::erase_if(writes, [&](const Write& each) { return withhold(each, writer); });
  std::vector<Write> unreachable;
  Written result = leave_out_impossible(writes, writer, unreachable);

  const std::size_t asked = writes.size();
  if (!writer.is_binding) constraints_.include_partners(writes);
  if (Verdict verdict = constraints_.plan(writes, Constraints::Planning::write); !verdict.ok()) {
    writes.resize(asked);
    return refused(std::move(verdict));
  }
  for (std::size_t at = asked; at < writes.size(); ++at) {
    const EntityId partner = entities_.spec(writes[at].entity).partner;
    const bool is_partner = partner != kNone && std::ranges::count(writes, partner, &Write::entity) > 0;
    if (is_partner || !is_held_back(writes[at], {})) continue;
    const std::string reason = hold_back(writes[at]);
    writes.resize(asked);
    return {refused({Status::refused, reason}).verdict, 0, true};
  }

  for (const Write& each : unreachable) fail_unreachable(each, writer, result);
  result.outstanding = apply(writes, asked, writer, id);
  return result;
}

std::optional<std::string> Pipeline::refusal_of(Sequence id, std::span<const Write> writes) const {
  for (const Refusal& each : step_.refusals()) {
    if (each.write == id) return each.reason;
    if (each.is_sweeping && each.write < id &&
        std::ranges::any_of(writes, [&](const Write& write) { return may_be_refused(write); }))
      return "too many writes were refused in one step, so this one was refused unseen";
  }
  return std::nullopt;
}

bool Pipeline::may_be_refused(const Write& write) const {
  bool found = false;
  const auto look_at = [&](Cell cell) {
    scheduler_.watchers().for_each_of(cell, [&](Watcher watcher) {
      found |= watcher.kind == Watcher::Kind::instance && instances_.rule_of(watcher.index).can_refuse;
    });
  };
  if (write.entity == kNone) {
    look_at({Cell::Kind::variable_events, write.variable});
    return found;
  }
  look_at({Cell::Kind::entity_events, write.entity});
  for (const VariableId list : entities_.spec(write.entity).lists) look_at({Cell::Kind::variable_events, list});
  for (const VariableId list : house_.selections) {
    if (variables_.position_in(list, write.entity)) look_at({Cell::Kind::variable_events, list});
  }
  return found;
}

Verdict Pipeline::normalise(std::vector<Write>& writes) const {
  for (auto& [entity, variable, value, place] : writes) {
    try {
      if (entity == kNone) {
        if (house_.variables[variable].kind != config::Variable::Kind::stored)
          throw expr::Error{"it is worked out from other values, and cannot be set"};
        value = config::to_variable(house_.variables[variable].type, value);
        continue;
      }
      if (expr::to_truth(entities_.facts(entity).attributes["read_only"])) throw expr::Error{"it can only be read"};
      value = setting_for(entities_, entity, value);
    } catch (const expr::Error& error) {
      const std::string& name = entity == kNone ? house_.variables[variable].name : entities_.name_of(entity);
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

Written Pipeline::leave_out_impossible(std::vector<Write>& writes, const Writer& writer,
                                       std::vector<Write>& unreachable) {
  Written result;
  std::erase_if(writes, [&](const Write& write) {
    const EntityId entity = write.entity;
    if (entity == kNone) return false;
    std::string reason = writer.is_keep ? "" : keeps_.objection(entity, write.value);
    const EntityId partner = writer.is_binding || writer.is_keep ? kNone : entities_.spec(entity).partner;
    if (reason.empty() && partner != kNone) reason = keeps_.objection(partner, write.value);
    const bool is_held = reason.empty() && is_held_back(write, writer);
    if (is_held && !writer.force && !entities_.is_button(entity) && commands_.is_heading_for(entity, write.value))
      return true;
    if (is_held) reason = hold_back(write);
    if (reason.empty() && is_too_late(write, writer))
      reason = fmt::format("a command to {} was dropped: an outage has made it late", entities_.name_of(entity));
    if (reason.empty() && !entities_.facts(entity).is_reachable() && !awaits_adapter(entity)) {
      unreachable.push_back(write);
      return true;
    }
    if (reason.empty()) return false;
    if (result.verdict.ok() || (result.is_alerted && !is_held)) result = {{Status::refused, reason}, 0, is_held};
    trace_refusals({&write, 1}, reason);
    return true;
  });
  return result;
}

bool Pipeline::withhold(const Write& write, const Writer& writer) {
  const config::Entity* entity = write.entity == kNone ? nullptr : &entities_.spec(write.entity);
  const config::Variable* variable = entity == nullptr ? &house_.variables[write.variable] : nullptr;
  const bool is_withheld = shadow_.covers_house()
                               ? entity != nullptr && entities_[write.entity].adapter != kNone
                               : shadow_.covers_instance(writer.instance) &&
                                     !(entity != nullptr ? entity->is_open_to_shadow : variable->is_open_to_shadow);
  if (!is_withheld) return false;
  const std::string& name = entity != nullptr ? entities_.name_of(write.entity) : variable->name;
  step_.emit(Withheld{writer.instance == kNone ? "" : instances_.rule_of(writer.instance).name, "set",
                      expr::freeze(Value::object({{name, write.value}}))});
  trace_refusals({&write, 1}, writer.instance == kNone ? "the house is in shadow" : "the rule is in shadow");
  return true;
}

bool Pipeline::is_held_back(const Write& write, const Writer& writer) const {
  return step_.origin() != Origin::live && write.entity != kNone &&
         delivery_of(entities_, write.entity, write.value, writer.delivery) == Delivery::guarded;
}

std::string Pipeline::hold_back(const Write& write) {
  const std::string& name = entities_.name_of(write.entity);
  return alerts_.hold_back(name, fmt::format("setting {} to {}", name, setting_in_words(entities_, write.value)));
}

bool Pipeline::is_too_late(const Write& write, const Writer& writer) const {
  const config::Entity& spec = entities_.spec(write.entity);
  if (!writer.is_overdue || (spec.is_virtual() && spec.partner == kNone) ||
      commands_.is_heading_for(write.entity, write.value))
    return false;
  const bool undoes = writer.undoes || std::ranges::any_of(changes_[writer.instance], [&](const Change& each) {
                        return each.entity == write.entity && !is_rest(entities_, write.entity, each.back);
                      });
  return delivery_of(entities_, write.entity, write.value, writer.delivery, undoes) == Delivery::perishable;
}

std::uint32_t Pipeline::apply(std::vector<Write>& writes, std::size_t asked, const Writer& writer, Sequence id) {
  step_.set_source({writer.by});
  std::uint32_t outstanding = 0;
  for (const bool on : {false, true}) {
    for (std::size_t at = 0; at < writes.size(); ++at) {
      const Write& each = writes[at];
      if (each.entity == kNone) {
        const Tracer::Because here{tracer_, tracer_.cause(), each.place.file != kNone ? each.place : tracer_.place()};
        Occurrence change{.write = id, .by = writer.by, .written = true};
        if (!on && variables_.set(each.variable, each.value, change)) publisher_.publish(std::move(change));
      } else if (expr::to_truth(each.value["state"]) == on && (at < asked || !withhold(each, writer))) {
        if (!writer.is_keep || at >= asked) keeps_.note_manual(each.entity);
        const bool is_from_outside = tracer_.cause() == kNone && writer.by == Actor::person;
        const Tracer::Because because = at < asked ? Tracer::Because{tracer_, tracer_.cause(), tracer_.place()}
                                                   : tracer_.because(cause::Tie{writes[0].entity, is_from_outside});
        const Writer own = at < asked ? writer : Writer{.by = writer.by, .ticket = writer.ticket};
        outstanding += defer_or_apply(each, decide(each, own), id) ? 1U : 0U;
      }
    }
  }
  return outstanding;
}

Pending Pipeline::decide(const Write& write, const Writer& writer) {
  const EntityId entity = write.entity;
  const config::Entity& spec = entities_.spec(entity);
  bool undoes = writer.undoes || writer.is_keep;
  if (!writer.retries_owed) {
    const Sequence earlier = commands_[entity].decided;
    // One side of a binding that follows the other's command decides nothing.
    if (!writer.is_binding || writer.by == Actor::person || !spec.is_virtual()) commands_.decide(entity);
    if (writer.instance != kNone) undoes |= changes_.note(writer.instance, writer.run, entity, write.value, earlier);
    if (expr::to_truth(write.value["state"])) entities_.overrule_off_after(entity);
    commands_.supersede_owed(entity, write.value);
    if (spec.partner != kNone && !writer.is_binding) commands_.supersede_owed(spec.partner, write.value);
  }
  Pending pending{.setting = write.value,
                  .by = writer.by,
                  .force = writer.force,
                  .delivery = delivery_of(entities_, entity, write.value, writer.delivery, undoes),
                  .origin = step_.origin(),
                  .is_kept = writer.is_keep};
  if (writer.ticket != 0) pending.tickets.push_back(writer.ticket);
  return pending;
}

void Pipeline::trace_refusals(std::span<const Write> writes, const std::string& reason, bool may_quote_private) {
  if (!tracer_.is_on()) return;
  const bool is_private = may_quote_private && house_.has_private_values();
  for (const Write& write : writes) {
    const config::Variable* variable = write.entity == kNone ? &house_.variables[write.variable] : nullptr;
    if (variable != nullptr ? variable->is_journaled : entities_.spec(write.entity).is_journaled)
      tracer_.refusal(variable != nullptr ? variable->name : entities_.name_of(write.entity),
                      is_private || (variable != nullptr && variable->is_private), write.value, reason);
  }
}

}  // namespace lamplighter::engine
