#include "config/analysis/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"
#include "model/patterns.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;
using ThingKind = Thing::Kind;

/// What a write gives, or a trigger wants: on or off, or another constant as JSON. Empty is any.
using Level = std::string;

Level level_of(const Value& value) {
  const Value& state = value.is_object() ? value["state"] : value;
  const std::optional<bool> word = state.is_string() ? parse_switch_word(state.as_text()) : std::nullopt;
  return state.is_null() || state.is_container() ? "" : word ? expr::to_json(*word) : expr::to_json(state);
}

struct Touch {
  Thing thing;
  Level level;
  /// Of a trigger: it takes a change, so the same value twice sets it off once.
  bool needs_change = true;
  Place place;
  std::optional<Actor> by = {};
};

/// One reaction of a rule: what surely starts it, and what it surely does before any wait or test.
struct Reaction {
  RuleId rule = kNone;
  bool is_guarded = false;
  std::vector<Touch> triggers;
  /// For schedules and the like, which are told apart by their text.
  std::vector<std::string> occasions;
  std::vector<Touch> writes;
};

void add_writes(const House& house, const action::Write& write, Place place, Reaction& reaction) {
  using Mode = action::Write::Mode;
  for (const action::Write::Part& part : write.parts) {
    const Level level = write.mode == Mode::on                                ? "true"
                        : write.mode == Mode::off                             ? "false"
                        : write.mode == Mode::set && part.value.is_constant() ? level_of(part.value.value)
                                                                              : "";
    // A value that is worked out may well come to rest, and only a toggle surely does not.
    if (level.empty() && write.mode != Mode::toggle) continue;
    if (part.target.variable != kNone)
      reaction.writes.push_back({{ThingKind::variable, part.target.variable}, level, true, place});
    for (const EntityId entity : fixed_targets(house, part.target.entities))
      reaction.writes.push_back({{ThingKind::entity, entity}, level, true, place});
  }
}

void add_writes(const House& house, BlockId block, Reaction& reaction) {
  for (const Action& each : block == kNone ? std::span<const Action>{} : std::span{house.blocks[block].actions}) {
    const auto* send = std::get_if<action::Send>(&each.what);
    if (const auto* write = std::get_if<action::Write>(&each.what)) {
      add_writes(house, *write, each.place, reaction);
    } else if (send != nullptr && send->kind == action::Send::Kind::emit && send->adapter == kNone &&
               send->fields.is_constant()) {
      reaction.writes.push_back(
          {{ThingKind::event, kNone, expr::to_text(send->fields.value["event"])}, "", true, each.place});
    } else if (send == nullptr && !std::holds_alternative<action::Script>(each.what) &&
               !std::holds_alternative<action::Let>(each.what)) {
      return;
    }
  }
}

void add_triggers(const House& house, const Event& event, Reaction& reaction) {
  const EventOptions& options = event.options();
  if (options.has_range() || options.duration.is_given() || options.data.is_given() || options.filter != kNone) return;
  if (event.from || (event.to && !event.to->is_constant())) return;
  const Touch model{{}, event.to ? level_of(event.to->value) : "", event.kind == Event::Kind::changed, {}, event.by};
  if (event.to && model.level.empty()) return;
  const auto add = [&](Thing thing) { reaction.triggers.emplace_back(model).thing = std::move(thing); };
  if (event.kind == Event::Kind::named) add({ThingKind::event, event.adapter, event.name});
  if (event.kind == Event::Kind::start || event.kind == Event::Kind::mqtt)
    reaction.occasions.push_back("on " + event.name);
  const bool is_timed = event.kind == Event::Kind::at || event.kind == Event::Kind::every;
  for (const Field& time : is_timed ? std::span{event.timing->times} : std::span<const Field>{}) {
    const Timing& timing = *event.timing;
    if (time.is_constant() && timing.filter && timing.offset.is_constant())
      reaction.occasions.push_back(expr::to_json(Value::array(
          {event.kind == Event::Kind::at, time.value, timing.days.value, timing.dates.value, timing.offset.value})));
  }
  for (const Subject& subject : event.subjects) {
    if (!subject.attribute.empty()) continue;
    if (subject.variable != kNone) add({ThingKind::variable, subject.variable});
    for (const EntityId entity : fixed_subjects(house, subject)) add({ThingKind::entity, entity});
  }
}

void add_triggers(const House& house, const Condition& when, bool rises, Reaction& reaction) {
  if (when.kind != Condition::Kind::expression) return;
  const expr::Program& program = house.programs[when.index];
  const Footprint found = footprint_of_program(house, when.index);
  const bool is_negated = program.code().size() == 3 && program.code()[1].op == expr::Op::logical_not;
  if (found.mentions.size() == 1 && (program.code().size() == 2 || is_negated)) {
    reaction.triggers.push_back({found.mentions[0].thing, rises != is_negated ? "true" : "false"});
  } else {
    reaction.occasions.push_back(
        fmt::format("{} {}{}", rises, house.rules[reaction.rule].prefix, expr::trim(program.source)));
  }
}

