#include "importer/rules/calls.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

constexpr const char* kOptionalTag = "!optional";

constexpr const char* kHoldsBack =
    "It may unlock, disarm or move a door. The rule holds that back if its trigger is the hub's start, or a device "
    "that has been away for more than 30 seconds.";

/// The engine goes by the device's class, of which there is only its name to judge by here.
bool may_be_guarded(const std::string& service, const Value& action) {
  static const RE2 door{R"((cover|switch|button)\.\w*(garage|gate|door|opener|lock))"};
  return service == "lock.unlock" || service == "lock.open" || service.ends_with("disarm") ||
         (config::lists_word("cover switch button homeassistant", service.substr(0, service.find('.'))) &&
          RE2::PartialMatch(expr::to_json(action), door));
}

bool is_plain_map(const Value& value) {
  return value.is_null() || (value.is_object() && !is_tagged(value) && !is_tagged(value, kOptionalTag));
}

/// Of maps that the hub lays over each other, as a field; null if there is nothing in them.
Value merged(const expr::Items& layers, Draft& draft, expr::Items& actions) {
  if (std::ranges::all_of(layers, is_plain_map)) {
    const Value all = Value::object();
    for (const Value& layer : layers) {
      for (const auto& [key, member] : layer.members()) all.as_object().set(key, member);
    }
    return all.members().empty() ? Value{} : draft.field(all, &actions);
  }
  std::vector<Term> maps;
  for (const Value& layer : layers) {
    if (layer.is_null() || (layer.is_object() && layer.members().empty())) continue;
    const Term map =
        is_tagged(layer, kOptionalTag)
            ? call("ha_or", {draft.term(layer[kOptionalTag], &actions), constant_term(Value::object())}, Type::any)
            : draft.term(layer, &actions);
    maps.push_back(
        map.type == Type::map
            ? map
            : call("ha_map", {map.type == Type::json ? call("parseJSON", {map}, Type::any) : map}, Type::map));
  }
  return tagged(kCodeTag, "${{ " + (maps.size() == 1 ? maps[0] : call("merge", maps, Type::map)).code + " }}");
}

Value without(const Value& map, std::string_view key) {
  if (!is_plain_map(map) || map.is_null()) return map;
  Value copy = Value::object();
  for (const auto& [name, member] : map.members()) {
    if (name.as_text() != key) copy.as_object().set(name, member);
  }
  return copy;
}

bool has_registry_id(const Value& ids) {
  return has_part(ids, [](const Value& each) {
    return each.is_string() && each.as_text().size() == 32 &&
           each.as_text().find_first_not_of("0123456789abcdef") == std::string_view::npos;
  });
}

/// In a rule that stops on failure, an `else` is the way to go on.
void handle_failure(const Value& action, const Value& ours, const std::string& what) {
  if (expr::to_truth(action["continue_on_error"]))
    ours.as_object().set(
        "else",
        Value::array({Value::object({{"log", Value::object({{"message", what + " failed"}, {"level", "warning"}})}})}));
}

void take_response(const Value& action, const Value& ours, Draft& draft, expr::Items& actions) {
  const std::string name = expr::to_text(action["response_variable"]);
  const Term outcome{draft.setting.new_name("outcome"), Type::map};
  ours.as_object().set("result", outcome.code);
  const bool goes_on = has_key(ours, "else");
  if (!goes_on)
    ours.as_object().set(
        "else",
        Value::array({Value::object({{"script", code(call("err", {plain_member(outcome, "error")}, Type::any))}})}));
  Term value = plain_member(outcome, "value", Type::map);
  if (goes_on)
    value =
        choice(plain_member(outcome, "ok", Type::truth), value, draft.variables.find(name).value_or(undefined_term()));
  actions.push_back(Value::object({{"let", Value::object({{draft.variables.local_name(name), code(value)}})}}));
  draft.variables.assign(name, value);
  draft.setting.differences.insert("It uses a service's response. In shadow it calls no service, so it has none.");
}

}  // namespace

