#include "model/topics.hpp"

#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/readings.hpp"

namespace lamplighter::config {

using expr::Value;

namespace {

constexpr int kDeepestPayload = 64;

std::optional<Value> try_json(std::string_view text) {
  try {
    return expr::freeze(expr::parse_json(text, kDeepestPayload));
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

/// Moves the string in either kind of quotes that `text` starts with to `json`.
void move_string(std::string_view& text, std::string& json) {
  const char quote = text.front();
  json += '"';
  for (text.remove_prefix(1); !text.empty() && text.front() != quote; text.remove_prefix(1)) {
    if (text.front() == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      if (text.front() != '\'') json += '\\';
    } else if (text.front() == '"') {
      json += '\\';
    }
    json += text.front();
  }
  if (text.empty()) return;
  json += '"';
  text.remove_prefix(1);
}

/// What firmware writes when it prints JSON by hand: a bare `nan`, a last comma, Python's quotes and words.
std::string repaired_json(std::string_view text) {
  std::string json;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of("{}[],:\"' \t\r\n"));
    if (text.front() == '"' || text.front() == '\'') {
      move_string(text, json);
    } else if (word.empty()) {
      if ((text.front() == '}' || text.front() == ']') && json.ends_with(',')) json.pop_back();
      if (text.front() > ' ' || !json.ends_with(',')) json += text.front();
      text.remove_prefix(1);
    } else {
      json += is_no_value(word) ? "null" : word == "True" ? "true" : word == "False" ? "false" : word;
      text.remove_prefix(word.size());
    }
  }
  return json;
}

}  // namespace

bool topic_matches(std::string_view filter, std::string_view topic) {
  if (topic.starts_with('$') && (filter.starts_with('+') || filter.starts_with('#'))) return false;
  while (filter != "#") {
    const std::size_t filter_end = filter.find('/');
    const std::size_t topic_end = topic.find('/');
    const std::string_view level = filter.substr(0, filter_end);
    if (level != "+" && level != topic.substr(0, topic_end)) return false;
    if (filter_end == std::string_view::npos) return topic_end == std::string_view::npos;
    filter.remove_prefix(filter_end + 1);
    if (topic_end == std::string_view::npos) return filter == "#";
    topic.remove_prefix(topic_end + 1);
  }
  return true;
}

bool is_broken_share(std::string_view filter) {
  constexpr std::string_view kShare = "$share/";
  if (!filter.starts_with(kShare)) return filter == "$share";
  const std::size_t end = filter.find_first_of("/+#", kShare.size());
  return end == kShare.size() || end >= filter.size() - 1 || filter[end] != '/';
}

Value parse_payload(std::string_view payload) {
  const std::string_view text = unpadded(payload);
  const bool may_be_json =
      !text.empty() && (std::string_view{"{[\"-0123456789"}.find(text[0]) != std::string_view::npos || text == "true" ||
                        text == "false" || text == "null");
  std::optional<Value> value = may_be_json ? try_json(text) : std::nullopt;
  if (!value && text.starts_with('{')) value = try_json(repaired_json(expr::repair_utf8(text)));
  return value ? *value : expr::repair_utf8(payload);
}

}  // namespace lamplighter::config
