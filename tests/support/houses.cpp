#include "support/houses.hpp"

#include "expr/json.hpp"
#include "rehearse/scenarios.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace lamplighter::test {

config::LoadOptions load_options() {
  return {.adapters = adapters::schemas_of(adapters::shipped_adapters()),
          .pack_folders = {source_path("rules")},
          .environment = [](const std::string& /*name*/) { return std::nullopt; },
          .zone = expr::Zone{}};
}

config::Loaded load_files(const std::map<std::string, std::string>& files, config::LoadOptions options) {
  for (const auto& [name, text] : files) options.files.overlay("house/" + name, text);
  return config::load_house("house", options);
}

std::shared_ptr<const config::House> house_from(const std::string& text) {
  const config::Loaded loaded = load_files({{"house.yaml", text}});
  if (!loaded.house) throw std::runtime_error{loaded.report};
  return loaded.house;
}

std::string values_of(const engine::Engine& engine) {
  const engine::HouseView& view = engine.core();
  expr::Value values = expr::Value::object();
  for (const auto& [name, id] : view.house().entity_ids) {
    if (name.find('>') == std::string::npos) values.as_object().set(name, view.facts(id).current());
  }
  for (const auto& [name, id] : view.house().variable_ids) {
    if (view.house().variables[id].is_value()) values.as_object().set(name, view.variable(id).current());
  }
  return expr::to_json(values);
}

void check_scenarios(const std::filesystem::path& folder) {
  const std::string filter =
      folder.lexically_relative(source_path("")).string().find(only_named()) == std::string::npos ? only_named() : "";
  const std::vector<rehearse::ScenarioResult> results =
      rehearse::run_scenarios(folder, {.load = load_options(), .filter = filter, .checks_engine = true});
  INFO(folder);
  if (filter.empty()) CHECK_FALSE(results.empty());
  for (const rehearse::ScenarioResult& result : results) {
    INFO(result.name << '\n' << result.failure);
    CHECK(result.failure.empty());
  }
}

}  // namespace lamplighter::test
