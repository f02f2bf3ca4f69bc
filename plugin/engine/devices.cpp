#include "engine/devices.hpp"

#include <algorithm>
#include <cmath>

#include "engine/commands.hpp"
#include "engine/debts.hpp"
#include "engine/delivery.hpp"
#include "engine/entity_view.hpp"
#include "engine/evaluation.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

constexpr std::size_t kMostEntities = 500'000;
/// Some gateways name a new member in each message.
constexpr std::size_t kMostAttributes = 512;

Value merged(const Value& attributes, const Value& update) {
  if (update.members().empty()) return attributes;
  const auto is_known = [&](const expr::Member& each) { return same_data(attributes[each.key.as_text()], each.value); };
  if (std::ranges::all_of(update.members(), is_known)) return attributes;
  Value result = Value::object();
  expr::Object& object = result.as_object();
  // Nothing has been looked up in it yet, so it has no index that would be out of date.
  object.edit() = attributes.members();
  for (const expr::Member& each : update.members()) {
    if (each.value.is_null()) {
      object.erase(each.key.as_text());
    } else if (!is_known(each) && (object.size() < kMostAttributes || object.find(each.key.as_text()) != nullptr)) {
      object.set(each.key, each.value);
    }
  }
  return object.size() == 0 ? Value{} : expr::freeze(std::move(result));
}

/// A reported state in the form that the house says the device has; unknown if it cannot be.
Value typed_state(const config::Domain& domain, const Value& state) {
  if (state.is_container() || (state.is_number() && !std::isfinite(state.as_number()))) return Value::unknown();
  if (state.is_unknown() || domain.kind == EntityKind::other || domain.kind == EntityKind::button) return state;
  try {
    using config::VariableType;
    return config::to_variable(domain.is_binary()    ? VariableType::boolean
                               : domain.wants_text() ? VariableType::text
                                                     : VariableType::number,
                               state);
  } catch (const expr::Error&) {
    return Value::unknown();
  }
}

void note_listing_change(Core& core) {
  if (const std::optional<Cell> cell = core.watchers.find_named(kEntityListCell)) core.notify(*cell);
}

/// Whether what a device says on its return is a reason for anything to happen now.
bool is_old_news(const Core& core, const Occurrence& report, bool is_live) {
  if (core.now() - core.state.entities[report.subject].lost_at <= kGuardedLife) return false;
  const bool is_same = report.after.value.is_bool() && !settings_differ(report.before, report.after);
  return !is_live || report.before.value.is_unknown() || has_guarded_commands(core, report.subject) ||
         (is_same && report.came_back() && !is_button(core, report.subject));
}

/// Somebody has changed the device by hand, so what the rules still meant to do to it lapses.
void yield_to_person(Core& core, EntityId entity) {
  EntityState& device = core.state.entities.edit(entity);
  device.decided = core.next_sequence();
  for (Pending& sent : device.unconfirmed) sent.delivery = std::max(sent.delivery, Delivery::perishable);
  // Its `off_after` is not theirs to overrule.
  if (!device.timed_out) drop_debt(core, entity);
}

}  // namespace

bool settings_differ(const Facts& before, const Facts& after) {
  if (!same_data(before.value, after.value)) return true;
  if (after.attributes.is_null() ||
      (before.attributes.is_object() && &before.attributes.as_object() == &after.attributes.as_object()))
    return false;
  return std::ranges::any_of(settable_attributes(), [&](std::string_view name) {
    return !before.attributes[name].is_null() && !after.attributes[name].is_null() &&
           !same_data(before.attributes[name], after.attributes[name]);
  });
}

void commit_facts(Core& core, Occurrence& occurrence) {
  const Facts& before = occurrence.before;
  Facts& after = occurrence.after;
  const bool had_value = !before.value.is_unknown();
  if (settings_differ(before, after)) {
    after.changed_at = core.wall();
    after.changed_by = occurrence.by;
    const bool by_person =
        occurrence.by == Actor::outside && had_value && (occurrence.written || occurrence.uncommanded);
    if (by_person) after.touched = after.disturbed = core.next_sequence();
  }
  EntityState& own = core.state.entities.edit(occurrence.subject);
  if (expr::to_truth(before.value) != expr::to_truth(after.value)) {
    after.switched_at = core.now();
    after.switched = core.next_sequence();
    own.timed_out = false;
  }
  const bool differs = before.available != after.available || before.touched != after.touched ||
                       !same_data(before.value, after.value) || !same_data(before.attributes, after.attributes);
  if (before.attributes.members().size() != after.attributes.members().size() ||
      before.value.type() != after.value.type())
    note_listing_change(core);
  own.facts = after;
  if (differs) core.notify_entity(occurrence.subject);
  schedule_entity(core, occurrence.subject);
}

