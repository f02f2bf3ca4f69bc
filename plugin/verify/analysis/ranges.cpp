#include "verify/analysis/ranges.hpp"

#include <cmath>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "model/attributes.hpp"

namespace lamplighter::verify {
namespace {

using config::EntityKind;
using config::ReadingType;

constexpr double kMostSteps = 100;

Range on_or_off() { return {{false, true}}; }
Range any_number() { return {.has_numbers = true}; }

ReadingType reading_type_of(const config::Entity& entity) {
  return entity.profile != nullptr && entity.profile->type != ReadingType::any
             ? entity.profile->type
             : config::type_of_class(class_of(entity));
}

Range steps_of(const config::Domain& domain) {
  Range range;
  for (int step = 0; step <= std::floor(((domain.max - domain.min) / domain.step) + 1e-9); ++step)
    range.values.push_back(config::to_setting(domain, true, domain.min + (step * domain.step))["state"]);
  return range;
}

}  // namespace

std::string_view class_of(const config::Entity& entity) {
  if (const Value& stated = entity.details["class"]; stated.is_string()) return stated.as_text();
  if (const Value& first = entity.settings["initial"]["class"]; first.is_string()) return first.as_text();
  return entity.profile != nullptr ? entity.profile->device_class : "";
}

bool is_on_or_off(const config::Entity& entity) {
  return entity.domain->is_binary() || reading_type_of(entity) == ReadingType::truth;
}

bool is_button(const config::Entity& entity) {
  return entity.domain->kind == EntityKind::button || class_of(entity) == "button" || class_of(entity) == "scene";
}

Ranges::Ranges(const House& house, Premises premises) : house_{house}, premises_{std::move(premises)} {}

const std::string& Ranges::name_of(const Part& part) const {
  return part.kind == Part::Kind::entity ? house_.entities[part.index].name : house_.variables[part.index].name;
}

bool Ranges::is_input(const Part& part) const {
  const bool is_entity = part.kind == Part::Kind::entity;
  if (!is_entity && house_.variables[part.index].kind != config::Variable::Kind::stored) return false;
  const bool is_read_only = is_entity
                                ? house_.entities[part.index].is_virtual() && house_.entities[part.index].is_read_only
                                : house_.variables[part.index].is_read_only;
  if (premises_.lists_inputs) return !is_read_only && premises_.inputs.contains(name_of(part));
  return !is_read_only && (is_entity || premises_.frees_variables || !written_.contains(part));
}

std::optional<Value> Ranges::typed(const Source& source, const Value& stated) const {
  try {
    if (source.part.kind == Part::Kind::variable)
      return config::to_variable(house_.variables[source.part.index].type, stated);
    const config::Entity& entity = house_.entities[source.part.index];
    const Value setting = config::to_setting(*entity.domain, entity.is_virtual(), stated);
    const Value& value = setting[source.attribute.empty() ? "state" : source.attribute];
    return value.is_null() ? std::nullopt : std::optional{value};
  } catch (const expr::Error& error) {
    throw expr::Error{name_of(source.part) + ": " + error.what()};
  }
}

std::optional<Value> Ranges::given(const Source& source) const {
  const auto found = premises_.given.find(name_of(source.part));
  return found == premises_.given.end() ? std::nullopt : typed(source, found->second);
}

std::optional<Value> Ranges::first(const Source& source) const {
  if (std::optional<Value> stated = given(source)) return stated;
  if (source.part.kind == Part::Kind::variable) return house_.variables[source.part.index].initial;
  const config::Entity& entity = house_.entities[source.part.index];
  if (!entity.is_virtual())
    return entity.settings["initial"].is_null() ? std::nullopt : typed(source, entity.settings["initial"]);
  if (source.attribute.empty()) return entity.settings["state"];
  if (source.attribute != "brightness" || entity.domain->kind != EntityKind::dimmer) return Value::missing();
  return entity.settings["brightness"].is_null() ? Value{100} : entity.settings["brightness"];
}

Range Ranges::of(const Source& source) const {
  const std::optional<Value> start = first(source);
  if (!is_input(source.part)) {
    if (start) return {{*start}};
    // What only the rules change is at rest at first. Of anything else, nothing is known.
    Range range = by_type(source);
    if (!written_.contains(source.part)) return range;
    return {{!source.attribute.empty() ? Value::missing()
             : range.values.empty()    ? (range.has_numbers ? Value{0} : Value{"off"})
                                       : range.values.front()}};
  }
  Range listed;
  if (const auto found = premises_.inputs.find(name_of(source.part)); found != premises_.inputs.end()) {
    for (const Value& each : found->second.items()) {
      if (const std::optional<Value> value = typed(source, each)) listed.values.push_back(*value);
    }
  }
  return listed.values.empty() ? by_type(source) : listed;
}

Range Ranges::by_type(const Source& source) const {
  if (source.part.kind == Part::Kind::variable) return of_variable(house_.variables[source.part.index]);
  if (source.attribute.empty()) return of_state(source);
  const config::Entity& entity = house_.entities[source.part.index];
  const bool is_dimmed = source.attribute == "brightness" && entity.domain->kind == EntityKind::dimmer;
  if (entity.is_virtual()) return is_dimmed ? any_number() : Range{{Value::missing()}};
  const config::Attribute& known = config::attribute_named(source.attribute);
  const bool is_number = known.is_percentage || known.has_history || known.tolerance > 0 || !known.capability.empty();
  return is_number ? Range{{Value::missing()}, true} : Range{{Value::missing(), false, true}, true, true};
}

Range Ranges::of_variable(const config::Variable& variable) const {
  using Type = config::VariableType;
  const Value empty_list = expr::freeze(Value::array());
  switch (variable.type) {
    case Type::boolean: return {{false, true, {}}};
    case Type::number: return {{Value{}}, true};
    case Type::text: return {{Value{}}, false, true};
    case Type::list:
    case Type::object:
    case Type::any: break;
  }
  // Text from outside is converted to the type that the variable plainly has.
  return {{false, true, {}, empty_list}, true, variable.plain_type == Type::any || variable.plain_type == Type::text};
}

Range Ranges::of_state(const Source& source) const {
  const config::Entity& entity = house_.entities[source.part.index];
  const config::Domain& domain = *entity.domain;
  const Usage usage = usages_ && usages_->contains(source) ? usages_->at(source) : Usage{};
  if (is_button(entity) && !entity.is_virtual()) return {{"single"}, false, true};
  if (domain.is_binary()) return on_or_off();
  if (domain.kind == EntityKind::select && !domain.options.empty())
    return {{domain.options.begin(), domain.options.end()}};
  if (domain.wants_text()) return {.has_texts = true};
  const bool has_few_steps =
      entity.is_virtual() && domain.step > 0 && (domain.max - domain.min) / domain.step <= kMostSteps;
  if (domain.kind == EntityKind::number) return has_few_steps && usage.meets_input ? steps_of(domain) : any_number();
  const ReadingType type = reading_type_of(entity);
  if (type == ReadingType::number || !entity.details["unit"].is_null()) return any_number();
  if (!usages_) return {{false, true}, true, true};
  if (type == ReadingType::truth && !usage.as_number) return on_or_off();
  const Value start = first(source).value_or(Value{});
  const bool has_texts = usage.as_word || start.is_string() || type == ReadingType::text;
  const bool has_numbers = usage.as_number || start.is_number();
  const bool is_unclear = usage.is_opaque || (usage.is_equated && !usage.as_truth);
  if (!has_texts && !has_numbers && is_unclear && !written_.contains(source.part)) return {{false, true}, true};
  if (!has_texts) return has_numbers ? any_number() : on_or_off();
  return {type == ReadingType::text ? std::vector<Value>{} : on_or_off().values, has_numbers, true};
}

bool Ranges::learn(const Usages& usages, std::set<Part> written) {
  bool is_news = !usages_;
  if (is_news) {
    usages_ = usages;
    written_ = std::move(written);
  }
  for (const auto& [source, usage] : usages)
    is_news |= usage.meets_input && !std::exchange((*usages_)[source].meets_input, true);
  return is_news;
}

}  // namespace lamplighter::verify
