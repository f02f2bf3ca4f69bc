#include "engine/devices/reports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "engine/state/words.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::string_view kTroubleKey = "device ";

/// While a cover or lock is on its way, its attribute `moved_from` has the word for where it was.
void note_start_of_move(const Entities& entities, Occurrence& report) {
  const auto is_on_its_way = [](const Facts& facts) {
    return facts.value.is_bool() && facts.attributes["moving"].is_string() && facts.is_moving();
  };
  const bool has_start = !report.after.attributes["moved_from"].is_null();
  const bool begins = is_on_its_way(report.after) && !is_on_its_way(report.before) && report.before.value.is_bool();
  if (!begins && (!has_start || is_on_its_way(report.after))) return;
  Value attributes = expr::working_copy(report.after.attributes);
  attributes.as_object().erase("moved_from");
  if (begins) attributes.as_object().set("moved_from", last_word_of(report.before, class_of(entities, report.subject)));
  report.after.attributes = expr::freeze(std::move(attributes));
}

/// The hub has spoken, so it is not cut off. What it does not have is `unknown` to it.
void note_hub_word(const Reading& reading, Facts& facts) {
  const bool is_removed = reading.kind == Reading::Kind::removed;
  if (reading.state.is_null() && !is_removed) return;
  if (is_cut_off(facts)) facts.attributes = expr::with_member(facts.attributes, "cut_off", {});
  const Value text = is_removed ? Value{"unknown"} : reading.attributes["hub_text"];
  if (!same_data(facts.attributes["hub_text"], text))
    facts.attributes = expr::with_member(facts.attributes, "hub_text", text);
}

}  // namespace

EntityId Reports::add_device(const std::string& id) {
  const EntityId entity = entities_.add_device(id);
  commands_.grow();
  if (entity == kNone && entities_.is_full())
    alerts_.raise("entities", "there are 500,000 entities, so new devices are ignored");
  return entity;
}

/// Whether a report is a reason for anything guarded to happen now.
Origin Reports::origin_of(const Occurrence& report, bool is_live, bool is_back) const {
  const EntityId entity = report.subject;
  const Millis lost_at = entities_[entity].lost_at;
  const bool is_first = report.before.value.is_unknown();
  Origin origin = Origin::live;
  if (is_back) {
    const bool is_same = !settings_differ(report.before, report.after) && !entities_.is_button(entity);
    const bool is_old_news =
        clock_.now() - lost_at > kGuardedLife && (!is_live || is_first || has_guarded_commands(entities_, entity) ||
                                                  (is_same && report.after.value.is_bool() && report.came_back()));
    if (is_old_news) {
      origin = Origin::late;
    } else if (entities_[entity].lost_in < startup_.loads() && (!is_live || is_same)) {
      origin = Origin::load;
    }
  }
  // A first value that comes with a hub's catching up is as old as anything.
  if (!is_live && report.after.available && is_first)
    origin = std::max(origin, startup_.is_starting() ? Origin::load : Origin::late);
  return origin;
}

void Reports::take(const Reading& reading) {
  EntityId entity = entities_.find(reading);
  if (entity == kNone && reading.kind != Reading::Kind::removed) entity = add_device(reading.id);
  if (entity == kNone || entities_.spec(entity).is_virtual()) return;
  if (!reading.answered.is_null()) return commands_.note_answer(entity, reading.answered, reading.is_result);
  startup_.note_heard(entity);
  Occurrence report = entities_.report(entity, reading);
  if (tracer_.is_on()) report.who = reading.who;
  report.is_found = startup_.is_starting() && reading.kind != Reading::Kind::live;
  note_start_of_move(entities_, report);
  note_hub_word(reading, report.after);
  const bool is_live = reading.kind == Reading::Kind::live;
  const bool has_state = !reading.state.is_null();
  const bool was_lost = entities_[entity].lost_at != kNever;
  const bool is_back = has_state && was_lost && report.after.available;
  step_.stem_from(origin_of(report, is_live, is_back));
  if (is_back) entities_.note_back(entity);
  if (has_state && !report.after.available) entities_.note_lost(entity, startup_.loads());
  commands_.match_echo(report);
  if (is_live && report.uncommanded && !is_back && report.before.available && report.by != Actor::automation)
    commands_.yield(entity);
  if (!report.echoed.is_null()) step_.outcome().echoes.push_back(entity);
  entities_.commit(report, reading.changed_at);
  const auto is_met = [&](const auto& waiting) { return report.after.has(waiting.setting); };
  report.is_awaited =
      std::ranges::any_of(commands_[entity].owed, is_met) || std::ranges::any_of(commands_[entity].deferred, is_met);
  commands_.hear(report, has_state, is_back);
  if (!report.after.available || !report.before.available) tell_of_trouble(reading, report);
  publish(std::move(report));
}

