#include "config/load/loader.hpp"

#include <fmt/core.h>

#include "config/analysis/lint.hpp"
#include "config/read/reader.hpp"
#include "expr/syntax/lexer.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

constexpr std::size_t kLongestName = 100;

void merge_document(Loader& loader, Scope& scope, const Node& document, const Shape& shape) {
  if (document.kind == Node::Kind::broken) scope.incomplete = loader.incomplete = true;
  if (const Node* scenarios = document.find("scenarios")) {
    loader.error(scenarios->place, "scenarios belong in a file whose name ends in .test.yaml");
    return;
  }
  const Fields fields{document, shape, loader.diagnostics};
  if (fields.is_faulty()) scope.incomplete = loader.incomplete = true;
  for (const Key& key : shape.keys) {
    const Node* section = fields[key.name];
    if (section == nullptr) continue;
    if (key.name == "description" || key.name == "journal") {
      const Node*& kept = key.name == "journal" ? scope.journal : scope.description;
      if (kept == nullptr || loader.house.sources.file(section->place.file).path.ends_with("pack.yaml")) kept = section;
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
    if (sources.empty() && loader.diagnostics.error_count() == 0)
      loader.error({}, "there is no YAML file in " + path.string());
  } else {
    // What is not there may turn up as a folder.
    loader.folders.push_back(!files.is_file(path) ? path : loader.root.empty() ? "." : loader.root);
  }
  gather(loader, scope, sources, shape_named("house"));
  read_settings(loader, scope);
  declare_constants(loader, scope);
  declare_functions(loader, scope);
}

}  // namespace

const ByName<Node::Entry>& Scope::section(std::string_view name) const {
  static const ByName<Node::Entry> empty;
  const auto found = sections.find(name);
  return found == sections.end() ? empty : found->second;
}

const Symbol* Scope::find(std::string_view name) const {
  if (const auto found = names.find(name); found != names.end()) return &found->second;
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return nullptr;
  if (const auto pack = packs.find(name.substr(0, dot)); pack != packs.end())
    return pack->second->find(name.substr(dot + 1));
  const auto head = names.find(name.substr(0, dot));
  return head != names.end() && head->second.kind == Symbol::Kind::broken ? &head->second : nullptr;
}

void Scope::suggest(expr::Suggestion& suggestion, const std::string& outer) const {
  for (const auto& [name, symbol] : names) suggestion.consider(outer + name);
  for (const auto& [name, pack] : packs) pack->suggest(suggestion, outer + name + '.');
}

bool Loader::attempt(Place place, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const expr::Error& problem) {
    error(place, problem.what(), problem.hint);
    return false;
  }
}

bool Loader::check_name(const Node& key) {
  const std::string& name = key.text;
  if (!expr::is_name(name) || expr::count_characters(name) > kLongestName) {
    error(key.place, in_quotes(name) + " cannot be a name",
          "a name starts with a letter or _, and has up to 100 letters, digits and _");
  } else if (expr::is_keyword(name) || name == "trigger") {
    error(key.place, in_quotes(name) + " is a word of the expression language, so it cannot be a name");
  } else {
    return true;
  }
  return false;
}

bool Loader::declare(Scope& scope, const Node& key, Symbol symbol) {
  symbol.place = key.place;
  const auto [first, added] = scope.names.try_emplace(key.text, std::move(symbol));
  if (!added) {
    error(key.place, in_quotes(key.text) + " is defined twice",
          "the other is at " + house.sources.cite(first->second.place));
  }
  return added;
}

VariableId Loader::add_variable(Variable variable) {
  const auto id = static_cast<VariableId>(house.variables.size());
  if (variable.kind != Variable::Kind::for_each) house.variable_ids.try_emplace(variable.name, id);
  house.variables.push_back(std::move(variable));
  return id;
}

ProgramId Loader::reserve_program() {
  house.programs.emplace_back();
  house.origins.emplace_back();
  usages.emplace_back();
  return static_cast<ProgramId>(house.programs.size() - 1);
}

const Value& Loader::shared(std::string_view text) {
  const auto known = shared_texts.find(text);
  return known != shared_texts.end() ? known->second : shared_texts.emplace(text, text).first->second;
}

fs::path Loader::folder_of(const Node& node) const {
  return node.place.file == kNone ? root : fs::path{house.sources.file(node.place.file).path}.parent_path();
}

void gather(Loader& loader, Scope& scope, const std::vector<fs::path>& files, const Shape& shape) {
  for (const fs::path& file : files) {
    // A stray copy of secrets.yaml is an error, whose report must not show its lines.
    const bool may_be_secret = expr::to_lower(file.filename().string()).starts_with("secrets");
    const std::vector<const Node*> documents = loader.yaml.read(loader.options.files, file, may_be_secret);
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
  Scope& top = loader.scopes.emplace_back();
  open_house(loader, top, path);
  declare_all(loader, top);
  resolve_lists(loader);

  for (Scope& scope : loader.scopes) bind_switches(loader, scope);
  read_rules(loader);
  for (Scope& scope : loader.scopes) {
    read_variables(loader, scope);
    read_groups(loader, scope);
    read_invariants(loader, scope);
  }
  link(loader);
  loader.is_sound = loader.diagnostics.error_count() == 0;
  for (const auto& check : loader.late_checks) check(true);
  check_listings(loader);
  if (loader.diagnostics.error_count() == 0) link_invariants(loader.house);
  if (loader.diagnostics.error_count() == 0 && options.lints) lint(loader.house, loader.diagnostics);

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
