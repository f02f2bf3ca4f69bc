#include "config/load/loader.hpp"

#include <fmt/core.h>

#include "config/analysis/device_uses.hpp"
#include "config/analysis/lint.hpp"
#include "config/analysis/meaning.hpp"
#include "config/analysis/source_hashes.hpp"
#include "config/analysis/variable_types.hpp"
#include "config/read/reader.hpp"
#include "config/records/record_checks.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

void merge_document(Loader& loader, Scope& scope, const Node& document, const Shape& shape) {
  if (document.kind == Node::Kind::broken) loader.symbols.note_incomplete(scope);
  if (const Node* scenarios = document.find("scenarios")) {
    loader.error(scenarios->place, "scenarios belong in a file whose name ends in .test.yaml");
    return;
  }
  if (scope.is_pack) loader.house.pack_files.insert(document.place.file);
  const Fields fields{document, shape, loader.diagnostics};
  if (fields.is_faulty()) loader.symbols.note_incomplete(scope);
  for (const Key& key : shape.keys) {
    const Node* section = fields[key.name];
    if (section == nullptr) continue;
    if (key.name == "description" || key.name == "journal") {
      const Node*& kept = key.name == "journal" ? scope.journal : scope.description;
      if (kept == nullptr || loader.house.sources.file(section->place.file).path.ends_with("pack.yaml")) kept = section;
      continue;
    }
    if (key.name == "shadow") {
      if (Reader{loader, scope}.flag(fields, "shadow", false)) loader.files_in_shadow.insert(document.place.file);
      continue;
    }
    if (key.name == "requires") {
      if (scope.requirements != nullptr) loader.error(fields.place_of(key.name), "a pack has one `requires` list");
      scope.requirements = section;
      continue;
    }
    ByName<Node::Entry>& merged = scope.sections[std::string{key.name}];
    for (const Node::Entry& entry : entries_of(section, loader.diagnostics)) {
      if (const auto [first, added] = merged.try_emplace(entry.key->text, entry); !added) {
        loader.error(entry.key->place,
                     fmt::format("{} is defined twice under {}", in_quotes(entry.key->text), key.name),
                     "the first is at " + loader.house.sources.cite(first->second.key->place));
      }
    }
  }
}

void open_house(Loader& loader, Scope& scope, const fs::path& path) {
  const Files& files = loader.options.files;
  loader.root = files.is_folder(path) ? path : path.parent_path();
  if (files.is_folder(path) ? files.is_file(path / "pack.yaml") : path.filename() == "pack.yaml") {
    open_lone_pack(loader, scope, loader.root.empty() ? "." : loader.root);
    return;
  }
  std::vector<fs::path> sources{path};
  if (files.is_folder(path)) {
    sources = files_below(loader, path);
    if (sources.empty() && loader.diagnostics.error_count() == 0 && !loader.options.may_be_empty)
      loader.error({}, "there is no YAML file in " + path.string());
  } else if (is_script_file(path)) {
    return loader.error({}, path.string() + " is only a part of a house", "give the folder that it is in");
  } else {
    // What is not there may turn up as a folder.
    loader.folders.push_back(!files.is_file(path) ? path : loader.root.empty() ? "." : loader.root);
  }
  gather(loader, scope, sources, shape_named("house"));
  if (loader.options.has_only_settings) {
    std::erase_if(scope.sections, [](const auto& each) { return each.first != "adapters" && each.first != "home"; });
    scope.script_files.clear();
  }
  read_settings(loader, scope);
  declare_constants(loader, scope);
  declare_functions(loader, scope);
}

/// A house that is given as one file may have errors because it leans on the script files beside it.
void point_out_unread_scripts(Loader& loader, const fs::path& path) {
  if (!loader.options.files.is_file(path) || !is_yaml_file(path) || loader.house.is_pack) return;
  std::error_code unreadable;
  for (fs::directory_iterator each{in_full(path).parent_path(), unreadable};
       !unreadable && each != fs::directory_iterator{}; each.increment(unreadable)) {
    if (is_script_file(each->path()))
      return loader.diagnostics.warning(
          {}, each->path().filename().string() + " is not read, since the house is given as one file",
          "give its folder instead");
  }
}

}  // namespace

bool Loader::attempt(Place place, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const expr::Error& problem) {
    error(place, problem.what(), problem.hint);
    return false;
  }
}

VariableId Loader::add_variable(Variable variable) {
  const auto id = static_cast<VariableId>(house.variables.size());
  if (variable.kind != Variable::Kind::for_each) house.variable_ids.try_emplace(variable.name, id);
  house.variables.push_back(std::move(variable));
  return id;
}

const Value& Loader::shared(std::string_view text) {
  const auto known = shared_texts.find(text);
  return known != shared_texts.end() ? known->second : shared_texts.emplace(text, text).first->second;
}

fs::path Loader::folder_of(const Node& node) const {
  return node.place.file == kNone ? root : fs::path{house.sources.file(node.place.file).path}.parent_path();
}

