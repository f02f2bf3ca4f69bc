// The lists of names in adapters' settings, which can be checked only once everything has a name.

#include <algorithm>

#include "config/read/reader.hpp"
#include "expr/text/unicode.hpp"
#include "model/patterns.hpp"

namespace lamplighter::config {
namespace {

bool takes(const Loader::Listing& listing, std::string_view kind) {
  const std::vector<std::string_view> kinds = words_of(listing.kinds);
  return std::ranges::find(kinds, kind) != kinds.end();
}

/// The names that a list may have in it.
std::vector<std::string_view> candidates_for(const House& house, const Loader::Listing& listing) {
  std::vector<std::string_view> names;
  for (const Entity& entity : house.entities) {
    if (takes(listing, entity.is_virtual() ? "switches" : "devices")) names.emplace_back(entity.name);
  }
  for (const auto& [name, id] : house.variable_ids) {
    const Variable& variable = house.variables[id];
    const bool fits = variable.kind == Variable::Kind::list
                          ? takes(listing, "switches") || takes(listing, "devices")
                          : variable.is_value() && !variable.is_private && takes(listing, "variables");
    if (fits) names.emplace_back(name);
  }
  for (const auto& [name, id] : house.rule_ids) {
    if (takes(listing, "rules")) names.emplace_back(name);
  }
  for (const Routine& routine : house.routines) {
    if (takes(listing, "routines")) names.emplace_back(routine.name);
  }
  return names;
}

void check_listing(Loader& loader, const Loader::Listing& listing) {
  const House& house = loader.house;
  const std::vector<std::string_view> names = candidates_for(house, listing);
  const std::vector<const Node*> nodes = listing.node->one_or_many();
  for (std::size_t at = 0; at < listing.patterns.items().size(); ++at) {
    const std::string_view pattern = listing.patterns.items()[at].as_text();
    if (pattern == "*" || std::ranges::any_of(names, [&](std::string_view name) { return is_covered(pattern, name); }))
      continue;
    const VariableId variable = id_in(house.variable_ids, pattern);
    const bool is_private = variable != kNone && house.variables[variable].is_private;
    std::string kinds;
    for (const std::string_view kind : words_of(listing.kinds))
      kinds += (kinds.empty() ? "" : ", ") + std::string{kind};
    expr::Suggestion suggestion{pattern};
    for (const std::string_view name : names) suggestion.consider(name);
    loader.error(nodes[std::min(at, nodes.size() - 1)]->place,
                 expr::in_quotes(pattern) + (is_private ? " is private" : " names nothing that can be listed here"),
                 is_private ? "" : suggestion.hint("this takes " + kinds));
  }
}

}  // namespace

void check_listings(Loader& loader) {
  if (loader.symbols.is_incomplete()) return;
  for (const Loader::Listing& listing : loader.listings) check_listing(loader, listing);
}

std::optional<Node::Entry> starter_for(Loader& loader, const Routine& routine, const Node& key) {
  const bool needs_arguments = std::ranges::any_of(routine.defaults, [](const auto& given) { return !given; });
  const bool is_listed = std::ranges::any_of(loader.listings, [&](const Loader::Listing& listing) {
    const expr::Items& patterns = listing.patterns.items();
    // One that is named outright is made all the same, so that the missing argument is reported.
    return takes(listing, "routines") &&
           (needs_arguments ? std::ranges::find(patterns, routine.name, &Value::as_text) != patterns.end()
                            : is_covered_by_any(listing.patterns, routine.name));
  });
  if (!is_listed) return std::nullopt;
  const auto text = [&](std::string words) {
    return loader.yaml.keep({.kind = Node::Kind::scalar, .place = key.place, .text = std::move(words)});
  };
  const auto map = [&](std::vector<Node::Entry> entries) {
    return loader.yaml.keep({.kind = Node::Kind::map, .place = key.place, .entries = std::move(entries)});
  };
  return Node::Entry{text(starter_of(key.text)), map({{text("on"), map({{text("event"), text(starter_of(key.text))}})},
                                                      {text("then"), map({{text("run"), text(key.text)}})}})};
}

}  // namespace lamplighter::config
