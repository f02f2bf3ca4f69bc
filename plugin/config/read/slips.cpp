#include "config/read/slips.hpp"

#include <fmt/format.h>

#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "model/attributes.hpp"

namespace lamplighter::config {
namespace {

constexpr std::string_view kNameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
constexpr const char* kSubstitute = "to put a value here, write ${{ ... }}";

/// Whether a word such as `door.name` reads as an expression for something of the house.
bool is_member(const Reader& reader, std::string_view word) {
  const std::size_t dot = word.find('.');
  if (dot == npos) return false;
  const std::string_view base = word.substr(0, dot);
  const std::string_view member = word.substr(dot + 1);
  const expr::Binding binding = reader.names.find(base);
  if (binding.kind == expr::Binding::Kind::prefix) return reader.names.find(word).kind != expr::Binding::Kind::none;
  return reader.names.is_inner(base) || (binding.constant.is_entity() && (member == "name" || member == "state" ||
                                                                          !attribute_named(member).name.empty()));
}

/// The first word of a text that looks as if it was meant to be worked out; npos if there is none.
std::size_t find_expression(const Reader& reader, std::string_view text, std::size_t start) {
  for (std::size_t at = text.find_first_of(kNameLetters, start); at != npos;) {
    const std::size_t end = std::min(text.find_first_not_of(kNameLetters, at), text.size());
    std::string_view word = text.substr(at, end - at);
    const std::string_view rest = text.substr(end);
    const char before = at == 0 ? ' ' : text[at - 1];
    while (word.ends_with('.')) word.remove_suffix(1);
    const bool is_marked = (before == '{' && expr::trim(rest).starts_with('}')) || before == '$';
    const bool is_call = before == ' ' && rest.starts_with('(') && !rest.starts_with("(s)") && expr::find_builtin(word);
    if (is_call || (is_marked && reader.names.find(word.substr(0, word.find('.'))).kind != expr::Binding::Kind::none) ||
        (before == ' ' && (text.find(' ') != npos || word.starts_with("trigger.")) && is_member(reader, word)))
      return at;
    at = text.find_first_of(kNameLetters, end);
  }
  return npos;
}

}  // namespace

void check_text(Reader& reader, const Node& node, std::size_t start, std::size_t end) {
  Loader& loader = reader.loader;
  const std::string_view text = std::string_view{node.text}.substr(0, end);
  const auto place_at = [&](std::size_t offset) {
    return loader.house.sources.within(node.content, node.text, offset);
  };
  // What is announced to Home Assistant over MQTT has templates of its own.
  if (text.find("value_json") != npos || text.find("_template") != npos) return;
  for (const auto& [opener, closer] : {std::pair{"{{", "}}"}, {"{%", "%}"}, {"${", "}"}}) {
    const std::size_t open = text.find(opener, start);
    if (open == npos || text.find(closer, open) == npos) continue;
    return loader.slip(place_at(open), "this would be used as it stands, with its braces",
                       fmt::format(R"({}; for the braces themselves, ${{{{ "{}" }}}})", kSubstitute, opener));
  }
  if (const std::size_t at = loader.options.lints ? find_expression(reader, text, start) : npos; at != npos)
    loader.diagnostics.warning(place_at(at), "this looks like an expression, but is used as text", kSubstitute);
  if (node.plain && end == node.text.size() && (text.ends_with('"') || text.ends_with('\'')) &&
      std::ranges::count(node.text, text.back()) == 1 && text.find(' ') == npos)
    loader.diagnostics.warning(place_at(end - 1), "this quote has no partner, so it is part of the text");
}

void check_key(Loader& loader, const Node& key, const Node& value) {
  if (!key.plain || !value.is_null() || !value.text.empty()) return;
  if (expr::parse_decimal(key.text)) {
    loader.slip(key.place, "inside braces a comma ends the value, and starts another key",
                "a decimal has a point, as in 21.5");
  } else if (key.text.find_first_of(" :=") != std::string::npos) {
    loader.slip(key.place, expr::in_quotes(key.text) + " is read as a key with no value",
                "write key: value, with a space after the colon; a value with a comma needs quotes");
  }
}

void check_duration(Loader& loader, const Node& node) {
  constexpr double kShortestMeant = 50;
  const std::string_view text = node.text;
  const double count = text.ends_with("ms") ? expr::parse_decimal(text.substr(0, text.size() - 2)).value_or(0) : 0;
  if (loader.options.lints && count > 0 && count < kShortestMeant)
    loader.diagnostics.warning(node.place, fmt::format("{} is in milliseconds, which no device notices", text),
                               "minutes are m");
}

}  // namespace lamplighter::config
