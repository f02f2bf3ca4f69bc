#pragma once

#include <deque>

#include "config/yaml/yaml.hpp"
#include "expr/text/suggest.hpp"
#include "model/house.hpp"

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
  std::vector<fs::path> script_files;
  ByName<Symbol> names;
  ByName<Scope*> packs;
  ByName<ProgramId> functions;
  ByName<std::uint32_t> records;
  ByName<RoutineId> routines;
  /// One of its files could not be read, so an unknown name may well be defined there.
  bool incomplete = false;
  bool is_pack = false;
  // Of a pack.
  const Node* description = nullptr;
  const Node* journal = nullptr;
  bool keeps_journal = true;
  /// Its instance stands in a file that is in shadow.
  bool is_in_shadow = false;
  /// Its place in House::packs.
  std::uint32_t instance = kNone;

  [[nodiscard]] const ByName<Node::Entry>& section(std::string_view name) const;
  /// Follows dots into packs.
  [[nodiscard]] const Symbol* find(std::string_view name) const;
  void suggest(expr::Suggestion& suggestion, const std::string& outer = {}) const;
};

/// The names of a house and its packs. It reports those that are bad, repeated or unknown.
class Symbols {
 public:
  Symbols(const Sources& sources, Diagnostics& diagnostics) : sources_{sources}, diagnostics_{diagnostics} {}

  /// The house's comes first.
  std::deque<Scope>& scopes() { return scopes_; }
  /// A file of this scope could not be read, so an unknown name may well be defined there.
  void note_incomplete(Scope& scope) { scope.incomplete = is_incomplete_ = true; }
  [[nodiscard]] bool is_incomplete() const { return is_incomplete_; }

  /// Reports `unknown WHAT "name"`, with the nearest of `known`.
  template <class Id>
  void unknown(Place place, std::string_view what, std::string_view name, const ByName<Id>& known,
               std::string_view prefix = {}) {
    if (is_incomplete_) return;
    expr::Suggestion suggestion{name};
    for (const auto& [candidate, id] : known) {
      if (diagnostics_.is_full()) break;
      if (candidate.starts_with(prefix)) suggestion.consider(std::string_view{candidate}.substr(prefix.size()));
    }
    diagnostics_.error(place, "unknown " + std::string{what} + " \"" + std::string{name} + '"', suggestion.hint());
  }
  /// Whether a key may name something in expressions. If not, that is reported.
  bool check_name(const Node& key);
  bool declare(Scope& scope, const Node& key, Symbol symbol);
  void defined_twice(Place place, std::string_view name, Place other);

 private:
  const Sources& sources_;
  Diagnostics& diagnostics_;
  std::deque<Scope> scopes_;
  bool is_incomplete_ = false;
};

}  // namespace lamplighter::config