void translate_call(const Value& action, Draft& draft, expr::Items& actions) {
  const Value& service = action[has_key(action, "action")    ? "action"
                                : has_key(action, "service") ? "service"
                                                             : "service_template"];
  if (service.is_null() || service.is_array()) throw Unsupported{"an action names no service"};
  const std::string name = service.is_string() && !is_template(service) ? expr::to_lower(service.as_text()) : "";
  const std::string domain = name.substr(0, name.find('.'));
  Value data = action["data"];
  Value target = action["target"];
  Value ids = has_key(action, "entity_id") ? action["entity_id"] : target["entity_id"];
  // In the data it is a target only if the service is for such entities. For others it may be a field like any.
  const bool is_in_data = ids.is_null() && is_plain_map(target) && !has_key(action["data_template"], "entity_id");
  const auto entities = draft.entities(is_in_data ? data["entity_id"] : ids);
  const auto is_own = [&](const std::string& each) {
    return each.starts_with(draft.setting.hub + '>' + domain + '.') && domain != "script";
  };
  const bool names_entities =
      entities && !draft.assists_all &&
      (!is_in_data || name.starts_with("homeassistant.t") || std::ranges::all_of(*entities, is_own));
  if (!names_entities && has_registry_id(ids))
    return translate_assisted(action, "an action names an entity by an id that only the hub knows", draft, actions);

  const Value call =
      Value::object({{"service", name.empty() ? draft.field(service, &actions, "service") : Value{name}}});
  if (names_entities) {
    call.as_object().set("entity", entities->size() == 1 ? Value{entities->front()}
                                                         : Value::array({entities->begin(), entities->end()}));
    data = without(data, "entity_id");
    target = without(target, "entity_id");
  }
  // A target that comes to nothing is none.
  if (is_template(target)) target = tagged(kOptionalTag, target);
  if (may_be_guarded(name, action)) draft.setting.differences.insert(kHoldsBack);
  const Value own_ids = !names_entities && has_key(action, "entity_id") ? Value::object({{"entity_id", ids}}) : Value{};
  if (const Value all = merged({data, action["data_template"], target, own_ids}, draft, actions); !all.is_null())
    call.as_object().set("data", all);
  const Value ours = Value::object({{"call", call.members().size() == 1 && !name.empty() ? Value{name} : call}});
  handle_failure(action, ours, name.empty() ? "a call" : name);
  actions.push_back(ours);
  if (!action["response_variable"].is_null()) take_response(action, ours, draft, actions);
}

void translate_event(const Value& action, Draft& draft, expr::Items& actions) {
  if (!action["event"].is_string() || is_template(action["event"]))
    return translate_assisted(action, "the name of an event is worked out", draft, actions);
  const Value emit = Value::object({{"event", draft.setting.hub + '>' + expr::to_text(action["event"])}});
  if (const Value data = merged({action["event_data"], action["event_data_template"]}, draft, actions); !data.is_null())
    emit.as_object().set("data", data);
  actions.push_back(Value::object({{"emit", emit}}));
}

void translate_assisted(const Value& action, const std::string& reason, Draft& draft, expr::Items& actions) {
  if (!action["response_variable"].is_null()) throw Unsupported{reason};
  const Value ours = Value::object({{"hub_action", draft.definition(without(action, "enabled"))}});
  if (const Value named = draft.variables_for(action); !named.is_null()) ours.as_object().set("variables", named);
  const std::string service = expr::to_text(action[has_key(action, "domain")   ? "domain"
                                                   : has_key(action, "action") ? "action"
                                                                               : "service"]);
  const std::string type =
      has_key(action, "type") ? expr::to_text(action["type"]) : service.substr(service.find('.') + 1);
  // We cannot tell a blind from a garage door here.
  if (config::lists_word("lock cover alarm_control_panel", service.substr(0, service.find('.'))) && type != "lock" &&
      !type.starts_with("stop") && (type.find("arm_") == std::string::npos || type.ends_with("disarm")))
    ours.as_object().set("delivery", "guarded");
  actions.push_back(ours);
  draft.assistance.insert(reason);
}

}  // namespace lamplighter::importer
