#pragma once

#include <map>
#include <set>

#include "config/load/symbols.hpp"

namespace lamplighter::config {

struct Loader;
class Reader;

/// Finds the members of groups and of parameters that list entities. One may name another that is defined later.
class ListResolver {
 public:
  explicit ListResolver(Loader& loader) : loader_{loader} {}

  /// The members of this list are looked up once every name has been declared.
  void defer(VariableId id, Scope& scope, const Node& members) { pending_[id] = {&scope, &members}; }
  void resolve_all();
  /// The entities that a name, or a list of names, stands for. They must be known while loading.
  expr::Items entities(Scope& scope, const Node& node);

 private:
  struct Pending {
    Scope* scope = nullptr;
    const Node* node = nullptr;
    bool in_progress = false;
  };

  void resolve(VariableId id);
  /// `lists` are those whose members are in `out` already.
  void collect(Reader& reader, const Node& node, expr::Items& out, std::set<VariableId>& lists);

  Loader& loader_;
  std::map<VariableId, Pending> pending_;
  int open_ = 0;
  /// How many groups deep each finished one is, and the deepest member of the one that is being worked on.
  std::map<VariableId, int> heights_;
  int deepest_member_ = 0;
};

}  // namespace lamplighter::config