void Reports::tell_of_trouble(const Reading& reading, const Occurrence& report) {
  const EntityId entity = report.subject;
  const bool is_jammed = report.after.is_stateless && report.after.is_jammed();
  if (is_jammed && (reading.kind == Reading::Kind::live || !report.before.is_stateless))
    commands_.give_up_oldest(entity, "it is jammed");
  if (!entities_.is_named(entity) || (reading.state.is_null() && reading.kind != Reading::Kind::removed)) return;
  const std::string& name = entities_.name_of(entity);
  const std::string lacks = house_.adapters[entities_[entity].adapter].name + " has no device";
  std::string trouble;
  if (reading.kind == Reading::Kind::removed) {
    trouble = fmt::format(
        "{} {}, so rules that use {} cannot work. It may have been renamed or removed; "
        "`lamplighter check --online` suggests another",
        lacks, expr::in_quotes(entities_.spec(entity).native_id()), name);
  } else if (is_jammed) {
    trouble = name + " is jammed";
  } else if (!report.after.available && !reading.state.is_unknown() &&
             !config::is_no_value(expr::to_text(reading.state))) {
    trouble = fmt::format("{} reported {}, which does not fit its kind, class, unit or use, so it is unknown", name,
                          expr::describe(reading.state));
  }
  const std::string key = std::string{kTroubleKey} + name;
  const auto standing = std::ranges::find(alerts_.all(), key, &Alert::key);
  const bool was_missing = standing != alerts_.all().end() && standing->message.starts_with(lacks);
  if (trouble.empty() && (report.after.is_reachable() || was_missing)) alerts_.clear(key);
  // A sensor that sends nonsense may send it every second.
  if (!trouble.empty() &&
      (standing == alerts_.all().end() || (standing->message != trouble && !report.before.is_stateless)))
    alerts_.warn(key, trouble);
}

void Reports::forget_trouble_of_others() {
  for (const Alert& each : std::vector{alerts_.all()}) {
    if (each.key.starts_with(kTroubleKey) && !entities_.is_named(entities_.find(each.key.substr(kTroubleKey.size()))))
      alerts_.clear(each.key);
  }
}

void Reports::publish(Occurrence report) {
  const bool is_unused = tracer_.is_on() && !is_in_use(report.subject);
  publisher_.publish(std::move(report), is_unused);
}

void Reports::make_unavailable(EntityId entity) {
  if (!entities_.facts(entity).is_reachable()) return;
  Occurrence report{.subject = entity, .before = entities_.facts(entity), .after = entities_.facts(entity)};
  if (house_.adapters[entities_[entity].adapter].assists) {
    report.after.attributes =
        expr::with_member(report.after.attributes, "cut_off", hub_state_of(report.before, class_of(entities_, entity)));
  }
  report.after.available = report.after.is_stateless = false;
  entities_.note_lost(entity, startup_.loads());
  entities_.commit(report);
  commands_.schedule(entity);
  publish(std::move(report));
}

void Reports::link(AdapterId adapter, bool is_up, const std::string& problem) {
  const config::Adapter& hub = house_.adapters[adapter];
  const std::string health = hub.name + '>' + std::string{config::kHealth};
  if (hub.shows_health) {
    const Value shown = problem.empty() ? Value{} : Value{house_.unloggable.redact(problem)};
    take({health, Reading::Kind::sync, is_up,
          expr::freeze(
              Value::object({{"name", hub.name}, {"class", "connection"}, {"read_only", true}, {"problem", shown}}))});
  }
  // Until an adapter has first caught up, the saved values stand.
  if (!is_up && startup_.awaits(adapter)) return;
  startup_.note_caught_up(adapter);
  const auto because =
      tracer_.because(cause::Hub{adapter, is_up ? cause::Hub::State::lacks_device : cause::Hub::State::lost});
  for (EntityId entity = 0; entity < entities_.size(); ++entity) {
    const EntityState& device = entities_[entity];
    if (device.adapter != adapter || (is_up && !startup_.is_unheard(entity)) ||
        (hub.shows_health && device.id == health))
      continue;
    make_unavailable(entity);
  }
}

void Reports::give_up_on(const std::vector<bool>& adapters) {
  for (EntityId entity = 0; entity < entities_.size(); ++entity) {
    const AdapterId adapter = entities_[entity].adapter;
    if (adapter == kNone || !adapters[adapter] || !startup_.is_unheard(entity) ||
        !entities_.facts(entity).is_reachable())
      continue;
    const auto because = tracer_.because(cause::Hub{adapter, cause::Hub::State::never_connected});
    make_unavailable(entity);
  }
}

bool Reports::is_in_use(EntityId id) const {
  const auto has_it = [&](VariableId selection) {
    const auto id_of = [&](const Value& member) -> const std::string& { return entities_[member.as_entity()].id; };
    return std::ranges::binary_search(variables_.members_of(selection), entities_[id].id, {}, id_of);
  };
  const CommandState& asked = commands_[id];
  return entities_.is_named(id) || asked.is_moving() || !asked.owed.empty() || !asked.snapshots.empty() ||
         scheduler_.watchers().is_watched({Cell::Kind::entity, id}) ||
         scheduler_.watchers().is_watched({Cell::Kind::entity_events, id}) ||
         std::ranges::any_of(house_.selections, has_it);
}

}  // namespace lamplighter::engine
