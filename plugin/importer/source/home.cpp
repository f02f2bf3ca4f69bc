#include "importer/source/home.hpp"

#include <algorithm>
#include <array>

#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::importer {
namespace {

/// The Latin letters that are no other letter with an accent.
constexpr auto kSpellings = std::to_array<std::pair<char32_t, std::string_view>>({{U'ß', "ss"},
                                                                                  {U'æ', "ae"},
                                                                                  {U'œ', "oe"},
                                                                                  {U'ø', "o"},
                                                                                  {U'ł', "l"},
                                                                                  {U'đ', "d"},
                                                                                  {U'ð', "d"},
                                                                                  {U'þ', "th"},
                                                                                  {U'ı', "i"},
                                                                                  {U'°', "deg"}});

}  // namespace

bool has_part(const Value& value, const std::function<bool(const Value&)>& is_wanted) {
  return is_wanted(value) ||
         std::ranges::any_of(value.items(), [&](const Value& each) { return has_part(each, is_wanted); }) ||
         std::ranges::any_of(value.members(),
                             [&](const expr::Member& each) { return has_part(each.value, is_wanted); });
}

Value with_parts_replaced(const Value& value, const std::function<std::optional<Value>(const Value&)>& replace) {
  if (std::optional<Value> other = replace(value)) return std::move(*other);
  if (!value.is_container()) return value;
  Value copy = value.is_array() ? Value::array() : Value::object();
  for (const Value& item : value.items()) copy.as_array().edit().push_back(with_parts_replaced(item, replace));
  for (const auto& [key, member] : value.members()) copy.as_object().set(key, with_parts_replaced(member, replace));
  return copy;
}

std::string Item::name() const {
  const Value& alias = config["alias"];
  return alias.is_null() || alias.is_container() ? entity_id.substr(entity_id.find('.') + 1) : expr::to_text(alias);
}

std::string slug_of(std::string_view name) {
  const std::string plain = expr::to_lower(expr::without_accents(name));
  std::string slug;
  for (std::size_t at = 0; at < plain.size();) {
    const char32_t letter = expr::next_character(plain, at);
    const auto* spelling = std::ranges::find(kSpellings, letter, &std::pair<char32_t, std::string_view>::first);
    const bool is_in_number =
        letter == ',' && !slug.empty() && expr::is_digit(slug.back()) && at < plain.size() && expr::is_digit(plain[at]);
    if (letter < 0x80 && std::isalnum(static_cast<int>(letter)) != 0) {
      slug += static_cast<char>(letter);
    } else if (spelling != kSpellings.end()) {
      slug += spelling->second;
    } else if (!is_in_number && letter != U'’' && !slug.empty() && slug.back() != '_') {
      slug += '_';
    }
  }
  if (slug.ends_with('_')) slug.pop_back();
  return slug.empty() ? "unknown" : slug;
}

}  // namespace lamplighter::importer
