#include "rehearse/scenarios.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/text/unicode.hpp"
#include "rehearse/play.hpp"
#include "store/journal/secret_marks.hpp"

namespace lamplighter::rehearse {
namespace {

namespace fs = std::filesystem;

bool is_scenario_file(const fs::path& path) {
  return config::is_yaml_file(path) && expr::to_lower(path.stem().extension().string()) == ".test";
}

/// `porch.test.yaml` for `porch.yaml`.
fs::path sibling(const fs::path& file, const config::Files& files) {
  const std::string stem = file.stem().string() + ".test";
  const fs::path yml = file.parent_path() / (stem + ".yml");
  return files.is_file(yml) ? yml : file.parent_path() / (stem + ".yaml");
}

/// If the file names secrets, this gives it their values, and returns the house that has them.
std::shared_ptr<const config::House> fill_in_secrets(const fs::path& file, const fs::path& house,
                                                     config::LoadOptions& load) {
  std::string text;
  try {
    text = config::decode_text(load.files.read(file));
  } catch (const std::runtime_error&) {
    return nullptr;  // Its reader tells of that, with the place.
  }
  if (text.find(store::kSecretWord) == std::string::npos) return nullptr;
  std::shared_ptr<const config::House> owner = config::load_house(house, load).house;
  if (owner) load.files.overlay(file, store::fill_in_secrets(std::move(text), *owner));
  return owner;
}

std::vector<const config::Node*> read_scenarios(Script& script, const fs::path& file, const config::Files& files) {
  std::vector<const config::Node*> scenarios;
  for (const config::Node* document : script.yaml.read(files, file)) {
    if (document->is_null()) continue;
    if (const config::Node* list = script.fields(*document, "scenario file")["scenarios"]) {
      for (const config::Node* scenario : list->one_or_many()) scenarios.push_back(scenario);
    }
  }
  for (const config::Node* scenario : scenarios) check_scenario(script, *scenario);
  return scenarios;
}

void run_file(const fs::path& file, const fs::path& house, TestOptions options, HouseCache& cache,
              std::vector<ScenarioResult>& results) {
  const std::shared_ptr<const config::House> owner = fill_in_secrets(file, house, options.load);
  const auto add = [&](ScenarioResult result) {
    if (owner)
      result = {result.file,
                result.line,
                owner->secrets.redact(result.name),
                owner->secrets.redact(result.failure),
                result.took,
                owner->secrets.redact(result.shown)};
    if (options.progress) options.progress(result);
    results.push_back(std::move(result));
  };
  Script script;
  const std::vector<const config::Node*> scenarios = read_scenarios(script, file, options.load.files);
  if (script.diagnostics.error_count() > 0) {
    add({file.string(), 1, "(reading the file)", script.diagnostics.render(script.sources, {})});
    return;
  }
  for (const config::Node* scenario : scenarios) {
    ScenarioResult result{file.string(), script.sources.position(scenario->place).line, scenario->find("name")->text};
    if (result.name.find(options.filter) == std::string::npos) continue;
    const auto began = std::chrono::steady_clock::now();
    Play play{script, house, options, cache};
    result.failure = play.run(*scenario);
    result.shown = play.shown();
    result.took = std::chrono::steady_clock::now() - began;
    add(std::move(result));
  }
}

std::string escape_xml(std::string_view text) {
  std::string out;
  for (const char byte : expr::repair_utf8(text)) {
    if (byte == '&' || byte == '<' || byte == '>' || byte == '"' || byte == '\n') {
      out += fmt::format("&#{};", static_cast<int>(byte));
    } else {
      out += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return out;
}

}  // namespace

std::vector<ScenarioResult> run_scenarios(const fs::path& path, const TestOptions& options) {
  const config::Files& files = options.load.files;
  std::vector<ScenarioResult> results;
  HouseCache cache;
  if (files.is_folder(path)) {
    for (const fs::path& file : files.list(path).scenarios) run_file(file, path, options, cache, results);
  } else if (is_scenario_file(path)) {
    run_file(path, path.has_parent_path() ? path.parent_path() : ".", options, cache, results);
  } else if (const fs::path file = sibling(path, files); files.is_file(file)) {
    run_file(file, path, options, cache, results);
  }
  return results;
}

std::vector<config::Loaded::Finding> check_scenario_files(const fs::path& house, config::LoadOptions options) {
  const config::Files& files = options.files;
  std::vector<config::Loaded::Finding> findings;
  for (const fs::path& file :
       files.is_folder(house) ? files.list(house).scenarios : std::vector{sibling(house, files)}) {
    if (!files.is_file(file)) continue;
    fill_in_secrets(file, house, options);
    Script script;
    read_scenarios(script, file, files);
    for (const config::Diagnostic& each : script.diagnostics.sorted())
      findings.push_back({file.string(),
                          each.place.file == config::kNone ? config::Position{} : script.sources.position(each.place),
                          each});
  }
  return findings;
}

std::vector<ScenarioResult> run_scenario_text(const fs::path& house, std::string text, TestOptions options) {
  const fs::path file = (options.load.files.is_folder(house) ? house : house.parent_path()) / "(found).test.yaml";
  options.load.files.overlay(file, std::move(text));
  std::vector<ScenarioResult> results;
  HouseCache cache;
  run_file(file, house, std::move(options), cache, results);
  return results;
}

std::string to_junit(const std::vector<ScenarioResult>& results) {
  const auto has_failed = [](const ScenarioResult& result) { return !result.failure.empty(); };
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"{}\" failures=\"{}\">\n",
                  results.size(), std::ranges::count_if(results, has_failed));
  for (auto first = results.begin(); first != results.end();) {
    const auto last =
        std::find_if(first, results.end(), [&](const ScenarioResult& result) { return result.file != first->file; });
    const std::string file = escape_xml(first->file);
    xml += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\">\n", file, last - first,
                       std::count_if(first, last, has_failed));
    for (; first != last; ++first) {
      xml += fmt::format(R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}" time="{3:.3f}")",
                         escape_xml(first->name), file, first->line, first->took.count());
      xml += !has_failed(*first) ? "/>\n"
                                 : fmt::format(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                                               escape_xml(first->failure.substr(0, first->failure.find('\n'))),
                                               escape_xml(first->failure));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace lamplighter::rehearse
