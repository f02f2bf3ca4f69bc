#pragma once

#include <deque>
#include <set>

#include "config/load.hpp"
#include "config/yaml/fields.hpp"
#include "expr/compiler.hpp"
#include "expr/machine.hpp"

/// The state that the parts of the loader share. Loading goes in passes, so that nothing depends
/// on the order of definitions: gather the files, declare every name, read every definition, link.
namespace lamplighter::config {

struct Symbol {
  enum class Kind : std::uint8_t {
    entity,
    variable,
    constant,
    pack,
    broken,  ///< Its definition had an error, so its uses must not add more.
  };

  Kind kind = Kind::broken;
  std::uint32_t index = kNone;
  Place place;
  Value constant;
};

/// The names of the house, or of one instance of a pack.
struct Scope {
  /// Such as `game.`; empty for the house.
  std::string prefix;
  /// Of the pack's parameters.
  std::uint64_t hash = 0;
  int depth = 0;
  /// The merged files: section, then name.
  ByName<ByName<Node::Entry>> sections;
  const Node* requirements = nullptr;
  ByName<Symbol> names;
  ByName<Scope*> packs;
  ByName<ProgramId> functions;
  ByName<RoutineId> routines;
  /// One of its files could not be read, so an unknown name may well be defined there.
  bool incomplete = false;
  // Of a pack.
  const Node* description = nullptr;
  const Node* journal = nullptr;
  bool keeps_journal = true;
  /// Its place in House::packs.
  std::uint32_t instance = kNone;

  [[nodiscard]] const ByName<Node::Entry>& section(std::string_view name) const;
  /// Follows dots into packs.
  [[nodiscard]] const Symbol* find(std::string_view name) const;
  void suggest(expr::Suggestion& suggestion, const std::string& outer = {}) const;
};

/// What an expression may do, which depends on when it runs.
enum class Purity : std::uint8_t {
  watched,  ///< Run again whenever what it read changes: no writes, no clock, no chance.
  judged,   ///< Run when it is reached: no writes.
  script,
};

struct Loader {
  /// What linking needs to know of each program.
  struct Usage {
    std::vector<expr::Use> uses;
    Purity purity = Purity::script;
    /// The variable or rule that it belongs to, if any.
    VariableId variable = kNone;
    RuleId rule = kNone;
    /// The name of a rule's derived variable.
    std::string computes;
    RoutineId routine = kNone;
  };
  /// A list whose members have not been looked up yet.
  struct PendingList {
    Scope* scope = nullptr;
    const Node* node = nullptr;
    bool in_progress = false;
  };
  /// What a rule's or routine's actions amount to.
  struct Calls {
    std::uint64_t hash = 0;
    std::set<RoutineId> routines;
    bool refuses = false;
    /// It calls `refuse()`, which is known only after linking.
    bool refuses_in_script = false;
  };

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
  /// Runs `step`, and reports an expr::Error from it at `place`. Returns whether it went well.
  bool attempt(Place place, const std::function<void()>& step);
  /// Reports `unknown WHAT "name"`, with the nearest of `known`.
  template <class Id>
  void unknown(Place place, std::string_view what, std::string_view name, const ByName<Id>& known,
               std::string_view prefix = {}) {
    if (incomplete) return;
    expr::Suggestion suggestion{name};
    for (const auto& [candidate, id] : known) {
      if (diagnostics.is_full()) break;
      if (candidate.starts_with(prefix)) suggestion.consider(std::string_view{candidate}.substr(prefix.size()));
    }
    error(place, "unknown " + std::string{what} + " \"" + std::string{name} + '"', suggestion.hint());
  }
  /// Whether a key may name something in expressions. If not, that is reported.
  bool check_name(const Node& key);
  bool declare(Scope& scope, const Node& key, Symbol symbol);
  VariableId add_variable(Variable variable);
  ProgramId reserve_program();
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
  std::deque<Scope> scopes;
  bool incomplete = false;
  ByName<AdapterId> adapter_ids;
  /// For each adapter; null if its type is unknown.
  std::vector<const AdapterSchema*> schemas;
  std::optional<ByName<std::string>> secrets;
  bool secrets_unreadable = false;
  std::vector<Usage> usages;
  /// Those with `private: false`, which stay public whatever they are derived from.
  std::set<VariableId> public_variables;
  std::map<VariableId, PendingList> pending_lists;
  int open_lists = 0;
  /// How many groups deep each finished one is, and the deepest member of the one that is being worked on.
  std::map<VariableId, int> list_heights;
  int deepest_member = 0;
  /// Each is called with `true` once the lists have their members and the functions their bodies.
  std::vector<std::function<bool(bool)>> late_checks;
  /// There was no error up to the late checks, so every function can be run.
  bool is_sound = false;
  std::vector<Calls> rule_calls;
  std::vector<Calls> routine_calls;
  std::vector<Listing> listings;
  ByName<Value> shared_texts;
  /// The adapters' expressions that are free of errors, each after its parameters.
  std::set<std::pair<std::string_view, std::string_view>> sound_formulas;
};

/// Merges the YAML files into `scope`, checking their top-level keys against `shape`.
void gather(Loader& loader, Scope& scope, const std::vector<fs::path>& files, const Shape& shape);
/// The YAML files below a folder. If it cannot be read, that is reported.
std::vector<fs::path> files_below(Loader& loader, const fs::path& folder);
void declare_all(Loader& loader, Scope& scope);

// load_settings.cpp
void read_settings(Loader& loader, Scope& scope);

// load_entities.cpp
void declare_entities(Loader& loader, Scope& scope);
/// The device with an id such as `hub>lamp`, which is added if the house has not named it; kNone
/// if `id` is not of that form.
EntityId device_with_id(Loader& loader, std::string_view id, Place place);
void bind_switches(Loader& loader, Scope& scope);

// load_groups.cpp
void declare_groups(Loader& loader, Scope& scope);
/// The entities that a name, or a list of names, stands for. They must be known while loading.
expr::Items fixed_entities(Loader& loader, Scope& scope, const Node& node);
void resolve_lists(Loader& loader);
void read_groups(Loader& loader, Scope& scope);

// load_variables.cpp
void declare_variables(Loader& loader, Scope& scope);
void declare_constants(Loader& loader, Scope& scope);
Symbol constant_symbol(Loader& loader, const std::string& name, const Value& value);
void declare_functions(Loader& loader, Scope& scope);
void read_variables(Loader& loader, Scope& scope);

// load_packs.cpp
void declare_packs(Loader& loader, Scope& scope);
void open_lone_pack(Loader& loader, Scope& scope, const fs::path& folder);

// load_rules.cpp
void read_rules(Loader& loader);

// load_invariants.cpp
void read_invariants(Loader& loader, Scope& scope);
void link_invariants(House& house);

// load_listings.cpp
void check_listings(Loader& loader);
/// The definition of the rule that starts a routine, if an adapter lists that.
std::optional<Node::Entry> starter_for(Loader& loader, const Routine& routine, const Node& key);

// link.cpp
void link(Loader& loader);

}  // namespace lamplighter::config
