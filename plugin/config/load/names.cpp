#include "config/load/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::Binding;

constexpr auto kTriggerMembers =
    std::to_array<std::string_view>({"kind",  "at",      "name", "entity",  "index",  "value",   "from",   "to",
                                     "by",    "actor",   "data", "due",     "topic",  "payload", "method", "path",
                                     "query", "headers", "body", "address", "viewer", "id",      "before", "after"});
constexpr auto kReportedMembers = std::to_array<std::string_view>({"data", "payload"});

constexpr auto kStateMembers = std::to_array<std::string_view>({"from", "to", "value"});
constexpr auto kSwitchMembers = std::to_array<std::string_view>({"state",
                                                                 "name",
                                                                 "area",
                                                                 "unit",
                                                                 "kind",
                                                                 "options",
                                                                 "min",
                                                                 "max",
                                                                 "step",
                                                                 "description",
                                                                 "available",
                                                                 "changed_at",
                                                                 "reported_at",
                                                                 "changed_by",
                                                                 "last_actor",
                                                                 "reachable",
                                                                 "raw",
                                                                 "id",
                                                                 "canonical_id",
                                                                 "controller_id",
                                                                 "capabilities",
                                                                 "attributes",
                                                                 "primary_attribute",
                                                                 "primary_value",
                                                                 "brightness",
                                                                 "hub_state"});

Binding slot(Slot::Kind kind, std::size_t index, std::string_view read_only = {}) {
  return {.kind = Binding::Kind::slot,
          .index = Slot{kind, static_cast<std::uint32_t>(index)}.pack(),
          .read_only = read_only};
}

std::string_view read_only_reason(Variable::Kind kind) {
  switch (kind) {
    case Variable::Kind::stored: return {};
    case Variable::Kind::constant: return "a parameter or constant";
    case Variable::Kind::derived: return "derived";
    case Variable::Kind::condition: return "a condition";
    default: return "a list of entities";
  }
}

}  // namespace

std::optional<Binding> Names::find_inner(std::string_view name) const {
  if (locals != nullptr) {
    const auto local = std::ranges::find(*locals, name);
    if (local != locals->end()) return slot(Slot::Kind::local, static_cast<std::size_t>(local - locals->begin()));
  }
  if (!item.empty() && name == item) return slot(Slot::Kind::item, 0, "the member that this is for");
  if (rule_variables != nullptr) {
    if (const auto found = rule_variables->find(name); found != rule_variables->end()) return found->second;
  }
  if (!has_trigger || name != "trigger") return std::nullopt;
  Binding trigger = slot(Slot::Kind::trigger, 0, "what fired the rule");
  trigger.members = kTriggerMembers;
  trigger.reported_members = kReportedMembers;
  trigger.state_members = kStateMembers;
  return trigger;
}

Binding bind_entity(const House& house, EntityId id) {
  const Entity& entity = house.entities[id];
  Binding binding{.kind = Binding::Kind::constant,
                  .constant = Value::entity(id),
                  .read_only = entity.is_virtual() ? "a switch" : "a device",
                  .assign_hint = "use the set action"};
  const auto is_listed = [](const expr::Member& detail) {
    return std::ranges::find(kSwitchMembers, detail.key.as_text()) != kSwitchMembers.end();
  };
  if (entity.is_virtual() && std::ranges::all_of(entity.details.members(), is_listed)) binding.members = kSwitchMembers;
  return binding;
}

Binding bind_variable(const House& house, VariableId id) {
  const Variable& variable = house.variables[id];
  Binding binding = slot(Slot::Kind::variable, id, read_only_reason(variable.kind));

  binding.is_bank = variable.kind == Variable::Kind::list && house.entity_ids.contains(variable.name + ".0");
  if (variable.is_entity_list()) binding.assign_hint = "use the set action";
  return binding;
}

Binding Names::bind(const Symbol& symbol) const {
  if (symbol.kind == Symbol::Kind::entity) return bind_entity(loader_->house, symbol.index);
  if (symbol.kind == Symbol::Kind::variable) return bind_variable(loader_->house, symbol.index);
  if (symbol.kind == Symbol::Kind::pack) return {.kind = Binding::Kind::prefix, .read_only = "a pack"};
  if (symbol.kind == Symbol::Kind::constant) {
    return {.kind = Binding::Kind::constant, .constant = symbol.constant, .read_only = "a parameter or constant"};
  }
  return slot(Slot::Kind::local, 0);
}