std::vector<Reaction> reactions_of(const House& house) {
  std::vector<Reaction> reactions;
  for (const auto& [name, id] : house.rule_ids) {
    const Rule& rule = house.rules[id];
    for (const bool rises : {true, false}) {
      Reaction reaction{id, rule.constraint != nullptr};
      add_writes(house, rises ? rule.then : rule.reset, reaction);
      if (reaction.writes.empty() || !rule.enabled) continue;
      if (rule.when) add_triggers(house, *rule.when, rises, reaction);
      for (const Event& event : rule.on) add_triggers(house, event, reaction);
      reactions.push_back(std::move(reaction));
    }
  }
  return reactions;
}

/// That a thing has just been given a level.
using Moment = std::pair<Thing, Level>;
/// From each moment, to the moments that a rule brings about on it.
using Graph = std::map<Moment, std::vector<std::pair<Moment, RuleId>>>;

/// With `without_changes`, only by the triggers that the same value sets off again.
Graph graph_of(const std::vector<Reaction>& reactions, bool without_changes) {
  std::map<Thing, std::set<Level>> written;
  for (const Reaction& each : reactions) {
    for (const Touch& write : each.writes)
      written[write.thing].merge(write.level.empty() ? std::set<Level>{"true", "false"} : std::set{write.level});
  }
  Graph graph;
  const auto link = [&](const Moment& from, const Reaction& reaction) {
    for (const Touch& write : reaction.writes) {
      for (const Level& level : write.level.empty() ? written[write.thing] : std::set{write.level}) {
        const bool is_toggled_to_itself = write.level.empty() && Moment{write.thing, level} == from;
        if (!is_toggled_to_itself) graph[from].emplace_back(Moment{write.thing, level}, reaction.rule);
      }
    }
  };
  for (const Reaction& each : reactions) {
    for (const Touch& trigger : each.is_guarded ? std::span<const Touch>{} : std::span{each.triggers}) {
      if ((trigger.by && trigger.by != Actor::rule) || (without_changes && trigger.needs_change)) continue;
      for (const Level& level : written[trigger.thing]) {
        if (trigger.level.empty() || trigger.level == level) link({trigger.thing, level}, each);
      }
    }
  }
  return graph;
}

/// The sets of moments that all lead to each other, by Kosaraju's method.
std::vector<std::set<Moment>> circles_in(Graph& graph) {
  std::map<Moment, std::vector<Moment>> sources;
  std::vector<Moment> finished;
  std::set<Moment> seen;
  for (const auto& start : graph) {
    for (std::vector<std::pair<Moment, bool>> open{{start.first, false}}; !open.empty();) {
      const auto [moment, is_done] = std::move(open.back());
      open.pop_back();
      if (is_done) finished.push_back(moment);
      if (is_done || !seen.insert(moment).second) continue;
      open.emplace_back(moment, true);
      for (const auto& [next, rule] : graph[moment]) {
        sources[next].push_back(moment);
        open.emplace_back(next, false);
      }
    }
  }
  std::vector<std::set<Moment>> circles;
  std::ranges::reverse(finished);
  for (const Moment& last : finished) {
    std::set<Moment>& circle = circles.emplace_back();
    for (std::vector<Moment> open{last}; !open.empty();) {
      const Moment moment = std::move(open.back());
      open.pop_back();
      if (seen.erase(moment) == 0) continue;
      circle.insert(moment);
      open.insert(open.end(), sources[moment].begin(), sources[moment].end());
    }
  }
  return circles;
}

/// Rules that react to changes go on only if they lead from one level of a thing to another, and back.
std::set<std::set<RuleId>> loops_among(const std::vector<Reaction>& reactions) {
  std::set<std::set<RuleId>> loops;
  for (const bool without_changes : {false, true}) {
    Graph graph = graph_of(reactions, without_changes);
    for (const std::set<Moment>& circle : circles_in(graph)) {
      if (!without_changes && std::ranges::adjacent_find(circle, {}, &Moment::first) == circle.end()) continue;
      std::set<RuleId> rules;
      for (const Moment& moment : circle) {
        for (const auto& [next, rule] : graph[moment]) {
          if (circle.contains(next)) rules.insert(rule);
        }
      }
      if (!rules.empty()) loops.insert(std::move(rules));
    }
  }
  return loops;
}

void warn_of_loops(const House& house, const std::vector<Reaction>& reactions, Diagnostics& diagnostics) {
  for (const std::set<RuleId>& rules : loops_among(reactions)) {
    std::string names;
    for (const RuleId id : rules) {
      if (names.size() < 300)
        names += (names.empty() ? "" : id == *rules.rbegin() ? " and " : ", ") + house.rules[id].name;
    }
    diagnostics.warning(
        house.rules[*rules.begin()].place,
        names + (rules.size() == 1 ? " can set itself off for ever" : " can set each other off for ever"),
        "let one react only to changes `by: outside`, or give it an `if`");
  }
}

