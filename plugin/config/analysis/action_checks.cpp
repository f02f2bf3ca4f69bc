#include "config/analysis/action_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"
#include "model/keys.hpp"
#include "model/values.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;
using SendKind = action::Send::Kind;

std::vector<std::string> keys_of(const Field& object) {
  return object.kind == Field::Kind::object || object.value.is_object() ? names_of(object.value)
                                                                        : std::vector<std::string>{};
}

/// Unknown if it is worked out.
Value constant_of(const Field& field) { return field.is_constant() ? field.value : Value::unknown(); }

/// The texts of a field that takes one or a list, as far as they are written out.
std::vector<std::string> texts_of(const Field& field) {
  std::vector<std::string> texts = field.is_constant()
                                       ? names_of(field.value.is_string() ? Value::array({field.value}) : field.value)
                                       : std::vector<std::string>{};
  for (const Field& part : field.kind == Field::Kind::list ? std::span{field.parts} : std::span<const Field>{})
    std::ranges::move(texts_of(part), std::back_inserter(texts));
  return texts;
}

/// Text that was meant to be worked out, such as `count + 1`, or that is a number with a comma or a unit.
std::optional<Objection> check_text_for_number(const House& house, const Variable& variable, const Value& value) {
  if (!value.is_string() || value.as_text().empty() || variable.type != VariableType::any) return std::nullopt;
  std::string_view text = value.as_text();
  const bool is_negation = text.starts_with("not ");
  if (is_negation) text.remove_prefix(4);
  const std::string_view first = text.substr(0, text.find_first_of(" +-*/.("));
  const bool names_value = house.entity_ids.contains(first) || house.variable_ids.contains(first);
  if (names_value && (variable.initial.is_number() || variable.initial.is_bool() ||
                      (first == variable.name && text.find('+') != std::string_view::npos)))
    return Objection{fmt::format("this sets {} to the text {}", variable.name, expr::describe(value)),
                     fmt::format(R"(write "${{{{ {} }}}}")", value.as_text())};
  if (variable.initial.is_bool() &&
      (names_value || text.starts_with('!') || !slip_among(text, {"true", "false"}).empty() ||
       check_switch_word(value)) &&
      !parse_switch_word(text))
    return Objection{fmt::format("{} holds true or false, and {} is text", variable.name, expr::describe(value)),
                     "to work it out, write ${{ ... }}"};
  if (variable.initial.is_number() && (text.starts_with('(') || text.starts_with('-') || text.ends_with(')')) &&
      !expr::parse_decimal(text))
    return Objection{fmt::format("this sets {} to the text {}", variable.name, expr::describe(value)),
                     fmt::format(R"(write "${{{{ {} }}}}")", value.as_text())};
  if (variable.initial.is_number() && expr::is_digit(text.front()) && !expr::parse_decimal(text))
    return Objection{fmt::format("{} holds a number, and {} is text", variable.name, expr::describe(value)),
                     "write a plain number, with a point and no unit"};
  return std::nullopt;
}

void check_write(const Known& known, const action::Write& write, Place place, Findings& findings) {
  for (const auto& [target, value] : write.parts) {
    if (target.variable != kNone) {
      const Variable& variable = known.house.variables[target.variable];
      findings.add(place, check_text_for_number(known.house, variable, constant_of(value)));
      if (constant_of(value).is_string()) findings.note_word(variable.name, value.value.as_text(), place);
    }
    const std::vector<EntityId> entities = fixed_targets(known.house, target.entities);
    for (std::size_t at = 0; at < entities.size(); ++at) {
      const bool is_spread = value.is_constant() && value.value.is_array();
      const Field own = is_spread && at < value.value.items().size() ? Field{.value = value.value.items()[at]} : value;
      if (own.is_given())
        check_setting(known, entities[at], write.mode == action::Write::Mode::toggle ? Field{.value = true} : own,
                      place, findings);
    }
  }
}

void check_fields(const std::string& name, const Value& service, const Field& data, Place place, Findings& findings) {
  const std::vector<std::string> fields = names_of(service["fields"]);
  const std::vector<std::string> given = keys_of(data);
  const bool is_strict = expr::to_truth(service["strict"]);
  for (const std::string& key : given) {
    const bool is_slip = !slip_among(key, fields).empty();
    if (std::ranges::count(fields, key) == 0 && (!expr::to_truth(service["open"]) || is_slip))
      findings.add(place, Objection{fmt::format("{} has no field {}", name, in_quotes(key)), hint_among(key, fields),
                                    !is_slip && !is_strict});
  }
  for (const std::string& key :
       data.kind == Field::Kind::expression ? std::vector<std::string>{} : names_of(service["required"])) {
    if (std::ranges::count(given, key) == 0 && key != "entity_id" && key != "device_id")
      findings.add(place,
                   Objection{fmt::format("{} needs {}", name, in_quotes(key)), "give it under `data`", !is_strict});
  }
}

