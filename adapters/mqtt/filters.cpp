#include "adapters/mqtt/filters.hpp"

#include <fmt/core.h>
#include <mosquitto.h>

#include <algorithm>
#include <optional>

#include "expr/error.hpp"
#include "expr/text/unicode.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

std::vector<std::string_view> levels_of(std::string_view filter) {
  std::vector<std::string_view> levels;
  for (std::size_t start = 0; start <= filter.size(); start += levels.back().size() + 1)
    levels.push_back(filter.substr(start, filter.find('/', start) - start));
  return levels;
}

/// One filter for all that two match; nothing if no topic matches both.
std::optional<std::string> merged(std::string_view left, std::string_view right) {
  if (left.starts_with('$') != right.starts_with('$')) return std::nullopt;
  const std::vector<std::string_view> first = levels_of(left);
  const std::vector<std::string_view> second = levels_of(right);
  std::string both;
  for (std::size_t at = 0; at < std::max(first.size(), second.size()); ++at) {
    if (at > 0) both += '/';
    if ((at < first.size() && first[at] == "#") || (at < second.size() && second[at] == "#")) return both + '#';
    if (at >= first.size() || at >= second.size()) return std::nullopt;
    if (first[at] != second[at] && first[at] != "+" && second[at] != "+") return std::nullopt;
    both += first[at] == second[at] ? first[at] : "+";
  }
  return both;
}

}  // namespace

void check_topic(std::string_view key, std::string_view topic, bool as_filter) {
  const std::vector<std::string_view> levels = levels_of(topic);
  const auto is_sound = [&](const std::string_view& level) {
    return !has_wildcard(level) || (as_filter && (level == "+" || (level == "#" && &level == &levels.back())));
  };
  // A broker hangs up on a client that asks for any of these.
  if (topic.empty() || topic.size() > 1'000 || levels.size() > 200 ||
      mosquitto_validate_utf8(topic.data(), static_cast<int>(topic.size())) != MOSQ_ERR_SUCCESS ||
      config::is_broken_share(topic) || !std::ranges::all_of(levels, is_sound)) {
    throw expr::Error{fmt::format("the {} {} is not a topic", key, expr::in_quotes(topic)), 0,
                      as_filter && topic.size() <= 1'000 ? "+ stands for one whole level, and # for all the rest"
                                                         : "it is up to 1,000 bytes, without + and #"};
  }
}

std::set<std::string> without_overlaps(const std::vector<std::string>& wanted) {
  std::vector<std::string> wide;
  for (std::string filter : wanted) {
    if (!has_wildcard(filter)) continue;
    for (auto other = wide.begin(); other != wide.end();) {
      std::optional<std::string> both = merged(filter, *other);
      if (!both) {
        ++other;
        continue;
      }
      filter = std::move(*both);
      wide.erase(other);
      other = wide.begin();
    }
    wide.push_back(std::move(filter));
  }
  std::set<std::string> filters{wide.begin(), wide.end()};
  for (const std::string& topic : wanted) {
    const auto covers = [&](const std::string& filter) { return config::topic_matches(filter, topic); };
    if (!has_wildcard(topic) && std::ranges::none_of(wide, covers)) filters.insert(topic);
  }
  return filters;
}

}  // namespace lamplighter::adapters::mqtt
