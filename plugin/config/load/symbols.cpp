#include "config/load/symbols.hpp"

#include "expr/syntax/lexer.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {

using expr::in_quotes;

const ByName<Node::Entry>& Scope::section(std::string_view name) const {
  static const ByName<Node::Entry> empty;
  const auto found = sections.find(name);
  return found == sections.end() ? empty : found->second;
}

const Symbol* Scope::find(std::string_view name) const {
  if (const auto found = names.find(name); found != names.end()) return &found->second;
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return nullptr;
  if (const auto pack = packs.find(name.substr(0, dot)); pack != packs.end())
    return pack->second->find(name.substr(dot + 1));
  const auto head = names.find(name.substr(0, dot));
  return head != names.end() && head->second.kind == Symbol::Kind::broken ? &head->second : nullptr;
}

void Scope::suggest(expr::Suggestion& suggestion, const std::string& outer) const {
  for (const auto& [name, symbol] : names) suggestion.consider(outer + name);
  for (const auto& [name, pack] : packs) pack->suggest(suggestion, outer + name + '.');
}

bool Symbols::check_name(const Node& key) {
  constexpr std::size_t kLongestName = 100;
  const std::string& name = key.text;
  if (!expr::is_name(name) || expr::count_characters(name) > kLongestName) {
    diagnostics_.error(key.place, in_quotes(name) + " cannot be a name",
                       "a name starts with a letter or _, and has up to 100 letters, digits and _");
  } else if (expr::is_keyword(name) || name == "trigger") {
    diagnostics_.error(key.place, in_quotes(name) + " is a word of the expression language, so it cannot be a name");
  } else {
    return true;
  }
  return false;
}

bool Symbols::declare(Scope& scope, const Node& key, Symbol symbol) {
  symbol.place = key.place;
  const auto [first, added] = scope.names.try_emplace(key.text, std::move(symbol));
  if (!added) defined_twice(key.place, key.text, first->second.place);
  return added;
}

void Symbols::defined_twice(Place place, std::string_view name, Place other) {
  diagnostics_.error(place, in_quotes(name) + " is defined twice", "the other is at " + sources_.cite(other));
}

}  // namespace lamplighter::config
