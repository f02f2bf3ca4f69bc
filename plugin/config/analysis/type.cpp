#include "config/analysis/type.hpp"

#include <algorithm>

namespace lamplighter::config {

Type Type::of(const Value& constant) {
  if (constant.is_bool()) return {truth};
  if (constant.is_number()) return {.kinds = number, .low = constant.as_number(), .high = constant.as_number()};
  if (constant.is_string()) return one_of({constant.as_text()});
  if (constant.is_object()) return {.kinds = object, .sample = constant};
  return {constant.is_array() ? list : constant.is_null() ? null : any};
}

Type Type::one_of(const std::vector<std::string_view>& words) { return {text, {words.begin(), words.end()}, true}; }

Type Type::joined(const Type& other) const {
  // More than anybody would compare with, and a long chain of choices must stay quick.
  constexpr std::size_t kMostWords = 200;
  // An entity also goes by its hub's words.
  if (entity != kNone || other.entity != kNone) return {};
  Type both{kinds | other.kinds, words,
            (has_all_words || !may_be(text)) && (other.has_all_words || !other.may_be(text))};
  for (const std::string& word : other.words) {
    both.has_all_words &= both.words.size() < kMostWords;
    if (both.words.size() < kMostWords && std::ranges::count(both.words, word) == 0) both.words.push_back(word);
  }
  return both;
}

}  // namespace lamplighter::config
