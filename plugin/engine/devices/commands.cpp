#include "engine/devices/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostUnconfirmed = 32;
/// How long a perishable command may be held up.
constexpr Millis kPerishableLife = expr::kMinute;

/// Whether a command that has failed is still the last word on what it sets, and must be delivered.
bool is_still_owed(const CommandState& device, const Pending& failed) {
  const auto overrides = [&](const Pending& later) {
    return std::ranges::any_of(later.setting.members(),
                               [&](const expr::Member& each) { return !failed.setting[each.key.as_text()].is_null(); });
  };
  const auto after = device.unconfirmed.begin() + (&failed - device.unconfirmed.data()) + 1;
  return failed.delivery == Delivery::owed && std::none_of(after, device.unconfirmed.end(), overrides) &&
         std::ranges::none_of(device.deferred, overrides);
}

std::string overtaken(const std::string& name) { return "a later command to " + name + " overtook it"; }

}  // namespace

Millis Pending::perishes_at() const {
  if (delivery == Delivery::owed) return kNever;
  return expires + (delivery == Delivery::guarded ? 0 : kPerishableLife);
}

/// A blind says that it is there when it is.
Millis Commands::patience_with(EntityId entity, const Value& setting) const {
  const Millis stated = entities_.spec(entity).confirm_within;
  const Millis transition = seconds_in(setting["transition"]);
  if (entities_.spec(entity).states_confirm_within) return stated + transition;
  const bool is_cover =
      entities_.is_of_class(entity, "cover") && house_.adapters[entities_[entity].adapter].shows_health;
  const Value& travel = entities_.detail(entity, "travel");
  return std::max(stated, travel.is_null() && is_cover ? 2 * expr::kMinute : seconds_in(travel)) + transition;
}

void Commands::confirm(EntityId entity, std::size_t position) {
  for (; position > 0; --position) drop_oldest(entity, overtaken(entities_.name_of(entity)));
  drop_oldest(entity);
  if (!alerts_.all().empty()) alerts_.clear("command " + entities_.name_of(entity));
}

void Commands::drop_oldest(EntityId entity, const std::string& error) {
  std::vector<Pending>& unconfirmed = rows_.edit(entity).unconfirmed;
  publisher_.resolve(unconfirmed.front().tickets, error);
  unconfirmed.erase(unconfirmed.begin());
}

/// A device that is there already will send no echo, and its next report must not pass for one.
void Commands::drop_fulfilled(EntityId entity) {
  if (expr::to_truth(entities_.detail(entity, "inexact"))) return;
  const std::vector<Pending>& unconfirmed = rows_[entity].unconfirmed;
  while (!unconfirmed.empty() && entities_.facts(entity).has(unconfirmed.front().setting)) drop_oldest(entity);
}

void Commands::publish_change_of_course(EntityId entity) {
  scheduler_.changed({Cell::Kind::entity, entity});
  const Facts& facts = entities_.facts(entity);
  publisher_.publish({.subject = entity, .quiet = true, .before = facts, .after = facts});
}

bool Commands::apply(EntityId entity, Pending pending, Sequence write) {
  if (!entities_.spec(entity).is_virtual()) return send(entity, std::move(pending), write);
  set_switch(entity, pending, write);
  return false;
}

void Commands::set_switch(EntityId entity, const Pending& pending, Sequence write) {
  const bool is_button = entities_.spec(entity).domain->kind == config::EntityKind::button;
  if (is_button && !expr::to_truth(pending.setting["state"])) return;
  Occurrence occurrence{.subject = entity,
                        .write = write,
                        .by = pending.by,
                        .written = true,
                        .reported = is_button,
                        .before = entities_.facts(entity),
                        .after = entities_.facts(entity),
                        .data = pending.setting,
                        .delivery = pending.delivery};
  Facts& after = occurrence.after;
  if (const Value& state = pending.setting["state"]; !state.is_null()) after.value = state;
  if (const Value& level = pending.setting["brightness"]; !level.is_null())
    after.attributes = expr::freeze(Value::object({{"brightness", level}}));
  after.touched = counters_.next();
  entities_.commit(occurrence);
  schedule(entity);
  publisher_.publish(std::move(occurrence));
}

