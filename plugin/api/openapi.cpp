#include <fmt/core.h>

#include <array>

#include "api/routes.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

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
      "type": {"type": "string"}, "writable": {"type": "boolean"}, "private": {"type": "boolean"},
      "description": {"type": ["string", "null"]}}},
    "entity": {"description": "For a bank or group, a list of these.", "type": ["object", "array"], "properties": {
      "ref": {"type": "string"}, "canonical_id": {"type": "string"}, "name": {"type": "string"},
      "state": {"type": ["boolean", "number", "string", "null"]}, "available": {"type": "boolean"},
      "area": {"type": ["string", "null"]}, "changed_at": {"type": ["number", "null"]},
      "changed_by": {"enum": ["rule", "outside", null]}, "reachable": {"type": "boolean"},
      "last_actor": {"enum": ["rule", "person", "automation", "call", null]}, "attributes": {"type": "object"},
      "actions": {"type": "array", "items": {"type": "string"}}}},
    "rule": {"type": "object", "required": ["name", "enabled"], "properties": {
      "name": {"type": "string"}, "enabled": {"type": "boolean"}, "state": {"type": ["boolean", "null"]},
      "shadow": {"type": "boolean"}, "private": {"type": "boolean"},
      "instances": {"type": "integer"}, "waiting": {"type": "integer"}, "last_fired": {"type": ["number", "null"]},
      "next_timer": {"type": ["number", "null"]}, "description": {"type": ["string", "null"]}}},
    "alert": {"type": "object", "required": ["id", "message"], "properties": {
      "id": {"type": "string"}, "severity": {"enum": ["debug", "info", "warning", "error"]},
      "message": {"type": "string"}, "at": {"type": "number"}, "count": {"type": "integer"},
      "public_message": {"type": "string", "description": "For admins: what others are told, if that is less."}}},
    "Line": {"type": "object", "required": ["at", "text", "source"], "properties": {
      "at": {"type": "number"}, "text": {"type": "string"}, "source": {"type": ["string", "null"]},
      "private": {"type": "boolean"}}},
    "Event": {"$ref": "#/components/schemas/Line", "required": ["subject", "kind", "because", "so"], "properties": {
      "subject": {"type": "string"}, "kind": {"enum": ["changed", "commanded", "failed", "fired", "blocked", "counting"]},
      "because": {"type": "array", "items": {"$ref": "#/components/schemas/Line"}},
      "so": {"type": "array", "items": {"$ref": "#/components/schemas/Line"}}}},
    "Evidence": {"type": "object", "required": ["verdict", "reason", "same_runs", "same_calls", "differing", "differences"],
      "properties": {"verdict": {"enum": ["agrees", "differs", "no evidence"]}, "reason": {"type": "string"},
        "differences": {"type": "array", "items": {"type": "object", "required": ["at", "text"]}}}},
    "Import": {"type": "object", "required": ["items", "notes"], "properties": {"items": {"type": "array", "items": {
      "type": "object", "required": ["name", "kind", "result", "reason", "source"], "properties": {
        "kind": {"enum": ["automation", "script"]}, "result": {"enum": ["native", "assisted", "left"]}}}}}},
    "Drafts": {"type": "object", "properties": {
      "files": {"type": "object", "description": "The text to use for each path, in place of the file's."},
      "rule": {"type": "string", "description": "For `hindsight`."},
      "since": {"type": "string", "description": "For `replay` and `hindsight`: a time, or a duration such as `7d`."}}},
    "Outline": {"type": "array", "items": {"type": "object", "required": ["label", "actions"], "properties": {
      "actions": {"type": "array", "items": {"type": "object", "required": ["verb", "text", "parts"], "properties": {
        "parts": {"$ref": "#/components/schemas/Outline"}}}}}}},
    "Report": {"type": "object", "required": ["diagnostics"], "properties": {
      "diagnostics": {"type": "array", "items": {"type": "object",
        "required": ["file", "line", "column", "severity", "message", "hint"], "properties": {
          "file": {"type": "string"}, "line": {"type": "integer"}, "column": {"type": "integer"},
          "severity": {"enum": ["error", "warning"]}, "message": {"type": "string"}, "hint": {"type": "string"}}}},
      "results": {"type": "array", "description": "From `test`.", "items": {"type": "object",
        "required": ["file", "line", "name", "failure"], "properties": {
          "file": {"type": "string"}, "line": {"type": "integer"}, "name": {"type": "string"},
          "failure": {"type": "string", "description": "Empty for a pass."}}}},
      "verify": {"type": "object", "description": "From `verify`, unless the house has an error.",
        "required": ["invariants", "findings", "skipped"], "properties": {
          "invariants": {"type": "array", "items": {"type": "object",
            "required": ["name", "text", "verdict", "lines", "file", "line"], "properties": {
              "verdict": {"enum": ["proved", "proved_for_restarts", "undecided", "broken"]},
              "lines": {"type": "array", "items": {"type": "string"}}, "story": {"type": "object"}}}},
          "findings": {"type": "array", "items": {"type": "object",
            "required": ["kind", "name", "text", "file", "line"], "properties": {
              "kind": {"enum": ["stays_on", "fight", "never_fires", "guarded"]}, "story": {"type": "object"}}}},
          "skipped": {"type": "integer"}}},
      "preview": {"type": "array", "description": "From `preview`, unless the house has an error.", "items": {"type": "string"}},
      "private_preview": {"type": "array", "description": "The positions of those that are private.", "items": {"type": "integer"}},
      "hindsight": {"type": "object", "description": "From `hindsight`: `obstacle`, or else the other keys.", "properties": {
        "obstacle": {"type": "string"}, "from": {"type": "number"}, "runs": {"type": "integer"}, "count": {"type": "integer"},
        "acts": {"type": "array", "items": {"type": "object", "required": ["at", "text"]}}}},
      "replay": {"type": "object", "description": "From `replay`, unless the house has an error.",
        "required": ["from", "to", "inputs", "sent", "count", "whole", "remarks", "differences"], "properties": {
          "from": {"type": "number"}, "to": {"type": "number"}, "inputs": {"type": "integer"},
          "sent": {"type": "integer"}, "count": {"type": "integer"},
          "whole": {"type": "boolean", "description": "False if some of the edit cannot be replayed."},
          "remarks": {"type": "array", "items": {"type": "string"}},
          "differences": {"type": "array", "items": {"type": "object", "properties": {
            "at": {"type": "number"}, "change": {"enum": ["added", "dropped"]}, "text": {"type": "string"},
            "why": {"type": "array", "items": {"$ref": "#/components/schemas/Event"}}}}}}}}}
  }
})";

