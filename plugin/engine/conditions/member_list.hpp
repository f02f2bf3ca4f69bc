#pragma once

#include <vector>

#include "expr/value.hpp"

namespace lamplighter::engine {

/// Makes each new list of a `select` group's members. Lists are frozen, and copying a long one for each member that
/// joins would take quadratic time. So the last list but one is used again, if nobody else still holds it.
class MemberList {
 public:
  struct Edit {
    std::ptrdiff_t at = 0;
    expr::EntityId member = 0;
    bool joins = false;
  };

  /// Begins from the present list.
  void begin(const expr::Value& present);
  [[nodiscard]] const expr::Items& members() const { return (edits_.empty() ? present_ : next_).items(); }
  void insert(std::ptrdiff_t at, expr::EntityId entity) { edit({at, entity, true}); }
  void erase(std::ptrdiff_t at, expr::EntityId entity) { edit({at, entity, false}); }
  /// The new list, frozen.
  expr::Value finish();
  /// Null unless these are its last two lists.
  [[nodiscard]] const std::vector<Edit>* edits_between(const expr::Value& former, const expr::Value& present) const;

 private:
  void edit(const Edit& edit);
  void apply(const Edit& edit);

  expr::Value present_;
  /// The list before it, and what has made the present one of that.
  expr::Value former_;
  std::vector<Edit> former_edits_;
  expr::Value next_;
  std::vector<Edit> edits_;
};

}  // namespace lamplighter::engine
