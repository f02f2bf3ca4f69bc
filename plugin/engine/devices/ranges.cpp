#include "engine/devices/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/state/words.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "model/attributes.hpp"
#include "model/readings.hpp"

namespace lamplighter::engine {
namespace {

using expr::describe;

/// The number, if it is in the device's range.
double in_range(const Entities& entities, EntityId entity, const config::Attribute& attribute, const Value& given) {
  const double number = config::to_key_type(config::Is::number, {}, given).as_number();
  const Value& min = entities.detail(entity, attribute.min_from);
  const Value& max = entities.detail(entity, attribute.max_from);
  if ((!min.is_number() || number >= min.as_number()) && (!max.is_number() || number <= max.as_number())) return number;
  const std::string range = !max.is_number()   ? "at least " + describe(min)
                            : !min.is_number() ? "at most " + describe(max)
                                               : fmt::format("from {} to {}", describe(min), describe(max));
  throw expr::Error{fmt::format("{} is out of range: its {} is {}", describe(number), attribute.name, range)};
}

void check_option(const Value& options, const Value& state) {
  if (options.items().empty() || !state.is_string()) return;
  config::Domain domain{.kind = config::EntityKind::select};
  for (const Value& each : options.items()) domain.options.push_back(expr::to_text(each));
  config::to_setting(domain, false, state);
}

}  // namespace

Value setting_for(const Entities& entities, EntityId entity, Value value) {
  const bool is_virtual = entities.spec(entity).is_virtual();
  const config::Domain& domain = entities.domain_for_writes(entity);
  if (!is_virtual && value.is_bool() && domain.wants_text() &&
      (entities.is_of_class(entity, "climate") || entities.is_of_class(entity, "water_heater"))) {
    if (value.as_bool()) throw expr::Error{"set it to a mode, such as heat"};
    value = "off";
  }
  if (!is_virtual && value.is_string() && !domain.wants_text()) {
    if (const std::optional<bool> state = config::parse_order_word(class_of(entities, entity), value.as_text()))
      value = *state;
  }
  Value setting = config::to_setting(domain, is_virtual, value);
  if (is_virtual || (setting.members().size() == 1 && setting["state"].is_bool())) return setting;
  if (domain.wants_text()) check_option(entities.detail(entity, "options"), setting["state"]);
  if (expr::to_truth(setting["stop"]) && expr::to_truth(entities.detail(entity, "unstoppable")))
    throw expr::Error{"it cannot be stopped"};
  Value checked = expr::working_copy(setting);
  for (const auto& [name, given] : setting.members()) {
    const config::Attribute& attribute = config::attribute_named(name.as_text());
    const bool has_range = attribute.name == "state" ? entities.is_of_class(entity, "number")
                                                     : !attribute.min_from.empty() && !attribute.is_clamped;
    if (has_range) checked.as_object().set(name, in_range(entities, entity, attribute, given));
  }
  // To unlatch a door is to unlock it.
  if (expr::to_truth(setting["open"]) && entities.is_of_class(entity, "lock")) checked.as_object().set("state", false);
  return expr::freeze(std::move(checked));
}

}  // namespace lamplighter::engine