/// The schemas of the other replies and bodies, by a route's method and pattern, or by its pattern alone.
constexpr const char* kReplies = R"({
  "history {entity}": {"type": "object", "required": ["values"], "properties": {"values": {"type": "array", "items": {
    "description": "A time, and the value from then on.", "type": "array", "items": {"type": ["number", "null"]}}}}},
  "why {name}": {"type": "object", "required": ["subject", "events"], "properties": {
    "subject": {"type": "string"}, "events": {"type": "array", "items": {"$ref": "#/components/schemas/Event"}}}},
  "files": {"type": "array", "items": {"type": "object", "required": ["path", "size"], "properties": {
    "path": {"type": "string"}, "size": {"type": "integer"}}}},
  "PUT file": {"type": "object", "required": ["etag"], "properties": {"etag": {"type": "string"}}},
  "DELETE file": {"type": "object", "required": ["deleted"], "properties": {"deleted": {"type": "string"}}},
  "file move": {"type": "object", "required": ["path"], "properties": {"path": {"type": "string"}}},
  "check": {"$ref": "#/components/schemas/Report"},
  "test": {"$ref": "#/components/schemas/Report", "required": ["results"]},
  "replay": {"$ref": "#/components/schemas/Report"},
  "verify": {"$ref": "#/components/schemas/Report"},
  "eval": {"type": "object", "required": ["value", "unknown"], "properties": {
    "unknown": {"type": "boolean"}, "private": {"type": "boolean"}}},
  "moving": {"type": "object", "required": ["hub", "zone", "rules"], "properties": {"rules": {"type": "array", "items": {
    "type": "object", "required": ["name", "enabled", "stage", "original", "evidence"], "properties": {
      "stage": {"enum": ["shadow", "taking over", "taken over", "interrupted", "handing back"]},
      "evidence": {"$ref": "#/components/schemas/Evidence"}}}}}},
  "moving report": {"$ref": "#/components/schemas/Import"},
  "moving import": {"$ref": "#/components/schemas/Import"},
  "moving backtest": {"type": "object", "required": ["from", "to", "items", "notes"], "properties": {
    "items": {"type": "array", "items": {"$ref": "#/components/schemas/Evidence", "required": ["rule", "original"]}}}},
  "preview": {"$ref": "#/components/schemas/Report"},
  "hindsight": {"$ref": "#/components/schemas/Report"},
  "window": {"type": "object", "required": ["value", "unknown"], "properties": {"value": {"type": ["boolean", "null"]}}},
  "rule {name} actions": {"$ref": "#/components/schemas/Outline"},
  "runs": {"type": "object", "additionalProperties": {"type": "number"}},
  "file versions": {"type": "array", "items": {"type": "object", "required": ["version", "replaced_at"]}},
  "setup": {"type": "object", "required": ["needed"], "properties": {"needed": {"type": "boolean"},
    "needs_token": {"type": "boolean"}, "add_on": {"type": "boolean"}, "holder": {"type": "string"}, "sample": {"type": "object"}}},
  "secrets": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}},
  "hub test": {"type": "object", "required": ["count", "devices", "zone", "place"]},
  "hub services": {"type": "object", "required": ["services", "words"]},
  "packs": {"type": "object", "additionalProperties": {"type": "string"}},
  "keys": {"type": "object", "required": ["shapes", "actions", "adapters"]},
  "schema": {"type": "object", "description": "A JSON Schema."},
  "names": {"type": "object", "required": ["entities", "variables", "functions", "builtins"], "properties": {
    "entities": {"type": "array", "items": {"type": "string"}},
    "variables": {"type": "array", "items": {"type": "string"}},
    "functions": {"type": "array", "items": {"type": "string"}},
    "builtins": {"type": "array", "items": {"type": "string"}}}},
  "systime": {"type": "object", "required": ["time", "timezone", "tzoffset"], "properties": {
    "time": {"type": "number"}, "timezone": {"type": "string"}, "engine_time": {"type": "number"},
    "tzoffset": {"type": "integer", "description": "In minutes."}}},
  "event {name}": {"type": "object", "required": ["event"], "properties": {"event": {"type": "string"}}},
  "openapi.json": {"type": "object", "required": ["openapi", "paths"]},
  "reload": {"type": "object", "required": ["reloaded"], "properties": {"reloaded": {"type": "boolean"}}},
  "viewer": {"type": "object", "required": ["viewer", "viewer_key"], "properties": {
    "viewer": {"type": "string"}, "viewer_key": {"type": "string"}}}
})";
constexpr const char* kBodies = R"({
  "check": {"$ref": "#/components/schemas/Drafts"},
  "test": {"$ref": "#/components/schemas/Drafts"},
  "verify": {"$ref": "#/components/schemas/Drafts"},
  "replay": {"$ref": "#/components/schemas/Drafts"},
  "preview": {"$ref": "#/components/schemas/Drafts"},
  "hindsight": {"$ref": "#/components/schemas/Drafts", "required": ["rule"]},
  "window": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}},
  "secrets": {"type": "object", "required": ["name", "value"], "additionalProperties": {"type": "string"}},
  "hub test": {"type": "object", "required": ["house"], "properties": {"house": {"type": "string"}, "secrets": {"type": "object"}}},
  "moving backtest": {"type": "object", "properties": {"since": {"type": "string"}}},
  "eval": {"type": "object", "required": ["expr"], "properties": {"expr": {"type": "string"}}}
})";