bool Commands::send(EntityId entity, Pending pending, Sequence write) {
  CommandState& device = rows_.edit(entity);
  const Facts& facts = entities_.facts(entity);
  entities_.touch(entity, pending.by);
  const NoteId note = publisher_.publish({.subject = entity,
                                          .write = write,
                                          .by = pending.by,
                                          .written = true,
                                          .before = facts,
                                          .after = facts,
                                          .data = pending.setting});
  if (!pending.force && is_surely_so(entity, pending.setting)) {
    tracer_.was_so_already(note);
    return false;
  }
  step_.emit(Command{entities_[entity].adapter, entity, pending.setting, note});
  if (entities_.is_button(entity)) return false;
  begin_aftermath(entity, pending);
  if (is_stop(pending.setting)) {
    while (!device.unconfirmed.empty()) drop_oldest(entity, entities_.name_of(entity) + " was stopped");
    drop_owed(entity);
    schedule(entity);
    return false;
  }

  // Two commands that ask the same have one echo between them.
  if (!device.unconfirmed.empty() && same_data(device.unconfirmed.back().setting, pending.setting)) {
    const std::vector<std::uint64_t>& tickets = device.unconfirmed.back().tickets;
    pending.tickets.insert(pending.tickets.end(), tickets.begin(), tickets.end());
    device.unconfirmed.pop_back();
  } else if (device.unconfirmed.size() == kMostUnconfirmed) {
    drop_oldest(entity, "later commands to " + entities_.name_of(entity) + " overtook it");
  }
  pending.expires = clock_.now() + patience_with(entity, pending.setting);
  pending.retries = entities_.spec(entity).retries;
  device.unconfirmed.push_back(std::move(pending));
  schedule(entity);
  return true;
}

void Commands::hear(const Occurrence& report, bool has_state, bool is_back) {
  const EntityId entity = report.subject;
  const CommandState& own = rows_[entity];
  if (!own.unconfirmed.empty()) confirm_answered(entity, report.after);
  schedule(entity);
  if (own.in_doubt && report.after.available && has_state) rows_.edit(entity).in_doubt = false;
  if (report.came_within_reach()) drop_overruled(entity);
  if (has_state) update_owed(report, is_back);
  if (!report.came_within_reach() || own.unconfirmed.empty() ||
      !house_.adapters[entities_[entity].adapter].shows_health)
    return;
  // What was on its way when a hub dropped out may never have arrived, so the latest goes again.
  while (own.unconfirmed.size() > 1) drop_oldest(entity, overtaken(entities_.name_of(entity)));
  drop_fulfilled(entity);
  if (!own.unconfirmed.empty() && !own.unconfirmed.front().is_stale)
    step_.emit(Command{entities_[entity].adapter, entity, own.unconfirmed.front().setting});
}

void Commands::yield(EntityId entity) {
  // No rule has a change to a sensor that this would overrule.
  const bool is_sensor = expr::to_truth(entities_.facts(entity).attributes["read_only"]);
  rows_.edit(entity, is_sensor ? &unsaved_.readings : &unsaved_.entities).decided = counters_.next();
  make_perishable(entity);
  // Its `off_after` is not theirs to overrule.
  if (!entities_[entity].timed_out) drop_owed(entity);
}

void Commands::make_perishable(EntityId entity) {
  if (rows_[entity].unconfirmed.empty()) return;
  for (Pending& sent : rows_.edit(entity).unconfirmed) sent.delivery = std::max(sent.delivery, Delivery::perishable);
}

void Commands::disown_kept(EntityId entity, const Value& wanted, bool is_new_setting) {
  const CommandState& own = rows_[entity];
  if (!own.owed.empty() && own.owed.front().is_kept && !same_data(own.owed.front().setting, wanted)) drop_owed(entity);
  if (!is_new_setting || own.unconfirmed.empty()) return;
  for (Pending& sent : rows_.edit(entity).unconfirmed) {
    if (std::exchange(sent.is_kept, false)) sent.delivery = delivery_of(entities_, entity, sent.setting);
  }
}

void Commands::give_up(EntityId entity, const Value& setting, const std::string& reason) {
  std::vector<Pending>& unconfirmed = rows_.edit(entity).unconfirmed;
  const auto sent =
      std::ranges::find_if(unconfirmed, [&](const Pending& each) { return same_data(each.setting, setting); });
  const std::string& name = entities_.name_of(entity);
  const std::string error = reason.empty()
                                ? overtaken(name)
                                : house_.unloggable.redact(fmt::format("a command to {} failed: {}", name, reason));
  const std::string alert_key = reason.empty() ? "" : "command " + name;
  if (!reason.empty()) tracer_.write(entity, setting, WriteEvent::failed, reason);
  std::erase_if(rows_.edit(entity).aftermath, [&](const Aftermath& each) { return same_data(each.setting, setting); });
  if (sent == unconfirmed.end()) return publisher_.resolve({}, error, alert_key);
  if (sent->retries > 0 && sent + 1 == unconfirmed.end()) return;
  const bool is_owed = !reason.empty() && is_still_owed(rows_[entity], *sent);
  if (is_owed) owe(entity, *sent);
  publisher_.resolve(sent->tickets, is_owed && sent->tickets.empty() ? error + kOwedWords : error, alert_key);
  unconfirmed.erase(sent);
  drop_fulfilled(entity);
  publish_change_of_course(entity);
  schedule(entity);
}

