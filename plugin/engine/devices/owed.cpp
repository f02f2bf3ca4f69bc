#include <algorithm>

#include "engine/devices/commands.hpp"
#include "engine/devices/delivery.hpp"

namespace lamplighter::engine {
namespace {

constexpr Millis kFirstPause = 30 * expr::kSecond;
constexpr Millis kLongestPause = expr::kHour;
/// A plug that reports its power every second must not undo the back-off.
constexpr int kMostReminders = 3;
constexpr int kMostBlindTries = 5;

Millis pause_after(int tries) {
  return std::min(kFirstPause << std::min(tries, OwedCommand::kTriesThatBackOff), kLongestPause);
}

}  // namespace

OwedCommand& Commands::edit_owed(EntityId entity) {
  step_.outcome().entities.push_back(entity);
  return rows_.edit(entity).owed.front();
}

const OwedCommand* Commands::owed(EntityId entity) const {
  const std::vector<OwedCommand>& all = rows_[entity].owed;
  return all.empty() || entities_.facts(entity).has(all.front().setting) ? nullptr : &all.front();
}

void Commands::owe(EntityId entity, const Pending& command) {
  if (rows_[entity].owed.empty())
    rows_.edit(entity).owed.push_back({.setting = command.setting, .since = clock_.now()});
  OwedCommand& open = edit_owed(entity);
  Value setting = expr::working_copy(open.setting);
  for (const auto& [name, value] : command.setting.members()) setting.as_object().set(name, value);
  open.setting = expr::freeze(std::move(setting));
  open.by = command.by;
  open.is_kept = command.is_kept;
  open.was_guarded = delivery_of(entities_, entity, open.setting) == Delivery::guarded;
  // A device that seems to be there already may never answer, so after a few tries only a report brings another.
  const Facts& facts = entities_.facts(entity);
  const bool waits_for_report = !facts.is_reachable() || (facts.has(open.setting) && open.tries >= kMostBlindTries);
  open.next_try = waits_for_report ? kNever : clock_.now() + pause_after(open.tries);
  schedule(entity);
}

void Commands::supersede_owed(EntityId entity, const Value& setting) {
  if (rows_[entity].owed.empty()) return;
  OwedCommand& open = edit_owed(entity);
  Value rest = expr::working_copy(open.setting);
  for (const expr::Member& each : setting.members()) rest.as_object().erase(each.key.as_text());
  if (rest.members().empty() || (!setting["state"].is_null() && !open.setting["state"].is_null()))
    return drop_owed(entity);
  open.setting = expr::freeze(std::move(rest));
}

void Commands::drop_owed(EntityId entity) {
  if (rows_[entity].owed.empty()) return;
  if (owed(entity) != nullptr || !rows_[entity].in_doubt) alerts_.clear("command " + entities_.name_of(entity));
  step_.outcome().entities.push_back(entity);
  rows_.edit(entity).owed.clear();
  schedule(entity);
}

/// A command that was on its way when a later one became owed must not go again. It may still take effect, so the owed
/// one goes even to a device that seems to be there.
void Commands::drop_overruled(EntityId entity) {
  const CommandState& own = rows_[entity];
  const auto is_overruled = [&](const expr::Member& each) {
    const Value& wanted = own.owed.front().setting[each.key.as_text()];
    return !wanted.is_null() && !same_data(wanted, each.value);
  };
  const auto opposes = [&](const Pending& sent) { return std::ranges::any_of(sent.setting.members(), is_overruled); };
  // Those before it go too, or the answer to one of them would pass for that to the owed command.
  while (!own.owed.empty() && std::ranges::any_of(own.unconfirmed, opposes)) {
    drop_oldest(entity, "a later command to " + entities_.name_of(entity) + " overtook it");
    rows_.edit(entity).in_doubt = true;
  }
}

/// Settles what is owed, or brings its next try forward, by what the device has just said.
void Commands::update_owed(const Occurrence& report, bool is_back) {
  const EntityId entity = report.subject;
  const CommandState& device = rows_[entity];
  if (device.owed.empty() || !report.after.is_reachable()) return;
  const Value setting = device.owed.front().setting;
  // One that has moved towards it, and rounds or stops short, has had its command.
  const bool has_answered = !report.echoed.is_null() && settings_differ(report.before, report.after) && !is_back &&
                            same_data(report.echoed, setting);
  if (has_answered || (report.after.has(setting) && !(device.in_doubt && report.after.available))) {
    std::erase_if(rows_.edit(entity).snapshots, [&](const Snapshot& each) { return same_data(each.setting, setting); });
    return drop_owed(entity);
  }
  OwedCommand& open = edit_owed(entity);
  is_back |= report.came_within_reach();
  if (is_back) open.reminders = open.tries = 0;
  if (!device.unconfirmed.empty() && open.next_try != kNever) return;
  if (is_back || open.next_try == kNever || (report.reported && open.reminders < kMostReminders)) {
    open.reminders += is_back ? 0 : 1;
    open.next_try = clock_.now();
    schedule(entity);
  }
}

std::optional<OwedCommand> Commands::take_due(EntityId entity) {
  const CommandState& device = rows_[entity];
  if (device.owed.empty() || !startup_.has_reached(device.owed.front().next_try)) return std::nullopt;
  OwedCommand& open = edit_owed(entity);
  const bool is_reachable = entities_.facts(entity).is_reachable();
  open.next_try = is_reachable ? clock_.now() + pause_after(open.tries) : kNever;
  if (!is_reachable || device.is_moving()) return std::nullopt;
  ++open.tries;
  return open;
}

}  // namespace lamplighter::engine
