#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lamplighter::adapters::mqtt {

inline bool has_wildcard(std::string_view filter) { return filter.find_first_of("+#") != std::string_view::npos; }

/// Throws expr::Error, naming `key`, unless `topic` can be published on, or if `as_filter`, subscribed to.
void check_topic(std::string_view key, std::string_view topic, bool as_filter = false);

/// Filters that match all that `wanted` do, and of which no two match one topic. A broker may send
/// a message once for each filter that matches, which would make one press two.
std::set<std::string> without_overlaps(const std::vector<std::string>& wanted);

}  // namespace lamplighter::adapters::mqtt
