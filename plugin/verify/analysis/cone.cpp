#include "verify/analysis/cone.hpp"

#include "verify/analysis/inputs.hpp"

namespace lamplighter::verify {
namespace {

using Kind = Part::Kind;

/// All that the roots read or are written by, however indirectly.
std::set<Part> closure_of(const Survey& survey, std::vector<Part> open) {
  std::multimap<Part, Part> writers;
  for (const auto& [part, conduct] : survey.conducts) {
    if (part.kind == Kind::function || part.kind == Kind::routine) continue;
    for (const Part& written : conduct.writes) writers.emplace(written, part);
    for (const Part& vetoed : conduct.vetoes) writers.emplace(vetoed, part);
    if (conduct.aims_anywhere) writers.emplace(Part{Kind::entity}, part);
  }
  std::set<Part> parts;
  while (!open.empty()) {
    const Part part = std::move(open.back());
    open.pop_back();
    if (!parts.insert(part).second) continue;
    for (const Part& written : {part, Part{part.kind}}) {
      for (auto [writer, end] = writers.equal_range(written); writer != end; ++writer) open.push_back(writer->second);
    }
    if (const auto own = survey.conducts.find(part); own != survey.conducts.end())
      open.insert(open.end(), own->second.reads.begin(), own->second.reads.end());
  }
  return parts;
}

void add_group(const House& house, const config::Group& group, engine::Scope& scope) {
  if (group.members == kNone) return;
  for (const Value& member : house.variables[group.members].initial.items()) {
    const config::Entity& entity = house.entities[member.as_entity()];
    const EntityId real = entity.is_virtual() && entity.partner != kNone ? entity.partner : member.as_entity();
    if (group.gap > 0) scope.gaps[real].insert(group.gap);
    if (group.same || group.replaces) scope.ranked.insert(member.as_entity());
  }
}

/// Everything keeps its number, so that nothing has to be linked again.
House without_the_rest(House house, const std::set<Part>& parts, std::uint32_t invariant) {
  const auto is_left_out = [&](Kind kind) {
    return [&parts, kind](std::uint32_t id) { return !parts.contains({kind, id}); };
  };
  for (RuleId id = 0; id < house.rules.size(); ++id) {
    // With a `for_each` that is never worked out, it has no instance.
    if (is_left_out(Kind::rule)(id)) house.rules[id] = {.name = house.rules[id].name, .for_each = 0};
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    config::Variable& variable = house.variables[id];
    std::erase_if(variable.groups, is_left_out(Kind::group));
    if (!is_left_out(Kind::variable)(id) || !variable.is_computed()) continue;
    const bool is_list = variable.is_entity_list();
    variable = {.name = variable.name,
                .kind = is_list ? config::Variable::Kind::list : config::Variable::Kind::constant,
                .initial = variable.initial};
  }
  for (EntityId id = 0; id < house.entities.size(); ++id) {
    config::Entity& entity = house.entities[id];
    std::erase_if(entity.groups, is_left_out(Kind::group));
    if (is_left_out(Kind::entity)(id)) entity.keep = entity.partner = kNone;
  }
  for (config::GroupId id = 0; id < house.groups.size(); ++id) {
    if (is_left_out(Kind::group)(id)) house.groups[id] = {};
  }
  std::erase_if(house.open_groups, is_left_out(Kind::group));
  std::erase_if(house.selections, is_left_out(Kind::variable));
  house.invariants = invariant == kNone ? std::vector<config::Invariant>{} : std::vector{house.invariants[invariant]};
  return house;
}

}  // namespace

Cone cone_of(const House& house, const Survey& survey, std::vector<Part> roots, std::uint32_t invariant) {
  for (const config::GroupId id : house.open_groups) roots.push_back({Kind::group, id});
  const std::set<Part> parts = closure_of(survey, std::move(roots));
  Cone cone;
  Conduct all;
  for (const Part& part : parts) {
    if (const auto own = survey.conducts.find(part); own != survey.conducts.end()) all.add(own->second);
    if (part.kind == Kind::entity) cone.scope.entities.insert(part.index);
    if (part.kind == Kind::variable) cone.scope.variables.insert(part.index);
    if (part.kind == Kind::rule) cone.scope.rules.insert(part.index);
    if (part.kind == Kind::group) add_group(house, house.groups[part.index], cone.scope);
  }
  cone.doubts = all.doubts;
  for (const auto& [part, conduct] : survey.conducts) {
    cone.turned_off_unseen.insert(conduct.may_turn_off.begin(), conduct.may_turn_off.end());
    for (const auto& [about, doubt] : conduct.doubts_about) {
      if (parts.contains(about)) cone.doubts.insert(doubt);
    }
  }
  cone.scope.lengths = all.lengths;
  cone.scope.reads_actor = all.reads_actor;
  cone.scope.has_guarded_actions = all.has_guarded_actions;
  cone.checks_results = all.checks_results;
  for (const auto& [timing, timetable] : all.timetables) cone.timetables.push_back(timetable);
  add_inputs(house, survey.ranges, all, cone);
  if (cone.input_count() < cone.inputs.size()) cone.doubts.insert("so many inputs");
  for (const Input& each : cone.inputs) {
    if (each.is_commanded) cone.scope.written.insert(each.index);
    const bool is_plain_sensor =
        each.varies && !each.minds_reports && !each.minds_actor && each.values.front().members().size() == 1;
    if (each.kind == Input::Kind::device && (!is_plain_sensor || !house.entities[each.index].groups.empty()))
      cone.scope.remembered_entities.insert(each.index);
  }
  for (const config::Event* event : all.events) {
    for (const config::Subject& each : event->subjects) cone.scope.remembered_variables.insert(each.variable);
  }
  cone.house = std::make_shared<const House>(without_the_rest(house, parts, invariant));
  std::erase_if(cone.scope.variables, [&](VariableId id) {
    return house.variables[id].kind == config::Variable::Kind::constant ||
           house.variables[id].kind == config::Variable::Kind::list;
  });
  return cone;
}

}  // namespace lamplighter::verify
