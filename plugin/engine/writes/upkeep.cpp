#include "engine/writes/upkeep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/delivery.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

Value setting_of(const Facts& facts, bool with_brightness) {
  Value setting = Value::object({{"state", facts.value}});
  if (with_brightness && facts.is_on() && facts.attributes["brightness"].is_number())
    setting.as_object().set("brightness", facts.attributes["brightness"]);
  return expr::freeze(std::move(setting));
}

}  // namespace

void Upkeep::follow_up(const Occurrence& occurrence) {
  if (occurrence.kind != Occurrence::Kind::entity && occurrence.kind != Occurrence::Kind::variable) return;
  const EntityId entity = occurrence.kind == Occurrence::Kind::entity ? occurrence.subject : kNone;
  const Tracer::Because because{tracer_, occurrence.note};
  if (entity != kNone) follow_binding(occurrence);
  if (startup_.is_starting()) return;
  for (const GroupId id : constraints_.concerning(entity, occurrence.subject)) {
    const bool is_back = occurrence.came_back() || occurrence.came_within_reach();
    if (occurrence.uncommanded || is_back) align(id, entity, is_back);
    // A write was checked before it was made.
    if (!occurrence.written || constraints_.is_breached(id)) repair(id, entity);
  }
}

void Upkeep::enforce_all() {
  for (EntityId id = 0; id < house_.entities.size(); ++id) {
    if (entities_.device_behind(id) != id) push_binding(id);
  }
  for (GroupId id = 0; id < house_.groups.size(); ++id) {
    align(id, kNone, false);
    repair(id, kNone);
  }
}

void Upkeep::push_binding(EntityId virtual_switch, Delivery delivery) {
  const config::Entity& spec = entities_.spec(virtual_switch);
  const Facts& device = entities_.facts(spec.partner);
  const Value setting = setting_of(entities_.facts(virtual_switch), true);
  if (spec.domain->kind == EntityKind::button || commands_.is_heading_for(spec.partner, setting)) return;
  if (!device.is_reachable() && !startup_.is_starting()) return;
  const auto because = tracer_.because(cause::Binding{virtual_switch});
  const Value shown = setting_of(device, spec.domain->kind == EntityKind::dimmer);
  const auto give_way = [&] { write(virtual_switch, shown, {.is_binding = true, .delivery = Delivery::perishable}); };
  // A later command to the device itself stands. The switch follows its answer, or at once if that will change nothing.
  const CommandState& asked = commands_[spec.partner];
  if (asked.decided > commands_[virtual_switch].decided && (asked.is_moving() || !asked.owed.empty())) {
    if (device.available && asked.owed.empty() && commands_.is_heading_for(spec.partner, shown)) give_way();
    return;
  }
  const Written written = write(spec.partner, setting, {.is_binding = true, .delivery = delivery});
  if (written.is_alerted && device.available) {
    // Its command was held back, so it is the switch that must give way.
    give_way();
  } else if (written.needs_alert()) {
    alerts_.fault(spec.place, "the binding of " + spec.name, written.verdict.reason);
  }
}

bool Upkeep::has_missed_command(const Occurrence& report) const {
  if (!report.reported || report.came_back() || settings_differ(report.before, report.after)) return false;
  const CommandState& asked = commands_[report.subject];
  const bool is_under_way = asked.is_moving() || !asked.owed.empty() || asked.corrections.due != kNever ||
                            report.after.is_moving() || std::ranges::any_of(asked.aftermath, &Aftermath::is_astray);
  const Facts& wanted = entities_.facts(entities_.spec(report.subject).partner);
  return !is_under_way && wanted.value.is_bool() && report.after.value.is_bool() &&
         wanted.is_on() != report.after.is_on();
}

void Upkeep::follow_binding(const Occurrence& occurrence) {
  const config::Entity& spec = entities_.spec(occurrence.subject);
  if (spec.partner == kNone) return;
  if (spec.is_virtual()) {
    if (!occurrence.written) return;
    if (settings_differ(occurrence.before, occurrence.after)) commands_.forget_corrections(spec.partner);
    return push_binding(occurrence.subject, occurrence.delivery);
  }
  const EntityKind kind = entities_.spec(spec.partner).domain->kind;
  if (kind == EntityKind::button) {
    if (occurrence.reported) write(spec.partner, true, {.by = Actor::person, .delivery = Delivery::perishable});
    return;
  }
  // A device that comes back is put right, unless it is as it was last told. Otherwise the switch follows it, if the
  // house lets it.
  const CommandState& asked = commands_[occurrence.subject];
  const bool is_as_told =
      (occurrence.is_awaited || !occurrence.echoed.is_null()) && asked.decided > commands_[spec.partner].decided;
  // If it is already where the last of several commands sends it, no further report may come.
  const bool is_there =
      asked.unconfirmed.empty() || (is_as_told && occurrence.after.has(asked.unconfirmed.back().setting));
  const bool moved = settings_differ(occurrence.before, occurrence.after) && is_there &&
                     std::ranges::none_of(asked.aftermath, &Aftermath::is_astray);
  // A guarded command is never made up for.
  const bool has_missed = has_missed_command(occurrence);
  const bool stands = has_missed && delivery_of(entities_, occurrence.subject,
                                                setting_of(entities_.facts(spec.partner), true)) == Delivery::guarded;
  if (stands || (moved && (is_as_told || !occurrence.came_back()) && occurrence.after.available)) {
    const Value setting = setting_of(entities_.facts(occurrence.subject), kind == EntityKind::dimmer);
    if (entities_.facts(spec.partner).has(setting)) return;
    // Following a device moves nothing, so there is nothing to guard.
    const Verdict verdict =
        write(spec.partner, setting, {.by = occurrence.by, .is_binding = true, .delivery = Delivery::perishable})
            .verdict;
    if (verdict.status == Verdict::Status::invalid)
      alerts_.warn("binding " + spec.name, fmt::format("{} was put back: {}", spec.name, verdict.reason));
  }
  const bool is_wrong = (moved || occurrence.came_back() || (has_missed && !stands)) &&
                        !commands_.is_heading_for(occurrence.subject, setting_of(entities_.facts(spec.partner), true));
  if (occurrence.came_within_reach() || (is_wrong && commands_.may_correct(occurrence))) push_binding(spec.partner);
}

