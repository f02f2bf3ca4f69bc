#include <algorithm>
#include <array>

#include "adapters/mqtt/filters.hpp"
#include "expr/random.hpp"
#include "model/topics.hpp"
#include "support/catch.hpp"
#include "support/property.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

std::string filter_from(std::uint16_t choice) {
  constexpr std::array kLevels{"a", "b", "+", "a", "b", "#"};
  expr::Random random{choice};
  std::string filter = kLevels[random.next() % (kLevels.size() - 1)];
  for (std::uint64_t more = random.next() % 3; more > 0 && !filter.ends_with('#'); --more)
    filter += std::string{"/"} + kLevels[random.next() % kLevels.size()];
  return filter;
}

TEST_CASE("each wanted topic matches exactly one of the filters that are subscribed to") {
  std::vector<std::string> topics{"a", "b", "c"};
  for (std::size_t at = 0; at < 39; ++at) {
    for (const char* level : {"/a", "/b", "/c"}) topics.push_back(topics[at] + level);
  }
  test::check_property(100, [&](const test::Choices& choices) -> std::string {
    std::vector<std::string> wanted;
    for (std::size_t at = 0; at < std::min<std::size_t>(choices.size(), 5); ++at)
      wanted.push_back(filter_from(choices[at]));
    const std::set<std::string> subscribed = without_overlaps(wanted);
    for (const std::string& topic : topics) {
      const auto matches = [&](const std::string& filter) { return config::topic_matches(filter, topic); };
      const auto copies = std::ranges::count_if(subscribed, matches);
      if (copies > 1 || (copies == 0 && std::ranges::any_of(wanted, matches)))
        return topic + " comes " + std::to_string(copies) + " times";
    }
    return {};
  });
}

TEST_CASE("filters that do not overlap are left as they are") {
  CHECK(without_overlaps({"a/+/c", "b/#", "c", "$SYS/#"}) == std::set<std::string>{"$SYS/#", "a/+/c", "b/#", "c"});
  CHECK(without_overlaps({"#", "$SYS/load", "a"}) == std::set<std::string>{"#", "$SYS/load"});
}

}  // namespace
}  // namespace lamplighter::adapters::mqtt
