#include "importer/rules/devices.hpp"

#include <algorithm>
#include <array>

#include "expr/convert.hpp"
#include "importer/templates/library.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using config::lists_word;

constexpr std::string_view kSwitched = "switch light fan humidifier remote";
constexpr std::string_view kSensorsOn =
    "bat_low charging co cold connected gas glass_break hot light not_locked moist motion moving occupied opened open "
    "plugged_in powered present problem running smoke sound tampered update unsafe vibration turned_on on";

/// An action's `type`, the service that it calls, and the keys that it passes on.
struct DeviceAction {
  std::string_view domains;
  std::string_view type;
  std::string_view service;
  std::string_view keys = {};
};

constexpr auto kActions = std::to_array<DeviceAction>({
    {"light", "turn_on", "turn_on", "brightness_pct"},
    {kSwitched, "turn_on", "turn_on"},
    {kSwitched, "turn_off", "turn_off"},
    {kSwitched, "toggle", "toggle"},
    {"lock", "lock", "lock"},
    {"lock", "unlock", "unlock"},
    {"lock", "open", "open"},
    {"cover", "open", "open_cover"},
    {"cover", "close", "close_cover"},
    {"cover", "stop", "stop_cover"},
    {"cover", "set_position", "set_cover_position", "position"},
    {"button", "press", "press"},
    {"number text", "set_value", "set_value", "value"},
    {"select", "select_option", "select_option", "option"},
    {"climate", "set_hvac_mode", "set_hvac_mode", "hvac_mode"},
    {"climate", "set_preset_mode", "set_preset_mode", "preset_mode"},
    {"vacuum", "clean", "start"},
    {"vacuum", "dock", "return_to_base"},
});

Value entity_of(const Value& part, const Home& home) {
  const std::string id = expr::to_text(part["entity_id"]);
  const auto found = home.entity_ids.find(id);
  return found != home.entity_ids.end() ? Value{found->second} : is_entity_id(id) ? Value{id} : Value{};
}

/// The state that a trigger's or a condition's `type` stands for; empty if it is none.
std::string state_named(const std::string& domain, std::string_view type) {
  if (domain == "binary_sensor") return lists_word(kSensorsOn, type) ? "on" : "off";
  if (lists_word(kSwitched, domain) && lists_word("turned_on on turned_off off", type))
    return type.ends_with("on") ? "on" : "off";
  if (domain == "cover" && type == "opened") return "open";
  const bool is_own_word =
      (domain == "lock" && lists_word("locked unlocked locking unlocking open opening jammed", type)) ||
      (domain == "cover" && lists_word("open closed opening closing", type));
  return is_own_word ? std::string{type} : "";
}

Value with_keys_of(const Value& map, const Value& source, std::string_view keys) {
  for (const std::string_view key : config::words_of(keys)) {
    if (has_key(source, key)) map.as_object().set(key, source[key]);
  }
  return map;
}

}  // namespace

Value plain_trigger(const Value& trigger, const Home& home) {
  const Value entity = entity_of(trigger, home);
  const std::string domain = expr::to_text(trigger["domain"]);
  const std::string type = expr::to_text(trigger["type"]);
  const std::string state = state_named(domain, type);
  if (entity.is_null()) return {};
  if (domain == "sensor")
    return with_keys_of(Value::object({{"trigger", "numeric_state"}, {"entity_id", entity}}), trigger,
                        "above below for");
  if (state.empty() && !(type == "changed_states" && lists_word(kSwitched, domain))) return {};
  return with_keys_of(
      Value::object({{"trigger", "state"}, {"entity_id", entity}, {"to", state.empty() ? Value{} : Value{state}}}),
      trigger, "for");
}

Value plain_condition(const Value& condition, const Home& home) {
  const Value entity = entity_of(condition, home);
  const std::string domain = expr::to_text(condition["domain"]);
  const std::string type = expr::to_text(condition["type"]);
  if (entity.is_null() || !type.starts_with("is_")) return {};
  if (domain == "sensor")
    return with_keys_of(Value::object({{"condition", "numeric_state"}, {"entity_id", entity}}), condition,
                        "above below");
  const std::string state = state_named(domain, type.substr(3));
  // The hub passes `for` on for these alone.
  const bool is_timed = domain == "binary_sensor" || lists_word(kSwitched, domain);
  return state.empty() ? Value{}
                       : with_keys_of(Value::object({{"condition", "state"}, {"entity_id", entity}, {"state", state}}),
                                      condition, is_timed ? "for" : "");
}

Value plain_action(const Value& action, const Home& home) {
  const Value entity = entity_of(action, home);
  const std::string domain = expr::to_text(action["domain"]);
  const auto* known = std::ranges::find_if(kActions, [&](const DeviceAction& each) {
    return lists_word(each.domains, domain) && each.type == expr::to_text(action["type"]);
  });
  if (entity.is_null() || known == kActions.end()) return {};
  const Value call = Value::object({{"action", domain + '.' + std::string{known->service}},
                                    {"target", Value::object({{"entity_id", entity}})},
                                    {"data", with_keys_of(Value::object(), action, known->keys)}});
  return with_keys_of(call, action, "alias continue_on_error");
}

}  // namespace lamplighter::importer
