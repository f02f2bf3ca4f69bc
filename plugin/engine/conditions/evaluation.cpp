#include "engine/conditions/evaluation.hpp"

#include <algorithm>
#include <cmath>

#include "engine/devices/entity_actions.hpp"
#include "engine/state/members.hpp"
#include "engine/state/words.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/time/schedule.hpp"
#include "model/time/sun.hpp"

namespace lamplighter::engine {
namespace {

using config::Slot;
using expr::Error;
using expr::Query;

/// Whether a filter of `matchEntities`, which is absent, text or a list, lets any of `values` pass.
bool passes(const Value& filter, const Value& values) {
  if (filter.is_null()) return true;
  const auto as_list = [](const Value& value) { return value.is_array() ? value.items() : expr::Items{value}; };
  const expr::Items wanted = as_list(filter);
  const expr::Items given = as_list(values);
  return std::ranges::find_first_of(wanted, given, [](const Value& a, const Value& b) { return same_data(a, b); }) !=
         wanted.end();
}

}  // namespace

Value members_of_value(const Value& value) {
  if (value.is_array()) return value;
  if (value.is_unknown()) throw Error{"what to go through is unknown"};
  expr::Items items;
  for (const auto& [key, member] : value.members()) items.push_back(Value::object({{"key", key}, {"value", member}}));
  if (!value.is_null() && !value.is_object()) items.push_back(value);
  return expr::freeze(Value::array(std::move(items)));
}

Evaluation::Evaluation(const Evaluator& evaluator, InstanceId id)
    : in{evaluator}, instance{id}, item{in.instances[id].item}, prefix{in.instances.rule_of(id).prefix} {}

Value Evaluation::run(config::ProgramId program) {
  const expr::Program& code = in.house.programs[program];
  const std::int64_t most = in.step.limits().instructions;
  if (instance == kNone) return in.machine.run(code, *this, {}, most);
  // A rule's expressions share one budget in a step, or a loop of actions could multiply it.
  std::int64_t& spent = in.step.budget_of(in.instances[instance].rule).instructions;
  try {
    Value result = in.machine.run(code, *this, {}, most - spent);
    spent = most - in.machine.instructions_left();
    return result;
  } catch (const Error&) {
    spent = most - in.machine.instructions_left();
    throw;
  }
}

bool Evaluation::is_due(Millis deadline) {
  const bool is_reached = in.startup.has_reached(deadline);
  if (is_reached && deadline <= in.step.turn().due) return true;
  if (is_reached || deadline > in.clock.now()) wake = std::min(wake, deadline);
  return false;
}

Value Evaluation::field(const config::Field& field) {
  if (field.is_constant()) return field.value;
  if (field.kind == config::Field::Kind::expression) return run(field.program);
  return fill_in(
      field, [this](config::ProgramId program) { return run(program); },
      [this](const Value& value) { return settled(value); });
}

Value Evaluation::settled(const Value& value) {
  if (!value.is_container()) return expr::settle(value, *this);
  return expr::replace_entities(value, [this](EntityId entity) { return state_of(entity); });
}

Value Evaluation::typed(const config::Field& field, config::Is type) {
  return field.is_constant() ? field.value : config::to_key_type(type, {}, data(field));
}

Millis Evaluation::duration(const config::Field& field) {
  return config::duration_of(field, field.is_constant() ? field.value : data(field));
}

EntityId Evaluation::entity_from(const Value& value) {
  if (value.is_entity()) return value.as_entity();
  const Value& name = value.is_object() ? value["canonical_id"] : value;
  if (!name.is_string()) return kNone;
  EntityId found = in.entities.find(std::string{prefix} + std::string{name.as_text()});
  if (found == kNone) found = in.entities.find(std::string{name.as_text()});
  if (found == kNone && watcher.index != kNone) watch(kEntityListCell);
  return found;
}

void Evaluation::collect_entities(const Value& value, std::vector<EntityId>& out) {
  for (const Value& member : value.items()) collect_entities(member, out);
  if (value.is_array() || value.is_null()) return;
  if (const EntityId entity = entity_from(value); entity != kNone) {
    out.push_back(entity);
    return;
  }
  const VariableId list =
      value.is_string() ? id_in(in.house.variable_ids, std::string{prefix} + std::string{value.as_text()}) : kNone;
  if (list == kNone || !in.house.variables[list].is_entity_list())
    throw Error{expr::describe(value) + " is not an entity"};
  collect_entities(read(Slot{Slot::Kind::variable, list}.pack()), out);
}

std::vector<EntityId> Evaluation::entities(const config::Field& field) {
  std::vector<EntityId> out;
  collect_entities(this->field(field), out);
  return out;
}

Value Evaluation::read(std::uint32_t slot) {
  const auto [kind, index] = Slot::unpack(slot);
  switch (kind) {
    case Slot::Kind::variable:
      watch({Cell::Kind::variable, index});
      stale |= in.startup.is_stale(index);
      if (evidence != nullptr) evidence->read({Cell::Kind::variable, index});
      return in.variables[index].facts.current();
    case Slot::Kind::rule_variable: return in.instances[instance].variables[index];
    case Slot::Kind::local: return locals != nullptr ? (*locals)[index] : Value{};
    case Slot::Kind::trigger: return trigger.is_null() ? expr::freeze(Value::object()) : trigger;
    case Slot::Kind::item: break;
  }
  return item;
}

void Evaluation::note_read(EntityId entity, Cell::Kind kind) {
  if (entity != unwatched) watch({kind, entity});
  stale |= in.startup.is_starting() && in.startup.is_unheard(entity) && in.startup.awaits(in.entities[entity].adapter);
}

Value Evaluation::state_of(EntityId entity) {
  note_read(entity);
  if (evidence != nullptr) evidence->read({Cell::Kind::entity, entity});
  return in.entities.facts(entity).current();
}

Value Evaluation::verdict_of(EntityId entity) {
  Value state = state_of(entity);
  if (!state.is_string() || in.entities.spec(entity).is_virtual() || in.entities.is_button(entity)) return state;
  if (const std::optional<bool> word = config::parse_state_word(state.as_text())) return *word;
  // These are on in any mode but off.
  if (in.entities.is_of_class(entity, "climate") || in.entities.is_of_class(entity, "water_heater")) return true;
  if (state.as_text().empty()) return false;
  const std::string& name = in.entities.name_of(entity);
  if (raises_alerts && !in.alerts.has("truth " + name)) {
    in.alerts.warn("truth " + name, fmt::format("{} is {}, which is neither on nor off, so a test of it is unknown; "
                                                "compare it with a word",
                                                name, expr::describe(state)));
  }
  return Value::unknown();
}

Value Evaluation::is_in_state(EntityId entity, std::string_view word) {
  const Value state = state_of(entity);
  const Facts& facts = in.entities.facts(entity);
  // A hypothesis has put another state in its place, of which the hub has no word yet.
  const bool is_supposed = !same_data(state, facts.current());
  return engine::is_in_state(is_supposed ? Facts{.value = state, .available = !state.is_unknown()} : facts,
                             class_of(in.entities, entity), word);
}

Value Evaluation::is_during(const Value& periods) {
  if (!in.clock.is_set()) return Value::unknown();
  bool is_inside = false;
  for (const Value& period : periods.items()) {
    const Millis start = in.clock.elapsed_at(expr::to_integer(period.items()[0].as_number()));
    const Millis end = in.clock.elapsed_at(expr::to_integer(period.items()[1].as_number()));
    is_inside |= start <= in.clock.now() && in.clock.now() < end;
    wake_at(start);
    wake_at(end);
  }
  return is_inside;
}

Value Evaluation::member_of(EntityId entity, std::string_view name) {
  if (name == "state" || name == "primary_value") return state_of(entity);
  note_read(entity, name == "reported_at" ? Cell::Kind::entity_events : Cell::Kind::entity);
  if (evidence != nullptr) evidence->read({Cell::Kind::entity, entity}, name);
  return entity_member(in.entities, entity, name);
}

Millis Evaluation::now() {
  if (!may_read_clock)
    throw Error{"this reads the clock, and nothing would wake it as time passes", 0, "use `between`, or alarm()"};
  return in.clock.wall();
}

bool Evaluation::is_rule_set(RuleId id) {
  watch({Cell::Kind::rule, id});
  return in.instances.is_rule_set(id);
}

Value Evaluation::ask_about_rule(Query query, const Value& name) {
  const std::string text = expr::to_text(name);
  RuleId id = id_in(in.house.rule_ids, std::string{prefix} + text);
  if (id == kNone) id = id_in(in.house.rule_ids, text);
  if (id == kNone) return {};
  const bool set = is_rule_set(id);
  const bool enabled = in.instances.is_enabled(id);
  if (query != Query::get_rule) return query == Query::is_rule_set ? set : enabled;
  const std::string& full = in.house.rules[id].name;
  return expr::freeze(
      Value::object({{"id", full}, {"name", full}, {"enabled", enabled}, {"state", enabled ? Value{set} : Value{}}}));
}

Value Evaluation::match_entities(const Value& filter) {
  if (!filter.is_object() && !filter.is_null())
    throw Error{"matchEntities() needs an object, like {capability: \"dimming\"}"};
  watch(kEntityListCell);
  stale |= in.startup.is_starting();
  std::vector<EntityId> candidates;
  collect_entities(filter["group"], candidates);
  for (EntityId id = 0; filter["group"].is_null() && id < in.entities.size(); ++id) candidates.push_back(id);
  std::set<std::string_view> ids;
  for (const EntityId id : candidates) {
    if (in.entities[id].exists && passes(filter["controller"], entity_member(in.entities, id, "controller_id")) &&
        (filter["capability"].is_null() ||
         passes(filter["capability"], entity_member(in.entities, id, "capabilities")))) {
      ids.insert(in.entities[id].id);
    }
  }
  return expr::freeze(Value::array(expr::Items{ids.begin(), ids.end()}));
}

Value Evaluation::sun_time_of(std::span<const Value> arguments) {
  const config::TimeOfDay time = config::parse_time(expr::to_text(arguments[0]));
  // A hub has yet to say where the house is.
  if (time.sun && !in.house.location && in.house.may_have_location()) return Value::unknown();
  if (!time.sun || !in.house.location)
    throw Error{"sunTime() needs a sun event, and the house's latitude and longitude"};
  const double moment = arguments[1].is_null() ? static_cast<double>(now()) : expr::to_number(arguments[1]);
  if (!(std::abs(moment) < 1e14)) return {};
  const config::SunTime sun =
      config::sun_time(*time.sun, zone().day_at(expr::to_integer(moment)), *in.house.location, zone());
  return sun.happens ? Value{sun.at + time.offset} : Value{};
}

std::size_t Evaluation::price_of(Query query, std::span<const Value> arguments) {
  switch (query) {
    case Query::match_entities: return in.entities.size() * (60 + (expr::weight_of(arguments[0]) / 8));
    case Query::sun_time: return 1'000;
    default: return 100;
  }
}

Value Evaluation::answer(Query query, std::span<const Value> arguments) {
  switch (query) {
    case Query::match_entities: return match_entities(arguments[0]);
    case Query::sun_time: return sun_time_of(arguments);
    case Query::during: return is_during(arguments[0]);
    case Query::refuse: throw Refused{expr::to_text(settled(expr::freeze(arguments[0])))};
    case Query::get_entity: {
      const EntityId entity = entity_from(arguments[0]);
      stale |= entity == kNone && in.startup.is_starting();
      if (entity == kNone) return {};
      note_read(entity);
      Value object = expr::working_copy(entity_object(in.entities, entity));
      for (const char* name : {"hub_state", "hub_attributes", "hub_changed_at"})
        object.as_object().set(name, entity_member(in.entities, entity, name));
      return expr::freeze(std::move(object));
    }
    case Query::perform_action: {
      const EntityId entity = entity_from(arguments[0]);
      if (entity == kNone) throw Error{"there is no entity " + expr::describe(arguments[0])};
      if (performed.size() >= in.step.limits().actions) throw Error{"too many actions in one script"};
      performed.push_back(
          {.entity = entity,
           .value = action_setting(in.entities, in.commands, entity, expr::to_text(arguments[1]), arguments[2])});
      return {};
    }
    case Query::alarm: {
      const double seconds = expr::to_number(expr::settle(arguments[0], *this));
      if (!(seconds > 0 && seconds < 1e9)) throw Error{"alarm() needs a number of seconds above 0"};
      // Never early, or what waits for that moment would have to ask again.
      wake = std::min(wake, in.clock.now() + std::max<Millis>(expr::to_integer(std::ceil((seconds * 1000) - 1e-6)), 1));
      return {};
    }
    case Query::is_rule_set:
    case Query::is_rule_enabled:
    case Query::get_rule: break;
  }
  return ask_about_rule(query, arguments[0]);
}

}  // namespace lamplighter::engine
