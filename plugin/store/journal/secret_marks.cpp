#include "store/journal/secret_marks.hpp"

#include <algorithm>
#include <vector>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::store {
namespace {

/// JSON text never has this byte in it. One of the forms, and a name, stand between two.
constexpr char kMark = '\x01';
constexpr char kPlain = '=';
constexpr char kEncoded = '%';
constexpr char kNumber = '#';
/// Shorter ones cannot be told from ordinary text.
constexpr std::size_t kShortestSecret = 4;

std::string as_in_json(const std::string& text) {
  const std::string json = expr::to_json(text);
  return json.substr(1, json.size() - 2);
}

/// Of a character or an escape inside a text; of a number or another byte outside one.
std::size_t token_size(std::string_view rest, bool is_in_text) {
  if (is_in_text) return rest.starts_with("\\u") ? 6 : rest.front() == '\\' ? 2 : 1;
  return std::clamp<std::size_t>(rest.find_first_not_of("0123456789+-.e"), 1, rest.size());
}

std::string revealed(char form, const std::string& secret) {
  if (form != kNumber) return form == kPlain ? as_in_json(secret) : expr::percent_encode(secret);
  return expr::to_json(expr::parse_decimal(secret).value_or(1));
}

void replace_all(std::string& text, const std::string& old, const std::string& fresh) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size()))
    text.replace(at, old.size(), fresh);
}

std::string placeholder(char form, const std::string& name) {
  return (form == kEncoded ? "<encoded " : "<") + std::string{kSecretWord} + name + '>';
}

}  // namespace

SecretMarker::SecretMarker(const config::House& house) {
  for (const auto& [name, secret] : house.secrets_by_name) {
    if (secret.size() < kShortestSecret) continue;
    needles_.push_back({as_in_json(secret), kPlain, as_in_json(name)});
    if (std::string encoded = expr::percent_encode(secret); encoded != needles_.back().text)
      needles_.push_back({std::move(encoded), kEncoded, as_in_json(name)});
  }
  std::ranges::stable_sort(needles_, std::greater{}, [](const Needle& each) { return each.text.size(); });
}

bool SecretMarker::hide(std::string_view json, std::string& hidden) const {
  std::vector<Needle> needles;
  std::ranges::copy_if(needles_, std::back_inserter(needles),
                       [&](const Needle& each) { return json.find(each.text) != std::string_view::npos; });
  if (needles.empty()) return false;
  hidden.clear();
  bool is_in_text = false;
  for (std::string_view rest = json; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_size(rest, is_in_text));
    const auto found = std::ranges::find_if(
        needles, [&](const Needle& each) { return is_in_text ? rest.starts_with(each.text) : token == each.text; });
    if (found == needles.end()) {
      hidden += token;
      is_in_text ^= token == "\"";
    } else {
      hidden += std::string{kMark, is_in_text ? found->form : kNumber} + found->name + kMark;
    }
    rest.remove_prefix(found == needles.end() ? token.size() : found->text.size());
  }
  return true;
}

bool has_secret_marks(std::string_view line) { return line.find(kMark) != std::string_view::npos; }

std::string with_secrets(std::string_view line, const config::House& house) {
  std::string text;
  for (std::size_t open = line.find(kMark); open != std::string_view::npos; open = line.find(kMark)) {
    const std::size_t close = line.find(kMark, open + 2);
    if (close == std::string_view::npos) break;
    const auto known = std::ranges::find(house.secrets_by_name, line.substr(open + 2, close - open - 2),
                                         [](const auto& each) { return as_in_json(each.first); });
    text += line.substr(0, open);
    text += known == house.secrets_by_name.end() ? "1" : revealed(line[open + 1], known->second);
    line.remove_prefix(close + 1);
  }
  return text += line;
}

std::string name_secrets(const std::string& text, const config::House& house) {
  std::string marked;
  if (!SecretMarker{house}.hide(text, marked)) return text;
  for (const auto& [name, secret] : house.secrets_by_name) {
    for (const char form : {kPlain, kEncoded, kNumber})
      replace_all(marked, std::string{kMark, form} + as_in_json(name) + kMark, placeholder(form, name));
  }
  return marked;
}

std::string fill_in_secrets(std::string text, const config::House& house) {
  for (const auto& [name, secret] : house.secrets_by_name) {
    for (const char form : {kPlain, kEncoded}) replace_all(text, placeholder(form, name), revealed(form, secret));
  }
  return text;
}

}  // namespace lamplighter::store