/// One that allows anything, if the table has none for the route.
Value schema_in(const char* table, const Route& route, std::string_view method) {
  const Value schemas = expr::parse_json(table);
  const Value& own = schemas[fmt::format("{} {}", method, route.pattern)];
  return own.is_object() ? own : schemas[route.pattern].is_object() ? schemas[route.pattern] : Value::object();
}

Value reference(std::string_view name) {
  return Value::object({{"$ref", fmt::format("#/components/schemas/{}", name)}});
}
Value content(const char* type, const Value& schema) {
  return Value::object({{type, Value::object({{"schema", schema}})}});
}

Value reply_content(const Route& route, std::string_view method) {
  const std::vector<std::string_view> segments = config::words_of(route.pattern);
  const std::string_view first = segments.front();
  if (first == "alive") return content("text/plain", Value::object({{"type", "string"}}));
  if (route.pattern == "file" && method == "GET") return content("*/*", Value::object());
  for (const auto& [one, many] :
       {std::pair{"variable", "variables"}, {"entity", "entities"}, {"rule", "rules"}, {"alert", "alerts"}}) {
    if (first == many || (first == one && first == "alert"))
      return content("application/json", Value::object({{"type", "array"}, {"items", reference(one)}}));
    if (first == one && (segments.size() < 3 || (segments[2] != "attribute" && segments[2] != "actions")))
      return content("application/json", reference(one));
  }
  return content("application/json", schema_in(kReplies, route, method));
}

Value operation(const Route& route, std::string_view method) {
  const std::vector<std::string_view> segments = config::words_of(route.pattern);
  Items parameters;
  const auto add = [&](std::string_view name, const char* place) {
    parameters.push_back(
        Value::object({{"name", name},
                       {"in", place},
                       {"required", place[0] == 'p' || (segments.front() == "file" && name != "version")},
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
        Value::object({{"200", Value::object({{"description", "Done"}, {"content", reply_content(route, method)}})},
                       {"default", Value::object({{"description", "Refused"},
                                                  {"content", content("application/json", reference("Error"))}})}})}});
  if (method.starts_with('P') && route.pattern != "file move")
    result.as_object().set(
        "requestBody",
        Value::object({{"content", content(segments.front() == "file" ? "application/octet-stream" : "application/json",
                                           schema_in(kBodies, route, method))}}));
  return result;
}

}  // namespace

Value openapi_document() {
  Value paths = Value::object();
  for (const std::span<const Route> routes : all_routes()) {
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
