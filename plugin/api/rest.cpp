#include "api/rest.hpp"

#include <algorithm>
#include <array>

#include "api/dashboard/action_outline.hpp"
#include "api/routes.hpp"
#include "api/viewer.hpp"
#include "engine/view.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"

namespace lamplighter::api {
namespace {

using config::kNone;
using expr::in_quotes;
using net::error_response;
namespace input = engine::input;

constexpr int kDeepestBody = 64;

const engine::HouseView& view_of(const RestCall& call) { return call.backend.engine().core(); }

/// Applies an input, and answers with `view` of the state after its step.
template <class View>
RestAnswer change(const RestCall& call, const engine::Input& given, View view) {
  const engine::Verdict verdict = call.backend.apply(engine::signed_by(given, call.caller.who));
  // A command that is refused for now may be owed, and that must be saved too.
  if (!verdict.ok())
    return {error_response(static_cast<int>(verdict.status), verdict.reason),
            verdict.status == engine::Verdict::Status::refused};
  return {json(call, view()).response, true};
}

template <class Ids, class Visible>
RestAnswer unknown(std::string_view what, const std::string& name, const Ids& ids, Visible visible) {
  expr::Suggestion suggestion{name};
  for (const auto& [known, id] : ids) {
    if (visible(id)) suggestion.consider(known);
  }
  const std::string hint = suggestion.hint();
  return {error_response(
      404, "there is no " + std::string{what} + ' ' + in_quotes(name) + (hint.empty() ? "" : "; " + hint))};
}

bool is_form(const net::HttpRequest& request) {
  const std::string* type = net::find_value(request.headers, "content-type");
  return type != nullptr && expr::to_lower(*type).starts_with("application/x-www-form-urlencoded");
}

/// The arguments of an action or event: the body, or else the query.
Value arguments_of(const RestCall& call) {
  return call.request.body.empty() ? expr::freeze(object_from(call.query)) : body_of(call.request, true);
}

RestAnswer alive(const RestCall& call) {
  return {{200,
           {{"Content-Type", "text/plain; charset=utf-8"}},
           "fbd4838c-5fdc-11eb-9093-3798dc850515 Hello " + call.request.address}};
}

bool is_visible(const RestCall& call, engine::VariableId id) {
  const config::Variable& variable = view_of(call).house().variables[id];
  return variable.is_value() && (!variable.is_private || call.caller.permission == Permission::admin);
}

RestAnswer list_variables(const RestCall& call) {
  expr::Items list;
  for (engine::VariableId id = 0; id < view_of(call).house().variables.size(); ++id) {
    if (is_visible(call, id)) list.push_back(view_variable(view_of(call), id));
  }
  return json(call, Value::array(std::move(list)));
}

Value value_to_set(const RestCall& call) {
  const std::string* in_query = net::find_value(call.query, "value");
  if (call.request.body.empty() && in_query == nullptr)
    throw expr::Error{"give the value as ?value=, or as a JSON body"};
  if (call.request.body.empty()) return *in_query;
  Value body = body_of(call.request, true);
  if (!is_form(call.request) || expr::trim_start(call.request.body).starts_with('{') || !body.is_object()) return body;
  if (body["value"].is_null()) throw expr::Error{"the form has no field named value"};
  return body["value"];
}

RestAnswer one_variable(const RestCall& call) {
  const std::string& name = call.path[1];
  const config::House& house = view_of(call).house();
  const engine::VariableId id = config::id_in(house.variable_ids, name);
  if (id == kNone || !is_visible(call, id))
    return unknown("variable", name, house.variable_ids, [&](auto other) { return is_visible(call, other); });
  const auto view = [&] {
    Value shown = view_variable(view_of(call), id);
    shown.as_object().set("name", name);
    return shown;
  };
  return call.path.size() == 2 ? json(call, view()) : change(call, input::Write{{{name, value_to_set(call)}}}, view);
}

RestAnswer list_entities(const RestCall& call) {
  const engine::HouseView& live = view_of(call);
  expr::Items list;
  for (engine::EntityId id = 0; id < live.entity_count(); ++id) {
    if (live.exists(id)) list.push_back(view_entity(live, id));
  }
  return json(call, Value::array(std::move(list)));
}

RestAnswer one_attribute(const RestCall& call, engine::EntityId id) {
  const std::string_view name = call.path[3];
  const std::size_t dot = name.find('.');
  const Value whole = view_of(call).entity_object(id);
  const Value& holder = dot == std::string_view::npos ? whole : whole["attributes"][name.substr(0, dot)];
  const Value* value = holder.is_object() ? holder.as_object().find(name.substr(dot + 1)) : nullptr;
  return value != nullptr ? json(call, *value)
                          : RestAnswer{error_response(404, call.path[1] + " has no attribute " + in_quotes(name))};
}

RestAnswer one_entity(const RestCall& call) {
  const engine::HouseView& live = view_of(call);
  const std::string& name = call.path[1];
  const engine::EntityId id = live.find_entity(name);
  const engine::VariableId list = config::id_in(live.house().variable_ids, name);
  const bool reads_attribute = call.path.size() > 2 && call.path[2] == "attribute";
  if (id == kNone && (list == kNone || !live.house().variables[list].is_entity_list() || reads_attribute)) {
    return unknown("entity", name, live.house().entity_ids, [](auto /*id*/) { return true; });
  }
  if (reads_attribute) return one_attribute(call, id);
  const auto view = [&] {
    if (id != kNone) return view_entity(live, id);
    expr::Items members;
    for (const Value& member : live.variable(list).value.items())
      members.push_back(view_entity(live, member.as_entity()));
    return Value::array(std::move(members));
  };
  return call.path.size() == 2 ? json(call, view())
                               : change(call, input::Perform{name, call.path[3], arguments_of(call)}, view);
}

bool may_see(const RestCall& call, engine::RuleId id) {
  return !view_of(call).house().rules[id].is_private || call.caller.permission == Permission::admin;
}

RestAnswer list_rules(const RestCall& call) {
  expr::Items list;
  for (const auto& [name, id] : view_of(call).house().rule_ids) {
    if (may_see(call, id)) list.push_back(view_rule(view_of(call), id));
  }
  return json(call, Value::array(std::move(list)));
}

/// Starting a rule passes by its `when`, its `if` and whatever its request must bring.
bool guards_read_only(const config::House& house, engine::RuleId id) {
  const config::Rule& rule = house.rules[id];
  if (!rule.when && !rule.constraint && !rule.serves_requests) return false;
  return std::ranges::any_of(config::footprint_of_rule(house, id).writes, [&](const config::Thing& each) {
    if (each.kind == config::Thing::Kind::variable) return house.variables[each.index].is_read_only;
    return each.kind == config::Thing::Kind::entity && house.entities[each.index].is_read_only;
  });
}

RestAnswer one_rule(const RestCall& call) {
  const config::House& house = view_of(call).house();
  const engine::RuleId id = config::id_in(house.rule_ids, call.path[1]);
  if (id == kNone || !may_see(call, id))
    return unknown("rule", call.path[1], house.rule_ids, [&](auto other) { return may_see(call, other); });
  const auto view = [&] { return view_rule(view_of(call), id); };
  if (call.path.size() == 2) return json(call, view());
  if (call.path[2] == "actions")
    return json(call, outline_of_actions(house, id, call.caller.permission == Permission::admin));
  const bool starts_it = call.path[2] == "run" || call.path[2] == "reset";
  if (starts_it && call.caller.permission < Permission::admin && guards_read_only(house, id))
    return {error_response(
        403, "this rule decides when something read_only is written, so starting it needs the scope admin")};
  return change(call, input::Control{call.path[1], config::order_named(call.path[2])}, view);
}

RestAnswer emit(const RestCall& call) {
  const Value data = call.request.body.empty() && call.query.empty() ? Value{} : arguments_of(call);
  return change(call, input::Emit{call.path[1], data}, [&] { return Value::object({{"event", call.path[1]}}); });
}

RestAnswer dismiss_alerts(const RestCall& call) {
  std::vector<std::string> keys;
  const std::string* kind = net::find_value(call.query, "kind");
  if (kind != nullptr && *kind != "faults" && *kind != "messages") throw expr::Error{"kind is faults or messages"};
  for (const engine::Alert& alert : view_of(call).alerts()) {
    if (kind != nullptr && (alert.severity >= engine::Severity::warning) != (*kind == "faults")) continue;
    if (call.path.size() == 1 || alert.key == call.path[1]) keys.push_back(alert.key);
  }
  if (keys.empty() && call.path.size() > 1)
    return {error_response(404, "there is no alert " + in_quotes(call.path[1]))};
  for (const std::string& key : keys) call.backend.apply(input::Alert{key});
  return {json(call, view_alerts(view_of(call), call.caller.permission == Permission::admin)).response, true};
}

RestAnswer reload(const RestCall& call) {
  const std::string errors = call.backend.reload();
  return errors.empty() ? json(call, Value::object({{"reloaded", true}})) : RestAnswer{error_response(400, errors)};
}

RestAnswer new_viewer(const RestCall& call) {
  const std::string key = new_viewer_key();
  return json(call, Value::object({{"viewer", viewer_of(key)}, {"viewer_key", key}}));
}

constexpr auto kRoutes = std::to_array<Route>({
    {"alive", kRead, Permission::none, alive, "Whether the server is there"},
    {"systime", kRead, Permission::read,
     [](const RestCall& call) { return json(call, view_time(view_of(call), call.backend.wall_time())); },
     "The server's clock"},
    {"variables", kRead, Permission::read, list_variables, "All variables"},
    {"variable {name}", kRead, Permission::read, one_variable, "One variable"},
    {"variable {name} set", kWrite, Permission::control, one_variable, "Write a variable", "value"},
    {"entities", kRead, Permission::read, list_entities, "All switches and devices"},
    {"entity {id}", kRead, Permission::read, one_entity, "One entity, or the members of a bank or group"},
    {"entity {id} attribute {attribute}", kRead, Permission::read, one_entity, "One attribute"},
    {"entity {id} perform {action}", kWrite, Permission::control, one_entity,
     "Perform an action, such as turn_on, toggle or set", "value"},
    {"rules", kRead, Permission::read, list_rules, "All rules"},
    {"rule {name}", kRead, Permission::read, one_rule, "One rule"},
    {"rule {name} actions", kRead, Permission::read, one_rule, "What a rule does, as an outline for people"},
    {"rule {name} run", kWrite, Permission::control, one_rule, "Start a rule's reaction"},
    {"rule {name} reset", kWrite, Permission::control, one_rule, "Start a rule's reset"},
    {"rule {name} stop", kWrite, Permission::control, one_rule, "End a rule's runs"},
    {"rule {name} enable", kWrite, Permission::admin, one_rule, "Enable a rule"},
    {"rule {name} disable", kWrite, Permission::admin, one_rule, "Disable a rule"},
    {"rule {name} take_over", "POST", Permission::admin, one_rule,
     "Turn the automation that a rule replaces off, and the rule on"},
    {"rule {name} hand_back", "POST", Permission::admin, one_rule,
     "Put a rule back in shadow, and turn its automation on"},
    {"event {name}", kWrite, Permission::control, emit, "Emit an event, with the body or query as its data"},
    {"alerts", kRead, Permission::read,
     [](const RestCall& call) {
       return json(call, view_alerts(view_of(call), call.caller.permission == Permission::admin));
     },
     "The alert list"},
    {"alerts", "DELETE", Permission::control, dismiss_alerts, "Dismiss all alerts, or only the `faults` or `messages`",
     "kind"},
    {"alert {id}", "DELETE", Permission::control, dismiss_alerts, "Dismiss one alert"},
    {"reload", kWrite, Permission::admin, reload, "Load the house's files again"},
    {"viewer", kRead, Permission::read, new_viewer,
     "A new viewer and its key, for a pack that tells its players apart"},
    {"openapi.json", kRead, Permission::read, [](const RestCall& call) { return json(call, openapi_document()); },
     "This description"},
});

bool matches(std::string_view pattern, const std::vector<std::string>& path) {
  if (path.empty() || !pattern.starts_with(path[0])) return false;
  return std::ranges::equal(config::words_of(pattern), path, [](std::string_view word, const std::string& segment) {
    return word.starts_with('{') || word == segment;
  });
}

}  // namespace

std::span<const Route> house_routes() { return kRoutes; }

RestAnswer json(const RestCall& call, const Value& value) {
  return {{200,
           {{"Content-Type", "application/json"}},
           expr::to_json(view_of(call).house().secrets.masked(value), {}, SIZE_MAX)}};
}

Value object_from(const net::Pairs& pairs) {
  Value object = Value::object();
  for (const auto& [name, value] : pairs) object.as_object().set(name, value);
  return object;
}

Value body_of(const net::HttpRequest& request, bool strict) {
  if (request.body.empty()) return {};
  try {
    return expr::freeze(expr::parse_json(request.body, kDeepestBody));
  } catch (const expr::Error& error) {
    // curl marks every body as a form unless it is told otherwise.
    const bool may_be_form = is_form(request) && request.body.find('=') != std::string::npos &&
                             std::string_view{"{[\""}.find(request.body[0]) == std::string_view::npos;
    if (const auto form = may_be_form ? net::parse_query(request.body) : std::nullopt)
      return expr::freeze(object_from(*form));
    if (strict)
      throw expr::Error{std::string{"the body is "} +
                        (std::string_view{error.what()}.starts_with("not") ? "" : "refused: ") + error.what()};
    return expr::repair_utf8(request.body);
  }
}

RestAnswer answer_rest(const RestCall& call) {
  std::string allowed;
  for (const std::span<const Route> routes : all_routes()) {
    for (const Route& route : routes) {
      if (!matches(route.pattern, call.path)) continue;
      const std::vector<std::string_view> methods = config::words_of(route.methods);
      if (std::ranges::find(methods, call.request.method) != methods.end()) {
        std::optional<net::HttpResponse> refusal = authorise(call.request, call.caller, route.needs);
        return refusal ? RestAnswer{std::move(*refusal)} : route.answer(call);
      }
      for (const std::string_view method : methods) allowed += (allowed.empty() ? "" : ", ") + std::string{method};
    }
    if (call.dashboard == nullptr) break;
  }
  if (allowed.empty()) return {error_response(404, "there is no such route")};
  net::HttpResponse refusal = error_response(405, "this route takes " + allowed);
  refusal.headers.emplace_back("Allow", allowed);
  return {std::move(refusal)};
}

}  // namespace lamplighter::api
