#include "engine/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/constraints.hpp"
#include "engine/entity_view.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"
#include "expr/time_text.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

constexpr std::size_t kMostUnconfirmed = 32;
constexpr std::size_t kMostEntities = 500'000;
/// Some gateways name a new member in each message.
constexpr std::size_t kMostAttributes = 512;

/// Devices round what they are told: 254 levels of brightness, whole mireds, a motor's stop.
double tolerance_of(std::string_view attribute) {
  if (attribute == "color_temp") return 50;
  return attribute == "brightness" || attribute == "position" || attribute == "tilt" ? 1 : 0;
}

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

/// A lamp shows the nearest colour that it can, at whatever brightness it has.
bool is_near_colour(std::string_view shown, std::string_view wanted) {
  constexpr double kTolerance = 0.3;
  const auto channels = [](std::string_view text) {
    std::array<double, 3> levels{};
    for (std::size_t at = 0; at < 3; ++at) levels[at] = expr::leading_integer(text.substr(1 + (2 * at), 2), 16);
    const double most = std::max({levels[0], levels[1], levels[2], 1.0});
    for (double& level : levels) level /= most;
    return levels;
  };
  const auto is_hex = [](std::string_view text) { return text.size() == 7 && text[0] == '#'; };
  if (!is_hex(shown) || !is_hex(wanted)) return shown == wanted;
  return std::ranges::equal(channels(shown), channels(wanted),
                            [](double a, double b) { return std::abs(a - b) <= kTolerance; });
}

bool is_button(const Core& core, EntityId entity) {
  return core.spec(entity).domain->kind == EntityKind::button || is_of_class(core, entity, "button") ||
         is_of_class(core, entity, "scene");
}

/// How long a command waits for its echo. A blind says that it is there when it is.
Millis patience_with(const Core& core, EntityId entity) {
  const Millis stated = core.spec(entity).confirm_within;
  const bool is_slow = stated == config::kConfirmWithin && is_of_class(core, entity, "cover") &&
                       core.house->adapters[core.state.entities[entity].adapter].shows_health;
  return is_slow ? 2 * expr::kMinute : stated;
}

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

/// Matches a report with the unconfirmed commands, and says who is behind it.
void match_echo(Core& core, Occurrence& occurrence) {
  const EntityId entity = occurrence.subject;
  const bool differs = settings_differ(occurrence.before, occurrence.after);
  occurrence.uncommanded = differs;
  const std::vector<Pending>& unconfirmed = core.state.entities[entity].unconfirmed;
  if (unconfirmed.empty()) return;
  // A report that changes nothing may be from before any command, so it can only answer the oldest.
  const auto last = differs ? unconfirmed.end() : unconfirmed.begin() + 1;
  const auto echoed = std::find_if(unconfirmed.begin(), last,
                                   [&](const Pending& sent) { return has_setting(occurrence.after, sent.setting); });
  if (echoed == last) {
    // A light on its way to a level reports the levels in between.
    const Value& asked = unconfirmed.front().setting["state"];
    const Value& position = unconfirmed.front().setting["position"];
    // So does a cover, which is open from the start of opening to the end of closing.
    const bool is_travelling =
        is_of_class(core, entity, "cover") && (same_data(occurrence.before.value, occurrence.after.value) ||
                                               (expr::to_truth(position) && occurrence.after.is_on()));
    if (is_travelling || same_data(asked.is_null() ? occurrence.before.value : asked, occurrence.after.value)) {
      occurrence.by = unconfirmed.front().by;
      occurrence.echoed = unconfirmed.front().setting;
      occurrence.uncommanded = false;
    } else if (differs) {
      // Somebody has done something else since, and a retry would undo it.
      for (Pending& sent : core.state.entities.edit(entity).unconfirmed) sent.retries = 0;
    }
    return;
  }
  occurrence.by = echoed->by;
  occurrence.echoed = echoed->setting;
  occurrence.uncommanded = false;
  const auto count = echoed - unconfirmed.begin() + 1;
  std::vector<Pending>& list = core.state.entities.edit(entity).unconfirmed;
  for (auto sent = list.begin(); sent != list.begin() + count; ++sent) {
    core.resolve(sent->tickets,
                 sent + 1 == list.begin() + count ? "" : "a later command to " + core.name_of(entity) + " overtook it",
                 {});
  }
  list.erase(list.begin(), list.begin() + count);
  core.clear_alert("command " + core.name_of(entity));
}