void Commands::give_up_oldest(EntityId entity, const std::string& reason) {
  if (!rows_[entity].unconfirmed.empty()) give_up(entity, Value{rows_[entity].unconfirmed.front().setting}, reason);
}

void Commands::expire(EntityId entity, bool is_in_breach) {
  CommandState& own = rows_.edit(entity);
  const Facts& facts = entities_.facts(entity);
  const std::string& name = entities_.name_of(entity);
  while (!own.unconfirmed.empty() && startup_.has_reached(own.unconfirmed.front().expires)) {
    if (is_done_with_all(entity, facts)) {
      confirm(entity, own.unconfirmed.size() - 1);
      return publish_change_of_course(entity);
    }
    Pending& sent = own.unconfirmed.front();
    const bool is_latest = own.unconfirmed.size() == 1;
    // Many devices say nothing when told what they already are.
    const bool is_there = facts.has(sent.setting);
    const bool adds_to_breach = is_in_breach && expr::to_truth(sent.setting["state"]);
    if (!is_there && is_latest && !adds_to_breach && sent.retries > 0 && !sent.is_stale && facts.is_reachable() &&
        own.deferred.empty()) {
      --sent.retries;
      sent.expires = clock_.now() + patience_with(entity, sent.setting);
      return step_.emit(Command{entities_[entity].adapter, entity, sent.setting,
                                tracer_.write(entity, sent.setting, WriteEvent::retried)});
    }
    // It may have obeyed all the same, and then its last report no longer holds.
    own.in_doubt |= !is_there;
    const bool is_owed = own.in_doubt && is_still_owed(own, sent);
    if (is_owed) owe(entity, sent);
    const std::string within = expr::format_duration(patience_with(entity, sent.setting));
    const char* fate = is_owed ? kOwedWords : sent.is_stale ? "; an outage has made it too late to send again" : "";
    const std::string error =
        fmt::format("{} did not confirm a command within {}{}", name, within, sent.tickets.empty() ? fate : "");
    if (!is_there) tracer_.write(entity, sent.setting, WriteEvent::unconfirmed, within + fate);
    publisher_.resolve(sent.tickets, is_there ? "" : error, is_latest ? "command " + name : "");
    own.unconfirmed.erase(own.unconfirmed.begin());
    publish_change_of_course(entity);
  }
}

void Commands::expect_work_of_call(AdapterId adapter, const Value& fields) {
  if (step_.origin() == Origin::live) return;
  for (const EntityId entity : targets_of_call(entities_, adapter, fields)) {
    CommandState& device = rows_.edit(entity);
    device.called_until = clock_.now() + entities_.spec(entity).confirm_within;
    device.call_origin = step_.origin();
  }
}

void Commands::schedule(EntityId entity, Millis also) {
  const CommandState& own = rows_[entity];
  Millis wake = kNever;
  const auto consider = [&](Millis deadline) {
    if (deadline > clock_.now() || startup_.has_reached(deadline)) wake = std::min(wake, deadline);
  };
  consider(also);
  // They expire in order, so waking for a later one would change nothing.
  if (!own.unconfirmed.empty()) consider(own.unconfirmed.front().expires);
  for (const Pending& waiting : own.deferred) {
    const Millis deadline = entities_.facts(entity).is_reachable() ? waiting.expires : waiting.perishes_at();
    if (deadline > clock_.now()) consider(deadline);
  }
  for (const OwedCommand& each : own.owed) consider(each.next_try);
  for (const Aftermath& each : own.aftermath) consider(each.is_astray ? each.until : kNever);
  consider(own.corrections.due);
  consider(entities_.off_after_deadline(entity));
  scheduler_.timers().set({Watcher::Kind::entity, entity}, wake, 0, entities_[entity].id);
}

void Commands::defer(EntityId entity, Pending pending) {
  rows_.edit(entity).deferred.push_back(std::move(pending));
  deferring_.edit().insert(entity);
}

Pending Commands::take_deferred(EntityId entity) {
  deferring_.edit().erase(entity);
  return std::exchange(rows_.edit(entity).deferred, {}).front();
}