void warn_of_conflicts(const House& house, const std::vector<Reaction>& reactions, Diagnostics& diagnostics) {
  struct Command {
    const Reaction* reaction;
    Level heard;
    const Touch* write;
    std::optional<Actor> by = {};
  };
  std::map<std::pair<Thing, EntityId>, std::vector<Command>> by_cause;
  std::set<std::pair<RuleId, RuleId>> warned;
  const auto consider = [&](const Thing& cause, const Command& own) {
    std::vector<Command>& others = by_cause[{cause, own.write->thing.index}];
    const auto other = std::ranges::find_if(others, [&](const Command& each) {
      return each.reaction->rule != own.reaction->rule && each.write->level != own.write->level &&
             !(each.reaction->is_guarded && own.reaction->is_guarded) &&
             (!each.by || !own.by || overlap(*each.by, *own.by)) &&
             (each.heard.empty() || own.heard.empty() || each.heard == own.heard);
    });
    if (other != others.end() && warned.emplace(other->reaction->rule, own.reaction->rule).second) {
      diagnostics.warning(
          own.write->place,
          fmt::format("{} and {} set {} in opposite ways on the same event", house.rules[other->reaction->rule].name,
                      house.rules[own.reaction->rule].name, house.entities[own.write->thing.index].name),
          "the other is at " + house.sources.cite(other->write->place));
    }
    if (others.size() < 100) others.push_back(own);
  };
  for (const Reaction& reaction : reactions) {
    for (const Touch& write : reaction.writes) {
      if (write.thing.kind != ThingKind::entity || write.level.empty()) continue;
      for (const Touch& trigger : reaction.triggers)
        consider(trigger.thing, {&reaction, trigger.level, &write, trigger.by});
      for (const std::string& occasion : reaction.occasions)
        consider({ThingKind::rule, kNone, occasion}, {&reaction, "", &write});
    }
  }
}

/// All that anything reads, writes, calls or lists.
Footprint all_uses(const House& house) {
  Footprint all;
  const auto add = [&](Footprint found) {
    all.reads.merge(found.reads);
    all.reads.merge(found.writes);
    all.programs.merge(found.programs);
    all.routines.merge(found.routines);
    all.is_open |= found.is_open;
  };
  for (RuleId id = 0; id < house.rules.size(); ++id) add(footprint_of_rule(house, id));
  for (RoutineId id = 0; id < house.routines.size(); ++id) {
    if (house.routines[id].is_described) add(footprint_of_routine(house, id));
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    if (!house.entity_ids.contains(house.variables[id].name + ".0")) add(footprint_of_variable(house, id));
  }
  for (const Group& group : house.groups) {
    add(footprint_of_program(house, group.never));
    if (group.members != kNone) add({.reads = {{ThingKind::variable, group.members}}});
    if (group.members != kNone) add(footprint_of_variable(house, group.members));
  }
  for (const PackInstance& pack : house.packs) {
    for (const auto& [name, id] : pack.feeds) add(footprint_of_program(house, id));
  }
  for (const Adapter& adapter : house.adapters) {
    for (const auto& [key, value] : adapter.settings.members()) {
      const Chosen chosen = choose(house, value);
      for (const EntityId id : chosen.entities) all.reads.insert({ThingKind::entity, id});
      for (const VariableId id : chosen.variables) all.reads.insert({ThingKind::variable, id});
    }
  }
  return all;
}

void warn_of_unused(const House& house, Diagnostics& diagnostics) {
  const Footprint all = all_uses(house);
  const auto warn = [&](const std::string& name, Place place, bool may_be_for_people) {
    if (name.find_first_of(".>:") != std::string::npos) return;
    diagnostics.warning(place, in_quotes(name) + " is never used",
                        may_be_for_people ? "if it is there for people, give it a description" : "");
  };
  for (EntityId id = 0; id < house.entities.size() && !all.is_open; ++id) {
    const Entity& entity = house.entities[id];
    const bool is_described = !entity.details["description"].is_null() || !entity.details["name"].is_null();
    // To name a device is no reason to use it: a house may well name all that its hub has.
    if (entity.is_virtual() && !all.reads.contains({ThingKind::entity, id}) && entity.partner == kNone &&
        entity.off_after == 0 && !is_described)
      warn(entity.name, entity.place, true);
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    const Variable& variable = house.variables[id];
    if (variable.is_value() && !all.reads.contains({ThingKind::variable, id}) && variable.description.empty())
      warn(variable.name, variable.place, variable.kind != Variable::Kind::condition);
  }
  for (const auto& [name, id] : house.function_ids) {
    const auto own = house.declarations.signatures.find(id);
    if (!all.programs.contains(id))
      warn(name, own != house.declarations.signatures.end() ? own->second.place : house.origins[id].place, false);
  }
  for (RoutineId id = 0; id < house.routines.size(); ++id) {
    const Routine& routine = house.routines[id];
    if (!all.routines.contains(id) && routine.body != kNone)
      warn(routine.name, house.blocks[routine.body].actions.front().place, false);
  }
}

}  // namespace

void lint(const House& house, Diagnostics& diagnostics) {
  const std::vector<Reaction> reactions = reactions_of(house);
  warn_of_loops(house, reactions, diagnostics);
  warn_of_conflicts(house, reactions, diagnostics);
  // What a pack has is there for the houses that use it.
  if (!house.is_pack) warn_of_unused(house, diagnostics);
}

}  // namespace lamplighter::config