/// A device that is there already will send no echo, and its next report must not pass for one.
void drop_fulfilled(Core& core, EntityId entity) {
  EntityState& own = core.state.entities.edit(entity);
  while (!own.unconfirmed.empty() && has_setting(own.facts, own.unconfirmed.front().setting)) {
    core.resolve(own.unconfirmed.front().tickets, {}, {});
    own.unconfirmed.erase(own.unconfirmed.begin());
  }
}

/// What was on its way when a hub dropped out may never have arrived, so the latest goes again.
void repeat_lost_command(Core& core, EntityId entity) {
  EntityState& own = core.state.entities.edit(entity);
  for (; own.unconfirmed.size() > 1; own.unconfirmed.erase(own.unconfirmed.begin()))
    core.resolve(own.unconfirmed.front().tickets, "a later command to " + core.name_of(entity) + " overtook it", {});
  drop_fulfilled(core, entity);
  if (!own.unconfirmed.empty())
    core.outcome.effects.emplace_back(Command{own.adapter, entity, own.unconfirmed.front().setting});
}

void note_listing_change(Core& core) {
  if (const std::optional<Cell> cell = core.watchers.find_named(kEntityListCell)) core.notify(*cell);
}

Value setting_of(const Facts& facts, bool with_brightness) {
  Value setting = Value::object({{"state", facts.value}});
  if (with_brightness && facts.is_on() && facts.attributes["brightness"].is_number())
    setting.as_object().set("brightness", facts.attributes["brightness"]);
  return expr::freeze(std::move(setting));
}

}  // namespace

bool has_setting(const Facts& facts, const Value& setting) {
  return facts.available && std::ranges::all_of(setting.members(), [&](const expr::Member& wanted) {
           const std::string_view name = wanted.key.as_text();
           const Value& value = name == "state" ? facts.value : facts.attributes[name];
           // A fan has only a few speeds.
           const double slack = name == "speed" ? expr::to_number(facts.attributes["speed_step"]) : tolerance_of(name);
           if (value.is_number() && wanted.value.is_number())
             return std::abs(value.as_number() - wanted.value.as_number()) <= slack;
           if (name == "color" && value.is_string() && wanted.value.is_string())
             return is_near_colour(value.as_text(), wanted.value.as_text());
           // What a device never reports cannot be waited for.
           return value.is_null() || same_data(value, wanted.value);
         });
}

bool command(Core& core, EntityId entity, Pending pending, Sequence write) {
  EntityState& device = core.state.entities.edit(entity);
  const config::Entity& spec = core.spec(entity);
  const bool is_press = is_button(core, entity);
  device.facts.touched = core.next_sequence();
  if (pending.by == Actor::outside) device.facts.disturbed = device.facts.touched;
  core.notify({Cell::Kind::entity, entity});
  const NoteId note = core.occur({.subject = entity,
                                  .write = write,
                                  .by = pending.by,
                                  .written = true,
                                  .before = device.facts,
                                  .after = device.facts,
                                  .data = pending.setting});

  const auto is_there = [&](const expr::Member& wanted) {
    const std::string_view name = wanted.key.as_text();
    const auto contradicts = [&](const Pending& sent) {
      return !sent.setting[name].is_null() && !same_data(sent.setting[name], wanted.value);
    };
    return same_data(name == "state" ? device.facts.value : device.facts.attributes[name], wanted.value) &&
           std::ranges::none_of(device.unconfirmed, contradicts);
  };

  if (!pending.force && !is_press && !is_in_doubt(core, entity, pending.setting) &&
      std::ranges::all_of(pending.setting.members(), is_there)) {
    if (note != kNone) core.outcome.notes[note].text += ", but was so already";
    return false;
  }
  core.outcome.effects.emplace_back(Command{device.adapter, entity, pending.setting, note});
  if (is_press) return false;

  // Two commands that ask the same have one echo between them.
  if (!device.unconfirmed.empty() && same_data(device.unconfirmed.back().setting, pending.setting)) {
    const std::vector<std::uint64_t>& tickets = device.unconfirmed.back().tickets;
    pending.tickets.insert(pending.tickets.end(), tickets.begin(), tickets.end());
    device.unconfirmed.pop_back();
  } else if (device.unconfirmed.size() == kMostUnconfirmed) {
    core.resolve(device.unconfirmed.front().tickets, "later commands to " + core.name_of(entity) + " overtook it", {});
    device.unconfirmed.erase(device.unconfirmed.begin());
  }
  pending.expires = core.now() + patience_with(core, entity);
  pending.retries = spec.retries;
  device.unconfirmed.push_back(std::move(pending));
  schedule_entity(core, entity);
  return true;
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
  const auto adapter = std::ranges::find(adapters, id.substr(0, id.find('>')), &config::Adapter::name);
  if (adapter == adapters.end() || id.find('>') == std::string::npos) return kNone;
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
  if (after.available) match_echo(core, occurrence);
  if (!occurrence.echoed.is_null()) core.outcome.echoes.push_back(entity);
  if (occurrence.came_back() && core.state.entities[entity].timed_out)
    core.state.entities.edit(entity).timed_out = false;
  commit_facts(core, occurrence);
  const EntityState& own = core.state.entities[entity];
  if (occurrence.came_back() && !own.unconfirmed.empty() && core.house->adapters[own.adapter].shows_health)
    repeat_lost_command(core, entity);
  core.occur(std::move(occurrence));
}

