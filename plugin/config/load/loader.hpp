#pragma once

#include <set>

#include "config/analysis/linker.hpp"
#include "config/load.hpp"
#include "config/load/lists.hpp"
#include "config/load/scripts.hpp"
#include "config/yaml/fields.hpp"
#include "expr/compiler.hpp"
#include "expr/machine.hpp"

/// Loading goes in passes, so that nothing depends on the order of definitions: gather the files, declare every name,
/// resolve the lists, read every definition, link.
namespace lamplighter::config {

/// One load: the house that is being built, and the parts that each pass works with.
struct Loader {
  /// The value of an adapter's key that lists things of the house.
  struct Listing {
    const Node* node = nullptr;
    std::string_view kinds;
    Value patterns;
  };

  explicit Loader(const LoadOptions& given) : options{given} {}

  void error(Place place, std::string problem, std::string hint = {}) {
    diagnostics.error(place, std::move(problem), std::move(hint));
  }
  /// For what can be run, but cannot be meant. It is reported last, since an error keeps the later checks from running.
  void slip(Place place, std::string problem, std::string hint = {}) {
    slips.push_back({place, std::move(problem), std::move(hint)});
  }
  /// Runs `step`, and reports an expr::Error from it at `place`. Returns whether it went well.
  bool attempt(Place place, const std::function<void()>& step);
  VariableId add_variable(Variable variable);
  /// One copy of a text that thousands of devices may have.
  const Value& shared(std::string_view text);
  [[nodiscard]] fs::path folder_of(const Node& node) const;

  const LoadOptions& options;
  House house;
  Diagnostics diagnostics;
  YamlReader yaml{house.sources, diagnostics};
  expr::Machine machine;
  fs::path root;
  std::vector<fs::path> folders;
  Symbols symbols{house.sources, diagnostics};
  ListResolver lists{*this};
  Scripts scripts{*this};
  Linker linker{house, diagnostics};
  ByName<AdapterId> adapter_ids;
  /// For each adapter; null if its type is unknown.
  std::vector<const AdapterSchema*> schemas;
  std::optional<ByName<std::string>> secrets;
  bool secrets_unreadable = false;
  /// Each is called with `true` once the lists have their members and the functions their bodies.
  std::vector<std::function<bool(bool)>> late_checks;
  /// There was no error up to the late checks, so every function can be run.
  bool is_sound = false;
  std::vector<Diagnostic> slips;
  std::vector<Listing> listings;
  /// Those with `shadow: true`.
  std::set<std::uint32_t> files_in_shadow;
  ByName<Value> shared_texts;
  /// The adapters' expressions that are free of errors, each after its parameters.
  std::set<std::pair<std::string_view, std::string_view>> sound_formulas;
};

/// Merges the YAML files into `scope`, checking their top-level keys against `shape`, and notes its script files.
void gather(Loader& loader, Scope& scope, const std::vector<fs::path>& files, const Shape& shape);
/// The YAML and script files below a folder. If it cannot be read, that is reported.
std::vector<fs::path> files_below(Loader& loader, const fs::path& folder);
void declare_all(Loader& loader, Scope& scope);

// shadow.cpp
/// Whether something that is defined at this place is in shadow by its file or its pack's instance.
bool is_in_shadow(const Loader& loader, const Scope& scope, Place place);
/// Once all is read: refuses what cannot be in shadow by itself, and finds what rules in shadow may write.
void link_shadow(Loader& loader);

// settings.cpp
void read_settings(Loader& loader, Scope& scope);

// entities.cpp
void declare_entities(Loader& loader, Scope& scope);
/// The device with an id such as `hub>lamp`, which is added if the house has not named it; kNone
/// if `id` is not of that form.
EntityId device_with_id(Loader& loader, std::string_view id, Place place);
/// The device that stands for one of a hub's conditions or templates. `name` is empty if it has none.
EntityId device_for_formula(Loader& loader, AdapterId adapter, const Value& definition, const std::string& name,
                            Place place);
void bind_switches(Loader& loader, Scope& scope);

// groups.cpp
void declare_groups(Loader& loader, Scope& scope);
void read_groups(Loader& loader, Scope& scope);

// variables.cpp
void declare_variables(Loader& loader, Scope& scope);
void declare_constants(Loader& loader, Scope& scope);
Symbol constant_symbol(Loader& loader, const std::string& name, const Value& value);
void declare_functions(Loader& loader, Scope& scope);
void read_variables(Loader& loader, Scope& scope);

// packs.cpp
void declare_packs(Loader& loader, Scope& scope);
void open_lone_pack(Loader& loader, Scope& scope, const fs::path& folder);

// rules.cpp
void read_rules(Loader& loader);

// invariants.cpp
void read_invariants(Loader& loader, Scope& scope);
void link_invariants(House& house);

// listings.cpp
void check_listings(Loader& loader);
/// The definition of the rule that starts a routine, if an adapter lists that.
std::optional<Node::Entry> starter_for(Loader& loader, const Routine& routine, const Node& key);

}  // namespace lamplighter::config
