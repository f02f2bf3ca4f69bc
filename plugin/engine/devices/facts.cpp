// Whether a device has done what it was told.

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/view.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"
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

bool is_near_number(const Facts& facts, const config::Attribute& attribute, double shown, double wanted,
                    bool is_lenient) {
  constexpr double kRounding = 1e-6;
  const auto trait = [&](std::string_view name, double otherwise) {
    return !name.empty() && facts.attributes[name].is_number() ? facts.attributes[name].as_number() : otherwise;
  };
  const double step = trait(attribute.step_from, 0);
  const double tolerance = std::max(attribute.tolerance, is_lenient ? attribute.slack : 0) + kRounding;
  const auto is_near = [&](double target) { return std::abs(shown - target) <= tolerance; };
  if (is_near(wanted)) return true;
  if (attribute.is_clamped)
    return is_near(std::min(std::max(wanted, trait(attribute.min_from, wanted)), trait(attribute.max_from, HUGE_VAL)));
  // A fan takes the next speed up, so that the least percentage still turns it.
  if (attribute.name == "speed" && step > 0) return is_near(std::ceil((wanted / step) - kRounding) * step);
  return std::abs(shown - wanted) <= (step / 2) + kRounding;
}

/// A cover is open from the first inch, and many motors never quite reach their end.
bool has_cover_state(const Facts& facts, bool is_open, bool is_lenient) {
  const config::Attribute& row = config::attribute_named("position");
  const double position = facts.attributes["position"].as_number();
  if (!is_open) return !facts.is_on() || position <= (is_lenient ? row.slack : row.tolerance);
  return facts.is_on() && (is_lenient || facts.attributes["travel"].is_null() || position >= 100 - row.tolerance);
}

bool has_member(const Facts& facts, const Value& setting, std::string_view name, bool is_lenient) {
  const Value& wanted = setting[name];
  const Value& shown = name == "state" ? facts.value : facts.attributes[name];
  if (name == "state" && wanted.is_bool() && shown.is_bool()) {
    const Value& device_class = facts.attributes["class"];
    const bool is_cover = facts.attributes["position"].is_number() && setting["position"].is_null() &&
                          device_class.is_string() && device_class.as_text() == "cover";
    return is_cover ? has_cover_state(facts, wanted.as_bool(), is_lenient) : wanted.as_bool() == shown.as_bool();
  }
  const config::Attribute& attribute = config::attribute_named(name);
  // Of a colour and a temperature together, a lamp takes the temperature.
  if (name == "color" && !setting["color_temp"].is_null()) return true;
  if (!attribute.is_shown_in(facts.attributes["color_mode"])) return false;
  if (shown.is_number() && wanted.is_number())
    return is_near_number(facts, attribute, shown.as_number(), wanted.as_number(), is_lenient);
  if (name == "color" && shown.is_string() && wanted.is_string())
    return is_lenient || is_near_colour(shown.as_text(), wanted.as_text());
  // What a device never reports cannot be waited for.
  return shown.is_null() || same_data(shown, wanted);
}

bool has_all(const Facts& facts, const Value& setting, bool is_lenient) {
  return facts.is_reachable() && !facts.is_moving() &&
         std::ranges::all_of(setting.members(), [&](const expr::Member& each) {
           // A device with no state may still show a setpoint or a volume.
           return (facts.available || !facts.attributes[each.key.as_text()].is_null()) &&
                  has_member(facts, setting, each.key.as_text(), is_lenient);
         });
}

}  // namespace

bool Facts::is_moving() const {
  const Value& moving = attributes["moving"];
  if (!moving.is_string()) return expr::to_truth(moving);
  const std::string word = expr::to_lower(moving.as_text());
  return !word.starts_with("stop") && word != "idle" && word != "off" && !config::is_no_value(word);
}

bool Facts::has(const Value& setting) const { return has_all(*this, setting, false); }
bool Facts::is_near(const Value& setting) const { return has_all(*this, setting, true); }

}  // namespace lamplighter::engine