void give_up_command(Core& core, EntityId entity, const Value& setting, const std::string& reason) {
  std::vector<Pending>& unconfirmed = core.state.entities.edit(entity).unconfirmed;
  const auto sent =
      std::ranges::find_if(unconfirmed, [&](const Pending& each) { return same_data(each.setting, setting); });
  const std::string& name = core.name_of(entity);
  const std::string error =
      reason.empty() ? "a later command to " + name + " overtook it"
                     : core.house->unloggable.redact(fmt::format("a command to {} failed: {}", name, reason));
  const std::string alert_key = reason.empty() ? "" : "command " + name;
  if (!reason.empty()) trace_write(core, entity, setting, Note::Kind::failed, "failed: " + reason, true);
  if (sent == unconfirmed.end()) return core.resolve({}, error, alert_key);
  if (sent->retries > 0 && sent + 1 == unconfirmed.end()) return;
  core.resolve(sent->tickets, error, alert_key);
  unconfirmed.erase(sent);
  drop_fulfilled(core, entity);
  core.notify({Cell::Kind::entity, entity});
  core.occur({.subject = entity, .quiet = true, .before = core.facts(entity), .after = core.facts(entity)});
  schedule_entity(core, entity);
}

void make_unavailable(Core& core, EntityId entity) {
  if (!core.facts(entity).available) return;
  Occurrence occurrence{.subject = entity, .before = core.facts(entity), .after = core.facts(entity)};
  occurrence.after.available = false;
  commit_facts(core, occurrence);
  core.occur(std::move(occurrence));
}

void schedule_entity(Core& core, EntityId entity, Millis also) {
  const EntityState& own = core.state.entities[entity];
  Millis wake = kNever;
  const auto consider = [&](Millis deadline) {
    if (deadline > core.now() || core.reached(deadline)) wake = std::min(wake, deadline);
  };
  consider(also);
  // They expire in order, so waking for a later one would change nothing.
  if (!own.unconfirmed.empty()) consider(own.unconfirmed.front().expires);
  for (const Pending& waiting : own.deferred) core.wake_for(waiting.expires, wake);
  const Millis off_after = core.spec(entity).off_after;
  if (off_after > 0 && own.facts.is_on() && !own.timed_out) consider(own.facts.switched_at + off_after);
  core.set_timer({Watcher::Kind::entity, entity}, wake);
}

