#include <algorithm>
#include <array>

#include "adapters/imperihome/types.hpp"
#include "engine/view.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"

namespace lamplighter::adapters::iss {
namespace {

enum class Takes : std::uint8_t { nothing, bit, number, text, choice, colour, direction };

struct Action {
  std::string_view name;
  std::string_view types;
  std::string_view attribute;
  Takes takes;
};

constexpr auto kActions = std::to_array<Action>({
    {"setstatus", "DevSwitch DevDimmer DevRGBLight DevLock", "state", Takes::bit},
    {"pulse", "DevSwitch", "state", Takes::nothing},
    {"launchscene", "DevScene", "state", Takes::nothing},
    {"setlevel", "DevDimmer DevRGBLight", "brightness", Takes::number},
    {"setlevel", "DevShutter", "position", Takes::number},
    {"pulseshutter", "DevShutter", "state", Takes::direction},
    {"stopshutter", "DevShutter", "stop", Takes::nothing},
    {"setcolor", "DevRGBLight", "color", Takes::colour},
    {"setchoice", "DevMultiSwitch", "state", Takes::choice},
    {"setmode", "DevThermostat", "state", Takes::choice},
    {"setsetpoint", "DevThermostat", "setpoint", Takes::number},
    {"setfanmode", "DevThermostat", "fan_mode", Takes::text},
    {"setarmed", "DevDoor DevMotion DevFlood DevSmoke DevCO2Alert", "armed", Takes::bit},
});

Value value_from(Takes takes, const std::string& given, const Value& options) {
  const auto refuse = [&](const char* wanted) { return expr::Error{expr::in_quotes(given) + " is not " + wanted}; };
  switch (takes) {
    case Takes::bit:
      if (given != "0" && given != "1") throw refuse("0 or 1");
      return given == "1";
    case Takes::direction:
      if (given != "up" && given != "down") throw refuse("up or down");
      return given == "up";
    case Takes::number:
      if (number_of(given).is_null()) throw refuse("a number");
      return number_of(given);
    case Takes::colour:
      if (given.size() != 8 || given.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
        throw refuse("a colour like FFFF8000");
      return '#' + expr::to_lower(given.substr(2));
    case Takes::choice: {
      const auto found = std::ranges::find(options.items(), given, choice_text);
      if (found == options.items().end()) throw refuse("one of its choices");
      return *found;
    }
    default: return given;
  }
}

}  // namespace

engine::Input input_for(const engine::HouseView& view, const Listed& listed, const std::string& action,
                        const std::optional<std::string>& parameter) {
  const std::string_view type = type_of(view, listed);
  const auto* row = std::ranges::find_if(kActions, [&](const Action& each) {
    return each.name == action && std::ranges::count(config::words_of(each.types), type) > 0;
  });
  const bool is_entity = listed.kind == Listed::Kind::entity;
  const bool is_offered = row != kActions.end() &&
                          (action != "pulse" || (is_entity && view.spec(listed.index).off_after > 0)) &&
                          (action != "setarmed" || !view.facts(listed.index).attributes["armed"].is_null());
  if (!is_offered) throw expr::Error{"this " + std::string{type} + " has no action " + expr::in_quotes(action)};
  if (listed.kind == Listed::Kind::routine) return engine::input::Control{view.house().rules[listed.index].name};
  if (row->takes != Takes::nothing && !parameter) throw expr::Error{"this action needs a parameter"};
  const Value options = is_entity ? view.member(listed.index, "options") : Value{};
  const Value value = row->takes == Takes::nothing ? Value{true} : value_from(row->takes, *parameter, options);
  // A door that only opens and shuts has no position.
  if (row->attribute == "position" && view.facts(listed.index).attributes["position"].is_null())
    return engine::input::Write{{{listed.name, value.as_number() > 0}}};
  return engine::input::Write{
      {{listed.name, row->attribute == "state" ? value : Attributes{}.add(row->attribute, value).take()}}};
}

}  // namespace lamplighter::adapters::iss