EntityId add_device(Core& core, const std::string& id) {
  if (const EntityId known = core.entity_ever_named(id); known != kNone) return known;
  const std::vector<config::Adapter>& adapters = core.house->adapters;
  const auto adapter = std::ranges::find(adapters, config::split_id(id).adapter, &config::Adapter::name);
  if (adapter == adapters.end()) return kNone;
  if (core.state.entities.size() >= kMostEntities) {
    core.alert("entities", "there are 500,000 entities, so new devices are ignored");
    return kNone;
  }
  core.unheard.push_back(false);
  core.entity_names.add(id, core.state.entities.size());
  return core.state.entities.add(
      {.id = id, .adapter = static_cast<AdapterId>(adapter - adapters.begin()), .exists = false});
}

void take_reading(Core& core, const Reading& reading) {
  const EntityId entity =
      reading.kind == Reading::Kind::removed ? core.find_entity(reading.id) : add_device(core, reading.id);
  if (entity == kNone || core.spec(entity).is_virtual()) return;
  core.unheard[entity] = false;
  const bool exists = reading.kind != Reading::Kind::removed || entity < core.house->entities.size();
  if (exists != core.state.entities[entity].exists) {
    core.state.entities.edit(entity).exists = exists;
    core.notify_entity(entity);
    note_listing_change(core);
  }
  const bool live = reading.kind == Reading::Kind::live;
  Occurrence occurrence{.subject = entity,
                        .quiet = reading.kind == Reading::Kind::retained,
                        .before = core.facts(entity),
                        .after = core.facts(entity),
                        .data = reading.attributes};
  Facts& after = occurrence.after;
  after.attributes = merged(after.attributes, reading.attributes);
  if (reading.kind == Reading::Kind::removed) {
    after.available = false;
  } else if (!reading.state.is_null()) {
    Value state = typed_state(*core.spec(entity).domain, reading.state);
    after.available = !state.is_unknown();
    if (after.available) after.value = std::move(state);
  }
  occurrence.reported = live && after.available;
  if (occurrence.reported) core.state.entities.edit(entity).reported_at = core.wall();
  const Millis lost_at = core.state.entities[entity].lost_at;
  const bool is_back = after.available && lost_at != kNever && !reading.state.is_null();
  if (is_back && is_old_news(core, occurrence, live)) {
    core.stem_from(Origin::late);
  } else if (is_back && lost_at <= core.loaded_at &&
             (!live || (!settings_differ(occurrence.before, after) && !is_button(core, entity)))) {
    core.stem_from(Origin::load);
  }
  // A first value that comes with a hub's catching up is as old as anything.
  if (!live && after.available && occurrence.before.value.is_unknown())
    core.stem_from(core.starting ? Origin::load : Origin::late);
  if (is_back || (!after.available && lost_at == kNever && !reading.state.is_null()))
    core.state.entities.edit(entity).lost_at = is_back ? kNever : core.now();
  if (core.now() <= core.state.entities[entity].called_until && settings_differ(occurrence.before, after))
    core.stem_from(core.state.entities[entity].call_origin);
  if (after.available) match_echo(core, occurrence);
  if (live && occurrence.uncommanded && !is_back && occurrence.before.available) yield_to_person(core, entity);
  if (!occurrence.echoed.is_null()) core.outcome.echoes.push_back(entity);
  if (occurrence.came_back() && core.state.entities[entity].timed_out)
    core.state.entities.edit(entity).timed_out = false;
  commit_facts(core, occurrence);
  const EntityState& own = core.state.entities[entity];
  if (own.in_doubt && after.available && !reading.state.is_null()) core.state.entities.edit(entity).in_doubt = false;
  if (!reading.state.is_null()) hear_debtor(core, occurrence, is_back);
  if (occurrence.came_back() && !own.unconfirmed.empty() && core.house->adapters[own.adapter].shows_health)
    repeat_lost_command(core, entity);
  core.occur(std::move(occurrence));
}

void make_unavailable(Core& core, EntityId entity) {
  if (!core.facts(entity).available) return;
  Occurrence occurrence{.subject = entity, .before = core.facts(entity), .after = core.facts(entity)};
  occurrence.after.available = false;
  Millis& lost_at = core.state.entities.edit(entity).lost_at;
  lost_at = std::min(lost_at, core.now());
  commit_facts(core, occurrence);
  core.occur(std::move(occurrence));
}

}  // namespace lamplighter::engine
