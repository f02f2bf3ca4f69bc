// Invariants. Each is a condition of its own, which the engine watches.

#include <fmt/core.h>

#include "config/read/condition_reader.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"

namespace lamplighter::config {
namespace {

/// `{test: NEVER, unknown: false, for: FOR}`: what is unknown breaks nothing.
const Node* test_for(Loader& loader, const Fields& fields) {
  const Place place = fields.place_of("never");
  const auto text = [&](const char* words) {
    return loader.yaml.keep({.kind = Node::Kind::scalar, .place = place, .text = words});
  };
  Node test{.kind = Node::Kind::map,
            .place = place,
            .entries = {{text("test"), fields["never"]}, {text("unknown"), text("false")}}};
  if (fields["for"] != nullptr) test.entries.push_back({text("for"), fields["for"]});
  return loader.yaml.keep(std::move(test));
}

void add_input(Reader& reader, const Node& name, const Value& values, Invariant& invariant) {
  const House& house = reader.loader.house;
  const Symbol* symbol = reader.symbol_named(name);
  const Variable* variable =
      symbol != nullptr && symbol->kind == Symbol::Kind::variable ? &house.variables[symbol->index] : nullptr;
  if (symbol != nullptr && symbol->kind == Symbol::Kind::entity) {
    invariant.inputs[house.entities[symbol->index].name] = values;
  } else if (variable != nullptr && variable->kind == Variable::Kind::stored) {
    invariant.inputs[variable->name] = values;
  } else if (variable != nullptr && variable->kind == Variable::Kind::list) {
    for (const Value& member : variable->initial.items())
      invariant.inputs[house.entities[member.as_entity()].name] = values;
  } else if (symbol != nullptr && symbol->kind != Symbol::Kind::broken) {
    reader.loader.error(name.place, expr::in_quotes(name.text) + " cannot be an input",
                        "name a device, a switch or a stored variable");
  } else {
    reader.unknown_name(name, "a device, a switch or a stored variable");
  }
}

void read_invariant(Loader& loader, Scope& scope, const Node::Entry& entry) {
  Reader reader{loader, scope, Purity::watched};
  const Fields fields = reader.fields(*entry.value, "invariant");
  if (fields["never"] == nullptr) return;
  const Node* test = test_for(loader, fields);
  Invariant invariant{.name = scope.prefix + entry.key->text, .place = entry.key->place};
  invariant.text = fields["never"]->is_scalar()       ? std::string{expr::trim(fields["never"]->text)}
                   : fields["description"] != nullptr ? fields["description"]->text
                                                      : "its test holds";
  if (fields["for"] != nullptr) invariant.text += ", for " + fields["for"]->text;
  reader.variable = invariant.condition = loader.add_variable({.name = "invariant:" + invariant.name,
                                                               .description = "Whether the invariant is broken.",
                                                               .place = invariant.place,
                                                               .kind = Variable::Kind::condition,
                                                               .hash = combine(scope.hash, fingerprint(test))});
  Variable& condition = loader.house.variables[invariant.condition];
  condition.test = std::make_shared<const Condition>(ConditionReader{reader, condition.memories}.test(*test));
  if (const Node* inputs = fields.given("inputs")) {
    invariant.lists_inputs = true;
    for (const auto& [name, values] : inputs->entries) {
      const Value given = reader.constant(values, Is::value);
      add_input(reader, *name, given.is_array() || given.is_null() ? given : expr::freeze(Value::array({given})),
                invariant);
    }
    for (const Node* name : inputs->is_map() ? std::vector<const Node*>{} : inputs->one_or_many())
      add_input(reader, *name, {}, invariant);
  }
  Invariant given;
  for (const auto& [name, value] : entries_of(fields["given"], loader.diagnostics))
    add_input(reader, *name, reader.constant(value, Is::value), given);
  invariant.given = std::move(given.inputs);
  loader.house.invariants.push_back(std::move(invariant));
}

}  // namespace

void read_invariants(Loader& loader, Scope& scope) {
  for (const auto& [name, entry] : scope.section("invariants")) {
    if (loader.symbols.check_name(*entry.key)) read_invariant(loader, scope, entry);
  }
}

void link_invariants(House& house) {
  for (Invariant& invariant : house.invariants) {
    for (const Thing& thing : sources_of(house, invariant.condition)) {
      if (thing.kind == Thing::Kind::entity) invariant.entities.push_back(thing.index);
    }
  }
}

}  // namespace lamplighter::config
