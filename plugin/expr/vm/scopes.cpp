#include "expr/vm/scopes.hpp"

#include "expr/error.hpp"

namespace lamplighter::expr {
namespace {

using Kind = Node::Kind;

/// How many of a node's children run in the scope that the node itself is in.
std::size_t children_in_same_scope(const Node& node) {
  switch (node.kind) {
    case Kind::block:
    case Kind::loop:
    case Kind::define: return 0;
    case Kind::each:
    case Kind::first: return 1;
    default: return node.children.size();
  }
}

}  // namespace

Scopes::Entry& Scopes::declare(Scope& scope, const Key& key) {
  const auto [entry, added] = scope.entries.try_emplace(key);
  if (added) {
    std::uint32_t& size = frame_sizes_[scope.frame];
    if (size > UINT16_MAX) throw Error{"a function has at most 65,536 variables"};
    entry->second.slot = static_cast<std::uint16_t>(size++);
  }
  return entry->second;
}

void Scopes::declare_all_in(std::span<const Node* const> parts) {
  std::vector<const Node*> open{parts.begin(), parts.end()};
  while (!open.empty()) {
    const Node& node = *open.back();
    open.pop_back();
    const bool creates = node.kind == Kind::assign && implicit_ && !find(Space::variable, node.name).certain;
    if (creates || node.kind == Kind::assign_local) declare(scopes_.back(), {Space::variable, node.name});
    if (node.kind == Kind::define) declare(scopes_.back(), {Space::function, node.name});
    const auto same_scope = std::span{node.children}.first(children_in_same_scope(node));
    open.insert(open.end(), same_scope.begin(), same_scope.end());
  }
}

Scopes::Slots Scopes::open(std::span<const std::string> given, std::span<const Node* const> parts) {
  scopes_.push_back({.frame = frame_sizes_.size() - 1});
  for (const std::string& name : given) {
    // `each x, x in` names one variable twice, and still needs two slots.
    scopes_.back().entries.erase({Space::variable, name});
    declare(scopes_.back(), {Space::variable, name}).certain = true;
  }
  const std::uint32_t first = frame_sizes_.back();
  declare_all_in(parts);
  return {first, frame_sizes_.back() - first};
}

void Scopes::close() {
  scopes_.pop_back();
  std::erase_if(made_certain_, [&](const Certainty& made) { return made.scope == scopes_.size(); });
}

void Scopes::open_function(std::span<const std::string> parameters, const Node& body) {
  frame_sizes_.push_back(0);
  const Node* part = &body;
  open(parameters, {&part, 1});
}

std::uint32_t Scopes::close_function() {
  close();
  const std::uint32_t size = frame_sizes_.back();
  frame_sizes_.pop_back();
  return size;
}

void Scopes::declare_global(const std::string& name) { declare(scopes_.front(), {Space::variable, name}); }

Scopes::Place Scopes::place_of(const Scope& scope, const Entry& entry) const {
  return {static_cast<std::uint8_t>(frame_sizes_.size() - 1 - scope.frame), entry.slot};
}

Scopes::Chain Scopes::find(Space space, const std::string& name) const {
  Chain chain;
  const Key key{space, name};
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend() && !chain.certain; ++scope) {
    const auto entry = scope->entries.find(key);
    if (entry == scope->entries.end()) continue;
    chain.places.push_back(place_of(*scope, entry->second));
    chain.certain = entry->second.certain;
  }
  return chain;
}

Scopes::Place Scopes::define(Space space, const std::string& name, bool outermost) {
  const std::size_t index = outermost ? 0 : scopes_.size() - 1;
  Entry& entry = declare(scopes_[index], {space, name});
  if (!std::exchange(entry.certain, true)) made_certain_.push_back({index, {space, name}});
  return place_of(scopes_[index], entry);
}

void Scopes::end_conditional(std::size_t begun) {
  for (; made_certain_.size() > begun; made_certain_.pop_back()) {
    scopes_[made_certain_.back().scope].entries[made_certain_.back().key].certain = false;
  }
}

void Scopes::suggest(Space space, Suggestion& suggestion) const {
  for (const Scope& scope : scopes_) {
    for (const auto& [key, entry] : scope.entries) {
      if (key.first == space) suggestion.consider(key.second);
    }
  }
}

}  // namespace lamplighter::expr
