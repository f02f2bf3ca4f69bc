#include "adapters/simulated/habits.hpp"

#include <algorithm>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "model/attributes.hpp"

namespace lamplighter::adapters {
namespace {

using expr::Value;

constexpr int kRampSteps = 4;

/// With what a setting implies, and without what is no part of a device's state.
Value completed(const Value& present, const Value& setting) {
  Value whole = expr::working_copy(setting);
  expr::Object& members = whole.as_object();
  if (present["position"].is_number() && setting["position"].is_null() && setting["state"].is_bool())
    members.set("position", setting["state"].as_bool() ? 100 : 0);
  if (present["state"].is_bool() && whole["position"].is_number())
    members.set("state", whole["position"].as_number() > 0);
  for (const config::Attribute& each : config::kAttributes) {
    if (!each.color_mode.empty() && !present["color_mode"].is_null() && !setting[each.name].is_null())
      members.set("color_mode", each.color_mode);
  }
  for (const char* order : {"stop", "open"}) members.erase(order);
  return expr::freeze(std::move(whole));
}

}  // namespace

const std::vector<config::Key>& Habits::keys() {
  using config::Is;
  static const std::vector<config::Key> all{
      {"delay", Is::duration, "It begins to obey this long after a command."},
      {"ramp", Is::duration, "It takes this long to reach a level, and reports on the way."},
      {"rounds_to", Is::number, "It rounds each number to a multiple of this."},
      {"stops_short", Is::number, "It stops this far before each number."},
      {"optimistic", Is::boolean, "Its hub repeats each command at once, as if it had come true."},
      {"error", Is::text, "Its hub refuses each command, for this reason."}};
  return all;
}

Habits Habits::from(const Value& given) {
  const auto number = [&](const char* key) {
    return given[key].is_number() ? std::max(given[key].as_number(), 0.0) : 0;
  };
  return {.delay = expr::to_integer(number("delay")),
          .ramp = expr::to_integer(number("ramp")),
          .rounds_to = number("rounds_to"),
          .stops_short = number("stops_short"),
          .optimistic = expr::to_truth(given["optimistic"]),
          .error = given["error"].is_null() ? "" : expr::to_text(given["error"])};
}

Value Habits::travel() const {
  if (ramp == 0 && rounds_to == 0 && stops_short == 0 && !optimistic) return {};
  // The engine waits a tenth of it for the report after an echo.
  constexpr double kMargin = 10;
  return std::max(std::ceil(static_cast<double>(delay + ramp) / expr::kSecond) * (optimistic ? kMargin : 2), 15.0);
}

std::vector<std::pair<expr::Millis, Value>> Habits::course(const Value& present, const Value& setting) const {
  const Value target = completed(present, setting);
  std::vector<std::pair<expr::Millis, Value>> reports;
  if (optimistic) reports.emplace_back(0, target);
  const int steps = ramp > 0 ? kRampSteps : 1;
  for (int step = 1; step <= steps && !deaf; ++step) {
    Value now = expr::working_copy(target);
    for (const auto& [name, wanted] : target.members()) {
      if (!wanted.is_number() || (name.as_text() != "state" && !config::attribute_named(name.as_text()).is_settable))
        continue;
      const bool is_dark = name.as_text() == "brightness" && !expr::to_truth(present["state"]);
      const double from =
          is_dark ? 0 : (present[name.as_text()].is_number() ? present[name.as_text()] : wanted).as_number();
      const double way = wanted.as_number() - from;
      double level = wanted.as_number() - std::copysign(std::min(stops_short, std::abs(way)), way);
      if (step < steps) level = from + ((level - from) * step / steps);
      now.as_object().set(name, rounds_to > 0 ? std::round(level / rounds_to) * rounds_to : level);
    }
    if (now["state"].is_bool() && now["position"].is_number() && step < steps) now.as_object().set("state", true);
    reports.emplace_back(delay + (ramp * step / steps), expr::freeze(std::move(now)));
  }
  return reports;
}

}  // namespace lamplighter::adapters
