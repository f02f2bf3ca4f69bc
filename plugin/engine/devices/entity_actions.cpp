#include "engine/devices/entity_actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/state/members.hpp"
#include "expr/text/unicode.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {
namespace {

/// It sets the attribute that has its capability, or else the state.
struct CapabilityAction {
  std::string_view name;
  /// The argument that gives the value; none if the action always sets `fixed`.
  std::string_view argument = {};
  bool fixed = true;

  [[nodiscard]] std::string_view capability() const { return name.substr(0, name.find('.')); }
};

constexpr auto kActions = std::to_array<CapabilityAction>({
    {"power_switch.on"},
    {"power_switch.off", "", false},
    {"power_switch.set", "state"},
    {"toggle.toggle"},
    {"dimming.set", "level"},
    {"dimming.up"},
    {"dimming.down"},
    {"color_temperature.set", "value"},
    {"position.set", "value"},
    {"cover.open"},
    {"cover.close", "", false},
    {"cover.stop"},
    {"lock.lock"},
    {"lock.unlock", "", false},
    {"lock.set", "state"},
    {"hvac_control.set_mode", "mode"},
    {"hvac_heating_unit.set_setpoint", "setpoint"},
    {"button.press"},
    {"value_sensor.set", "value"},
    {"string_sensor.set", "value"},
});

Value one_attribute(std::string_view name, Value value) {
  return expr::freeze(Value::object({{name, std::move(value)}}));
}

/// `value` is the state, alone or beside attributes.
Value setting_of(const Value& arguments) {
  if (arguments["value"].is_null()) return arguments;
  if (arguments.members().size() == 1) return arguments["value"];
  Value setting = Value::object();
  for (const auto& [name, value] : arguments.members())
    setting.as_object().set(name.as_text() == "value" ? "state" : name.as_text(), value);
  return expr::freeze(std::move(setting));
}

}  // namespace

Value entity_actions(const Entities& entities, EntityId entity) {
  expr::Items names;
  const Value capabilities = entity_member(entities, entity, "capabilities");
  for (const CapabilityAction& action : kActions) {
    if (std::ranges::count(capabilities.items(), action.capability(), &Value::as_text) > 0)
      names.emplace_back(action.name);
  }
  return expr::freeze(Value::array(std::move(names)));
}

Value action_setting(const Entities& entities, const Commands& commands, EntityId entity, std::string_view action,
                     const Value& arguments) {
  if (action == "turn_on" || action == "press" || action == "turn_off") return action != "turn_off";
  if (action == "toggle") return commands.toggled(entity);
  if (action == "set") return setting_of(arguments);
  const Value offered = entity_actions(entities, entity);
  if (std::ranges::find(offered.items(), action, &Value::as_text) == offered.items().end()) {
    throw expr::Error{fmt::format("{} has no action {}; it has {}", entities.name_of(entity), expr::in_quotes(action),
                                  expr::to_text(offered))};
  }
  if (action == "cover.stop") return one_attribute("stop", true);
  if (action == "toggle.toggle") return commands.toggled(entity);
  if (action == "dimming.up" || action == "dimming.down") {
    const double level =
        expr::to_truth(commands.intended(entity)) ? expr::to_number(commands.intended(entity, "brightness")) : 0;
    return one_attribute("brightness", std::clamp(level + (action == "dimming.up" ? 10 : -10), 0.0, 100.0));
  }
  const CapabilityAction& row = *std::ranges::find(kActions, action, &CapabilityAction::name);
  if (row.argument.empty()) return row.fixed;
  const Value& given = arguments.is_object() ? arguments[row.argument] : arguments;
  if (given.is_null()) throw expr::Error{fmt::format("{} needs the argument \"{}\"", action, row.argument)};
  const auto* target = std::ranges::find(config::kAttributes, row.capability(), &config::Attribute::capability);
  if (target == config::kAttributes.end()) return given;
  const double number = config::to_key_type(config::Is::number, {}, given).as_number();
  if (target->is_percentage && (number < 0 || number > 1))
    throw expr::Error{fmt::format("the {} is from 0 to 1", row.argument)};
  return one_attribute(target->name, std::round(number * target->scale * 1e6) / 1e6);
}

}  // namespace lamplighter::engine