void Upkeep::align(GroupId id, EntityId changed, bool came_back) {
  const config::Group& group = house_.groups[id];
  const EntityId leader = group.same ? constraints_.leader_of(id, changed, came_back) : kNone;
  std::vector<Write> writes = leader == kNone ? std::vector<Write>{} : constraints_.follow(id, leader);
  if (writes.empty()) return;
  const auto because = tracer_.because(cause::Leader{id, leader});
  if (const Written written = pipeline_.write(std::move(writes), {}); written.needs_alert())
    alerts_.raise("same " + group.name,
                  fmt::format("the members of {} differ: {}", group.name, written.verdict.reason));
}

void Upkeep::repair(GroupId id, EntityId cause) {
  if (std::optional<std::vector<Write>> writes = constraints_.repair(id, cause)) {
    const auto because = tracer_.because(cause::Repair{id});
    pipeline_.write(std::move(*writes), {});
  }
  constraints_.review_group(id);
}

void Upkeep::wake(EntityId entity) {
  const auto is_breached = [&](GroupId id) { return constraints_.is_breached(id); };
  commands_.settle(entity);
  commands_.expire(entity, std::ranges::any_of(constraints_.concerning(entity), is_breached));
  if (startup_.has_reached(entities_.off_after_deadline(entity))) {
    const config::Entity& spec = entities_.spec(entity);
    entities_.note_timed_out(entity);
    const auto because = tracer_.because(cause::OffAfter{entity});
    if (const Written written = write(entity, false, {.undoes = true}); written.needs_alert())
      alerts_.fault(spec.place, "the off_after of " + spec.name, written.verdict.reason);
  }
  try_owed(entity);
  if (commands_.take_due_correction(entity)) correct(entity);
  commands_.schedule(entity);
}

void Upkeep::correct(EntityId entity) {
  const config::Entity& spec = entities_.spec(entity);
  if (spec.partner != kNone) push_binding(spec.partner);
  if (spec.keep == kNone) return;
  const InstanceId id = instances_.of(spec.keep).front();
  if (!keeps_[id].wanted.is_null()) apply_keep(id, keeps_[id].wanted);
}

void Upkeep::try_owed(EntityId entity) {
  const std::optional<OwedCommand> due = commands_.take_due(entity);
  if (!due) return;
  step_.stem_from(Origin::late);
  const Tracer::Because because{tracer_, tracer_.write(entity, due->setting, WriteEvent::still_owed)};
  // It may have turned out to be a lock since, or have been called one in an edit.
  const bool is_guarded = !due->was_guarded && delivery_of(entities_, entity, due->setting) == Delivery::guarded;
  const Written written = write(entity, due->setting,
                                {.by = due->by,
                                 .is_keep = due->is_kept,
                                 .delivery = is_guarded ? Delivery::guarded : Delivery::owed,
                                 .retries_owed = true});
  if (written.outstanding == 0) commands_.drop_owed(entity);
  const std::string& name = entities_.name_of(entity);
  if (written.needs_alert())
    alerts_.warn("write " + name, fmt::format("what was owed to {} was given up: {}", name, written.verdict.reason));
}

void Upkeep::apply_keep(InstanceId id, const Value& setting) {
  const config::Rule& rule = instances_.rule_of(id);
  // An earlier reaction of this round may have taken the entity over by hand.
  if (keeps_[id].manual_until != kLongAgo || !entities_.facts(rule.keeps).is_reachable() ||
      (commands_.is_heading_for(rule.keeps, setting) && !commands_[rule.keeps].in_doubt &&
       (commands_[rule.keeps].is_moving() || entities_.spec(rule.keeps).is_virtual() ||
        commands_.is_surely_so(rule.keeps, setting))))
    return;
  const Written written = write(rule.keeps, setting, {.is_keep = true, .instance = id});
  if (!written.needs_alert()) return;
  alerts_.fault(rule.lines[keeps_[id].line].place, rule.name, written.verdict.reason);
  if (written.verdict.status == Verdict::Status::refused) keeps_.note_refusal(id);
}

void Upkeep::put_back(const Change& change, const std::string& rule) {
  if (!changes_.stands(change)) return;
  const cause::PutBack why{change.entity, rule};
  const auto because = tracer_.because(why);
  const Origin outer = step_.origin();
  step_.set_origin(Origin::load);
  const Written written = write(change.entity, change.back, {.undoes = true});
  step_.set_origin(outer);
  if (written.verdict.ok()) return step_.log(Severity::info, describe(entities_, why).text);
  const std::string& name = entities_.name_of(change.entity);
  if (!written.is_alerted)
    alerts_.warn("write " + name,
                 fmt::format("{} could not be put back after {}: {}", name, rule, written.verdict.reason));
}

}  // namespace lamplighter::engine
