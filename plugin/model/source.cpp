#include "model/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

constexpr std::size_t kShortestSecret = 4;
/// Characters shown on each side of the caret in a long line.
constexpr std::size_t kExcerptReach = 100;
constexpr std::size_t kLongestQuote = 200;

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r'; }

std::size_t line_start(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

/// Skips what gives white space, or nothing, in a scalar's value.
std::size_t skip_blanks(std::string_view text, std::size_t at, char quote) {
  while (at < text.size()) {
    const bool escaped = quote == '"' && text[at] == '\\' && at + 1 < text.size() &&
                         std::string_view{"ntr \t\n"}.find(text[at + 1]) != std::string_view::npos;
    if (!escaped && !is_blank(text[at])) break;
    at += escaped ? 2 : 1;
  }
  return at;
}

/// The bytes that the next character of a scalar takes in the file.
std::size_t written_size(std::string_view text, char quote) {
  if (quote == '\'' && text.starts_with("''")) return 2;
  if (quote != '"' || text.size() < 2 || text[0] != '\\') return expr::byte_of_character(text, 1);
  switch (text[1]) {
    case 'x': return 4;
    case 'u': return 6;
    case 'U': return 10;
    default: return 2;
  }
}

}  // namespace

std::uint32_t Sources::add(SourceFile file) {
  for (std::size_t at = file.text.find('\n'); at != npos; at = file.text.find('\n', at + 1))
    file.line_ends.push_back(static_cast<std::uint32_t>(at));
  files_.push_back(std::move(file));
  return static_cast<std::uint32_t>(files_.size() - 1);
}

Position Sources::position(Place place) const {
  if (place.file == kNone) return {};
  const std::string_view before = std::string_view{files_[place.file].text}.substr(0, place.offset);
  const std::vector<std::uint32_t>& ends = files_[place.file].line_ends;
  return {static_cast<std::size_t>(std::ranges::lower_bound(ends, before.size()) - ends.begin()) + 1,
          expr::count_characters(before.substr(line_start(before, before.size()))) + 1};
}

std::string Sources::rest_of_line(Place place) const {
  if (place.file == kNone) return {};
  std::string_view text = std::string_view{file(place.file).text}.substr(place.offset);
  text = text.substr(0, text.find('\n'));
  text = text.substr(0, text.find(" #"));
  // What closes a bracket that opened before this place is not part of it.
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '{' || text[at] == '[' ? 1 : text[at] == '}' || text[at] == ']' ? -1 : 0;
    if (depth < 0) text = text.substr(0, at);
  }
  return std::string{expr::trim(text.substr(0, expr::byte_of_character(text, kLongestQuote)))};
}

std::string Sources::rest_of_map(Place place) const {
  std::string words = rest_of_line(place);
  if (place.file == kNone) return words;
  const std::string& text = file(place.file).text;
  const std::size_t line_start = place.offset == 0 ? 0 : text.rfind('\n', place.offset - 1) + 1;
  if (text.find_first_not_of(" -", line_start) < place.offset) return words;
  for (std::size_t end = text.find('\n', place.offset); end != npos && words.size() < kLongestQuote;
       end = text.find('\n', end + 1)) {
    const std::size_t start = text.find_first_not_of(' ', end + 1);
    if (start == npos || text[start] == '\n' || text[start] == '#') continue;
    if (start - end - 1 < place.offset - line_start) break;
    const auto item = static_cast<std::uint32_t>(text.compare(start, 2, "- ") == 0 ? start + 2 : start);
    words += (words.ends_with(':') ? " " : ", ") + rest_of_line({place.file, item});
  }
  return words;
}

void Sources::shorten_paths(const std::function<std::string(const std::string& path)>& shorten) {
  for (SourceFile& file : files_) file.short_path = shorten(file.path);
}

std::string Sources::cite_shortly(Place place) const {
  if (place.file == kNone) return {};
  const Position at = position(place);
  return fmt::format("{}:{}:{}", files_[place.file].short_path, at.line, at.column);
}

std::string Sources::cite(Place place) const {
  if (place.file == kNone) return {};
  const Position at = position(place);
  return fmt::format("{}:{}:{}", files_[place.file].path, at.line, at.column);
}

