#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "fuzz/targets.hpp"
#include "importer/house/yaml_writer.hpp"
#include "importer/rules/automation.hpp"

namespace lamplighter::fuzz {

/// An automation as JSON. Anything else is a template, which is tried as a value, a condition and a trigger.
bool import(std::string_view input) {
  using expr::Value;
  const std::string text = expr::repair_utf8(input);
  Value config;
  try {
    config = expr::parse_json(text);
  } catch (const expr::Error&) {
    const Value state = Value::object({{"trigger", "state"}, {"entity_id", "light.a"}});
    config = Value::object(
        {{"triggers", Value::array({state, Value::object({{"trigger", "template"}, {"value_template", text}})})},
         {"conditions", text},
         {"actions", Value::object({{"action", "a.b"}, {"data", Value::object({{"c", text}, {"message", text}})}})}});
  }
  // The readers give a secret a place in the home before they leave its tag.
  if (text.find(importer::kSecretTag) != std::string::npos) return false;
  const importer::Home home;
  try {
    const importer::Translated rule =
        importer::translate({home, importer::Item::Kind::automation, config, "hass", "rule", "automation.a"});
    require(expr::find_invalid_utf8(importer::to_yaml(rule.definitions)) == std::string::npos,
            "a translation is not UTF-8");
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace lamplighter::fuzz