Binding Names::find(std::string_view name) const {
  if (std::optional<Binding> inner = find_inner(name)) return std::move(*inner);
  if (const Symbol* symbol = scope_->find(name)) return bind(*symbol);
  if (const EntityId id = device_with_id(*loader_, name, place); id != kNone) return bind_entity(loader_->house, id);
  // A member of a bank that came in as a parameter, or under another name.
  if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos) {
    const Symbol* bank = scope_->find(name.substr(0, dot));
    if (bank != nullptr && bank->kind == Symbol::Kind::variable) {
      const EntityId id =
          id_in(loader_->house.entity_ids, loader_->house.variables[bank->index].name + std::string{name.substr(dot)});
      if (id != kNone) return bind({Symbol::Kind::entity, id});
    }
  }
  if (name == "unknown")
    return {.kind = Binding::Kind::constant, .constant = Value::unknown(), .read_only = "a constant"};
  return {};
}

std::size_t length_of_id(const House& house, std::string_view source) {
  const AdapterId adapter = house.adapter_named(split_id(source).adapter);
  if (adapter == kNone || !house.adapters[adapter].has_devices) return 0;
  const auto end_of_word = [&](std::size_t at) {
    for (std::size_t next = at; next < source.size() && expr::continues_name(expr::next_character(source, next));)
      at = next;
    return at;
  };
  const std::size_t start = source.find('>') + 1;
  const std::size_t end = end_of_word(start);
  if (end == start) return 0;
  const bool goes_on = house.adapters[adapter].has_dotted_ids && source.substr(start, end - start) != kHealth &&
                       source.substr(end).starts_with('.');
  return goes_on ? end_of_word(end + 1) : end;
}

std::size_t Names::id_length(std::string_view source) const {
  // With a variable `hub`, `hub>5` is a comparison.
  return find(split_id(source).adapter).kind == Binding::Kind::none ? length_of_id(loader_->house, source) : 0;
}

std::optional<bool> Names::truth_of_word(std::string_view word) const {
  return word == "opening" || word == "closing" ? std::nullopt : parse_state_word(word);
}

std::string Names::hint_for(std::string_view name) const {
  const std::string start{name.substr(0, name.find('.'))};
  for (AdapterId id = 0; id < loader_->house.adapters.size(); ++id) {
    if (loader_->house.adapters[id].name == start)
      return fmt::format("after an adapter comes >, and then the id: write {}>ID", start);
    const AdapterSchema* schema = loader_->schemas[id];
    if (schema != nullptr && schema->profile_of && schema->profile_of(start + ".x") != nullptr)
      return fmt::format("an id starts with its adapter: write {}>{}.NAME", loader_->house.adapters[id].name, start);
  }
  return {};
}

std::optional<std::uint32_t> Names::find_function(std::string_view name) const {
  const ProgramId id = name.find('.') == std::string_view::npos
                           ? id_in(scope_->functions, name)
                           : id_in(loader_->house.function_ids, scope_->prefix + std::string{name});
  return id == kNone ? std::nullopt : std::optional{id};
}

void Names::suggest_names(expr::Suggestion& suggestion) const {
  if (loader_->diagnostics.is_full()) return;
  scope_->suggest(suggestion);
  if (!item.empty()) suggestion.consider(item);
  if (has_trigger) suggestion.consider("trigger");
  if (locals != nullptr) {
    for (const std::string& name : *locals) suggestion.consider(name);
  }
  if (rule_variables != nullptr) {
    for (const auto& [name, binding] : *rule_variables) suggestion.consider(name);
  }
}

void Names::suggest_functions(expr::Suggestion& suggestion) const {
  for (const auto& [name, id] : loader_->house.function_ids) {
    if (name.starts_with(scope_->prefix)) suggestion.consider(std::string_view{name}.substr(scope_->prefix.size()));
  }
}

std::string Names::qualify(expr::Query query, std::string_view name) const {
  const House& house = loader_->house;
  if (query == expr::Query::is_rule_set || query == expr::Query::is_rule_enabled) {
    std::string full = scope_->prefix + std::string{name};
    if (house.rule_ids.contains(full)) return full;
    expr::Suggestion suggestion{full};
    for (const auto& [known, id] : house.rule_ids) suggestion.consider(known);
    throw expr::Error{"unknown rule " + expr::in_quotes(name), 0, suggestion.hint()};
  }
  if (query == expr::Query::get_rule) return scope_->prefix + std::string{name};
  if (query == expr::Query::sun_time) {
    parse_time(name);
    if (!house.may_have_location())
      throw expr::Error{"sun times need the house's place", 0, "give home: a latitude and a longitude"};
  }
  const bool names_entity = query == expr::Query::get_entity || query == expr::Query::perform_action;
  const Symbol* symbol = names_entity ? scope_->find(name) : nullptr;
  return symbol != nullptr && symbol->kind == Symbol::Kind::entity ? house.entities[symbol->index].id
                                                                   : std::string{name};
}

}  // namespace lamplighter::config
