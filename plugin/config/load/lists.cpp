#include "config/load/lists.hpp"

#include "config/read/reader.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

constexpr std::ptrdiff_t kDeepestNesting = 100;

}  // namespace

void ListResolver::resolve(VariableId id) {
  const auto pending = pending_.find(id);
  if (pending == pending_.end()) return;
  Pending& list = pending->second;
  if (list.in_progress || open_ >= kDeepestNesting) {
    loader_.error(list.node->place,
                  expr::in_quotes(loader_.house.variables[id].name) +
                      (list.in_progress ? " is a member of itself" : " is nested more than 100 groups deep"));
    return;
  }
  list.in_progress = true;
  const std::size_t errors = loader_.diagnostics.error_count();
  const int outer = std::exchange(deepest_member_, 0);
  ++open_;
  loader_.house.variables[id].initial = expr::freeze(Value::array(entities(*list.scope, *list.node)));
  --open_;
  // The inner ones may have been finished first, if their names come first.
  const int height = heights_[id] = std::exchange(deepest_member_, outer) + 1;
  if (height == kDeepestNesting + 1 && loader_.diagnostics.error_count() == errors)
    loader_.error(list.node->place,
                  expr::in_quotes(loader_.house.variables[id].name) + " is nested more than 100 groups deep");
  pending_.erase(id);
}

void ListResolver::collect(Reader& reader, const Node& node, expr::Items& out, std::set<VariableId>& lists) {
  const Symbol* symbol = reader.symbol_named(node);
  if (node.is_list() || node.is_null()) {
    for (const Node* item : node.items) collect(reader, *item, out, lists);
  } else if (const EntityId id = device_with_id(loader_, node.text, node.place); id != kNone) {
    out.push_back(Value::entity(id));
  } else if (symbol != nullptr && symbol->kind == Symbol::Kind::entity) {
    out.push_back(Value::entity(symbol->index));
  } else if (symbol != nullptr && symbol->kind == Symbol::Kind::variable &&
             loader_.house.variables[symbol->index].kind == Variable::Kind::list) {
    resolve(symbol->index);
    deepest_member_ = std::max(deepest_member_, heights_[symbol->index]);
    const expr::Items& members = loader_.house.variables[symbol->index].initial.items();
    if (lists.insert(symbol->index).second) out.insert(out.end(), members.begin(), members.end());
  } else if (symbol == nullptr || symbol->kind != Symbol::Kind::constant || !symbol->constant.is_null()) {
    reader.unknown_name(node, "an entity, a bank or a group with fixed members");
  }
}

expr::Items ListResolver::entities(Scope& scope, const Node& node) {
  Reader reader{loader_, scope};
  expr::Items entities;
  std::set<VariableId> lists;
  collect(reader, node, entities, lists);
  std::set<EntityId> seen;
  std::erase_if(entities, [&](const Value& entity) { return !seen.insert(entity.as_entity()).second; });
  return entities;
}

void ListResolver::resolve_all() {
  while (!pending_.empty()) resolve(pending_.begin()->first);
  for (VariableId id = 0; id < loader_.house.variables.size(); ++id) {
    const Variable& list = loader_.house.variables[id];
    if (list.kind != Variable::Kind::list) continue;
    for (const Value& member : list.initial.items()) loader_.house.entities[member.as_entity()].lists.push_back(id);
  }
}

}  // namespace lamplighter::config
