#include "importer/rules/blueprints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

/// By name, out of any sections.
void gather_inputs(const Value& inputs, const Value& all) {
  for (const auto& [name, input] : inputs.members()) {
    if (input["input"].is_object()) {
      gather_inputs(input["input"], all);
    } else {
      all.as_object().set(name, input);
    }
  }
}

class BlueprintUse {
 public:
  BlueprintUse(const Item& item, const Home& home) : item_{item} {
    const auto found = home.blueprints.find(blueprint_of(item));
    if (found == home.blueprints.end() || is_tagged(found->second, kMissingTag) ||
        !found->second["blueprint"].is_object())
      throw Unsupported{
          fmt::format("its blueprint {} could not be read", expr::to_text(item.config["use_blueprint"]["path"]))};
    blueprint = found->second;
    gather_inputs(blueprint["blueprint"]["input"], inputs);
  }

  [[nodiscard]] const Value& value_of(const std::string& name) const {
    const Value& given = item_.config["use_blueprint"]["input"];
    if (!has_key(given, name) && !has_key(inputs[name], "default"))
      throw Unsupported{"it does not give its blueprint the input " + name};
    return has_key(given, name) ? given[name] : inputs[name]["default"];
  }

  /// The automation's own keys overrule its blueprint's.
  [[nodiscard]] Value filled_in(const std::function<bool(const std::string&)>& stays) const {
    Value config = with_parts_replaced(blueprint, [&](const Value& part) -> std::optional<Value> {
      if (!is_tagged(part, kInputTag)) return std::nullopt;
      const std::string name = expr::to_text(part[kInputTag]);
      return stays(name) ? part : value_of(name);
    });
    config.as_object().erase("blueprint");
    for (const auto& [key, value] : item_.config.members()) {
      if (key.as_text() != "use_blueprint") config.as_object().set(key, value);
    }
    return config;
  }

  Value blueprint;
  Value inputs = Value::object();

 private:
  const Item& item_;
};

const char* parameter_type(Term::Type type) {
  switch (type) {
    case Term::Type::number: return "number";
    case Term::Type::text: return "text";
    case Term::Type::truth: return "boolean";
    case Term::Type::list: return "list";
    default: return "object";
  }
}

}  // namespace

std::string blueprint_of(const Item& item) {
  if (!has_key(item.config, "use_blueprint")) return {};
  return (item.kind == Item::Kind::script ? "script/" : "automation/") +
         expr::to_text(item.config["use_blueprint"]["path"]);
}

Value expanded(const Item& item, const Home& home) {
  return blueprint_of(item).empty()
             ? item.config
             : BlueprintUse{item, home}.filled_in([](const std::string& /*name*/) { return false; });
}

PackPlan plan_pack(const Item& item, const Home& home, const std::string& hub) {
  const BlueprintUse use{item, home};
  PackPlan plan{.declarations = Value::object(
                    {{kOriginalParameter,
                      Value::object({{"type", "entity"}, {"description", "The automation that this replaces."}})}}),
                .arguments = Value::object({{kOriginalParameter, hub + '>' + item.entity_id}}),
                .description = use.blueprint["blueprint"]["name"]};
  Setting names{.hub = hub, .taken_names = {kOriginalParameter, kLastRun}};
  for (const auto& [key, input] : use.inputs.members()) {
    const std::string name{key.as_text()};
    if (!has_part(use.blueprint, [&](const Value& each) { return same_data(each[kInputTag], key); })) continue;
    const Value& value = use.value_of(name);
    const Value& selector = input["selector"];
    const bool is_structure =
        has_key(selector, "action") || has_key(selector, "condition") || has_key(selector, "trigger");
    if ((is_structure || value.is_null() || value.is_container()) && has_key(input, "default") &&
        same_data(value, input["default"]))
      continue;
    if (is_structure || value.is_null() ||
        has_part(value, [](const Value& each) { return is_template(each) || is_tagged(each); }))
      throw Unsupported{
          fmt::format("its input {} is {}", name,
                      is_structure ? "a list of actions, conditions or triggers" : "empty, a template or a secret")};
    const bool is_entity =
        value.is_string() && is_entity_id(value.as_text()) && (has_key(selector, "entity") || selector.is_null());
    const Type type = value.is_number() ? Type::number : constant_term(value).type;
    const Parameter& parameter = plan.parameters[name] = {names.new_name(name), type, is_entity};
    const Value declaration = Value::object({{"type", is_entity ? "entity" : parameter_type(type)}});
    if (input["name"].is_string()) declaration.as_object().set("description", input["name"]);
    plan.declarations.as_object().set(parameter.name, declaration);
    plan.arguments.as_object().set(parameter.name, is_entity ? Value{hub + '>' + expr::to_text(value)} : value);
  }
  plan.config = use.filled_in([&](const std::string& name) { return plan.parameters.contains(name); });
  return plan;
}

}  // namespace lamplighter::importer
