#include "engine/writes/changes.hpp"

#include <algorithm>

#include "engine/devices/delivery.hpp"

namespace lamplighter::engine {

Value Changes::setting_before(EntityId entity, const Value& setting) const {
  const Facts& facts = entities_.facts(entity);
  Value state = facts.available ? commands_.intended(entity) : facts.value;
  if (state.is_unknown()) return {};
  if (!setting["state"].is_null() && !same_data(state, setting["state"])) return state;
  Value before = Value::object();
  for (const auto& [name, wanted] : setting.members()) {
    Value was = name.as_text() == "state" ? Value{} : commands_.intended(entity, name.as_text());
    if (!was.is_absent() && !same_data(was, wanted)) before.as_object().set(name, std::move(was));
  }
  return before.members().empty() ? Value{} : expr::freeze(std::move(before));
}

void Changes::find_way_back(const config::Rule& rule, Change& change) const {
  auto undoing = std::ranges::find(rule.undoings, change.entity, &config::Undoing::entity);
  if (undoing == rule.undoings.end()) undoing = std::ranges::find(rule.undoings, kNone, &config::Undoing::entity);
  const bool is_rewritten = undoing != rule.undoings.end();
  const Value last = is_rewritten && undoing->state ? Value{*undoing->state} : Value{};
  const bool is_last =
      last.is_bool() && change.setting.members().size() == 1 && same_data(last, change.setting["state"]);
  // It was going to put the entity to rest, however it had found it.
  if (last.is_bool() && !is_last && is_rest(entities_, change.entity, last)) {
    change.back = last;
    change.is_temporary = true;
    return;
  }
  Value before = setting_before(change.entity, change.setting);
  const bool was_at_rest = is_rest(entities_, change.entity, before);
  change.is_temporary = is_rewritten && !is_last && (!was_at_rest || last.is_null());
  if (was_at_rest || change.is_temporary) change.back = std::move(before);
}

bool Changes::note(InstanceId id, Sequence run, EntityId entity, const Value& setting, Sequence earlier) {
  const config::Rule& rule = instances_.rule_of(id);
  if (!rule.lasts || entities_.spec(entity).domain->kind == config::EntityKind::button) return false;
  Change change{.entity = entity, .setting = setting, .decided = commands_[entity].decided, .run = run};
  if (const auto at = std::ranges::find(rows_[id], entity, &Change::entity) - rows_[id].begin();
      at < std::ssize(rows_[id])) {
    std::vector<Change>& changes = rows_.edit(id);
    const Change last = changes[static_cast<std::size_t>(at)];
    changes.erase(changes.begin() + at);
    if (last.decided == earlier) {
      // A brighter level, or a restarted run that says the same again, goes on with the change.
      const bool goes_on = same_data(setting, last.setting) ||
                           (is_rest(entities_, entity, last.back) && !is_rest(entities_, entity, setting));
      if (!goes_on) return true;
      change.back = last.back;
      change.is_temporary = last.is_temporary;
      if (last.fate == Change::Fate::inherited && last.run == run) change.fate = last.fate;
    }
  }
  if (change.back.is_null()) find_way_back(rule, change);
  step_.outcome().needs_saving_now |= change.is_temporary && rule.keeps == kNone;
  if (!change.back.is_null()) rows_.edit(id).push_back(std::move(change));
  return false;
}

void Changes::mark(InstanceId id, Change::Fate fate) {
  if (rows_[id].empty()) return;
  for (Change& each : rows_.edit(id)) each.fate = std::max(each.fate, fate);
  scheduler_.wake_instance(id);
}

void Changes::abandon_temporary(InstanceId id) {
  if (rows_[id].empty()) return;
  for (Change& each : rows_.edit(id)) {
    if (each.is_temporary) each.fate = Change::Fate::abandoned;
  }
  scheduler_.wake_instance(id);
}

bool Changes::is_finished(InstanceId id, const Change& change, Activity activity) const {
  if (startup_.is_starting() && change.fate != Change::Fate::own) return false;
  // A `finally` may be about to put it right.
  if (change.fate == Change::Fate::abandoned) return activity != Activity::in_finally;
  const config::Rule& rule = instances_.rule_of(id);
  const bool is_held = instances_[id].is_set && (rule.reset != kNone || change.fate == Change::Fate::inherited);
  return !is_held && rule.keeps == kNone && activity == Activity::idle && instances_.is_enabled(instances_[id].rule);
}

bool Changes::has_finished(InstanceId id, Activity activity) const {
  return std::ranges::any_of(rows_[id], [&](const Change& each) { return is_finished(id, each, activity); });
}

std::vector<Change> Changes::take_finished(InstanceId id, Activity activity) {
  std::vector<Change> undone;
  if (!has_finished(id, activity)) return undone;
  std::erase_if(rows_.edit(id), [&](const Change& each) {
    if (!is_finished(id, each, activity)) return false;
    if (each.fate == Change::Fate::abandoned || (each.fate == Change::Fate::inherited && each.is_temporary))
      undone.push_back(each);
    return true;
  });
  return undone;
}

std::vector<Change> Changes::take_all(InstanceId id) {
  std::vector<Change> abandoned = std::exchange(rows_.edit(id), {});
  std::erase_if(abandoned, [](const Change& each) { return each.fate != Change::Fate::abandoned; });
  return abandoned;
}

void Changes::digest(Digest& digest, InstanceId id) const {
  for (const Change& change : rows_[id]) {
    // `run` counts only at an edit.
    const auto& [entity, setting, back, decided, run, is_temporary, fate] = change;
    if (!stands(change) || !digest.scope.entities.contains(entity)) continue;
    digest.add(entity, is_temporary, fate);
    digest.value(setting);
    digest.value(back);
  }
}

void Changes::check() const {
  for (InstanceId id = 0; id < instances_.size(); ++id) {
    ensure(rows_[id].empty() || instances_[id].life != Instance::Life::free, "a change belongs to an instance");
    for (const Change& each : rows_[id]) {
      ensure(!each.back.is_null() && std::ranges::count(rows_[id], each.entity, &Change::entity) == 1,
             "an instance has one way back for an entity");
    }
  }
}

}  // namespace lamplighter::engine
