#include "verify/analysis/members.hpp"

#include <fmt/core.h>

#include "expr/convert.hpp"
#include "model/keys.hpp"

namespace lamplighter::verify {
namespace {

using config::Event;
using config::lists_word;

Flow doubted(Ledger& ledger, std::string_view what) {
  ledger.doubt(what);
  return Flow::other();
}

/// The state as text. That gives the values worth trying, but no proof: a hub may spell one state in many ways.
Flow hub_text_of(Ledger& ledger, const Part& part) {
  const auto spelt = [](const Value& state) -> Value {
    return state.is_unknown() ? "unavailable"
           : !state.is_bool() ? expr::to_text(state)
           : state.as_bool()  ? "on"
                              : "off";
  };
  ledger.conduct().interests[{part}].minds_absence = true;
  Flow text = doubted(ledger, "every text that a hub may give for " + ledger.ranges.name_of(part));
  for (const Term& term : ledger.read({part}).terms)
    text.terms.push_back({.source = term.source, .formula = "hub_state", .may_be_text = true, .of = spelt});
  return text;
}

Flow entity_member(Ledger& ledger, EntityId id, std::string_view name) {
  const config::Entity& entity = ledger.house.entities[id];
  const Part part{Part::Kind::entity, id};
  Conduct& conduct = ledger.conduct();
  if (name == "state" || name == "primary_value") return ledger.read({part});
  if (name == "canonical_id") return {entity.id};
  if (name == "id") return {entity.native_id()};
  if (name == "controller_id") return {config::split_id(entity.id).adapter};
  if (!entity.details[name].is_null()) return {entity.details[name]};
  if (name == "name") return {entity.name};
  if (name == "hub_state" && !is_on_or_off(entity)) return hub_text_of(ledger, part);
  if (lists_word("available reachable hub_state changed_by last_actor", name)) {
    conduct.reads.insert(part);
    conduct.interests[{part}].minds_absence |= name == "reachable" || name == "hub_state";
    if (name == "available" || name == "reachable") return {true, false};
    if (name == "hub_state") {
      conduct.interests[{part}].words.emplace(name);
      ledger.exactly(ledger.read({part}), "a hub's word", true);
    } else {
      conduct.reads_actor = conduct.interests[{part}].is_followed = conduct.interests[{part}].minds_actor = true;
    }
    return Flow::other();
  }
  if (name == "changed_at" || name == "reported_at" || name == "hub_changed_at") {
    conduct.reads.insert(part);
    return doubted(ledger, "the clock being read");
  }
  if (lists_word("kind area unit class labels options attributes capabilities primary_attribute raw hub_attributes",
                 name))
    return doubted(ledger, fmt::format("the `{}` that a hub gives {}", name, entity.name));
  return ledger.read({part, std::string{name}});
}

Flow trigger_member(Ledger& ledger, const Event& event, std::string_view name) {
  const bool has_subjects = !event.subjects.empty();
  if (name == "kind") return {config::kEventKeys[static_cast<std::size_t>(event.kind)]};
  if (name == "id") return {event.options().id};
  if (name == "due") return event.timing ? doubted(ledger, "the clock being read") : Flow{};
  if (name == "by" || name == "actor") mind_actors(ledger, event);
  if (lists_word("by actor index", name)) return Flow::other();
  if (has_subjects && lists_word("value from to", name)) return values_of(ledger, event);
  if (has_subjects && lists_word("before after", name)) return doubted(ledger, "all that a hub says of a change");
  if (has_subjects && name == "entity") return subjects_of(ledger, event);
  if (name == "name") {
    Flow names{event.name};
    for (const Value& each : subjects_of(ledger, event).constants)
      names.add(ledger.house.entities[each.as_entity()].name);
    for (const config::Subject& each : event.subjects) {
      if (each.variable != kNone) names.add(ledger.house.variables[each.variable].name);
    }
    return names;
  }
  if (name == "data" && event.kind == Event::Kind::named && event.adapter == kNone) {
    const Flow emitted = ledger.load({part_of(event)});
    if (!emitted.constants.empty() || !emitted.is_listed()) return emitted;
  }
  const bool has_data = has_subjects || event.kind == Event::Kind::named || event.kind == Event::Kind::hub_trigger;
  if (name == "data" ? has_data : event.kind == Event::Kind::mqtt || event.kind == Event::Kind::request)
    return doubted(ledger, "the data that comes with an event");
  return {};
}

Flow named_member(Ledger& ledger, const Flow& base, std::string_view name) {
  Flow result;
  for (const Value& each : base.constants) {
    if (each.is_entity()) result.add(entity_member(ledger, each.as_entity(), name));
  }
  if (base.is_trigger) {
    result.add(name == "at"     ? doubted(ledger, "the clock being read")
               : name == "kind" ? Flow{"when", "run", Value{}}
                                : Flow{Value{}, Value::unknown()});
    for (const Event* event : base.events) result.add(trigger_member(ledger, *event, name));
  }
  if (!base.is_result) return result;
  if (name == "ok") return any_truth();
  if (base.is_answer) return doubted(ledger, "what comes back from outside");
  Flow trigger{true, Value{}, "timed out"};
  trigger.is_trigger = true;
  trigger.events = base.events;
  result.add(trigger);
  return result;
}

void add_target(Ledger& ledger, const Value& name, std::string_view prefix, Targets& targets) {
  if (name.is_entity()) targets.entities.insert(name.as_entity());
  if (!name.is_string()) return;
  const House& house = ledger.house;
  for (const std::string& full : {std::string{prefix} + std::string{name.as_text()}, std::string{name.as_text()}}) {
    if (const EntityId entity = config::id_in(house.entity_ids, full); entity != kNone) targets.entities.insert(entity);
    const VariableId list = config::id_in(house.variable_ids, full);
    if (list == kNone || !house.variables[list].is_entity_list()) continue;
    const Targets members = targets_of(ledger, ledger.read({{Part::Kind::variable, list}}), prefix);
    targets.entities.insert(members.entities.begin(), members.entities.end());
    targets.is_open |= members.is_open;
  }
}

}  // namespace

Flow items_of(const Flow& collection) {
  Flow items;
  for (const Value& each : collection.constants) {
    for (const Value& item : each.items()) items.add(item);
    for (const auto& [key, member] : each.members()) items.add(member);
  }
  for (const Value& each : collection.leaves) items.add(each);
  if (collection.has_container) items.add_container_of(items);
  items.is_other |= collection.is_other;
  return items;
}

Flow member_flow(Ledger& ledger, const Flow& base, const Flow& index) {
  const Flow keys = ledger.exactly(index, "an index");
  Flow plain = base;
  std::erase_if(plain.constants, [](const Value& each) { return each.is_entity(); });
  const bool has_names = plain.constants.size() < base.constants.size() || base.is_trigger || base.is_result;
  Flow result = fold(std::array{plain, keys},
                     [](std::span<const Value> each) { return Ledger::apply(expr::Op::index, each[0], each[1]); });
  if (!keys.is_listed() || !plain.is_listed() || result.is_other) {
    result.add(items_of(plain));
    if (plain.has_container || plain.is_other || !keys.is_listed()) result.add({Value{}, Value::unknown()});
    result.is_other |= std::ranges::any_of(keys.constants, [](const Value& key) { return same_data(key, "length"); });
  }
  if (std::ranges::any_of(result.constants, &Value::is_null)) result.add(Value::missing());
  Flow terms;
  terms.terms = base.terms;
  if (!terms.terms.empty()) result.add(ledger.exactly(terms, "a list or object"));
  if (has_names && !keys.is_listed()) result.add(doubted(ledger, "a member whose name is worked out"));
  for (const Value& key : has_names ? keys.constants : std::vector<Value>{})
    result.add(key.is_absent() ? Flow{key} : named_member(ledger, base, expr::to_text(key)));
  return result;
}

Targets targets_of(Ledger& ledger, const Flow& flow, std::string_view prefix) {
  Targets targets{.is_open = flow.is_other || !flow.terms.empty()};
  Flow terms;
  terms.terms = flow.terms;
  ledger.exactly(terms, "the name of a target");
  for (const Value& each : flow.constants) add_target(ledger, each, prefix, targets);
  for (const Value& each : flow.content().constants) add_target(ledger, each, prefix, targets);
  return targets;
}

Ledger::Cell cell_of(const config::Subject& subject) {
  return {{Part::Kind::event}, fmt::format("{}", static_cast<const void*>(&subject))};
}

Part part_of(const Event& event) { return {Part::Kind::event, event.adapter, event.name}; }

Flow subjects_of(Ledger& ledger, const Event& event) {
  Flow entities;
  for (const config::Subject& each : event.subjects) entities.add(ledger.load(cell_of(each)));
  return entities;
}

void mind_actors(Ledger& ledger, const Event& event) {
  for (const Value& each : subjects_of(ledger, event).constants)
    ledger.conduct().interests[{{Part::Kind::entity, each.as_entity()}}].minds_actor = true;
  const auto is_value = [&](const config::Subject& each) {
    return each.variable != kNone && !ledger.house.variables[each.variable].is_entity_list();
  };
  // A derived value takes its actor from whatever has changed it.
  ledger.conduct().minds_all_actors |= std::ranges::any_of(event.subjects, is_value);
}

Flow values_of(Ledger& ledger, const Event& event) {
  Flow values;
  for (const config::Subject& subject : event.subjects) {
    if (subject.variable != kNone && !ledger.house.variables[subject.variable].is_entity_list())
      values.add(ledger.read({{Part::Kind::variable, subject.variable}}));
    // A threshold reads the hub's text as the number that it is, and an absence as outside its range.
    const bool is_threshold = subject.attribute == "hub_state" && event.options().has_range();
    for (const Value& each : ledger.load(cell_of(subject)).constants) {
      if (is_threshold) ledger.conduct().interests[{{Part::Kind::entity, each.as_entity()}}].minds_absence = true;
      values.add(entity_member(ledger, each.as_entity(),
                               subject.attribute.empty() || is_threshold ? "state" : subject.attribute));
    }
    if (!subject.path.empty()) values.add(doubted(ledger, "the members of an attribute"));
  }
  return values;
}

}  // namespace lamplighter::verify
