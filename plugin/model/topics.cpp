#include "model/topics.hpp"

#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {

using expr::Value;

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

Value parse_payload(std::string_view payload) {
  const std::size_t first = payload.find_first_not_of(" \t\r\n");
  const bool may_be_json = first != std::string_view::npos &&
                           (std::string_view{"{[\"-0123456789"}.find(payload[first]) != std::string_view::npos ||
                            payload == "true" || payload == "false" || payload == "null");
  try {
    if (may_be_json) return expr::freeze(expr::parse_json(payload, 64));
  } catch (const expr::Error&) {
    return expr::repair_utf8(payload);
  }
  return expr::repair_utf8(payload);
}

}  // namespace lamplighter::config