void wake_entity(Core& core, EntityId entity) {
  const config::Entity& spec = core.spec(entity);
  EntityState& own = core.state.entities.edit(entity);
  while (!own.unconfirmed.empty() && core.reached(own.unconfirmed.front().expires)) {
    Pending& sent = own.unconfirmed.front();
    const bool is_latest = own.unconfirmed.size() == 1;
    // Many devices say nothing when told what they already are.
    const bool is_there = has_setting(own.facts, sent.setting);
    const auto is_broken = [&](GroupId group) { return core.breached.contains(group); };
    const bool adds_to_breach =
        expr::to_truth(sent.setting["state"]) && std::ranges::any_of(groups_concerned(core, entity, kNone), is_broken);
    if (!is_there && is_latest && !adds_to_breach && sent.retries > 0 && own.facts.available && own.deferred.empty()) {
      --sent.retries;
      sent.expires = core.now() + patience_with(core, entity);
      core.outcome.effects.emplace_back(
          Command{own.adapter, entity, sent.setting,
                  trace_write(core, entity, sent.setting, Note::Kind::link, "was tried again", true)});
      break;
    }
    const std::string error = fmt::format("{} did not confirm a command within {}", core.name_of(entity),
                                          expr::format_duration(patience_with(core, entity)));
    if (!is_there)
      trace_write(core, entity, sent.setting, Note::Kind::failed,
                  "was never confirmed: no report came within " + expr::format_duration(patience_with(core, entity)),
                  true);
    core.resolve(sent.tickets, is_there ? "" : error, is_latest ? "command " + core.name_of(entity) : "");
    own.unconfirmed.erase(own.unconfirmed.begin());
    core.notify({Cell::Kind::entity, entity});
    core.occur({.subject = entity, .quiet = true, .before = own.facts, .after = own.facts});
  }
  if (spec.off_after > 0 && own.facts.is_on() && !own.timed_out &&
      core.reached(own.facts.switched_at + spec.off_after)) {
    own.timed_out = true;
    const Because because{core, trace_link(core, spec.place, [&] {
                            return fmt::format("{} had been on for its off_after of {}", spec.name,
                                               expr::format_duration(spec.off_after));
                          })};
    if (const Verdict verdict = write(core, {{.entity = entity, .value = false}}, {}).verdict; !verdict.ok()) {
      core.fault(spec.place, "the off_after of " + spec.name, verdict.reason);
    }
  }
  schedule_entity(core, entity);
}

void push_binding(Core& core, EntityId virtual_switch) {
  const config::Entity& spec = core.spec(virtual_switch);
  const Value setting = setting_of(core.facts(virtual_switch), true);
  if (spec.domain->kind == EntityKind::button || is_heading_for(core, spec.partner, setting)) return;
  if (!core.facts(spec.partner).available && !core.starting) return;
  const Because because{core, trace_link(core, spec.place, [&] { return "it is bound to " + spec.name; })};
  if (const Verdict verdict = write(core, {{.entity = spec.partner, .value = setting}}, {.is_binding = true}).verdict;
      !verdict.ok()) {
    core.fault(spec.place, "the binding of " + spec.name, verdict.reason);
  }
}

void follow_binding(Core& core, const Occurrence& occurrence) {
  const config::Entity& spec = core.spec(occurrence.subject);
  if (spec.partner == kNone) return;
  if (spec.is_virtual()) {
    if (occurrence.written) push_binding(core, occurrence.subject);
    return;
  }
  const config::Domain& domain = *core.spec(spec.partner).domain;
  if (domain.kind == EntityKind::button) {
    if (occurrence.reported) write(core, {{.entity = spec.partner, .value = true}}, {.by = Actor::outside});
    return;
  }
  // A device that comes back is put right. Otherwise the switch follows it, if the house lets it.
  const bool moved = settings_differ(occurrence.before, occurrence.after) &&
                     core.state.entities[occurrence.subject].unconfirmed.empty();
  if (moved && !occurrence.came_back() && occurrence.after.available) {
    const Value setting = setting_of(core.facts(occurrence.subject), domain.kind == EntityKind::dimmer);
    if (has_setting(core.facts(spec.partner), setting)) return;
    const Verdict verdict =
        write(core, {{.entity = spec.partner, .value = setting}}, {.by = occurrence.by, .is_binding = true}).verdict;
    if (verdict.status == Verdict::Status::invalid)
      core.alert("binding " + spec.name, fmt::format("{} was put back: {}", spec.name, verdict.reason),
                 Severity::warning);
  }
  if (moved || occurrence.came_back()) push_binding(core, spec.partner);
}

}  // namespace lamplighter::engine
