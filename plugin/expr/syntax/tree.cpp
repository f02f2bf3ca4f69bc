#include "expr/syntax/tree.hpp"

#include <algorithm>

#include "expr/convert.hpp"

namespace lamplighter::expr {

Syntax syntax_of(const Program& program) {
  return parse(program.source, program.shadowed_words, [&](std::string_view source) {
    std::size_t longest = 0;
    for (const Value& id : program.ids.items()) {
      if (source.starts_with(id.as_text())) longest = std::max(longest, id.as_text().size());
    }
    return longest;
  });
}

void for_each_node(const Node& node, const std::function<void(const Node&, const Node*)>& visit) {
  // A chain of operators is as deep as it is long, so this keeps off the native stack.
  for (std::vector<std::pair<const Node*, const Node*>> open{{&node, nullptr}}; !open.empty();) {
    const auto [next, above] = open.back();
    open.pop_back();
    visit(*next, above);
    for (std::size_t at = next->children.size(); at > 0; --at) open.emplace_back(next->children[at - 1], next);
  }
}

std::vector<std::string> path_of(const Node& node) {
  if (node.kind == Node::Kind::name) return {node.name};
  if (!node.is_member()) return {};
  const Value& index = node.child(1).value;
  if (!index.is_string() && !(index.is_number() && index.as_number() >= 0)) return {};
  std::vector<std::string> path = path_of(node.child(0));
  if (!path.empty()) path.push_back(to_text(index));
  return path;
}

}  // namespace lamplighter::expr