void check_called(const Known& known, const std::string& name, const Value& service, const Field& data, EntityId id,
                  Place place, Findings& findings) {
  const Entity& entity = known.house.entities[id];
  const std::vector<std::string> domains = names_of(service["domains"]);
  const std::string_view domain = entity.native_id().substr(0, entity.native_id().find('.'));
  // The hub expands a group, and passes over any other that is not of the kind.
  if (!domains.empty() && domain != "group" && std::ranges::count(domains, domain) == 0)
    findings.add(place,
                 Objection{fmt::format("{} does nothing to {}", name, entity.name), "it is for " + domains.front()});
  for (const char* key : {"option", "hvac_mode"}) {
    if (const Value wanted = constant_of(member_of(data, key)); wanted.is_string())
      findings.add(place, known.devices.check_write(id, "state", wanted));
  }
}

void check_call(const Known& known, const action::Send& call, Place place, Findings& findings) {
  const House& house = known.house;
  const std::vector<EntityId> entities = fixed_targets(house, member_of(call.fields, "entity"));
  const AdapterId adapter =
      call.adapter != kNone || entities.empty() ? call.adapter : house.entities[entities.front()].adapter;
  if (adapter == kNone || !house.adapters[adapter].assists) return;
  const std::string& hub = house.adapters[adapter].name;
  const Value& catalogue = known.devices.catalogue(adapter);
  const Field data = member_of(call.fields, "data");
  for (const std::string_view key : kHubTargets) {
    const std::vector<std::string> names = names_of(catalogue[key]);
    std::vector<std::string> wanted = texts_of(member_of(call.fields, key));
    std::ranges::move(texts_of(member_of(data, fmt::format("{}_id", key))), std::back_inserter(wanted));
    for (const std::string& each : catalogue[key].is_array() ? wanted : std::vector<std::string>{}) {
      if (std::ranges::none_of(names,
                               [&](const std::string& name) { return expr::to_lower(name) == expr::to_lower(each); }))
        findings.add(place,
                     Objection{fmt::format("{} has no {} {}", hub, key, in_quotes(each)), hint_among(each, names)});
    }
  }
  check_hub_ids(known, adapter, Value::object({{"entity_id", member_of(data, "entity_id").value}}), place, findings);
  const Value named = constant_of(member_of(call.fields, "service"));
  if (!named.is_string()) return;
  const std::string name{named.as_text()};
  if (name.find('.') == npos || name.find('>') != npos)
    return findings.add(place, Objection{in_quotes(name) + " is not a service like light.turn_on"});
  const std::string usual = slip_among(name.substr(name.find('.') + 1), {"turn_on", "turn_off", "toggle"});
  if (!catalogue["services"].is_object())
    findings.add(place, usual.empty() ? check_id(house.adapters[adapter], name)
                                      : Objection{in_quotes(name) + " is not one of the hub's usual services",
                                                  hint_among(usual, {usual}), true});
  const Value& service = catalogue["services"][name];
  if (service.is_null() && catalogue["services"].is_object())
    findings.add(place, Objection{fmt::format("{} has no service {}", hub, in_quotes(name)),
                                  hint_among(name, names_of(catalogue["services"]))});
  if (service.is_null()) return;
  check_fields(name, service, data, place, findings);
  for (const EntityId id : entities) {
    if (known.sees_entity(id, place)) check_called(known, name, service, data, id, place, findings);
  }
}

void check_notify(const Known& known, const action::Send& notify, Place place, Findings& findings) {
  for (const std::string& to : texts_of(member_of(notify.fields, "to"))) {
    auto [hub, name] = split_id(to);
    if (name.starts_with("notify.")) name.remove_prefix(name.find('.') + 1);
    const AdapterId adapter = known.house.adapter_named(hub);
    if (adapter != kNone && !slip_among(name, {"persistent_notification"}).empty())
      findings.add(place, Objection{fmt::format("{} has no notifier {}", hub, in_quotes(name)),
                                    hint_among(name, {"persistent_notification"})});
    if (adapter == kNone || !known.devices.catalogue(adapter)["notifiers"].is_array()) continue;
    const std::vector<std::string> names = names_of(known.devices.catalogue(adapter)["notifiers"]);
    if (std::ranges::count(names, name) == 0)
      findings.add(place,
                   Objection{fmt::format("{} has no notifier {}", hub, in_quotes(name)), hint_among(name, names)});
  }
  // The answer comes back under the name that the button was sent with.
  const Value buttons = constant_of(member_of(member_of(notify.fields, "data"), "actions"));
  for (const Value& button : buttons.items()) {
    if (button["action"].is_string())
      findings.note_word("action of mobile_app_notification_action", button["action"].as_text(), place);
  }
}

}  // namespace

