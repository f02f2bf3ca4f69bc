#include "config/yaml/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {

using expr::in_quotes;

Fields::Fields(const Node& node, const Shape& shape, Diagnostics& diagnostics)
    : shape_{shape}, diagnostics_{diagnostics}, place_{node.place} {
  for (const Node::Entry& entry : node.entries) {
    const std::string& key = entry.key->text;
    if (shape.find(key) != nullptr) {
      given_.push_back({key, entry.key->place, entry.value});
    } else if (!key.starts_with("x-") && !key.starts_with('.')) {
      report_unknown(entry);
    }
  }
  if (!node.is_map() && !node.is_null()) {
    faulty_ = shape.shorthand.empty();
    if (faulty_) {
      report_wrong_type(node, fmt::format("a map, like {{{}: ...}}", shape.keys.front().name), diagnostics);
    } else {
      given_.push_back({shape.shorthand, node.place, &node});
    }
  }
  for (const Key& key : shape.keys) {
    if (key.required && !faulty_ && (*this)[key.name] == nullptr) {
      diagnostics.error(place_of(key.name), fmt::format("this {} needs {}", shape.name, in_quotes(key.name)));
    }
  }
}

void Fields::report_unknown(const Node::Entry& entry) {
  faulty_ = true;
  const std::string& key = entry.key->text;
  expr::Suggestion suggestion{key};
  std::string hint;
  for (const Key& known : shape_.keys) {
    suggestion.consider(known.name);
    hint += (hint.empty() ? "the keys here are " : ", ") + std::string{known.name};
  }
  if (entry.value->is_null() && !expr::is_name(key)) {
    hint = key.find(':') == std::string::npos ? "inside braces a comma ends the value, so put the value in quotes"
                                              : "put a space after the colon";
  }
  if (key.find(" ? ") != std::string::npos) hint = "YAML reads the colon of a ? b : c as a key's, so put it in quotes";
  diagnostics_.error(entry.key->place, "unknown key " + in_quotes(key), suggestion.hint(hint));
}

const Fields::Given* Fields::find(std::string_view key) const {
  const auto found = std::ranges::find(given_, key, &Given::key);
  return found == given_.end() ? nullptr : &*found;
}

const Node* Fields::given(std::string_view key) const {
  const Given* found = find(key);
  return found == nullptr ? nullptr : found->value;
}

const Node* Fields::operator[](std::string_view key) const {
  const Node* value = given(key);
  if (value == nullptr || !value->is_null()) return value;
  // Where text is wanted, `null` is text.
  return !value->text.empty() && shape_.find(key)->is == Is::text && shape_.find(key)->required ? value : nullptr;
}

Place Fields::place_of(std::string_view key) const {
  const Given* found = find(key);
  return found == nullptr ? place_ : found->place;
}

std::string_view Fields::one_of(std::span<const std::string_view> keys) const {
  std::string_view chosen;
  for (const std::string_view key : keys) {
    if (find(key) == nullptr) continue;
    if (chosen.empty()) {
      chosen = key;
    } else {
      diagnostics_.error(place_of(key),
                         fmt::format("{} and {} cannot stand together", in_quotes(chosen), in_quotes(key)));
    }
  }
  return chosen;
}

void Fields::forbid(std::initializer_list<std::string_view> keys, std::string_view why) const {
  for (const std::string_view key : keys) {
    if (find(key) != nullptr) diagnostics_.error(place_of(key), fmt::format("{} {}", in_quotes(key), why));
  }
}

void report_wrong_type(const Node& node, std::string_view wanted, Diagnostics& diagnostics) {
  if (node.kind == Node::Kind::broken) return;
  std::string found = in_quotes(node.text);
  if (node.is_null()) found = "nothing";
  if (node.is_list()) found = "a list";
  if (node.is_map()) found = "a map";
  diagnostics.error(node.place, fmt::format("expected {}, but found {}", wanted, found));
}

std::vector<Node::Entry> entries_of(const Node* node, Diagnostics& diagnostics) {
  if (node == nullptr) return {};
  if (!node->is_map() && !node->is_null()) report_wrong_type(*node, "a map of names", diagnostics);
  return node->sorted_entries();
}

}  // namespace lamplighter::config
