#include "config/analysis/source_hashes.hpp"

#include <algorithm>

#include "expr/json.hpp"
#include "model/footprint.hpp"
#include "model/hash.hpp"

namespace lamplighter::config {
namespace {

std::uint64_t hash_of_constants(const expr::Program& program) {
  std::uint64_t hash = 0;
  for (const Value& each : program.constants) {
    if (!each.is_entity()) hash = combine(hash, fingerprint(expr::to_json(each)));
  }
  return hash;
}

/// A sum, since the order of things follows their names.
std::uint64_t hash_of_sources(const House& house, ProgramId program) {
  const Footprint own = footprint_of_program(house, program);
  std::set<Thing> sources = own.reads;
  std::set<ProgramId> programs = own.programs;
  for (const Thing& thing : own.reads) {
    if (thing.kind == Thing::Kind::variable) sources.merge(sources_of(house, thing.index));
  }
  std::uint64_t sum = 0;
  for (const Thing& thing : sources) {
    if (thing.kind == Thing::Kind::entity)
      sum += fingerprint(house.entities[thing.index].id + expr::to_json(house.entities[thing.index].settings));
    if (thing.kind != Thing::Kind::variable || house.variables[thing.index].is_entity_list()) continue;
    sum += combine(house.variables[thing.index].hash, fingerprint(expr::to_json(house.variables[thing.index].initial)));
    programs.merge(footprint_of_variable(house, thing.index).programs);
  }
  for (const ProgramId each : programs) sum += hash_of_constants(house.programs[each]);
  return sum;
}

std::uint64_t hash_of_tests(const House& house, const Footprint& footprint) {
  std::uint64_t sum = 0;
  for (const Event* event : footprint.events) {
    if (event->kind == Event::Kind::becomes) sum += hash_of_sources(house, event->options().test);
  }
  return sum;
}

}  // namespace

void link_source_hashes(House& house) {
  for (RuleId id = 0; id < house.rules.size(); ++id) {
    const std::uint64_t sum = house.rules[id].memories > 0 ? hash_of_tests(house, footprint_of_rule(house, id)) : 0;
    house.rules[id].memory_hash += sum;
    house.rules[id].when_hash += sum;
  }
  std::vector<std::uint64_t> sums(house.variables.size());
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    const Variable& variable = house.variables[id];
    if (variable.statistic) sums[id] = hash_of_sources(house, variable.source.program);
    if (variable.memories > 0) sums[id] = hash_of_tests(house, footprint_of_variable(house, id));
  }
  for (VariableId id = 0; id < house.variables.size(); ++id) house.variables[id].hash += sums[id];
}

}  // namespace lamplighter::config
