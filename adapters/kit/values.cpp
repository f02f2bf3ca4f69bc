#include "adapters/kit/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "expr/text/unicode.hpp"

namespace lamplighter::adapters {

std::string text_of(const Value& value) {
  return value.is_string() ? std::string{value.as_text()} : value.is_absent() ? "" : expr::to_text(value);
}

Value number_of(const Value& value) {
  if (value.is_number()) return std::isfinite(value.as_number()) ? value : Value{};
  const std::optional<double> number =
      value.is_string() ? expr::parse_decimal(expr::trim(value.as_text())) : std::nullopt;
  return number ? Value{*number} : Value{};
}

Value scaled(const Value& value, double factor, int decimals) {
  const Value number = number_of(value);
  const double unit = std::pow(10, decimals);
  return number.is_null() ? number : number_of(std::round(number.as_number() * factor * unit) / unit);
}

namespace {

Value rescaled(const Value& value, double from, double to) {
  const Value level = scaled(value, to / from);
  if (level.is_null()) return {};
  return std::max(std::min(level.as_number(), to), number_of(value).as_number() > 0 ? 1.0 : 0.0);
}

}  // namespace

Value to_percent(const Value& level, double full) { return rescaled(level, full, 100); }
Value from_percent(const Value& percent, double full) { return rescaled(percent, 100, full); }

Value reciprocal_million(const Value& value) {
  const Value number = number_of(value);
  return number.is_null() || number.as_number() <= 0 ? Value{} : scaled(1e6 / number.as_number(), 1);
}

Value travel_of(std::string_view device_class) {
  if (device_class == "cover" || device_class == "alarm") return 120;
  if (device_class == "vacuum") return 1'800;
  static constexpr auto kGradual =
      std::to_array<std::string_view>({"light", "fan", "climate", "water_heater", "humidifier"});
  return std::ranges::count(kGradual, device_class) > 0 ? Value{15} : Value{};
}

std::string_view binary_sensor_class(std::string_view device_class) {
  static constexpr auto kClasses =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"motion", "motion"},
                                                                    {"occupancy", "presence"},
                                                                    {"presence", "presence"},
                                                                    {"door", "door"},
                                                                    {"garage_door", "door"},
                                                                    {"opening", "door"},
                                                                    {"window", "window"},
                                                                    {"moisture", "leak"},
                                                                    {"smoke", "smoke"},
                                                                    {"carbon_monoxide", "co"}});
  const auto* known = std::ranges::find_if(kClasses, [&](const auto& row) { return row.first == device_class; });
  return known == kClasses.end() ? "binary_sensor" : known->second;
}

std::string_view sensor_class(std::string_view device_class) {
  return device_class.empty() || device_class == "enum" ? "sensor"
         : device_class == "carbon_dioxide"             ? "co2"
                                                        : device_class;
}

Attributes& Attributes::add(std::string_view name, Value value) {
  return value.is_null() ? *this : put(name, std::move(value));
}

Attributes& Attributes::put(std::string_view name, Value value) {
  if (object_.is_null()) object_ = Value::object();
  object_.as_object().set(name, value.is_unknown() ? Value{} : std::move(value));
  return *this;
}

Attributes& Attributes::add_shared(const Value& name, Value value) {
  if (object_.is_null()) object_ = Value::object();
  object_.as_object().set(name, std::move(value));
  return *this;
}

Attributes& Attributes::add_all(const Value& object) {
  if (object_.is_null() && !object.members().empty()) object_ = Value::object();
  for (const auto& [name, value] : object.members())
    object_.as_object().set(name, value.is_unknown() ? Value{} : value);
  return *this;
}

Attributes& Attributes::remove_rest_of(const Value& earlier) {
  for (const auto& [name, value] : earlier.members()) {
    if (!value.is_null() && object_[name.as_text()].is_null()) put(name.as_text(), {});
  }
  return *this;
}

Value Attributes::take() { return expr::freeze(std::exchange(object_, {})); }

bool is_free_name(std::string_view name) {
  static constexpr auto kTaken = std::to_array<std::string_view>(
      {"state",          "name",     "area",       "unit",       "class",       "kind",
       "labels",         "options",  "raw",        "id",         "available",   "attributes",
       "read_only",      "guessed",  "changed_at", "changed_by", "reported_at", "reachable",
       "last_actor",     "inexact",  "travel",     "hub_state",  "no_reading",  "hub_attributes",
       "hub_changed_at", "hub_text", "hub_bare",   "cut_off"});
  return std::ranges::find(kTaken, name) == kTaken.end();
}

}  // namespace lamplighter::adapters
