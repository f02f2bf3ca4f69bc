// Finds the automations, scripts and blueprints of a configuration's folder.

#include <fmt/core.h>

#include <set>

#include "config/yaml/files.hpp"
#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/json.hpp"
#include "importer/source/hub_yaml.hpp"

namespace lamplighter::importer {
namespace {

constexpr int kDeepestRegistry = 64;

class FolderReader {
 public:
  explicit FolderReader(const fs::path& root) : root_{root}, yaml_{root, home_} {}

  void read_registry() {
    const fs::path path = root_ / ".storage/core.entity_registry";
    if (!config::Files{}.is_file(path)) {
      home_.notes.emplace_back(
          "The folder has no .storage/core.entity_registry, so each automation's entity id is worked out from its "
          "alias. "
          "If one has been renamed, correct its `replaces`, or import from the running Home Assistant.");
      return;
    }
    try {
      const Value registry = expr::parse_json(config::Files{}.read(path), kDeepestRegistry);
      for (const Value& each : registry["data"]["entities"].items()) {
        const std::string id = home_.entity_ids[expr::to_text(each["id"])] = expr::to_text(each["entity_id"]);
        by_unique_id_[expr::to_text(each["platform"]) + ' ' + expr::to_text(each["unique_id"])] = id;
        taken_.insert(id);
      }
    } catch (const std::runtime_error& error) {
      home_.notes.push_back(fmt::format("The entity registry cannot be read: {}.", error.what()));
    }
  }

  void read_configuration(const fs::path& file) {
    const Value top = yaml_.read(file, "automation script homeassistant");
    take_sections(top);
    for (const auto& [name, package] : top["homeassistant"]["packages"].members()) take_sections(package);
  }

  /// A list of automations, a map of scripts, or a package.
  void read_lone_file(const fs::path& file) {
    const Value content = yaml_.read(file);
    if (content.is_array() || has_key(content, "triggers") || has_key(content, "trigger"))
      return take_automations(content);
    const auto is_script = [](const expr::Member& each) {
      return has_key(each.value, "sequence") || has_key(each.value, "use_blueprint");
    };
    std::ranges::any_of(content.members(), is_script) ? take_scripts(content) : take_sections(content);
  }

  Home finish() {
    for (const Item& item : home_.items) {
      const Value& path = item.config["use_blueprint"]["path"];
      if (!path.is_string()) continue;
      const std::string key =
          fmt::format("{}/{}", item.kind == Item::Kind::script ? "script" : "automation", path.as_text());
      if (!home_.blueprints.contains(key)) home_.blueprints[key] = yaml_.read(root_ / "blueprints" / key);
    }
    return std::move(home_);
  }

 private:
  void take_sections(const Value& sections) {
    for (const auto& [key, section] : sections.members()) {
      const std::string_view domain = key.as_text().substr(0, key.as_text().find(' '));
      if (domain == "automation") take_automations(section);
      if (domain == "script") take_scripts(section);
    }
  }

  void take_automations(const Value& section) {
    for (const Value& config : one_or_many(section)) {
      if (config.is_array()) take_automations(config);
      if (config.is_array() || is_tagged(config, kMissingTag) || config.is_null() ||
          (config.is_object() && config.members().empty()))
        continue;
      const Value& alias = config["alias"];
      add(Item::Kind::automation, config, "automation " + expr::to_text(config["id"]),
          "automation." + (alias.is_null() || alias.is_container() ? fmt::format("automation_{}", automations_)
                                                                   : slug_of(expr::to_text(alias))));
      ++automations_;
    }
  }

  void take_scripts(const Value& section) {
    for (const Value& each : section.items()) take_scripts(each);
    if (is_tagged(section, kMissingTag)) return;
    for (const auto& [key, config] : section.members())
      add(Item::Kind::script, config, "script " + expr::to_text(key), "script." + slug_of(key.as_text()));
  }

  void add(Item::Kind kind, const Value& config, const std::string& unique_id, const std::string& likely_id) {
    const auto known = by_unique_id_.extract(unique_id);
    std::string id = known ? known.mapped() : likely_id;
    for (int number = 2; !known && !taken_.insert(id).second; ++number) id = fmt::format("{}_{}", likely_id, number);
    const auto [file, line] = yaml_.place_of(config);
    home_.items.push_back({kind, id, config,
                           !file.empty()                ? file
                           : kind == Item::Kind::script ? "scripts.yaml"
                                                        : "automations.yaml",
                           line});
  }

  fs::path root_;
  Home home_;
  HubYaml yaml_;
  /// By the platform, a space and the unique id.
  std::map<std::string, std::string> by_unique_id_;
  std::set<std::string> taken_;
  std::size_t automations_ = 0;
};

}  // namespace

Home read_folder(const fs::path& source) {
  const config::Files files;
  const fs::path given = config::in_full(source);
  const bool is_file = files.is_file(given);
  if (!is_file && !files.is_folder(given)) throw std::runtime_error{"there is no folder " + source.string()};
  const bool is_nested =
      !is_file && !files.is_file(given / "configuration.yaml") && files.is_file(given / "config/configuration.yaml");
  const fs::path root = is_file ? given.parent_path() : is_nested ? given / "config" : given;
  FolderReader reader{root};
  reader.read_registry();
  if (is_file && given.filename() != "configuration.yaml") {
    reader.read_lone_file(given);
  } else if (files.is_file(root / "configuration.yaml")) {
    reader.read_configuration(root / "configuration.yaml");
  } else if (files.is_file(root / "automations.yaml") || files.is_file(root / "scripts.yaml")) {
    for (const char* name : {"automations.yaml", "scripts.yaml"}) {
      if (files.is_file(root / name)) reader.read_lone_file(root / name);
    }
  } else {
    throw std::runtime_error{source.string() + " has no configuration.yaml, automations.yaml or scripts.yaml"};
  }
  return reader.finish();
}

}  // namespace lamplighter::importer
