#include "expr/compiler.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "fuzz/rig.hpp"
#include "fuzz/targets.hpp"
#include "jinja/render.hpp"

namespace lamplighter::fuzz {

/// The source, which can read `n`, `s`, `a`, `o` and the unknown `u`.
bool expression(std::string_view input) {
  static const std::vector<std::string> names{"n", "s", "a", "o", "u"};
  static const expr::Value given =
      expr::freeze(expr::parse_json(R"([2.5, "Küche 1", [3, "x", [null]], {"k": {"on": true}, "": 0}])"));
  static const expr::Zone zone = load_house("routes")->zone;
  expr::Items arguments = given.items();
  arguments.push_back(expr::Value::unknown());
  // Every way in repairs or refuses what is not UTF-8.
  const expr::Compiled compiled = expr::compile(expr::repair_utf8(input), names);
  if (!compiled.errors.empty()) return false;
  expr::LoneHost host{1'799'863'200'000, zone, 1};
  std::string json;
  try {
    json = expr::to_json(expr::Machine{}.run(compiled.program, host, arguments, kLimits.instructions));
  } catch (const expr::Error& error) {
    require(error.offset <= compiled.program.source.size(), "an error lies outside its source");
    return true;
  }
  require(expr::to_json(expr::parse_json(json)) == json, "JSON does not read back: " + json);
  return true;
}

/// A template, which can read `value` and `value_json`.
bool jinja(std::string_view input) {
  static const expr::Value variables =
      expr::freeze(expr::parse_json(R"({"value": "21.5", "value_json": {"value": 3, "a": {"b": [1, "x,y"]}}})"));
  lamplighter::jinja::Node tree;
  try {
    tree = lamplighter::jinja::parse(expr::repair_utf8(input));
  } catch (const expr::Error&) {
    return false;
  }
  try {
    const std::string text = lamplighter::jinja::render(tree, variables);
    require(expr::find_invalid_utf8(text) == std::string::npos, "a template gave text that is not UTF-8");
  } catch (const expr::Error&) {
    return true;
  }
  return true;
}

/// A script file in a house with one variable, `state`.
bool script(std::string_view input) {
  static const config::LoadOptions usual = load_options();
  config::LoadOptions options = usual;
  options.files.overlay("house/house.yaml", "variables: {state: {holds: [any]}}");
  options.files.overlay("house/house.lamp", std::string{input});
  const config::Loaded loaded = config::load_house("house", options);
  require((loaded.house == nullptr) == (loaded.errors > 0), "a refusal has no reason");
  return loaded.house != nullptr;
}

/// A house's one file. If it loads, it is run for a moment, saved and loaded again.
bool house(std::string_view input) {
  static const config::LoadOptions usual = load_options();
  config::LoadOptions options = usual;
  options.lints = true;
  options.files.overlay("house/house.yaml", std::string{input});
  options.files.overlay("house/secrets.yaml", "token: a-secret-of-some-length");
  const config::Loaded loaded = config::load_house("house", options);
  require((loaded.house == nullptr) == (loaded.errors > 0) && (loaded.house || !loaded.report.empty()),
          "a refusal has no reason");
  if (!loaded.house || loaded.house->entities.size() > 100) return false;
  Rig rig{loaded.house};
  for (const config::Adapter& adapter : loaded.house->adapters) rig.apply(engine::input::Link{adapter.name});
  for (const config::Entity& entity : loaded.house->entities) {
    if (!entity.is_virtual()) rig.apply(engine::input::Report{{{entity.id, engine::Reading::Kind::live, false}}});
  }
  rig.command_all("true");
  for (const config::Rule& rule : loaded.house->rules) rig.apply(engine::input::Control{rule.name});
  rig.advance(300);
  rig.check_records();
  return true;
}

}  // namespace lamplighter::fuzz