void gather(Loader& loader, Scope& scope, const std::vector<fs::path>& files, const Shape& shape) {
  scope.is_pack = shape.name == "pack";
  for (const fs::path& file : files) {
    if (is_script_file(file)) {
      scope.script_files.push_back(file);
      continue;
    }
    const std::vector<const Node*> documents = loader.yaml.read(loader.options.files, file, may_be_secret(file));
    if (documents.empty() && loader.options.lints && loader.options.files.read(file).empty())
      loader.diagnostics.warning({}, file.string() + " is empty");
    for (const Node* document : documents) merge_document(loader, scope, *document, shape);
  }
}

std::vector<fs::path> files_below(Loader& loader, const fs::path& folder) {
  try {
    Files::Listing listing = loader.options.files.list(folder);
    loader.folders.insert(loader.folders.end(), listing.folders.begin(), listing.folders.end());
    for (const fs::path& file : listing.misnamed)
      loader.diagnostics.warning({}, file.string() + " is not read",
                                 "take the .txt off its name if it belongs to the house");
    return std::move(listing.house);
  } catch (const std::runtime_error& error) {
    loader.error({}, error.what());
    return {};
  }
}

void declare_all(Loader& loader, Scope& scope) {
  const Value journal = Reader{loader, scope}.constant(scope.journal, Is::boolean);
  if (journal.is_bool() && !journal.as_bool()) scope.keeps_journal = false;
  House& house = loader.house;
  const auto first_entity = std::ssize(house.entities);
  const auto first_variable = std::ssize(house.variables);
  declare_entities(loader, scope);
  declare_variables(loader, scope);
  declare_groups(loader, scope);
  for (auto each = house.entities.begin() + first_entity; each != house.entities.end(); ++each)
    each->is_journaled = scope.keeps_journal || !each->is_virtual();
  for (auto each = house.variables.begin() + first_variable; each != house.variables.end(); ++each)
    each->is_journaled = scope.keeps_journal;
  declare_packs(loader, scope);
}

Loaded load_house(const fs::path& path, const LoadOptions& options) {
  Loader loader{options};
  Scope& top = loader.symbols.scopes().emplace_back();
  open_house(loader, top, path);
  declare_all(loader, top);
  loader.lists.resolve_all();

  for (Scope& scope : loader.symbols.scopes()) bind_switches(loader, scope);
  read_rules(loader);
  for (Scope& scope : loader.symbols.scopes()) {
    loader.scripts.compile(scope);
    read_variables(loader, scope);
    read_groups(loader, scope);
    read_invariants(loader, scope);
  }
  // To list a variable by its own name is to say that it may be shown.
  for (const Loader::Listing& listing : loader.listings) {
    for (const Value& name : listing.patterns.items())
      loader.linker.make_public(id_in(loader.house.variable_ids, name.as_text()));
  }
  loader.linker.link();
  loader.is_sound = loader.diagnostics.error_count() == 0;
  for (const auto& check : loader.late_checks) check(true);
  if (!options.has_only_settings) check_listings(loader);
  if (loader.diagnostics.error_count() == 0) {
    link_invariants(loader.house);
    link_shadow(loader);
    link_device_uses(loader.house);
    link_source_hashes(loader.house);
    find_plain_types(loader.house);
    std::ranges::move(check_meaning(loader.house, options.hubs), std::back_inserter(loader.slips));
    std::ranges::move(check_records(loader.house), std::back_inserter(loader.slips));
  }
  for (const auto& [place, problem, hint, is_warning] : loader.slips) {
    is_warning || options.is_lenient ? loader.diagnostics.warning(place, problem, hint)
                                     : loader.error(place, problem, hint);
  }
  if (loader.diagnostics.error_count() == 0 && options.lints) lint(loader.house, loader.diagnostics);

  if (loader.diagnostics.error_count() > 0) point_out_unread_scripts(loader, path);
  loader.diagnostics.amend_errors([&](Diagnostic& error) { point_out_look_alikes(error, loader.house.sources); });
  Loaded loaded{.report = loader.diagnostics.render(loader.house.sources, loader.house.unloggable),
                .errors = loader.diagnostics.error_count(),
                .folders = std::move(loader.folders)};
  for (Diagnostic& each : loader.diagnostics.sorted()) {
    const House& house = loader.house;
    const bool has_place = each.place.file != kNone;
    each.problem = house.unloggable.redact(each.problem);
    each.hint = house.unloggable.redact(each.hint);
    loaded.findings.push_back({has_place ? house.sources.file(each.place.file).path : "",
                               has_place ? house.sources.position(each.place) : Position{}, each});
  }
  loader.house.sources.shorten_paths([folder = loader.root.empty() ? "." : loader.root](const std::string& file) {
    const fs::path full = in_full(file);
    return full.lexically_relative(is_below(full, folder) ? in_full(folder) : full.parent_path().parent_path())
        .string();
  });
  if (loaded.errors == 0) loaded.house = std::make_shared<const House>(std::move(loader.house));
  return loaded;
}

}  // namespace lamplighter::config
