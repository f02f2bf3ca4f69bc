// Rules, routines and `keep`.

#include <fmt/core.h>

#include <algorithm>

#include "config/read/action_reader.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

struct Definition {
  Scope* scope = nullptr;
  Node::Entry entry;
  EntityId keeps = kNone;
};

bool check_rule_name(Loader& loader, const Node& key) {
  if (!key.text.empty() && key.text.size() <= 400 && key.text.find_first_of("/.:[\n") == std::string::npos) return true;
  loader.error(key.place, in_quotes(key.text) + " cannot name a rule or routine",
               "leave out / . : and [, and stay under 400 bytes");
  return false;
}

void declare_routine(Loader& loader, Scope& scope, const Node::Entry& entry) {
  if (const auto rule = scope.section("rules").find(entry.key->text); rule != scope.section("rules").end()) {
    loader.error(entry.key->place, in_quotes(entry.key->text) + " is both a routine and a rule",
                 "the rule is at " + loader.house.sources.cite(rule->second.key->place));
  }
  Routine routine{.name = scope.prefix + entry.key->text, .prefix = scope.prefix};
  const Node* parameters = entry.value->find("parameters");
  if (parameters != nullptr && parameters->is_map()) {
    for (const auto& [key, value] : parameters->sorted_entries()) {
      add_parameter(loader, *key, routine.locals);
      routine.defaults.resize(routine.locals.size(), Reader{loader, scope}.constant(value, Is::value));
    }
  } else if (parameters != nullptr) {
    for (const Node* name : parameters->one_or_many()) add_parameter(loader, *name, routine.locals);
    routine.defaults.resize(routine.locals.size());
  }
  scope.routines[entry.key->text] = static_cast<RoutineId>(loader.house.routines.size());
  routine.is_described = entry.value->find("description") != nullptr;
  loader.house.routines.push_back(std::move(routine));
  loader.linker.add_routine(combine(scope.hash, fingerprint(entry.value)));
}

void read_routine(Loader& loader, Scope& scope, const Node& node, RoutineId id) {
  Routine& routine = loader.house.routines[id];
  Reader reader{loader, scope};
  reader.names.locals = &routine.locals;
  reader.names.has_trigger = true;
  const auto first = static_cast<ProgramId>(loader.house.programs.size());
  routine.body = ActionReader{reader, nullptr, id, loader.linker.calls_of_routine(id)}.block(
      reader.fields(node, "routine")["then"], "then");
  for (ProgramId program = first; program < loader.house.programs.size(); ++program)
    loader.linker.usage_of(program).routine = id;
}

class RuleReader {
 public:
  RuleReader(Loader& loader, Scope& scope, RuleId id)
      : loader_{loader}, reader_{loader, scope}, rule_{loader.house.rules[id]} {
    reader_.rule = id;
  }

