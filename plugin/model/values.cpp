#include "model/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/attributes.hpp"
#include "model/time/calendar.hpp"

namespace lamplighter::config {
namespace {

using expr::describe;
using expr::Error;
using expr::Value;

constexpr std::size_t kLongestState = 64U << 10U;
constexpr std::size_t kLargestVariable = 4U << 20U;

bool as_switch(const Value& given) {
  if (given.is_bool()) return given.as_bool();
  const std::string text = expr::to_text(given);
  if (!given.is_container() && (text == "0" || text == "1")) return text == "1";
  if (const std::optional<bool> word = given.is_string() ? parse_switch_word(text) : std::nullopt) return *word;
  throw Error{describe(given) + " is neither on nor off"};
}

double as_number(const Value& given, double min, double max) {
  std::optional<double> number = given.is_string() ? expr::parse_decimal(expr::trim(given.as_text())) : std::nullopt;
  if (given.is_number() && std::isfinite(given.as_number())) number = given.as_number();
  if (!number) throw Error{describe(given) + " is not a number"};
  if (*number < min) throw Error{fmt::format("{} is below the lowest value, {}", describe(*number), describe(min))};
  if (*number > max) throw Error{fmt::format("{} is above the highest value, {}", describe(*number), describe(max))};
  return *number;
}

Value as_text(const Value& given) {
  if (given.is_absent() || given.is_container()) throw Error{describe(given) + " is not text"};
  return given.is_string() ? given : Value{expr::to_text(given)};
}

Value as_option(const Domain& domain, const Value& given) {
  Value text = as_text(given);
  if (domain.options.empty() || std::ranges::find(domain.options, text.as_text()) != domain.options.end()) return text;
  std::string options;
  for (const std::string& option : domain.options) options += (options.empty() ? "" : ", ") + option;
  expr::Suggestion suggestion{text.as_text()};
  for (const std::string& option : domain.options) suggestion.consider(option);
  throw Error{fmt::format("{} is not one of: {}", describe(text), options), 0, suggestion.hint()};
}

Value as_state(const Domain& domain, const Value& given) {
  if (domain.is_binary()) return as_switch(given);
  if (domain.wants_text()) return as_option(domain, given);
  if (domain.kind == EntityKind::other) {
    if (given.is_absent() || given.is_container()) throw Error{describe(given) + " cannot be a state"};
    const bool is_word = given.is_string() && (given.as_text() == "on" || given.as_text() == "off");
    return is_word ? Value{given.as_text() == "on"} : given;
  }
  const double number = as_number(given, domain.min, domain.max);
  const double steps = (number - (std::isfinite(domain.min) ? domain.min : 0)) / domain.step;
  if (domain.step > 0 && std::abs(steps - std::round(steps)) > 1e-6) {
    throw Error{fmt::format("{} is not on a step of {}", describe(number), describe(domain.step))};
  }
  return number;
}

/// Most settings are just on or off, and those are made once.
Value setting_of(const Value& state) {
  const auto make = [](const Value& given) { return expr::freeze(Value::object({{"state", given}})); };
  thread_local const std::array switched{make(false), make(true)};
  return state.is_bool() ? switched[state.as_bool() ? 1 : 0] : make(state);
}

}  // namespace

std::optional<bool> parse_switch_word(std::string_view text) {
  const std::string word = expr::to_lower(expr::trim(text));
  if (word == "true" || word == "on" || word == "yes") return true;
  if (word == "false" || word == "off" || word == "no") return false;
  return std::nullopt;
}

Value to_setting(const Domain& domain, bool is_virtual, const Value& given) {
  if (expr::weight_of(given) > kLongestState) throw Error{"a state is at most 64 KiB"};
  if (!given.is_object()) {
    const bool is_level = domain.kind == EntityKind::dimmer &&
                          (given.is_number() || (given.is_string() && expr::parse_decimal(given.as_text())));
    if (is_level) return to_setting(domain, is_virtual, expr::freeze(Value::object({{"brightness", given}})));
    return setting_of(as_state(domain, given));
  }
  Value setting = Value::object();
  for (const auto& [key, value] : given.members()) {
    const std::string_view name = key.as_text();
    if (name == "state") {
      setting.as_object().set(key, as_state(domain, value));
    } else if (is_virtual && !(name == "brightness" && domain.kind == EntityKind::dimmer)) {
      throw Error{fmt::format("a {} switch has no {}", name_of(domain.kind), describe(key))};
    } else if (value.is_unknown()) {
      throw Error{fmt::format("the {} is unknown", name)};
    } else {
      // A siren's volume and a fan's speed may be `low` or `high`.
      const bool is_word = (name == "volume" || name == "speed") && value.is_string() &&
                           value.as_text().find_first_of("0123456789") == std::string_view::npos;
      setting.as_object().set(
          key, attribute_named(name).is_percentage && !is_word ? Value{as_number(value, 0, 100)} : value);
    }
  }
  if (setting.members().empty()) throw Error{"there is nothing to set"};
  // A brightness says whether the light is on, and a light that is off keeps its last one.
  if (const Value level = setting["brightness"]; level.is_number()) {
    const bool lit = level.as_number() > 0 && (setting["state"].is_null() || expr::to_truth(setting["state"]));
    setting.as_object().set("state", lit);
    if (!lit) setting.as_object().erase("brightness");
  }
  return expr::freeze(std::move(setting));
}

Value to_variable(VariableType type, const Value& given) {
  if (expr::weight_of(given) > kLargestVariable) throw Error{"a variable holds at most 4 MiB"};
  if (given.is_absent() || type == VariableType::any) return given;
  if (type == VariableType::text) return as_text(given);
  if (type == VariableType::number) return as_number(given, Domain{}.min, Domain{}.max);
  if (type == VariableType::boolean) return as_switch(given);
  Value value = given.is_string() ? expr::freeze(expr::parse_json(given.as_text())) : given;
  if (type == VariableType::list ? value.is_array() : value.is_object()) return value;
  throw Error{describe(given) + (type == VariableType::list ? " is not a list" : " is not an object")};
}

Value to_key_type(Is type, std::string_view choices, const Value& given) {
  switch (type) {
    case Is::text: return as_text(given);
    case Is::number: return as_number(given, Domain{}.min, Domain{}.max);
    case Is::boolean: return as_switch(given);
    case Is::duration: return expr::parse_duration(as_text(given).as_text());
    case Is::time: parse_time(as_text(given).as_text()); return given;
    case Is::integer: {
      const double number = as_number(given, -1e9, 1e9);
      if (number != std::trunc(number)) throw Error{describe(number) + " is not a whole number"};
      return number;
    }
    case Is::choice: {
      Domain domain;
      for (const std::string_view word : words_of(choices)) domain.options.emplace_back(word);
      return as_option(domain, given);
    }
    case Is::texts:
    case Is::times: {
      expr::Items items = given.is_array() || given.is_null() ? given.items() : expr::Items{given};
      for (Value& item : items) item = to_key_type(type == Is::times ? Is::time : Is::text, {}, item);
      return expr::freeze(Value::array(std::move(items)));
    }
    case Is::named:
      if (!given.is_object() && !given.is_null()) throw Error{describe(given) + " is not a map"};
      return given;
    default: return given;
  }
}

void check_range(std::string_view key, const Value& typed) {
  if (key == "qos" && (typed.as_number() < 0 || typed.as_number() > 2)) throw Error{"qos is 0, 1 or 2"};
  if (key == "status" && (typed.as_number() < 200 || typed.as_number() > 599))
    throw Error{"a status is from 200 to 599"};
}

std::string_view name_of(EntityKind kind) {
  return std::array{"binary", "dimmer", "button", "select", "number", "text", "other"}[static_cast<std::size_t>(kind)];
}

std::string_view name_of(VariableType type) {
  return std::array{"any", "text", "number", "boolean", "list", "object"}[static_cast<std::size_t>(type)];
}

}  // namespace lamplighter::config
