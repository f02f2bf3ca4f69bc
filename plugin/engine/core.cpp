#include "engine/core.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/trace.hpp"
#include "expr/freeze.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostAlerts = 200;
constexpr std::size_t kLongestAlert = 4'000;

}  // namespace

const config::Entity& Core::unnamed_device() {
  static const config::Entity unnamed{.adapter = 0, .domain = std::make_shared<const config::Domain>()};
  return unnamed;
}

const std::string& Core::name_of(EntityId entity) const {
  return entity < house->entities.size() ? house->entities[entity].name : state.entities[entity].id;
}

EntityId Core::find_entity(const std::string& name) const {
  const EntityId found = entity_ever_named(name);
  return found == kNone || !state.entities[found].exists ? kNone : found;
}

EntityId Core::entity_ever_named(std::string_view name) const {
  return entity_names.find(name, [&](EntityId id) { return state.entities[id].id == name || name_of(id) == name; });
}

std::optional<std::size_t> Core::position_in(VariableId list, EntityId entity) const {
  const auto position = [&](const expr::Items& members) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(members, entity, &Value::as_entity);
    return found == members.end() ? std::nullopt : std::optional{static_cast<std::size_t>(found - members.begin())};
  };
  std::optional<std::size_t> found = position(members_of(list));
  for (const std::vector<Occurrence>* occurrences : {&happened, &agenda.occurrences}) {
    for (std::size_t at = 0; !found && at < occurrences->size(); ++at) {
      const Occurrence& change = (*occurrences)[at];
      if (change.kind == Occurrence::Kind::variable && change.subject == list)
        found = position(change.before.value.items());
    }
  }
  return found;
}

Spending& Core::spending_of(RuleId rule) {
  Spending& spent = spending[rule];
  if (spent.step != step) spent = {.step = step};
  return spent;
}

Attention& Core::mark(Watcher watcher) {
  const bool is_instance = watcher.kind == Watcher::Kind::instance;
  Attention& attention = (is_instance ? instance_attention : variable_attention)[watcher.index];
  if (std::exchange(attention.queued, true)) return attention;
  if (is_instance) {
    agenda.instances.push_back(watcher.index);
  } else {
    agenda.variables.emplace(house->variables[watcher.index].rank, watcher.index);
  }
  return attention;
}

void Core::notify(Cell cell) {
  watchers.for_each_of(cell, [this](Watcher watcher) { mark(watcher).whole = true; });
}

void Core::notify_entity(EntityId entity) {
  notify({Cell::Kind::entity, entity});
  for (const VariableId selection : house->selections)
    mark({Watcher::Kind::variable, selection}).inbox.push_back(entity);
  outcome.entities.push_back(entity);
}

void Core::set_timer(Watcher watcher, Millis at) {
  if (watcher.kind == Watcher::Kind::instance) {
    timers.set(watcher, at, state.instances[watcher.index].rule, state.instances[watcher.index].order);
  } else if (watcher.kind == Watcher::Kind::entity) {
    timers.set(watcher, at, 0, state.entities[watcher.index].id);
  } else {
    timers.set(watcher, at, house->variables[watcher.index].rank, {});
  }
}

NoteId Core::occur(Occurrence occurrence) {
  occurrence.sequence = next_sequence();
  if (is_tracing) occurrence.note = trace_occurrence(*this, occurrence);
  return agenda.occurrences.emplace_back(std::move(occurrence)).note;
}

void Core::resolve(const std::vector<std::uint64_t>& tickets, const std::string& error, const std::string& alert_key) {
  bool heard = false;
  for (const std::uint64_t ticket : tickets) {
    heard |= ticket_holders.contains(ticket);
    occur({.kind = Occurrence::Kind::result, .data = make_result({}, error), .ticket = ticket});
  }
  if (!heard && !error.empty() && !alert_key.empty()) alert(alert_key, error, Severity::warning);
}

void Core::log(Severity severity, std::string text) {
  outcome.effects.emplace_back(Log{severity, house->unloggable.redact(std::move(text))});
}

void Core::alert(const std::string& key, const std::string& message, Severity severity) {
  Alert added{key, severity, house->unloggable.redact(message), wall()};
  added.message.resize(expr::byte_of_character(added.message, kLongestAlert));
  std::vector<Alert>& alerts = state.alerts.edit(0);
  const auto same = std::ranges::find(alerts, key, &Alert::key);
  const bool repeats = same != alerts.end() && same->message == added.message;
  if (repeats) added.count += same->count;
  if (same != alerts.end()) alerts.erase(same);
  // A stream of messages must not push a fault off the list.
  if (alerts.size() == kMostAlerts) {
    const auto oldest = std::ranges::find(alerts, Severity::info, &Alert::severity);
    alerts.erase(oldest != alerts.end() ? oldest : alerts.begin());
  }
  // A fault that keeps coming back is logged once, and counted.
  if (!repeats) outcome.effects.emplace_back(Log{severity, added.message, severity >= Severity::warning});
  alerts.push_back(std::move(added));
}

void Core::post_message(const std::string& text) {
  alert(fmt::format("message {}", next_sequence()), text, Severity::info);
}

void Core::update_alert(const std::string& key, const std::string& message) {
  if (!has_alert(key)) return alert(key, message, Severity::warning);
  std::ranges::find(state.alerts.edit(0), key, &Alert::key)->message = house->unloggable.redact(message);
  log(Severity::warning, message);
}

bool Core::has_alert(const std::string& key) const {
  return std::ranges::find(state.alerts[0], key, &Alert::key) != state.alerts[0].end();
}

void Core::clear_alert(const std::string& key) {
  if (!has_alert(key)) return;
  std::erase_if(state.alerts.edit(0), [&](const Alert& alert) { return alert.key == key; });
}

std::string Core::fault(Place place, std::string_view owner, const std::string& problem) {
  const std::string where = house->sources.cite_shortly(place);
  std::string message = fmt::format("{}: in {}: {}", where, owner, problem);
  alert(fmt::format("fault {} {}", where, owner), message);
  trace_fault(*this, place, owner, house->unloggable.redact(problem));
  return message;
}

std::string Core::fault(Place place, std::string_view owner, const expr::Error& error) {
  return fault(house->place_of(error, place), owner,
               error.what() + (error.hint.empty() ? "" : " (" + error.hint + ')'));
}

Value make_result(const Value& value, const std::string& error) {
  return expr::freeze(
      Value::object({{"ok", error.empty()}, {"value", value}, {"error", error.empty() ? Value{} : Value{error}}}));
}

}  // namespace lamplighter::engine