  void read(const Node& node) {
    const Fields fields = reader_.fields(node, "rule");
    rule_.description = reader_.text(fields["description"]);
    rule_.enabled = reader_.flag(fields, "enabled", true);
    rule_.is_private = reader_.flag(fields, "private", false);
    rule_.is_in_shadow |= reader_.flag(fields, "shadow", false);
    rule_.stops_on_failure = reader_.choice(fields, "on_failure", 0) == 1;
    if (const Node* original = fields["replaces"]) read_original(*original);
    for (const char* key : {"when", "on", "for_each"})
      rule_.memory_hash = combine(rule_.memory_hash, fingerprint(fields[key]));
    rule_.actions_hash = reader_.scope.hash;
    for (const char* key : {"then", "reset", "finally"})
      rule_.actions_hash = combine(rule_.actions_hash, fingerprint(fields[key]));
    read_roster(fields);
    read_variables(fields["variables"]);
    read_triggers(fields);
    rule_.when_hash = rule_.memory_hash;
    rule_.when_memories = rule_.memories;
    rule_.mode = reader_.choice(fields, "mode", rule_.serves_requests ? Rule::Mode::parallel : Rule::Mode::restart);

    rule_.max_runs = static_cast<std::uint32_t>(reader_.count(fields, "max_runs", 1, 1'000).value_or(0));
    if (rule_.mode != Rule::Mode::queue && rule_.mode != Rule::Mode::parallel)
      fields.forbid({"max_runs"}, "needs the mode `queue` or `parallel`");

    reader_.names.has_trigger = true;
    reader_.names.locals = &rule_.locals;
    ActionReader actions{reader_, &rule_, kNone, loader_.linker.calls_of_rule(reader_.rule)};
    if (fields["let"] != nullptr) rule_.let = actions.rule_let(fields);
    if (const Node* constraint = fields.given("if")) {
      rule_.constraint = std::make_shared<const Condition>(ConditionReader{reader_, &rule_}.test(*constraint));
    }
    rule_.then = actions.block(fields["then"], "then");
    rule_.reset = actions.block(fields["reset"], "reset");
    rule_.finally = actions.block(fields["finally"], "finally");
    const bool may_be_busy = rule_.mode == Rule::Mode::queue || rule_.mode == Rule::Mode::ignore;
    if (!may_be_busy || rule_.serves_requests) return;
    loader_.late_checks.emplace_back(
        [&loader = loader_, id = reader_.rule, place = fields.place_of("mode")](bool /*with_lists*/) {
          if (loader.linker.calls_of_rule(id).refuses || loader.linker.calls_of_rule(id).refuses_in_script)
            loader.error(place, "in this mode a write would pass unchecked while a run waits",
                         "refuse it in a rule of its own");
          return true;
        });
  }

  void read_keep(const Node& node) {
    const Entity entity = loader_.house.entities[rule_.keeps];
    rule_.memory_hash = combine(rule_.memory_hash, fingerprint(&node));
    ConditionReader tests{reader_, rule_.memories};
    reader_.purity = Purity::watched;
    for (const Node* item : node.one_or_many()) {
      const Fields fields = reader_.fields(*item, "keep line");
      KeepLine line{
          .place = item->place, .manual = reader_.typed(fields, "manual"), .reason = reader_.text(fields["reason"])};
      if (fields["manual"] != nullptr) fields.forbid({"when", "state"}, "cannot stand with \"manual\"");
      if (const Node* when = fields.given("when")) line.when = tests.test(*when);
      if (const Node* state = fields["state"]) {
        line.state = reader_.literal(*state, entity.domain->wants_text() && !state->is_map());
        if (line.state.is_constant()) {
          loader_.attempt(state->place, [&] { to_setting(*entity.domain, entity.is_virtual(), line.state.value); });
        }
      }
      const auto hides = [&](const KeepLine& above) {
        return above.manual.is_given() ? line.manual.is_given() : !above.when;
      };
      if (std::ranges::any_of(rule_.lines, hides))
        loader_.error(item->place, "this line can never win, because of one above it");
      rule_.lines.push_back(std::move(line));
    }
  }

 private:
  void read_original(const Node& node) {
    House& house = loader_.house;
    const std::size_t errors = loader_.diagnostics.error_count();
    const Value given = reader_.entities(node).value;
    const Entity* entity = given.is_entity() ? &house.entities[given.as_entity()] : nullptr;
    if (entity == nullptr || entity->is_virtual() || !house.adapters[entity->adapter].assists ||
        !entity->native_id().starts_with("automation.")) {
      if (loader_.diagnostics.error_count() == errors)
        loader_.error(node.place, "this is no automation of Home Assistant",
                      "write it like hass>automation.hall_light");
      return;
    }
    rule_.original = given.as_entity();
    if (const auto [other, added] = house.replacements.try_emplace(rule_.original, reader_.rule); !added)
      loader_.error(node.place, fmt::format("the rule {} replaces this already", house.rules[other->second].name));
    house.adapters[entity->adapter].originals.emplace_back(entity->native_id());
  }

  void read_roster(const Fields& fields) {
    const Node* members = fields["for_each"];
    if (members == nullptr) {
      fields.forbid({"as"}, "needs a for_each");
      return;
    }
    rule_.for_each = loader_.add_variable({.name = rule_.name,
                                           .place = members->place,
                                           .kind = Variable::Kind::for_each,
                                           .persist = rule_.persist,
                                           .hash = fingerprint(members),
                                           .rule = reader_.rule});
    Reader for_each{loader_, reader_.scope, Purity::watched};
    for_each.variable = rule_.for_each;
    loader_.house.variables[rule_.for_each].source = for_each.expression_or_list(*members);
    const Node* name = fields["as"];
    reader_.names.item =
        name != nullptr && loader_.symbols.check_name(*name) ? expr::normalise_name(name->text) : "item";
  }

  void read_variables(const Node* node) {
    std::vector<std::pair<const Node*, std::string>> derived;
    for (const auto& [key, value] : entries_of(node, loader_.diagnostics)) {
      if (!loader_.symbols.check_name(*key)) continue;
      const Fields fields = reader_.fields(*value, "rule variable");
      if (fields.one_of({"initial", "expr"}) == "expr") {
        variables_[key->text] = {
            .kind = expr::Binding::Kind::computed, .index = loader_.linker.reserve_program(), .read_only = "derived"};
        derived.emplace_back(fields.given("expr"), key->text);
        continue;
      }
      const Slot slot{Slot::Kind::rule_variable, static_cast<std::uint32_t>(rule_.variables.size())};
      variables_[key->text] = {.kind = expr::Binding::Kind::slot, .index = slot.pack()};
      auto [type, initial] = read_initial(reader_, fields);
      rule_.variables.push_back({key->text, type, std::move(initial)});
    }
    reader_.names.rule_variables = &variables_;
    Reader reader = reader_;
    reader.names.has_trigger = true;
    for (const auto& [source, name] : derived)
      loader_.linker.usage_of(reader.expression(*source, {}, variables_[name].index)).computes = name;
  }

  void read_triggers(const Fields& fields) {
    ConditionReader tests{reader_, rule_.memories};
    const std::string_view trigger = fields.one_of({"when", "on"});
    if (trigger == "when") {
      rule_.when = std::make_shared<const Condition>(tests.test(*fields.given("when")));
      return;
    }
    if (fields["on"] == nullptr || fields["on"]->one_or_many().empty()) {
      if (!fields.is_faulty()) loader_.error(rule_.place, R"(this rule needs "when" or "on")");
      return;
    }
    fields.forbid({"reset"}, "runs when a state falls, and an event has no fall");
    for (const Node* item : fields["on"]->one_or_many()) {
      const Event& event = rule_.on.emplace_back(tests.event(*item));
      if (event.kind == Event::Kind::request) add_route(event);
    }
  }

  void add_route(const Event& event) {
    House& house = loader_.house;
    if (rule_.for_each != kNone) loader_.error(event.place, "a rule with for_each cannot serve requests");
    rule_.serves_requests = true;
    const auto [first, last] = house.routes.equal_range(event.name);
    if (std::none_of(first, last, [&](const auto& route) { return route.second == reader_.rule; })) {
      house.routes.emplace(event.name, reader_.rule);
    }
  }

  Loader& loader_;
  Reader reader_;
  Rule& rule_;
  ByName<expr::Binding> variables_;
};

void find_definitions(Loader& loader, Scope& scope, ByName<Definition>& definitions) {
  for (const auto& [name, entry] : scope.section("rules")) {
    if (check_rule_name(loader, *entry.key)) definitions[scope.prefix + name] = {&scope, entry};
  }
  for (const auto& [name, entry] : scope.section("keep")) {
    for (const Value& entity : loader.lists.entities(scope, *entry.key)) {
      const std::string& kept = loader.house.entities[entity.as_entity()].name;
      const auto [other, added] =
          definitions.try_emplace("keep:" + kept, Definition{&scope, entry, entity.as_entity()});
      if (!added) {
        loader.error(entry.key->place, in_quotes(kept) + " is kept twice",
                     "the other is at " + loader.house.sources.cite(other->second.entry.key->place));
      }
    }
  }
  for (const auto& [name, entry] : scope.section("routines")) {
    if (!check_rule_name(loader, *entry.key)) continue;
    declare_routine(loader, scope, entry);
    if (const auto starter = starter_for(loader, loader.house.routines.back(), *entry.key))
      definitions.try_emplace(scope.prefix + starter->key->text, Definition{&scope, *starter});
  }
}

}  // namespace

void read_rules(Loader& loader) {
  House& house = loader.house;
  ByName<Definition> definitions;
  for (Scope& scope : loader.symbols.scopes()) find_definitions(loader, scope, definitions);
  house.rules.reserve(definitions.size());
  for (const auto& [name, definition] : definitions) {
    const auto id = static_cast<RuleId>(house.rules.size());
    const Scope& scope = *definition.scope;
    house.rules.push_back({.name = name,
                           .prefix = scope.prefix,
                           .place = definition.entry.key->place,
                           .persist = scope.keeps_journal,
                           .is_in_shadow = is_in_shadow(loader, scope, definition.entry.key->place),
                           .keeps = definition.keeps,
                           .memory_hash = scope.hash});
    loader.linker.add_rule(combine(scope.hash, fingerprint(definition.entry.value)));
    if (definition.keeps == kNone) {
      house.rule_ids[name] = id;
    } else {
      house.entities[definition.keeps].keep = id;
    }
  }
  for (Scope& scope : loader.symbols.scopes()) {
    for (const auto& [name, id] : scope.routines)
      read_routine(loader, scope, *scope.section("routines").at(name).value, id);
  }
  RuleId id = 0;
  for (const auto& [name, definition] : definitions) {
    RuleReader reader{loader, *definition.scope, id++};
    if (definition.keeps == kNone) {
      reader.read(*definition.entry.value);
    } else {
      reader.read_keep(*definition.entry.value);
    }
  }
}

}  // namespace lamplighter::config