void check_hub_ids(const Known& known, AdapterId adapter, const Value& data, Place place, Findings& findings) {
  for (const Value& item : data.items()) check_hub_ids(known, adapter, item, place, findings);
  for (const auto& [key, value] : data.members()) {
    const bool has_ids = key.as_text() == "entity_id" || key.as_text() == "zone";
    if (!has_ids) check_hub_ids(known, adapter, value, place, findings);
    for (const std::string& id : has_ids ? texts_of({.value = value}) : std::vector<std::string>{}) {
      // The hub also takes `all`, a list with commas, and the ids of its registry.
      const bool is_ours =
          id.find('>') != npos || (known.house.entity_ids.contains(id) && id.find('.') == npos && id != "all");
      if (is_ours)
        findings.add(
            place, Objection{"the hub does not know " + in_quotes(id), "here it needs its own id, such as light.hall"});
      if (!is_ours && id.find('.') != npos && id.find_first_of(",{") == npos)
        findings.add(place, known.devices.check_listed(adapter, id));
    }
  }
}

void check_setting(const Known& known, EntityId entity, const Field& setting, Place place, Findings& findings) {
  const Entity& spec = known.house.entities[entity];
  if (!known.sees_entity(entity, place) || setting.kind == Field::Kind::list) return;
  if (setting.kind == Field::Kind::object || setting.value.is_object()) {
    for (const std::string& key : keys_of(setting)) {
      const Value value = constant_of(member_of(setting, key));
      const bool is_switch_word = key == "state" && value.is_string() && spec.profile != nullptr &&
                                  spec.profile->type == ReadingType::truth &&
                                  (value.as_text() == "on" || value.as_text() == "off");
      findings.add(place,
                   known.devices.check_write(entity, key, is_switch_word ? Value{value.as_text() == "on"} : value));
    }
    return;
  }
  Value state = constant_of(setting);
  if (state.is_string()) findings.note_word(spec.name, state.as_text(), place);
  // What the house says a device takes has been checked, and may be another way to say on, off or a level.
  const bool is_switch_word = state.is_string() && (state.as_text() == "on" || state.as_text() == "off") &&
                              !(spec.profile != nullptr && spec.profile->type == ReadingType::text);
  if (spec.domain->is_binary() || is_switch_word) state = Value::unknown();
  // What is worked out may be a map of attributes.
  if (!state.is_unknown() || setting.is_constant() || spec.profile != nullptr)
    findings.add(place, known.devices.check_write(entity, "state", state));
}

void check_action(const Known& known, const Action& action, Findings& findings) {
  if (const auto* write = std::get_if<action::Write>(&action.what)) check_write(known, *write, action.place, findings);
  if (const auto* fade = std::get_if<action::Fade>(&action.what)) {
    const Value& every = fade->course->every.value;
    if (every.is_number() && fade->course->over.value.is_number() &&
        every.as_number() > fade->course->over.value.as_number())
      findings.add(action.place, Objection{"`every` is longer than the whole fade", {}, true});
    for (const EntityId entity : fixed_targets(known.house, fade->course->entities)) {
      if (known.sees_entity(entity, action.place))
        findings.add(action.place,
                     known.devices.check_write(entity, fade->course->attribute, constant_of(fade->course->to)));
    }
  }
  if (const auto* delay = std::get_if<action::Delay>(&action.what);
      delay != nullptr && delay->duration.kind == Field::Kind::expression &&
      TypedExpression{known, delay->duration.program}.result().is_only(Type::number))
    findings.add(action.place,
                 Objection{"this is a number, and a duration needs a unit", R"(write it like "${{ n }}m")"});
  const auto* send = std::get_if<action::Send>(&action.what);
  if (send == nullptr) return;
  if (send->kind == SendKind::call) check_call(known, *send, action.place, findings);
  if (const Value topic = constant_of(member_of(send->fields, "topic"));
      topic.is_string() && topic.as_text().find_first_of("+#") != npos)
    findings.add(action.place, Objection{"a message cannot be published on a topic with a wildcard"});
  if (send->kind == SendKind::notify) check_notify(known, *send, action.place, findings);
  if (const Value name = constant_of(member_of(send->fields, "event")); name.is_string())
    findings.note_word(fmt::format("events of {}", send->adapter), name.as_text(), action.place);
}

}  // namespace lamplighter::config
