// Variables, constants, named conditions, functions and feeds.

#include <algorithm>

#include "config/read/condition_reader.hpp"
#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

/// The key that says what a variable is: `initial`, `expr` or a statistic's. Empty if there is none.
std::string_view defining_key(const Fields& fields) {
  std::vector<std::string_view> keys{"initial", "expr"};
  keys.insert(keys.end(), Statistic::kKeys.begin(), Statistic::kKeys.end());
  return fields.one_of(keys);
}

std::shared_ptr<const Statistic> read_statistic(Reader& reader, const Fields& fields, std::string_view key) {
  const auto* found = std::ranges::find(Statistic::kKeys, key);
  if (found == Statistic::kKeys.end()) {
    fields.forbid({"over", "since", "per"}, "is for a value over time, such as a `mean`");
    return nullptr;
  }
  Loader& loader = reader.loader;
  Statistic statistic{static_cast<Statistic::Kind>(found - Statistic::kKeys.begin())};
  if (fields.one_of({"over", "since"}).empty() && !fields.is_faulty())
    loader.error(fields.place_of(key), "this needs a window", "give `over: 1h`, or `since: 00:00`");
  if (!statistic.has_time_unit()) fields.forbid({"per"}, "is for `rate`, `integral` and `time_in`");
  for (const auto& [name, length] : {std::pair{"over", &statistic.over}, {"per", &statistic.per}}) {
    const Value given = reader.constant(fields, name);
    if (given.is_number()) *length = expr::to_integer(given.as_number());
    if (given.is_number() && *length < expr::kSecond) loader.error(fields[name]->place, "this is at least 1s");
  }
  if (const Value since = reader.constant(fields, "since"); since.is_string())
    statistic.since = parse_time(since.as_text());
  if (statistic.since.sun && !loader.house.may_have_location())
    loader.error(fields["since"]->place, "sun times need the house's place", "give home: a latitude and a longitude");
  return std::make_shared<const Statistic>(statistic);
}

void declare_variable(Reader& reader, const Node::Entry& entry) {
  Loader& loader = reader.loader;
  const Fields fields = reader.fields(*entry.value, "variable");
  const std::string_view key = defining_key(fields);
  Variable variable{.name = reader.scope.prefix + entry.key->text,
                    .description = reader.text(fields["description"]),
                    .place = entry.key->place,
                    .kind = !key.empty() && key != "initial" ? Variable::Kind::derived : Variable::Kind::stored,
                    .persist = reader.flag(fields, "persist", true),
                    .is_private = reader.flag(fields, "private", false),
                    .hash = combine(reader.scope.hash, fingerprint(fields["expr"]))};
  variable.is_read_only = reader.flag(fields, "read_only", false);
  variable.statistic = read_statistic(reader, fields, key);
  // What it has gathered is still good for a window of another length.
  if (variable.statistic)
    variable.hash = combine(combine(combine(reader.scope.hash, fingerprint(key)), fingerprint(fields[key])),
                            fingerprint(fields["since"]));
  if (variable.is_computed() && !reader.scope.keeps_journal) variable.persist = false;
  std::tie(variable.type, variable.initial) = read_initial(reader, fields);
  if (const std::string alias = expr::normalise_name(reader.text(fields["offer_as"])); !alias.empty()) {
    if (loader.symbols.check_name({.place = fields["offer_as"]->place, .text = alias})) variable.alias = alias;
  }
  if (const Node* holds = fields["holds"])
    loader.house.declarations.holds[static_cast<VariableId>(loader.house.variables.size())] =
        loader.scripts.type_of(reader.scope, *holds);
  if (fields["private"] != nullptr && !variable.is_private)
    loader.linker.make_public(static_cast<VariableId>(loader.house.variables.size()));
  loader.symbols.declare(reader.scope, *entry.key, {Symbol::Kind::variable, loader.add_variable(std::move(variable))});
}

void read_function(Reader& reader, const Node& node, ProgramId id) {
  const Fields fields = reader.fields(node, "function");
  std::vector<std::string> parameters;
  if (const Node* given = fields["parameters"]) {
    for (const Node* parameter : given->one_or_many()) add_parameter(reader.loader, *parameter, parameters);
  }
  if (const Node* body = fields["expr"]) reader.expression(*body, parameters, id);
}

}  // namespace

std::pair<VariableType, Value> read_initial(Reader& reader, const Fields& fields) {
  const VariableType type = reader.choice(fields, "type", VariableType::any);
  Value initial = reader.constant(fields["initial"], type == VariableType::text ? Is::text : Is::value);
  if (!initial.is_null())
    reader.loader.attempt(fields["initial"]->place, [&] { initial = to_variable(type, initial); });
  return {type, std::move(initial)};
}

