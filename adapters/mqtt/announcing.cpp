// Home Assistant's MQTT discovery.

#include <fmt/core.h>

#include <cmath>

#include "adapters/kit/values.hpp"
#include "adapters/mqtt/exposed.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using config::EntityKind;
using config::VariableType;

/// Home Assistant wants bounds on every number, and no finer step than this.
constexpr double kWidestNumber = 1e9;
constexpr double kFinestStep = 0.001;

bool is_plain(char byte) { return expr::digit_value(byte) < 36 || byte == '_'; }

/// An id has only letters, digits, `_` and `-`. No two names give the same one.
std::string id_from(std::string_view name) {
  std::string id;
  for (const char byte : name)
    id += is_plain(byte) ? std::string(1, byte)
          : byte == '.'  ? "-"
                         : fmt::format("--{:02x}", static_cast<unsigned char>(byte));
  return id;
}

std::string slug_from(std::string_view name) {
  std::string slug;
  for (const char byte : name) {
    if (is_plain(byte) && byte != '_') {
      slug += static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    } else if (!slug.empty() && slug.back() != '_') {
      slug += '_';
    }
  }
  return slug.ends_with('_') ? slug.substr(0, slug.size() - 1) : slug;
}

void add_range(Attributes& config, const config::Domain& domain) {
  config.add("min", std::max(domain.min, -kWidestNumber)).add("max", std::min(domain.max, kWidestNumber));
  config.add("step", std::max(domain.step, kFinestStep));
  if (!std::isfinite(domain.min) || !std::isfinite(domain.max)) config.add("mode", "box");
}

/// A state in Home Assistant is at most 255 characters, and "None" is unknown.
constexpr const char* kSensorTemplate = "{{ None if value == 'null' else value[:255] }}";

/// Each of these returns the component.
/// Home Assistant takes the state `none`, in any case, for unknown. So there that option has brackets round it.
void add_options(Attributes& config, const config::Domain& domain) {
  const auto is_none = [](const std::string& option) { return expr::to_lower(option) == "none"; };
  expr::Items options;
  for (const std::string& each : domain.options) options.emplace_back(is_none(each) ? '(' + each + ')' : each);
  config.add("options", Value::array(std::move(options)));
  if (std::ranges::none_of(domain.options, is_none)) return;
  config.add("value_template", "{{ '(' ~ value ~ ')' if value | lower == 'none' else value }}")
      .add("command_template", "{{ value[1:-1] if value | lower == '(none)' else value }}");
}

const char* describe_switch(Attributes& config, const config::Entity& entity, bool is_writable) {
  const config::Domain& domain = *entity.domain;
  config.add("name", entity.details["name"]);
  if (domain.kind == EntityKind::number) config.add("unit_of_measurement", entity.details["unit"]);
  if (!is_writable) {
    config.add("value_template", domain.kind == EntityKind::dimmer ? "{{ value_json.state }}" : kSensorTemplate);
    return domain.is_binary() ? "binary_sensor" : "sensor";
  }
  switch (domain.kind) {
    case EntityKind::dimmer:
      config.add("schema", "json")
          .add("brightness_scale", 100)
          .add("supported_color_modes", Value::array({"brightness"}));
      return "light";
    case EntityKind::button: return "button";
    case EntityKind::select: add_options(config, domain); return "select";
    case EntityKind::number: add_range(config, domain); return "number";
    case EntityKind::text: config.add("value_template", "{{ value[:255] }}"); return "text";
    default: return "switch";
  }
}

const char* describe_variable(Attributes& config, const config::Variable& variable, bool is_writable) {
  const VariableType type = type_to_show(variable);
  const bool is_data = type == VariableType::list || type == VariableType::object;
  const bool is_text_field = is_writable && !is_data && type != VariableType::boolean && type != VariableType::number;
  config.add("value_template", is_text_field ? "{{ '' if value == 'null' else value[:255] }}" : kSensorTemplate);
  if (type == VariableType::boolean) {
    config.add("payload_on", "true").add("payload_off", "false");
    return is_writable ? "switch" : "binary_sensor";
  }
  if (!is_writable || is_data) return "sensor";
  if (type == VariableType::number) add_range(config, {});
  return is_text_field ? "text" : "number";
}

const char* describe_rule(Attributes& config, const Exposed& exposed) {
  config.add("json_attributes_topic", exposed.topic).add("icon", "mdi:script-text-outline");
  config.add("value_template",
             fmt::format("{{{{ 'ON' if value_json.{} else 'OFF' }}}}", exposed.is_writable ? "enabled" : "set"));
  return exposed.is_writable ? "switch" : "binary_sensor";
}

}  // namespace

std::string DiscoverySettings::node() const { return id_from(base); }

VariableType type_to_show(const config::Variable& variable) {
  if (variable.kind == config::Variable::Kind::condition) return VariableType::boolean;
  if (variable.type != VariableType::any) return variable.type;
  switch (variable.initial.type()) {
    case expr::Type::boolean: return VariableType::boolean;
    case expr::Type::number: return VariableType::number;
    case expr::Type::string: return VariableType::text;
    case expr::Type::array: return VariableType::list;
    case expr::Type::object: return VariableType::object;
    default: return VariableType::any;
  }
}

Message discovery_message(const config::House& house, const Exposed& exposed, const DiscoverySettings& settings) {
  using Kind = Exposed::Kind;
  Attributes config;
  config.add("name", exposed.kind == Kind::rule ? "Rule " + exposed.name : exposed.name);
  const std::string component =
      exposed.kind == Kind::entity     ? describe_switch(config, house.entities[exposed.index], exposed.is_writable)
      : exposed.kind == Kind::variable ? describe_variable(config, house.variables[exposed.index], exposed.is_writable)
                                       : describe_rule(config, exposed);
  const std::string object = (exposed.kind == Kind::rule ? "rule--" : "") + id_from(exposed.name);
  if (component == "text") config.add("command_template", "{{ value or '\"\"' }}");
  if (component != "button") config.add("state_topic", exposed.topic);
  if (!component.ends_with("sensor")) config.add("command_topic", exposed.topic + "/set");
  const std::string slug =
      slug_from(fmt::format("{} {} {}", settings.base, exposed.kind == Kind::rule ? "rule" : "", exposed.name));
  config.add("unique_id", settings.node() + "---" + object)
      .add("default_entity_id", component + '.' + slug)
      .add("availability_topic", settings.base + "/status")
      .add("device", Value::object({{"identifiers", Value::array({settings.node()})},
                                    {"name", settings.base == "lamplighter" ? "Lamplighter" : settings.base},
                                    {"model", "Rule engine"}}))
      .add("origin", Value::object({{"name", "Lamplighter"}}));
  return {fmt::format("{}/{}/{}/{}/config", settings.prefix, component, settings.node(), object),
          expr::to_json(config.take()), true};
}

}  // namespace lamplighter::adapters::mqtt
