#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "expr/syntax/tree.hpp"
#include "expr/text/suggest.hpp"

namespace lamplighter::expr {

/// Gives names their slots while a program is compiled.
///
/// A variable exists only from the moment its assignment runs, so a name can mean one of several
/// slots. Each scope reserves a slot for every name it might come to hold, and tracks which are
/// certain to exist by the point being compiled. Most names then have one place and cost no check.
class Scopes {
 public:
  struct Place {
    std::uint8_t frames_out = 0;
    std::uint16_t slot = 0;
  };
  /// The places that a name may be in, nearest first.
  struct Chain {
    std::vector<Place> places;
    /// Whether the last place is sure to hold it.
    bool certain = false;
  };
  /// Variables and functions do not share names.
  enum class Space : std::uint8_t { variable, function };
  struct Slots {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  /// With `implicit`, a plain assignment creates a variable.
  explicit Scopes(bool implicit) : implicit_{implicit} {}

  /// Opens a scope in which `given` exist from the start, in the first slots, and `parts` run.
  /// Returns its other slots, which must be cleared each time it is entered.
  Slots open(std::span<const std::string> given, std::span<const Node* const> parts);
  void close();
  /// Opens the outermost scope of a function, which has a frame of its own.
  void open_function(std::span<const std::string> parameters, const Node& body);
  /// Returns the size of its frame.
  std::uint32_t close_function();
  /// Reserves a variable in the outermost scope.
  void declare_global(const std::string& name);

  [[nodiscard]] Chain find(Space space, const std::string& name) const;
  /// The place of a name in the current scope, or the outermost. It is certain from here on.
  Place define(Space space, const std::string& name, bool outermost = false);
  void suggest(Space space, Suggestion& suggestion) const;

  /// Around code that may not run: what it made certain is forgotten after it.
  [[nodiscard]] std::size_t begin_conditional() const { return made_certain_.size(); }
  void end_conditional(std::size_t begun);

 private:
  using Key = std::pair<Space, std::string>;
  struct Entry {
    std::uint16_t slot = 0;
    bool certain = false;
  };
  struct Scope {
    std::map<Key, Entry> entries;
    std::size_t frame = 0;
  };
  struct Certainty {
    std::size_t scope;
    Key key;
  };

  Entry& declare(Scope& scope, const Key& key);
  void declare_all_in(std::span<const Node* const> parts);
  [[nodiscard]] Place place_of(const Scope& scope, const Entry& entry) const;

  bool implicit_;
  std::vector<Scope> scopes_;
  std::vector<std::uint32_t> frame_sizes_;
  std::vector<Certainty> made_certain_;
};

/// Whether a call is `sort` with a comparison, which runs in a scope of its own.
inline bool is_sort_with_comparison(const Node& node) {
  return node.kind == Node::Kind::call && node.name == "sort" && node.children.size() > 1 &&
         !(node.child(1).kind == Node::Kind::literal && node.child(1).value.is_null());
}

}  // namespace lamplighter::expr
