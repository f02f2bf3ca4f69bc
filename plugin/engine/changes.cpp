#include "engine/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/delivery.hpp"
#include "engine/intent.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

/// What the things that a setting sets were last known, or asked, to be. Null if it changes nothing.
Value setting_before(const Core& core, EntityId entity, const Value& setting) {
  const Facts& facts = core.facts(entity);
  Value state = facts.available ? intended_state(core, entity) : facts.value;
  if (state.is_unknown()) return {};
  if (!setting["state"].is_null() && !same_data(state, setting["state"])) return state;
  Value before = Value::object();
  for (const auto& [name, wanted] : setting.members()) {
    Value was = name.as_text() == "state" ? Value{} : intended_attribute(core, entity, name.as_text());
    if (!was.is_absent() && !same_data(was, wanted)) before.as_object().set(name, std::move(was));
  }
  return before.members().empty() ? Value{} : expr::freeze(std::move(before));
}

/// Sets the change's `back`, which stays null if the write leaves nothing to put back.
void find_way_back(const Core& core, const config::Rule& rule, Change& change) {
  auto undoing = std::ranges::find(rule.undoings, change.entity, &config::Undoing::entity);
  if (undoing == rule.undoings.end()) undoing = std::ranges::find(rule.undoings, kNone, &config::Undoing::entity);
  const bool is_rewritten = undoing != rule.undoings.end();
  const Value last = is_rewritten && undoing->state ? Value{*undoing->state} : Value{};
  const bool is_last =
      last.is_bool() && change.setting.members().size() == 1 && same_data(last, change.setting["state"]);
  // It was going to put the entity to rest, however it had found it.
  if (last.is_bool() && !is_last && is_rest(core, change.entity, last)) {
    change.back = last;
    change.is_temporary = true;
    return;
  }
  Value before = setting_before(core, change.entity, change.setting);
  const bool was_at_rest = is_rest(core, change.entity, before);
  change.is_temporary = is_rewritten && !is_last && (!was_at_rest || last.is_null());
  if (was_at_rest || change.is_temporary) change.back = std::move(before);
}

bool is_loose(const Core& core, InstanceId id, const Change& change) {
  const Instance& instance = core.state.instances[id];
  const config::Rule& rule = core.rule_of(id);
  // A `finally` may be about to put it right.
  if (change.fate == Change::Fate::abandoned)
    return std::ranges::find(instance.runs, Run::Part::finally, &Run::part) == instance.runs.end();
  const bool is_held = instance.is_set && (rule.reset != kNone || change.fate == Change::Fate::inherited);
  return !is_held && rule.keeps == kNone && instance.runs.empty() && instance.queue.empty() &&
         core.state.rules[instance.rule].enabled;
}

}  // namespace

bool note_change(Core& core, InstanceId id, Sequence run, EntityId entity, const Value& setting, Sequence earlier) {
  const config::Rule& rule = core.rule_of(id);
  if (!rule.lasts || core.spec(entity).domain->kind == config::EntityKind::button) return false;
  Change change{.entity = entity, .setting = setting, .decided = core.state.entities[entity].decided, .run = run};
  const std::vector<Change>& known = core.state.instances[id].changes;
  if (const auto at = std::ranges::find(known, entity, &Change::entity) - known.begin(); at < std::ssize(known)) {
    std::vector<Change>& changes = core.state.instances.edit(id).changes;
    const Change last = changes[static_cast<std::size_t>(at)];
    changes.erase(changes.begin() + at);
    if (last.decided == earlier) {
      // A brighter level, or a restarted run that says the same again, goes on with the change.
      const bool goes_on =
          same_data(setting, last.setting) || (is_rest(core, entity, last.back) && !is_rest(core, entity, setting));
      if (!goes_on) return true;
      change.back = last.back;
      change.is_temporary = last.is_temporary;
      if (last.fate == Change::Fate::inherited && last.run == run) change.fate = last.fate;
    }
  }
  if (change.back.is_null()) find_way_back(core, rule, change);
  core.outcome.needs_saving_now |= change.is_temporary && rule.keeps == kNone;
  if (!change.back.is_null()) core.state.instances.edit(id).changes.push_back(std::move(change));
  return false;
}

bool has_loose_changes(const Core& core, InstanceId id) {
  return std::ranges::any_of(core.state.instances[id].changes, [&](const Change& each) {
    return (!core.starting || each.fate == Change::Fate::own) && is_loose(core, id, each);
  });
}

void tidy_changes(Core& core, InstanceId id) {
  if (!has_loose_changes(core, id)) return;
  std::vector<Change> undone;
  std::erase_if(core.state.instances.edit(id).changes, [&](const Change& each) {
    if (!is_loose(core, id, each) || (core.starting && each.fate != Change::Fate::own)) return false;
    if (each.fate == Change::Fate::abandoned || (each.fate == Change::Fate::inherited && each.is_temporary))
      undone.push_back(each);
    return true;
  });
  for (const Change& each : undone) put_back(core, each, core.rule_of(id).name);
}

void mark_changes(Core& core, InstanceId id, Change::Fate fate) {
  if (core.state.instances[id].changes.empty()) return;
  for (Change& each : core.state.instances.edit(id).changes) each.fate = std::max(each.fate, fate);
  core.mark({Watcher::Kind::instance, id});
}

void abandon_temporary_changes(Core& core, InstanceId id) {
  if (core.state.instances[id].changes.empty()) return;
  for (Change& each : core.state.instances.edit(id).changes) {
    if (each.is_temporary) each.fate = Change::Fate::abandoned;
  }
  core.mark({Watcher::Kind::instance, id});
}

void put_back(Core& core, const Change& change, const std::string& rule) {
  if (core.state.entities[change.entity].decided != change.decided) return;
  const std::string& name = core.name_of(change.entity);
  std::string why = fmt::format("{} was put back, since the rule {} no longer will", name, rule);
  const Because because{core, trace_link(core, {}, [&] { return why; })};
  const Origin outer = std::exchange(core.origin, Origin::load);
  const Written written = write(core, {{.entity = change.entity, .value = change.back}}, {.undoes = true});
  core.origin = outer;
  if (written.verdict.ok()) return core.log(Severity::info, why);
  if (!written.is_told) {
    core.alert("write " + name,
               fmt::format("{} could not be put back after {}: {}", name, rule, written.verdict.reason),
               Severity::warning);
  }
}

}  // namespace lamplighter::engine
