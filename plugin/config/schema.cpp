#include "config/schema.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/json.hpp"
#include "expr/text/encoding.hpp"

namespace lamplighter::config {
namespace {

using expr::Items;

Value reference(std::string_view name) {
  return Value::object({{"$ref", "#/definitions/" + expr::percent_encode(name)}});
}
Value any_of(Items choices) { return Value::object({{"anyOf", Value::array(std::move(choices))}}); }
Value of_types(std::string_view types) {
  const std::vector<std::string_view> words = words_of(types);
  return Value::object({{"type", Value::array(Items{words.begin(), words.end()})}});
}
Value one_or_many(const Value& item) { return any_of({item, Value::object({{"type", "array"}, {"items", item}})}); }
Value scalar() { return of_types("string number boolean null"); }

/// Any scalar may be a substitution or a secret, so text is allowed wherever a scalar is.
Value schema_of(const Key& key) {
  switch (key.is) {
    case Is::number:
    case Is::integer: return of_types("number string null");
    case Is::boolean: return of_types("boolean string null");
    case Is::texts:
    case Is::times:
    case Is::names: return one_or_many(scalar());
    case Is::targets:
      return key.name.starts_with("turn_") || key.name == "toggle"
                 ? any_of({one_or_many(scalar()), reference("hub target")})
                 : one_or_many(scalar());
    case Is::value: return Value::object();
    case Is::choice: {
      const std::vector<std::string_view> words = words_of(key.detail);
      return any_of({Value::object({{"enum", Value::array(Items{words.begin(), words.end()})}}),
                     Value::object({{"type", "string"}, {"pattern", "\\$\\{\\{"}})});
    }
    case Is::expression: return key.name == "for_each" ? of_types("string number array") : scalar();
    case Is::test:
    case Is::tests: return one_or_many(reference("test"));
    case Is::events: return one_or_many(any_of({reference("event"), Value::object({{"const", "start"}})}));
    case Is::actions: return one_or_many(reference("action"));
    case Is::shape: return reference(key.detail);
    case Is::shapes: return one_or_many(reference(key.detail));
    case Is::named:
    case Is::named_lists: {
      Value schema = of_types("object null string");
      const bool many = key.is == Is::named_lists || key.detail == "test";
      if (!key.detail.empty())
        schema.as_object().set("additionalProperties",
                               many ? one_or_many(reference(key.detail)) : reference(key.detail));
      return schema;
    }
    default: return scalar();
  }
}

Value map_schema(const std::vector<Key>& keys) {
  Value properties = Value::object();
  for (const Key& key : keys) {
    properties.as_object().set(
        key.name, Value::object({{"description", key.meaning}, {"allOf", Value::array({schema_of(key)})}}));
  }
  Value schema = of_types("object null");
  schema.as_object().set("properties", std::move(properties));
  schema.as_object().set("patternProperties", Value::object({{"^(x-|\\.)", Value::object()}}));
  schema.as_object().set("additionalProperties", false);
  return schema;
}

void add_missing(std::vector<Key>& keys, const std::vector<Key>& more) {
  for (const Key& key : more) {
    if (std::ranges::find(keys, key.name, &Key::name) == keys.end()) keys.push_back(key);
  }
}

Value action_schema() {
  Items choices{scalar()};
  for (const Shape& shape : action_shapes()) {
    std::vector<Key> keys = shape.keys;
    keys.push_back({"description", Is::text, "A note for people."});
    Value schema = map_schema(keys);
    if (!shape.shorthand.empty()) {
      const Key& main = *shape.find(shape.shorthand);
      schema["properties"].as_object().set(
          shape.name,
          Value::object({{"description", main.meaning}, {"anyOf", Value::array({map_schema(keys), schema_of(main)})}}));
    } else if (shape.name == "wait") {
      add_missing(keys, shape_named("test").keys);
      schema["properties"].as_object().set("wait", any_of({map_schema(keys), schema_of(shape.keys.front())}));
    }
    schema.as_object().set("required", Value::array({shape.name}));
    choices.push_back(std::move(schema));
  }
  return any_of(std::move(choices));
}

std::string type_in_words(const Key& key) {
  const std::string detail{key.detail};
  if (key.is == Is::choice) {
    std::string words;
    for (const std::string_view word : words_of(key.detail))
      words += fmt::format("{}`{}`", words.empty() ? "" : ", ", word);
    return words;
  }
  if (key.is == Is::names) return "name or list";
  if (key.is == Is::named) return detail.empty() ? "map" : "map of " + detail;
  if (key.is == Is::named_lists) return "map of lists of " + detail;
  if (key.is == Is::shape || key.is == Is::shapes) return (key.is == Is::shapes ? "list of " : "") + detail;
  return std::array{"text",     "text or list", "number",       "whole number",  "true or false",
                    "duration", "time",         "time or list", "expression",    "value",
                    "",         "entities",     "test",         "list of tests", "event or list",
                    "actions"}[static_cast<std::size_t>(key.is)];
}

std::string table(std::string_view heading, const std::vector<Key>& keys, std::string_view shorthand = {}) {
  if (keys.empty()) return {};
  std::string text = fmt::format("\n### {}\n\n", heading);
  if (!shorthand.empty()) text += fmt::format("A bare value stands for `{}`.\n\n", shorthand);
  text += "| Key | Type | Meaning |\n|---|---|---|\n";
  for (const Key& key : keys)
    text += fmt::format("| `{}` | {}{} | {} |\n", key.name, type_in_words(key), key.required ? "; required" : "",
                        key.meaning);
  return text;
}

Value keys_as_value(const std::vector<Key>& keys) {
  constexpr std::array kTypes{"text",   "texts",      "number", "integer", "boolean", "duration",    "time",
                              "times",  "expression", "value",  "choice",  "targets", "test",        "tests",
                              "events", "actions",    "shape",  "shapes",  "named",   "named_lists", "names"};
  static_assert(kTypes.size() == static_cast<std::size_t>(Is::names) + 1);
  Items list;
  for (const auto& [name, is, meaning, detail, required, beside] : keys) {
    list.push_back(Value::object({{"name", name},
                                  {"is", kTypes[static_cast<std::size_t>(is)]},
                                  {"meaning", meaning},
                                  {"detail", detail},
                                  {"required", required},
                                  {"beside", beside}}));
  }
  return Value::array(std::move(list));
}

Value shapes_as_value(const std::vector<Shape>& all) {
  Value by_name = Value::object();
  for (const auto& [name, keys, shorthand] : all)
    by_name.as_object().set(name, Value::object({{"keys", keys_as_value(keys)}, {"shorthand", shorthand}}));
  return by_name;
}

}  // namespace

std::string keys_as_json(const std::vector<AdapterSchema>& adapters) {
  Value types = Value::object();
  for (const AdapterSchema& each : adapters) {
    types.as_object().set(each.type, Value::object({{"keys", keys_as_value(each.keys)},
                                                    {"device_keys", keys_as_value(each.device_keys)}}));
  }
  return expr::to_json(Value::object({{"shapes", shapes_as_value(shapes())},
                                      {"actions", shapes_as_value(action_shapes())},
                                      {"adapters", std::move(types)}}));
}

std::string json_schema(const std::vector<AdapterSchema>& adapters, const std::vector<Shape>& scenario_shapes) {
  std::vector<Shape> all = shapes();
  all.insert(all.end(), scenario_shapes.begin(), scenario_shapes.end());
  Value definitions = Value::object({{"action", action_schema()}});
  for (const Shape& shape : all) {
    std::vector<Key> keys = shape.keys;
    for (const AdapterSchema& adapter : adapters) {
      if (shape.name == "adapter" || shape.name == "device")
        add_missing(keys, shape.name == "adapter" ? adapter.keys : adapter.device_keys);
    }
    if (shape.name == "house") add_missing(keys, shape_named("pack").keys);
    if (shape.name == "house" && !scenario_shapes.empty()) add_missing(keys, scenario_shapes.front().keys);
    const Key* main = shape.shorthand.empty() ? nullptr : shape.find(shape.shorthand);
    definitions.as_object().set(
        shape.name, main == nullptr ? map_schema(keys)
                                    : any_of({map_schema(keys), main->is == Is::test ? scalar() : schema_of(*main)}));
  }
  return expr::to_json(Value::object({{"$schema", "http://json-schema.org/draft-07/schema#"},
                                      {"title", "A Lamplighter house or pack"},
                                      {"allOf", Value::array({reference("house")})},
                                      {"definitions", std::move(definitions)}}),
                       "  ") +
         '\n';
}

std::string keys_as_markdown(const std::vector<AdapterSchema>& adapters, const std::vector<Shape>& scenario_shapes) {
  std::string text =
      "# Keys\n\nEvery key of a house, a pack and a scenario. `lamplighter schema --markdown` writes this page from "
      "the\n"
      "table that the loader checks against.\n\n## Houses and packs\n";
  for (const Shape& shape : shapes()) text += table(shape.name, shape.keys, shape.shorthand);
  text +=
      "\n## Actions\n\nAn action's keys may stand inside its value or beside it. Any action may have a "
      "`description`.\n";
  for (const Shape& shape : action_shapes())
    text += table(fmt::format("`{}`", shape.name), shape.keys, shape.shorthand);
  text += "\n## Adapters\n";
  for (const AdapterSchema& adapter : adapters) {
    text += table(fmt::format("`type: {}`", adapter.type), adapter.keys) +
            table(fmt::format("a device on `{}`", adapter.type), adapter.device_keys);
  }
  text += "\n## Scenarios\n";
  for (const Shape& shape : scenario_shapes) text += table(shape.name, shape.keys, shape.shorthand);
  return text;
}

}  // namespace lamplighter::config
