#include "engine/conditions/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/conditions/explainer.hpp"
#include "engine/conditions/filters.hpp"
#include "engine/conditions/literal_filter.hpp"
#include "engine/conditions/schedules.hpp"
#include "expr/freeze.hpp"
#include "model/topics.hpp"

namespace lamplighter::engine {
namespace {

using config::Event;
using EventKind = Event::Kind;

constexpr std::size_t kMostHolds = 1'000;

// The names of the cells through which occurrences are delivered.
constexpr const char* kStartCell = "start";
/// For all filters with wildcards.
constexpr const char* kAnyTopicCell = "topics";
std::string event_cell(AdapterId adapter, std::string_view name) { return fmt::format("event {} {}", adapter, name); }
std::string topic_cell(AdapterId adapter, std::string_view topic) { return fmt::format("topic {} {}", adapter, topic); }

}  // namespace

void deliver(const Evaluator& in, std::uint32_t position) {
  Scheduler& scheduler = in.scheduler;
  const Occurrence& occurrence = scheduler.happened()[position];
  const auto to_named = [&](const std::string& name) {
    scheduler.deliver(scheduler.watchers().find_named(name), position);
  };
  const auto to_instance = [&](InstanceId id) {
    if (id != kNone) scheduler.deliver(Watcher{Watcher::Kind::instance, id}, position);
  };
  switch (occurrence.kind) {
    case Occurrence::Kind::entity:
      scheduler.deliver(Cell{Cell::Kind::entity_events, occurrence.subject}, position);
      for (const VariableId list : in.entities.spec(occurrence.subject).lists)
        scheduler.deliver(Cell{Cell::Kind::variable_events, list}, position);
      break;
    case Occurrence::Kind::variable:
      scheduler.deliver(Cell{Cell::Kind::variable_events, occurrence.subject}, position);
      break;
    case Occurrence::Kind::named: to_named(event_cell(occurrence.subject, occurrence.name)); break;
    case Occurrence::Kind::start: to_named(kStartCell); break;
    case Occurrence::Kind::message:
      to_named(topic_cell(occurrence.subject, occurrence.name));
      to_named(kAnyTopicCell);
      break;
    case Occurrence::Kind::request:
      for (auto [route, end] = in.house.routes.equal_range(occurrence.name); route != end; ++route)
        std::ranges::for_each(in.instances.of(route->second), to_instance);
      break;
    case Occurrence::Kind::result: to_instance(scheduler.tickets().of(occurrence.ticket)); break;
    case Occurrence::Kind::hangup: to_instance(scheduler.requests().of(occurrence.ticket)); break;
    case Occurrence::Kind::run:
    case Occurrence::Kind::run_reset: std::ranges::for_each(in.instances.of(occurrence.subject), to_instance); break;
  }
}

void deliver_to_selections(const Evaluator& in, std::uint32_t position) {
  const Occurrence& occurrence = in.scheduler.happened()[position];
  for (const VariableId list : in.house.selections) {
    const Cell cell{Cell::Kind::variable_events, list};
    if (occurrence.kind == Occurrence::Kind::entity && in.scheduler.watchers().is_watched(cell) &&
        in.variables.position_in(list, occurrence.subject))
      in.scheduler.deliver(cell, position);
  }
}

void Events::listen(const Event& event) {
  switch (event.kind) {
    case EventKind::changed:
    case EventKind::reported:
    case EventKind::written: break;
    case EventKind::named:
    case EventKind::hub_trigger: return evaluation_.watch(event_cell(event.adapter, event.name));
    case EventKind::start:
      return evaluation_.watch(event.adapter == kNone ? kStartCell : event_cell(event.adapter, event.name));
    case EventKind::mqtt:
      return evaluation_.watch(
          event.name.find_first_of("+#") == std::string::npos ? topic_cell(event.adapter, event.name) : kAnyTopicCell);
      // These come by a timer, by what an expression reads, or by the house's routes.
    case EventKind::becomes:
    case EventKind::at:
    case EventKind::every:
    case EventKind::cron:
    case EventKind::request: return;
  }
  for (const config::Subject& subject : event.subjects) {
    if (subject.variable != kNone) {
      evaluation_.watch({Cell::Kind::variable_events, subject.variable});
    } else if (subject.entities.value.is_entity()) {
      evaluation_.watch({Cell::Kind::entity_events, subject.entities.value.as_entity()});
    } else {
      for (const EntityId entity : evaluation_.entities(subject.entities))
        evaluation_.watch({Cell::Kind::entity_events, entity});
    }
  }
}

std::optional<Value> Events::trigger_for(const Event& event, Value details) {
  if (details.is_null()) return details;
  const config::EventOptions& options = event.options();
  details.as_object().set("kind", config::kEventKeys[static_cast<std::size_t>(event.kind)]);
  details.as_object().set("at", in_.clock.wall());
  if (!options.id.empty()) details.as_object().set("id", options.id);
  Value trigger = expr::freeze(std::move(details));
  if (options.filter == kNone) return trigger;
  // It is read once, so it is not watched and may read the clock.
  Evaluation once{in_};
  once.instance = evaluation_.instance;
  once.item = evaluation_.item;
  once.locals = evaluation_.locals;
  once.prefix = evaluation_.prefix;
  once.trigger = trigger;
  try {
    if (once.truth(once.run(options.filter)) == Truth::yes) return trigger;
    if (evaluation_.evidence != nullptr)
      Explainer{once}.add(options.filter, evaluation_.evidence->filtered.emplace_back());
  } catch (const expr::Error& error) {
    // It must not take the others of this instant with it.
    if (!owner_) throw;
    in_.alerts.fault(event.place, *owner_, error);
  }
  return std::nullopt;
}

std::vector<Match> Events::match_state(const Event& event, bool describe) {
  std::vector<Match> matches;
  if (event.memory == kNone) return matches;
  const auto add = [&](Value details) {
    if (std::optional<Value> trigger = trigger_for(event, std::move(details))) matches.push_back({std::move(*trigger)});
  };
  if (event.timing) {
    const std::optional<Millis> time = take_due_time(evaluation_, event, memories_[event.memory]);
    if (time) add(describe || event.given_options ? Value::object({{"due", *time}}) : Value{});
    return matches;
  }
  if (event.kind == EventKind::becomes && follow_test(event)) add(Value::object());
  end_holds(event, matches);
  return matches;
}

bool Events::follow_test(const Event& event) {
  const bool was_stale = std::exchange(evaluation_.stale, false);
  const Truth verdict = evaluation_.truth(evaluation_.run(event.options().test));
  const bool is_stale = std::exchange(evaluation_.stale, evaluation_.stale || was_stale);
  Memory& memory = memories_[event.memory];
  memory.active = verdict == Truth::yes && !is_stale;
  if (is_stale || verdict == Truth::unknown || verdict == memory.input) return false;
  has_noted_ = true;
  memory.holds.clear();
  if (std::exchange(memory.input, verdict) != Truth::no || in_.step.is_reloading() || in_.step.source().is_quiet)
    return false;
  if (event.options().duration.is_given()) begin_hold(event, 0, {}, expr::freeze(Value::object()));
  return memory.holds.empty();
}

void Events::begin_hold(const Event& event, std::uint32_t subject, std::string_view entity, const Value& change,
                        NoteId cause) {
  std::vector<Hold>& holds = memories_[event.memory].holds;
  holds.push_back({subject, std::string{entity}, change, in_.clock.now(), in_.counters.latest(), in_.step.origin()});
  has_noted_ = true;
  const Millis length = std::max<Millis>(evaluation_.duration(event.options().duration), 1);
  evaluation_.wake_at(in_.clock.now() + length);
  if (evaluation_.evidence != nullptr)
    evaluation_.evidence->holds.push_back({event.place, length, holds.back().key(), cause});
}

Truth Events::has_lasted(const Event& event, const Hold& hold) {
  if (event.kind == EventKind::becomes) return memories_[event.memory].active ? Truth::yes : Truth::unknown;
  const EntityId entity = in_.entities.find(hold.entity);
  if (hold.subject >= event.subjects.size() || (entity == kNone) != hold.entity.empty()) return Truth::no;
  const config::Subject& subject = event.subjects[hold.subject];
  // An edit or a `select` may have taken it out of the subject.
  const Occurrence own{.kind = entity == kNone ? Occurrence::Kind::variable : Occurrence::Kind::entity,
                       .subject = entity == kNone ? subject.variable : entity};
  if (own.subject == kNone || !position_in(subject, own)) return Truth::no;
  const Facts& facts = entity == kNone ? in_.variables[subject.variable].facts : in_.entities.facts(entity);
  if (subject.is_literal()) return LiteralFilter{evaluation_, event, subject, entity}.still_holds(facts, hold.change);
  // It may have gone off and on again while the rule was away.
  if (event.to && subject.attribute.empty() && hold.change["to"].is_bool() && facts.switched > hold.begun)
    return Truth::no;
  return ChangeFilter{evaluation_, event, subject, entity}.still_holds(facts, hold.change["to"]);
}

void Events::end_holds(const Event& event, std::vector<Match>& matches) {
  Memory& memory = memories_[event.memory];
  // Only the hubs can say whether a change has lasted through an outage.
  if (memory.holds.empty() || in_.startup.is_starting()) return;
  const Millis length = std::max<Millis>(evaluation_.duration(event.options().duration), 1);
  std::vector<Hold> standing;
  for (const Hold& hold : memory.holds) {
    const Truth verdict = evaluation_.is_due(hold.since + length) ? has_lasted(event, hold) : Truth::unknown;
    if (verdict == Truth::unknown) standing.push_back(hold);
    if (verdict != Truth::yes) continue;
    in_.step.stem_from(in_.startup.spans_unknown_outage(hold.begun) ? std::max(hold.origin, Origin::late)
                                                                    : hold.origin);
    Value details = expr::working_copy(hold.change);
    if (!hold.entity.empty()) details.as_object().set("entity", Value::entity(in_.entities.find(hold.entity)));
    if (std::optional<Value> trigger = trigger_for(event, std::move(details)))
      matches.push_back({std::move(*trigger), nullptr, hold.key()});
  }
  has_noted_ |= standing.size() != memory.holds.size();
  memory.holds = std::move(standing);
}

std::optional<Value> Events::match(const Event& event, const Occurrence& occurrence, bool describe) {
  // An old message is no event, but it shows that a change has not lasted.
  if (occurrence.sequence <= after_ ||
      (occurrence.quiet && (event.kind != EventKind::changed || event.memory == kNone)))
    return std::nullopt;
  if (occurrence.is_from_shadow && !in_.shadow.covers_instance(evaluation_.instance)) return std::nullopt;
  std::optional<Value> details = details_of(event, occurrence, describe || event.given_options);
  const config::Field& wanted = event.options().data;
  if (!details || (wanted.is_given() && !has_data(evaluation_.data(wanted), occurrence.data))) return std::nullopt;
  return trigger_for(event, std::move(*details));
}

std::optional<Value> Events::details_of(const Event& event, const Occurrence& occurrence, bool describe) {
  const Value& data = occurrence.data;
  const bool is_named = occurrence.kind == Occurrence::Kind::named && event.adapter == occurrence.subject &&
                        event.name == occurrence.name;
  switch (event.kind) {
    case EventKind::changed:
    case EventKind::reported:
    case EventKind::written:
      for (std::uint32_t index = 0; index < event.subjects.size(); ++index) {
        if (std::optional<Value> details = match_subject(event, index, occurrence, describe)) return details;
      }
      break;
    case EventKind::start:
      if (event.adapter == kNone ? occurrence.kind == Occurrence::Kind::start : is_named) return Value::object();
      break;
    case EventKind::hub_trigger:
      if (is_named) return Value::object({{"data", data}});
      break;
    case EventKind::named:
      if (!is_named) break;
      return Value::object(
          {{"name", event.name}, {"data", data}, {"by", side_of(occurrence.by)}, {"actor", name_of(occurrence.by)}});
    case EventKind::mqtt:
      if (occurrence.kind != Occurrence::Kind::message || event.adapter != occurrence.subject ||
          !config::topic_matches(event.name, occurrence.name))
        break;
      return describe ? Value::object({{"topic", occurrence.name}, {"payload", data}, {"value", data}}) : Value{};
    case EventKind::request:
      if (occurrence.kind != Occurrence::Kind::request || event.name != occurrence.name ||
          (!event.methods.empty() && std::ranges::count(event.methods, data["method"].as_text()) == 0))
        break;
      return expr::working_copy(data);
    case EventKind::at:
    case EventKind::every:
    case EventKind::cron:
    case EventKind::becomes: break;
  }
  return std::nullopt;
}

std::optional<std::size_t> Events::position_in(const config::Subject& subject, const Occurrence& occurrence) {
  const bool is_list = subject.variable != kNone && in_.house.variables[subject.variable].is_entity_list();
  if (occurrence.kind == Occurrence::Kind::variable) {
    return !is_list && subject.variable == occurrence.subject ? std::optional<std::size_t>{0} : std::nullopt;
  }
  if (occurrence.kind != Occurrence::Kind::entity || (subject.variable != kNone && !is_list)) return std::nullopt;
  if (is_list) return in_.variables.position_in(subject.variable, occurrence.subject);
  const std::vector<EntityId> members = evaluation_.entities(subject.entities);
  const auto found = std::ranges::find(members, occurrence.subject);
  return found == members.end() ? std::nullopt : std::optional{static_cast<std::size_t>(found - members.begin())};
}

/// Each change has a hold of its own, since the hub's automations give each a timer of its own.
std::optional<Value> Events::match_literally(const Event& event, std::uint32_t index, std::size_t position,
                                             const Occurrence& occurrence) {
  const LiteralFilter filter{evaluation_, event, event.subjects[index], occurrence.subject};
  const std::string& id = in_.entities[occurrence.subject].id;
  const bool is_held = event.memory != kNone;
  if (is_held) {
    has_noted_ |= std::erase_if(memories_[event.memory].holds, [&](const Hold& hold) {
                    return hold.subject == index && hold.entity == id &&
                           filter.still_holds(occurrence.after, hold.change) == Truth::no;
                  }) > 0;
  }
  if (occurrence.quiet || occurrence.taken_for || (event.by && !overlap(*event.by, occurrence.by)) ||
      !filter.takes_change(occurrence))
    return std::nullopt;
  const Value to = filter.followed(occurrence.after);
  Value details = Value::object({{"value", to},
                                 {"from", filter.followed(occurrence.before)},
                                 {"to", to},
                                 {"by", side_of(occurrence.by)},
                                 {"actor", name_of(occurrence.by)},
                                 {"name", in_.entities.name_of(occurrence.subject)},
                                 {"entity", is_held ? Value{} : Value::entity(occurrence.subject)},
                                 {"index", position},
                                 {"before", filter.whole(occurrence.before)},
                                 {"after", filter.whole(occurrence.after)}});
  if (!is_held) return details;
  if (memories_[event.memory].holds.size() >= kMostHolds)
    throw expr::Error{"1,000 changes are being timed already, so this one is not"};
  begin_hold(event, index, id, expr::freeze(std::move(details)), occurrence.note);
  return std::nullopt;
}

std::optional<Value> Events::match_subject(const Event& event, std::uint32_t index, const Occurrence& occurrence,
                                           bool describe) {
  const config::Subject& subject = event.subjects[index];
  const std::optional<std::size_t> position = position_in(subject, occurrence);
  if (!position) return std::nullopt;
  if (subject.is_literal()) return match_literally(event, index, *position, occurrence);
  const bool is_entity = occurrence.kind == Occurrence::Kind::entity;
  const std::string& name =
      is_entity ? in_.entities.name_of(occurrence.subject) : in_.house.variables[occurrence.subject].name;
  const ChangeFilter filter{evaluation_, event, subject, is_entity ? occurrence.subject : kNone};
  const bool is_held = event.memory != kNone;
  const std::string_view id = is_entity ? std::string_view{in_.entities[occurrence.subject].id} : "";
  const auto is_own = [&](const Hold& hold) { return hold.subject == index && hold.entity == id; };
  if (is_held) {
    has_noted_ |= std::erase_if(memories_[event.memory].holds, [&](const Hold& hold) {
                    return is_own(hold) && filter.still_holds(occurrence.after, hold.change["to"]) == Truth::no;
                  }) > 0;
    // One that is listed by itself and in a group counts once.
    const auto is_same = [&](const Hold& hold) {
      return is_own(hold) || (is_entity && hold.entity == id && hold.subject < index &&
                              event.subjects[hold.subject].attribute == subject.attribute &&
                              event.subjects[hold.subject].path == subject.path);
    };
    if (std::ranges::any_of(memories_[event.memory].holds, is_same)) return std::nullopt;
  }
  if (occurrence.quiet || (event.by && !overlap(*event.by, occurrence.by))) return std::nullopt;
  if (occurrence.taken_for && (!event.by || overlap(*event.by, *occurrence.taken_for))) return std::nullopt;

  Value to = filter.followed(occurrence.after);
  if (event.kind == EventKind::changed) {
    if (!filter.takes_change(occurrence)) return std::nullopt;
    if (!filter.has_value(occurrence.after)) to = Value::unknown();
  } else {
    if (event.kind == EventKind::written && is_entity && !occurrence.data["state"].is_null())
      to = occurrence.data["state"];
    if (!(event.kind == EventKind::written ? occurrence.written : occurrence.reported) ||
        !filter.takes_value(occurrence.after, to))
      return std::nullopt;
  }
  if (!describe) return Value{};
  Value details = Value::object({{"value", to},
                                 {"from", filter.followed(occurrence.before)},
                                 {"to", to},
                                 {"by", side_of(occurrence.by)},
                                 {"actor", name_of(occurrence.by)},
                                 {"name", name},
                                 {"entity", is_entity && !is_held ? Value::entity(occurrence.subject) : Value{}},
                                 {"index", *position},
                                 {"data", is_entity && !is_held ? occurrence.data : Value{}}});
  if (!is_held) return details;
  begin_hold(event, index, id, expr::freeze(std::move(details)), occurrence.note);
  return std::nullopt;
}

}  // namespace lamplighter::engine
