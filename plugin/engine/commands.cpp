#include "engine/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/constraints.hpp"
#include "engine/debts.hpp"
#include "engine/delivery.hpp"
#include "engine/devices.hpp"
#include "engine/entity_view.hpp"
#include "engine/intent.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/time_text.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

constexpr std::size_t kMostUnconfirmed = 32;

/// Devices round what they are told: 254 levels of brightness, whole mireds, a motor's stop.
double tolerance_of(std::string_view attribute) {
  if (attribute == "color_temp") return 50;
  return attribute == "brightness" || attribute == "position" || attribute == "tilt" ? 1 : 0;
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

/// How long a command waits for its echo. A blind says that it is there when it is.
Millis patience_with(const Core& core, EntityId entity) {
  const Millis stated = core.spec(entity).confirm_within;
  const bool is_slow = stated == config::kConfirmWithin && is_of_class(core, entity, "cover") &&
                       core.house->adapters[core.state.entities[entity].adapter].shows_health;
  return is_slow ? 2 * expr::kMinute : stated;
}

/// A device that is there already will send no echo, and its next report must not pass for one.
void drop_fulfilled(Core& core, EntityId entity) {
  EntityState& own = core.state.entities.edit(entity);
  while (!own.unconfirmed.empty() && has_setting(own.facts, own.unconfirmed.front().setting)) {
    core.resolve(own.unconfirmed.front().tickets, {}, {});
    own.unconfirmed.erase(own.unconfirmed.begin());
  }
}

/// Whether a command that has failed is still the last word on what it sets, and must be delivered.
bool is_still_owed(const EntityState& device, const Pending& failed) {
  const auto overrides = [&](const Pending& later) {
    return std::ranges::any_of(later.setting.members(),
                               [&](const expr::Member& each) { return !failed.setting[each.key.as_text()].is_null(); });
  };
  const auto after = device.unconfirmed.begin() + (&failed - device.unconfirmed.data()) + 1;
  return failed.delivery == Delivery::owed && std::none_of(after, device.unconfirmed.end(), overrides) &&
         std::ranges::none_of(device.deferred, overrides);
}

}  // namespace

bool is_button(const Core& core, EntityId entity) {
  return core.spec(entity).domain->kind == EntityKind::button || is_of_class(core, entity, "button") ||
         is_of_class(core, entity, "scene");
}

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

  if (!pending.force && !is_press && !device.in_doubt && !is_in_doubt(core, entity, pending.setting) &&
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
      core.stem_from(unconfirmed.front().origin);
      // It has been delivered, even if the device rounds it or stops short.
      Pending& sent = core.state.entities.edit(entity).unconfirmed.front();
      if (differs && occurrence.before.available) sent.delivery = std::max(sent.delivery, Delivery::perishable);
    } else if (differs) {
      // Somebody has done something else since, and a retry would undo it.
      for (Pending& sent : core.state.entities.edit(entity).unconfirmed) sent.retries = 0;
    }
    return;
  }
  occurrence.by = echoed->by;
  occurrence.echoed = echoed->setting;
  core.stem_from(echoed->origin);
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

void repeat_lost_command(Core& core, EntityId entity) {
  EntityState& own = core.state.entities.edit(entity);
  for (; own.unconfirmed.size() > 1; own.unconfirmed.erase(own.unconfirmed.begin()))
    core.resolve(own.unconfirmed.front().tickets, "a later command to " + core.name_of(entity) + " overtook it", {});
  drop_fulfilled(core, entity);
  if (!own.unconfirmed.empty() && !own.unconfirmed.front().is_stale)
    core.outcome.effects.emplace_back(Command{own.adapter, entity, own.unconfirmed.front().setting});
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
  const bool is_owed = !reason.empty() && is_still_owed(core.state.entities[entity], *sent);
  if (is_owed) owe(core, entity, *sent);
  core.resolve(sent->tickets, is_owed && sent->tickets.empty() ? error + kOwedWords : error, alert_key);
  unconfirmed.erase(sent);
  drop_fulfilled(core, entity);
  core.notify({Cell::Kind::entity, entity});
  core.occur({.subject = entity, .quiet = true, .before = core.facts(entity), .after = core.facts(entity)});
  schedule_entity(core, entity);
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
  for (const Pending& waiting : own.deferred)
    core.wake_for(own.facts.available ? waiting.expires : perishes_at(waiting), wake);
  for (const Debt& debt : own.owed) consider(debt.next_try);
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
    if (!is_there && is_latest && !adds_to_breach && sent.retries > 0 && !sent.is_stale && own.facts.available &&
        own.deferred.empty()) {
      --sent.retries;
      sent.expires = core.now() + patience_with(core, entity);
      core.outcome.effects.emplace_back(
          Command{own.adapter, entity, sent.setting,
                  trace_write(core, entity, sent.setting, Note::Kind::link, "was tried again", true)});
      break;
    }
    // It may have obeyed all the same, and then its last report no longer holds.
    own.in_doubt |= !is_there;
    const bool is_owed = own.in_doubt && is_still_owed(own, sent);
    if (is_owed) owe(core, entity, sent);
    const std::string within = expr::format_duration(patience_with(core, entity));
    const char* fate = is_owed ? kOwedWords : sent.is_stale ? "; an outage has made it too late to send again" : "";
    const std::string error = fmt::format("{} did not confirm a command within {}{}", core.name_of(entity), within,
                                          sent.tickets.empty() ? fate : "");
    if (!is_there)
      trace_write(core, entity, sent.setting, Note::Kind::failed,
                  fmt::format("was never confirmed: no report came within {}{}", within, fate), true);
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
    const Written written = write(core, {{.entity = entity, .value = false}}, {.undoes = true});
    if (!written.verdict.ok() && !written.is_told)
      core.fault(spec.place, "the off_after of " + spec.name, written.verdict.reason);
  }
  try_debt(core, entity);
  schedule_entity(core, entity);
}

}  // namespace lamplighter::engine
