#include "expr/text/habits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lamplighter::expr {
namespace {

struct Habit {
  std::string_view name;
  std::string_view hint;
};

constexpr std::string_view kTruth = "a binary state is true or false, so write `lamp` or `not lamp`";

constexpr auto kHabits = std::to_array<Habit>({
    {"on", kTruth},
    {"off", kTruth},
    {"True", "write true"},
    {"False", "write false"},
    {"None", "write null"},
    {"none", "write null"},
    {"unavailable", R"(put it in quotes: lamp == "unavailable")"},
    {"states", "an entity stands for its state: write its name, or an id such as hass>sensor.outside"},
    {"is_state", R"(compare the entity with the word: lock == "locked")"},
    {"state_attr", "write lamp.brightness, or for the hub's own attributes lamp.raw.NAME"},
    {"is_state_attr", "compare the attribute: lamp.raw.NAME == value"},
    {"has_value", "write lamp.available"},
    {"now", "time() is now, and dateparts().hour its hour; for times of day, use `between`"},
    {"utcnow", "time() is now"},
    {"as_timestamp", "time(text) gives milliseconds since 1970"},
    {"today_at", R"(write time("18:30"))"},
    {"timedelta", R"(write duration("1h30m"))"},
    {"iif", "write test ? this : that"},
    {"default", "write x ?? otherwise"},
    {"length", "write len(x)"},
    {"string", "write str(x)"},
    {"trigger.to_state", "write trigger.to, or trigger.entity for its attributes"},
    {"trigger.from_state", "write trigger.from"},
    {"trigger.entity_id", "write trigger.entity, or trigger.name"},
    {"trigger.event", "write trigger.data"},
    {"trigger.payload_json", "write trigger.payload"},
    {"trigger.platform", "write trigger.kind"},
});

constexpr auto kFilters =
    std::to_array<std::string_view>({"int", "float", "round", "abs", "lower", "upper", "trim", "min", "max", "sum",
                                     "count", "join", "replace", "bool", "list", "sort", "format"});

}  // namespace

std::string hint_for_habit(std::string_view name) {
  if (is_jinja_filter(name)) return fmt::format("this is a function: write {}(x)", name);
  const auto* found = std::ranges::find(kHabits, name, &Habit::name);
  return found == kHabits.end() ? "" : std::string{found->hint};
}

bool is_jinja_filter(std::string_view name) { return std::ranges::count(kFilters, name) > 0; }

}  // namespace lamplighter::expr