void add_parameter(Loader& loader, const Node& name, std::vector<std::string>& parameters) {
  if (!loader.symbols.check_name(name)) return;
  const std::string normal = expr::normalise_name(name.text);
  if (std::ranges::find(parameters, normal) != parameters.end()) {
    loader.error(name.place, "the parameter " + expr::in_quotes(normal) + " is given twice");
  }
  parameters.push_back(normal);
}

void declare_variables(Loader& loader, Scope& scope) {
  Reader reader{loader, scope};
  for (const auto& [name, entry] : scope.section("variables")) {
    if (loader.symbols.check_name(*entry.key)) declare_variable(reader, entry);
  }
  for (const auto& [name, entry] : scope.section("conditions")) {
    if (!loader.symbols.check_name(*entry.key)) continue;
    const VariableId id = loader.add_variable({.name = scope.prefix + name,
                                               .place = entry.key->place,
                                               .kind = Variable::Kind::condition,
                                               .persist = scope.keeps_journal,
                                               .hash = combine(scope.hash, fingerprint(entry.value))});
    loader.symbols.declare(scope, *entry.key, {Symbol::Kind::variable, id});
  }
}

void declare_constants(Loader& loader, Scope& scope) {
  // All are read before any is declared, so that none can depend on the order of their names.
  std::vector<std::pair<const Node*, Value>> constants;
  for (const auto& [name, entry] : scope.section("constants")) {
    if (loader.symbols.check_name(*entry.key))
      constants.emplace_back(entry.key, Reader{loader, scope}.constant(entry.value, Is::value));
  }
  for (const auto& [key, value] : constants) {
    // A plain one is folded into expressions, and is a variable only for those that come after loading.
    if (!value.is_container())
      loader.add_variable({.name = scope.prefix + key->text, .kind = Variable::Kind::constant, .initial = value});
    loader.symbols.declare(scope, *key, constant_symbol(loader, scope.prefix + key->text, value));
  }
}

Symbol constant_symbol(Loader& loader, const std::string& name, const Value& value) {
  if (!value.is_container()) return {.kind = Symbol::Kind::constant, .constant = value};
  return {Symbol::Kind::variable,
          loader.add_variable({.name = name, .kind = Variable::Kind::constant, .initial = value})};
}

void declare_functions(Loader& loader, Scope& scope) {
  for (const auto& [name, entry] : scope.section("functions")) {
    if (loader.symbols.check_name(*entry.key))
      scope.functions[name] = loader.house.function_ids[scope.prefix + name] = loader.linker.reserve_program();
  }
  for (const auto& [name, entry] : scope.section("feeds")) {
    if (!loader.symbols.check_name(*entry.key)) continue;
    if (scope.functions.contains(name)) {
      loader.error(entry.key->place, expr::in_quotes(name) + " is both a feed and a function");
      continue;
    }
    scope.functions[name] = loader.house.function_ids[scope.prefix + name] = loader.linker.reserve_program();
  }
  loader.scripts.declare(scope);
}

void read_variables(Loader& loader, Scope& scope) {
  for (const auto& [name, id] : scope.functions) {
    const auto function = scope.section("functions").find(name);
    if (function != scope.section("functions").end()) {
      Reader reader{loader, scope, Purity::script};
      read_function(reader, *function->second.value, id);
    } else if (scope.section("feeds").contains(name)) {
      if (scope.instance != kNone) loader.house.packs[scope.instance].feeds[name] = id;
      Reader reader{loader, scope, Purity::watched};
      if (const Node* body = reader.fields(*scope.section("feeds").at(name).value, "feed")["expr"])
        reader.expression(*body, std::vector<std::string>{"viewer"}, id);
    }
  }
  for (const char* section : {"variables", "conditions"}) {
    for (const auto& [name, entry] : scope.section(section)) {
      const Symbol* symbol = scope.find(name);
      if (symbol == nullptr || symbol->place != entry.key->place) continue;
      Reader reader{loader, scope, Purity::watched};
      reader.variable = symbol->index;
      Variable& variable = loader.house.variables[symbol->index];
      if (variable.kind == Variable::Kind::derived) {
        const std::string_view key =
            variable.statistic ? Statistic::kKeys[static_cast<std::size_t>(variable.statistic->kind)] : "expr";
        variable.source = {.kind = Field::Kind::expression, .program = reader.expression(*entry.value->find(key))};
      } else if (variable.kind == Variable::Kind::condition) {
        variable.test =
            std::make_shared<const Condition>(ConditionReader{reader, variable.memories}.test(*entry.value));
      }
    }
  }
}

}  // namespace lamplighter::config
