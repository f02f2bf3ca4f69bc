// Whether a device has done what it was told.

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/view.hpp"
#include "expr/freeze.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {
namespace {

/// A lamp shows the nearest colour that it can, at whatever brightness it has.
bool is_near_colour(std::string_view shown, std::string_view wanted) {
  constexpr double kTolerance = 0.3;
  const auto channels = [](std::string_view text) {
    std::array<double, 3> levels{};
    for (std::size_t at = 0; at < 3; ++at) levels[at] = expr::leading_integer(text.substr(1 + (2 * at), 2), 16);
    const double most = std::max({levels[0], levels[1], levels[2], 1.0});
    for (double& level : levels) level /= most;
    return levels;
  };
  const auto is_hex = [](std::string_view text) { return text.size() == 7 && text[0] == '#'; };
  if (!is_hex(shown) || !is_hex(wanted)) return shown == wanted;
  return std::ranges::equal(channels(shown), channels(wanted),
                            [](double a, double b) { return std::abs(a - b) <= kTolerance; });
}

}  // namespace

bool Facts::has(const Value& setting) const {
  return available && std::ranges::all_of(setting.members(), [&](const expr::Member& wanted) {
           const std::string_view name = wanted.key.as_text();
           const Value& shown = name == "state" ? value : attributes[name];
           if (shown.is_number() && wanted.value.is_number()) {
             const config::Attribute& attribute = config::attribute_named(name);
             return std::abs(shown.as_number() - wanted.value.as_number()) <=
                    (attribute.tolerance_from.empty() ? attribute.tolerance
                                                      : expr::to_number(attributes[attribute.tolerance_from]));
           }
           if (name == "color" && shown.is_string() && wanted.value.is_string())
             return is_near_colour(shown.as_text(), wanted.value.as_text());
           // What a device never reports cannot be waited for.
           return shown.is_null() || same_data(shown, wanted.value);
         });
}

}  // namespace lamplighter::engine
