#include <fmt/core.h>

#include <array>

#include "api/routes.hpp"
#include "expr/json.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::api {
namespace {

using expr::Items;

constexpr const char* kComponents = R"({
  "securitySchemes": {
    "bearer": {"type": "http", "scheme": "bearer"},
    "basic": {"type": "http", "scheme": "basic"},
    "query": {"type": "apiKey", "in": "query", "name": "token"}
  },
  "schemas": {
    "Error": {"type": "object", "required": ["error"], "properties": {"error": {"type": "string"}}},
    "variable": {"type": "object", "required": ["name", "value"], "properties": {
      "name": {"type": "string"}, "value": {}, "expr": {"type": "string"}, "since": {"type": ["number", "null"]},
      "type": {"type": "string"}, "writable": {"type": "boolean"}, "description": {"type": ["string", "null"]}}},
    "entity": {"description": "For a bank or group, a list of these.", "type": ["object", "array"], "properties": {
      "ref": {"type": "string"}, "canonical_id": {"type": "string"}, "name": {"type": "string"},
      "state": {"type": ["boolean", "number", "string", "null"]}, "available": {"type": "boolean"},
      "area": {"type": ["string", "null"]}, "changed_at": {"type": ["number", "null"]},
      "changed_by": {"enum": ["rule", "outside", null]}, "attributes": {"type": "object"},
      "actions": {"type": "array", "items": {"type": "string"}}}},
    "rule": {"type": "object", "required": ["name", "enabled"], "properties": {
      "name": {"type": "string"}, "enabled": {"type": "boolean"}, "state": {"type": ["boolean", "null"]},
      "instances": {"type": "integer"}, "waiting": {"type": "integer"}, "last_fired": {"type": ["number", "null"]},
      "next_timer": {"type": ["number", "null"]}, "description": {"type": ["string", "null"]}}},
    "alert": {"type": "object", "required": ["id", "message"], "properties": {
      "id": {"type": "string"}, "severity": {"enum": ["debug", "info", "warning", "error"]},
      "message": {"type": "string"}, "at": {"type": "number"}, "count": {"type": "integer"}}}
  }
})";

Value reference(std::string_view name) {
  return Value::object({{"$ref", fmt::format("#/components/schemas/{}", name)}});
}
Value content(const char* type, const Value& schema) {
  return Value::object({{type, Value::object({{"schema", schema}})}});
}

Value reply_content(const std::vector<std::string_view>& segments) {
  const std::string_view first = segments.front();
  if (first == "alive") return content("text/plain", Value::object({{"type", "string"}}));
  if (first == "file") return content("*/*", Value::object());
  for (const auto& [one, many] :
       {std::pair{"variable", "variables"}, {"entity", "entities"}, {"rule", "rules"}, {"alert", "alerts"}}) {
    if (first == many || (first == one && first == "alert"))
      return content("application/json", Value::object({{"type", "array"}, {"items", reference(one)}}));
    if (first == one && (segments.size() < 3 || segments[2] != "attribute"))
      return content("application/json", reference(one));
  }
  return content("application/json", Value::object());
}

Value operation(const Route& route, std::string_view method) {
  const std::vector<std::string_view> segments = config::words_of(route.pattern);
  Items parameters;
  const auto add = [&](std::string_view name, const char* place) {
    parameters.push_back(Value::object({{"name", name},
                                        {"in", place},
                                        {"required", place[0] == 'p'},
                                        {"schema", Value::object({{"type", "string"}})}}));
  };
  for (const std::string_view segment : segments) {
    if (segment.starts_with('{')) add(segment.substr(1, segment.size() - 2), "path");
  }
  for (const std::string_view name : config::words_of(route.parameters)) add(name, "query");
  const char* scope = std::array{"", "read", "control", "admin"}[static_cast<std::size_t>(route.needs)];
  Value result = Value::object(
      {{"summary", route.summary},
       {"description",
        route.needs == Permission::none ? "It needs no token." : fmt::format("It needs the scope `{}`.", scope)},
       {"parameters", Value::array(std::move(parameters))},
       {"responses",
        Value::object({{"200", Value::object({{"description", "Done"}, {"content", reply_content(segments)}})},
                       {"default", Value::object({{"description", "Refused"},
                                                  {"content", content("application/json", reference("Error"))}})}})}});
  if (method.starts_with('P'))
    result.as_object().set(
        "requestBody",
        Value::object({{"content", content(segments.front() == "file" ? "application/octet-stream" : "application/json",
                                           Value::object())}}));
  return result;
}

}  // namespace

Value openapi_document() {
  Value paths = Value::object();
  for (const std::span<const Route> routes : {house_routes(), workshop_routes()}) {
    for (const Route& route : routes) {
      std::string path;
      for (const std::string_view segment : config::words_of(route.pattern)) path += fmt::format("/{}", segment);
      if (paths[path].is_null()) paths.as_object().set(path, Value::object());
      for (const std::string_view method : config::words_of(route.methods)) {
        if (method != "HEAD") paths[path].as_object().set(expr::to_lower(method), operation(route, method));
      }
    }
  }
  return Value::object({{"openapi", "3.1.0"},
                        {"info", Value::object({{"title", "Lamplighter"},
                                                {"version", "1"},
                                                {"description", "The live feed is a WebSocket at `live`."}})},
                        {"servers", Value::array({Value::object({{"url", "."}})})},
                        {"security", expr::parse_json(R"([{}, {"bearer": []}, {"basic": []}, {"query": []}])")},
                        {"paths", std::move(paths)},
                        {"components", expr::parse_json(kComponents)}});
}

}  // namespace lamplighter::api