Place Sources::within(Origin origin, std::string_view value, std::size_t offset) const {
  if (origin.place.file == kNone) return origin.place;
  const std::string_view text = files_[origin.place.file].text;
  std::size_t at = origin.place.offset;
  for (const char byte : value.substr(0, offset)) {
    if (is_blank(byte) || expr::is_continuation(byte)) continue;
    at = std::min(skip_blanks(text, at, origin.quote), text.size());
    at += written_size(text.substr(at), origin.quote);
  }
  if (offset < value.size() && !is_blank(value[offset])) at = skip_blanks(text, at, origin.quote);
  return {origin.place.file, static_cast<std::uint32_t>(std::min(at, text.size()))};
}

void Secrets::add(std::string secret) {
  if (secret.size() < kShortestSecret || std::ranges::find(secrets_, secret) != secrets_.end()) return;
  if (std::string encoded = expr::percent_encode(secret); encoded != secret) secrets_.push_back(std::move(encoded));
  if (const std::string json = expr::to_json(secret); json.size() != secret.size() + 2)
    secrets_.push_back(json.substr(1, json.size() - 2));
  // A message quotes only the start of a long text.
  if (const std::string quoted = expr::in_quotes(secret); quoted.size() != secret.size() + 2) {
    secrets_.push_back(quoted.substr(1, quoted.size() - 2));
  }
  secrets_.push_back(std::move(secret));
  std::ranges::stable_sort(secrets_, std::greater{}, &std::string::size);
}

std::string Secrets::redact(std::string text) const {
  static constexpr std::string_view kMask = "[secret]";
  for (const std::string& secret : secrets_) {
    for (std::size_t at = text.find(secret); at != std::string::npos; at = text.find(secret, at + kMask.size())) {
      text.replace(at, secret.size(), kMask);
    }
  }
  return text;
}

expr::Value Secrets::masked(const expr::Value& value) const {
  using expr::Value;
  if (empty()) return value;
  if (value.is_string()) return redact(std::string{value.as_text()});
  if (value.is_number() && std::ranges::count(secrets_, expr::to_text(value)) > 0) return redact(expr::to_text(value));
  if (!value.is_container()) return value;
  Value result = value.is_array() ? Value::array() : Value::object();
  for (const Value& item : value.items()) result.as_array().edit().push_back(masked(item));
  for (const auto& [key, member] : value.members()) result.as_object().set(masked(key), masked(member));
  return result;
}

std::string render(const Diagnostic& diagnostic, const Sources& sources) {
  const Place place = diagnostic.place;
  std::string out = fmt::format("{}{}{}: {}\n", sources.cite(place), place.file == kNone ? "" : ": ",
                                diagnostic.is_warning ? "warning" : "error", diagnostic.problem);
  if (place.file != kNone && !sources.file(place.file).secret) {
    const std::string_view text = sources.file(place.file).text;
    const Position at = sources.position(place);
    std::string_view line = text.substr(line_start(text, place.offset));
    line = line.substr(0, line.find('\n'));
    const std::size_t hidden = at.column - std::min(at.column, kExcerptReach);
    line.remove_prefix(expr::byte_of_character(line, hidden));
    std::string shown = expr::repair_utf8(line.substr(0, expr::byte_of_character(line, 2 * kExcerptReach)));
    shown = expr::on_one_line(std::move(shown));
    out += fmt::format("{:>5} | {}\n      | {:>{}}\n", at.line, shown, '^', at.column - hidden);
  }
  if (!diagnostic.hint.empty()) out += fmt::format("      = {}\n", diagnostic.hint);
  return out;
}

void Diagnostics::error(Place place, std::string problem, std::string hint) {
  add({place, std::move(problem), std::move(hint)});
}

void Diagnostics::warning(Place place, std::string problem, std::string hint) {
  add({place, std::move(problem), std::move(hint), true});
}

void Diagnostics::add(Diagnostic diagnostic) {
  // An anchor or a pack that is used twice has its faults found twice.
  const auto repeats = [&](const Diagnostic& other) {
    return other.place == diagnostic.place && other.problem == diagnostic.problem;
  };
  if (std::ranges::any_of(all_, repeats)) return;
  if (!diagnostic.is_warning) ++errors_;
  if (is_full()) {
    ++dropped_;
  } else {
    all_.push_back(std::move(diagnostic));
  }
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> all = all_;
  std::ranges::stable_sort(all, {}, &Diagnostic::place);
  return all;
}

std::string Diagnostics::render(const Sources& sources, const Secrets& secrets) const {
  std::string out;
  for (const Diagnostic& diagnostic : sorted()) out += secrets.redact(config::render(diagnostic, sources));
  if (dropped_ > 0) out += fmt::format("...and {} more\n", dropped_);
  return out;
}

}  // namespace lamplighter::config