void Commands::replace_deferred(EntityId entity, Pending& pending) {
  if (rows_[entity].deferred.empty()) return;
  const Pending earlier = take_deferred(entity);
  if (same_data(earlier.setting, pending.setting)) {
    pending.tickets.insert(pending.tickets.end(), earlier.tickets.begin(), earlier.tickets.end());
  } else {
    publisher_.resolve(earlier.tickets, "a later write to " + entities_.name_of(entity) + " took its place");
  }
}

void Commands::restore(EntityId entity, CommandState state) {
  if (state.deferred.empty()) {
    deferring_.edit().erase(entity);
  } else {
    deferring_.edit().insert(entity);
  }
  rows_.edit(entity) = std::move(state);
}

void Commands::begin_after_outage() {
  for (EntityId id = 0; id < rows_.size(); ++id) {
    CommandState& own = rows_.edit(id);
    // What it did meanwhile was not seen, so nobody can say whose doing it was.
    for (Aftermath& each : own.aftermath) each.is_astray = false;
    for (std::vector<Pending>* writes : {&own.unconfirmed, &own.deferred}) {
      for (Pending& each : *writes)
        each.is_stale |= each.perishes_at() < (clock_.knows_outage() ? clock_.now() : kNever);
    }
  }
}

void Commands::digest_pending(Digest& digest, const Pending& pending) const {
  const auto& [setting, by, expires, retries, force, tickets, delivery, origin, is_kept, is_stale, is_answered] =
      pending;
  digest.value(setting);
  digest.add(by, retries, force, delivery, is_kept, is_stale, is_answered);
  digest.origin(origin);
  for (const std::uint64_t ticket : tickets) {
    if (scheduler_.tickets().of(ticket) != kNone) digest.order(ticket);
  }
}

void Commands::digest(Digest& digest, EntityId entity) const {
  // `decided` counts through the Changes that it keeps alive.
  const auto& [in_doubt, called_until, call_origin, decided, unconfirmed, deferred, owed, snapshots, aftermath,
               corrections, stops_until] = rows_[entity];
  digest.is_complete &= aftermath.empty() && stops_until == kLongAgo;
  const auto& [count, latest, due] = corrections;
  digest.deadline(due, 0, {.name = 4});
  const bool is_correcting =
      count > 0 && (due != kNever || digest.deadline(latest, Corrections::kLasting + 1, {.name = 5, .wakes = false}));
  digest.add(is_correcting ? count : 0, in_doubt, unconfirmed.size(), deferred.size(), owed.size(), snapshots.size());
  if (digest.minds_origin && digest.deadline(called_until, 1, {.name = 6, .wakes = false})) digest.add(call_origin);
  for (const auto& [setting, by, is_kept, was_guarded, since, next_try, tries, reminders] : owed) {
    digest.value(setting);
    digest.deadline(next_try, 0, {.name = 7});
    digest.add(by, is_kept, was_guarded, std::min(tries, OwedCommand::kTriesThatBackOff), reminders);
  }
  const auto life_of = [](const Pending& each) { return each.delivery == Delivery::perishable ? kPerishableLife : 0; };
  for (const Pending& sent : unconfirmed) {
    digest_pending(digest, sent);
    digest.deadline(sent.expires, 0,
                    {.name = 8, .too_late = life_of(sent), .confirms = &sent == &unconfirmed.back() ? entity : kNone});
  }
  for (const Pending& waiting : deferred) {
    digest_pending(digest, waiting);
    // A member of a group never waits for its device.
    if (entities_.facts(entity).is_reachable() || !entities_.spec(entity).groups.empty()) {
      digest.deadline(waiting.expires, 0, {.name = 9, .too_late = life_of(waiting)});
    } else if (life_of(waiting) > 0) {
      digest.deadline(waiting.expires, kPerishableLife, {.name = 10, .longest = kPerishableLife});
    }
  }
  for (const auto& [name, setting, taken] : snapshots) {
    digest.value(name);
    digest.value(setting);
    digest.add(entities_.facts(entity).disturbed < taken);
  }
}

void Commands::check() const {
  ensure(rows_.size() == entities_.size(), "each entity has its commands");
  for (EntityId id = 0; id < rows_.size(); ++id) {
    const CommandState& own = rows_[id];
    ensure(own.deferred.size() == deferring_->count(id), "the one deferred write of an entity is listed");
    ensure(own.owed.size() <= 1 && own.aftermath.size() <= 1 && own.unconfirmed.size() <= kMostUnconfirmed,
           "commands do not pile up");
    ensure(own.unconfirmed.empty() || startup_.is_starting() ||
               scheduler_.timers().of({Watcher::Kind::entity, id}) <= own.unconfirmed.front().expires,
           "an unconfirmed command has a timer");
  }
}

}  // namespace lamplighter::engine
