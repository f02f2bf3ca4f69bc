#include "engine/debts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/commands.hpp"
#include "engine/delivery.hpp"
#include "engine/devices.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

constexpr Millis kFirstPause = 30 * expr::kSecond;
constexpr Millis kLongestPause = expr::kHour;
/// A plug that reports its power every second must not undo the back-off.
constexpr int kMostReminders = 3;
constexpr int kMostBlindTries = 5;

Millis pause_after(int tries) { return std::min(kFirstPause << std::min(tries, kTriesThatBackOff), kLongestPause); }

Debt& debt_of(Core& core, EntityId entity) {
  core.outcome.entities.push_back(entity);
  return core.state.entities.edit(entity).owed.front();
}

}  // namespace

void owe(Core& core, EntityId entity, const Pending& command) {
  EntityState& device = core.state.entities.edit(entity);
  if (device.owed.empty()) device.owed.push_back({.setting = command.setting, .since = core.now()});
  Debt& debt = debt_of(core, entity);
  Value setting = expr::working_copy(debt.setting);
  for (const auto& [name, value] : command.setting.members()) setting.as_object().set(name, value);
  debt.setting = expr::freeze(std::move(setting));
  debt.by = command.by;
  debt.is_kept = command.is_kept;
  debt.was_guarded = delivery_of(core, entity, debt.setting) == Delivery::guarded;
  // A device that seems to be there already may never answer, so after a few tries only a report brings another.
  const bool waits_for_report =
      !device.facts.available || (has_setting(device.facts, debt.setting) && debt.tries >= kMostBlindTries);
  debt.next_try = waits_for_report ? kNever : core.now() + pause_after(debt.tries);
  schedule_entity(core, entity);
}

void supersede_debt(Core& core, EntityId entity, const Value& setting) {
  if (core.state.entities[entity].owed.empty()) return;
  Debt& debt = debt_of(core, entity);
  Value rest = expr::working_copy(debt.setting);
  for (const expr::Member& each : setting.members()) rest.as_object().erase(each.key.as_text());
  if (rest.members().empty() || (!setting["state"].is_null() && !debt.setting["state"].is_null()))
    return drop_debt(core, entity);
  debt.setting = expr::freeze(std::move(rest));
}

void drop_debt(Core& core, EntityId entity) {
  if (core.state.entities[entity].owed.empty()) return;
  if (open_debt(core, entity) != nullptr || !core.state.entities[entity].in_doubt)
    core.clear_alert("command " + core.name_of(entity));
  core.outcome.entities.push_back(entity);
  core.state.entities.edit(entity).owed.clear();
  schedule_entity(core, entity);
}

void hear_debtor(Core& core, const Occurrence& report, bool is_back) {
  const EntityId entity = report.subject;
  const EntityState& device = core.state.entities[entity];
  if (device.owed.empty() || !device.facts.available) return;
  // One that has moved towards it, and rounds or stops short, has had its command.
  const bool has_answered = !report.echoed.is_null() && settings_differ(report.before, report.after) && !is_back &&
                            same_data(report.echoed, device.owed.front().setting);
  if (has_answered || has_setting(device.facts, device.owed.front().setting)) {
    const Value paid = device.owed.front().setting;
    std::erase_if(core.state.entities.edit(entity).snapshots,
                  [&](const Snapshot& each) { return same_data(each.setting, paid); });
    return drop_debt(core, entity);
  }
  Debt& debt = debt_of(core, entity);
  if (is_back) debt.reminders = debt.tries = 0;
  if (!device.unconfirmed.empty() && debt.next_try != kNever) return;
  if (is_back || debt.next_try == kNever || (report.reported && debt.reminders < kMostReminders)) {
    debt.reminders += is_back ? 0 : 1;
    debt.next_try = core.now();
    schedule_entity(core, entity);
  }
}

void try_debt(Core& core, EntityId entity) {
  const EntityState& device = core.state.entities[entity];
  if (device.owed.empty() || !core.reached(device.owed.front().next_try)) return;
  Debt& debt = debt_of(core, entity);
  debt.next_try = device.facts.available ? core.now() + pause_after(debt.tries) : kNever;
  if (!device.facts.available || !device.unconfirmed.empty() || !device.deferred.empty()) return;
  ++debt.tries;
  const Debt due = debt;
  core.stem_from(Origin::late);
  const Because because{core, trace_write(core, entity, due.setting, Note::Kind::link, "was still owed", true)};
  // It may have turned out to be a lock since, or have been called one in an edit.
  const bool is_guarded = !due.was_guarded && delivery_of(core, entity, due.setting) == Delivery::guarded;
  const Written written = write(core, {{.entity = entity, .value = due.setting}},
                                {.by = due.by,
                                 .is_keep = due.is_kept,
                                 .delivery = is_guarded ? Delivery::guarded : Delivery::owed,
                                 .pays_debt = true});
  if (written.outstanding == 0) drop_debt(core, entity);
  if (!written.verdict.ok() && !written.is_told) {
    core.alert("write " + core.name_of(entity),
               fmt::format("what was owed to {} was given up: {}", core.name_of(entity), written.verdict.reason),
               Severity::warning);
  }
}

const Debt* open_debt(const Core& core, EntityId entity) {
  const EntityState& device = core.state.entities[entity];
  return device.owed.empty() || has_setting(device.facts, device.owed.front().setting) ? nullptr : &device.owed.front();
}

}  // namespace lamplighter::engine
