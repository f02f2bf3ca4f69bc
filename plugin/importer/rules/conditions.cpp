#include "importer/rules/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"
#include "importer/rules/devices.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

/// The helpers whose state a condition takes when it is given their id in place of a state.
constexpr std::string_view kHelperDomains = "input_select input_text input_number input_boolean input_datetime";

Value combined(const char* key, const expr::Items& tests) {
  return tests.size() == 1 ? tests[0] : Value::object({{key, Value::array(tests)}});
}

Term joined(const std::vector<Term>& parts, std::string_view word) {
  Term whole = parts.front();
  for (std::size_t at = 1; at < parts.size(); ++at) whole = infix(whole, word, parts[at], Type::truth);
  return whole;
}

class ConditionReader {
 public:
  ConditionReader(Draft& draft, Draft::Questions questions) : draft_{draft}, questions_{questions} {}

  expr::Items all(const Value& given) {
    expr::Items tests;
    for (const Value& each : one_or_many(given)) {
      if (each.is_array()) std::ranges::move(all(each), std::back_inserter(tests));
      if (!each.is_array() && is_enabled(each)) tests.push_back(one(each));
    }
    return tests;
  }

 private:
  Value one(const Value& condition) {
    if (condition.is_bool()) return condition;
    if (is_tagged(condition)) return code(call("ha_is_true", {draft_.term(condition, nullptr)}, Type::truth));
    const Value& kind = condition["condition"];
    if (condition.is_string() || is_template(kind)) return from_template(condition.is_string() ? condition : kind);
    if (kind.is_array()) return group("and", kind);
    for (const char* word : {"and", "or", "not"}) {
      if (has_key(condition, word) || same_data(kind, word))
        return group(word, condition[has_key(condition, word) ? word : "conditions"]);
    }
    if (!kind.is_string()) throw Unsupported{"a condition does not say of what kind it is"};
    if (kind.as_text() == "template") return from_template(condition["value_template"]);
    if (kind.as_text() == "trigger") return by_trigger(condition);
    const Value plain = kind.as_text() == "device" ? plain_condition(condition, draft_.home) : Value{};
    try {
      return native(plain.is_null() ? condition : plain);
    } catch (const Unsupported& reason) {
      const Term answer = draft_.ask("condition", condition, reason.what(), questions_, false);
      return code(choice(plain_member(answer, "ok", Type::truth), plain_member(answer, "value"), {"unknown"}));
    }
  }

  Value group(std::string_view word, const Value& conditions) {
    const expr::Items tests = all(conditions);
    if (tests.empty()) return word != "or";
    const Value test = combined(word == "and" ? "all" : "any", tests);
    return word == "not" ? Value::object({{"not", test}}) : test;
  }

  Value from_template(const Value& given) {
    const Term test = draft_.term(given, questions_, Use::condition);
    return code(test.type == Type::truth ? test : call("ha_is_true", {test}, Type::truth));
  }

  Value by_trigger(const Value& condition) {
    const std::optional<Term> trigger = draft_.variables.find("trigger");
    if (!trigger) return false;
    expr::Items ids;
    for (const Value& each : one_or_many(condition["id"])) ids.emplace_back(expr::to_text(each));
    const Term id = member_of(*trigger, constant_term("id"), draft_.setting);
    return code(ids.size() == 1 ? equality(id, constant_term(ids[0]), false)
                                : membership(id, constant_term(Value::array(ids))));
  }

  Value native(const Value& condition) {
    const std::string kind = expr::to_text(condition["condition"]);
    const auto allow_only = [&](std::string_view keys) {
      for (const auto& [key, value] : condition.members()) {
        if (!config::lists_word("condition alias enabled note continue_on_error", key.as_text()) &&
            !config::lists_word(keys, key.as_text()))
          throw Unsupported{fmt::format("a {} condition has `{}`", kind, key.as_text())};
      }
      return true;
    };
    if (kind == "state" && allow_only("entity_id state attribute for match"))
      return for_each_entity(condition, &ConditionReader::state);
    if (kind == "numeric_state" && allow_only("entity_id attribute above below value_template"))
      return for_each_entity(condition, &ConditionReader::numeric_state);
    if (kind == "time" && allow_only("after before weekday")) return time(condition);
    if (kind == "sun" && allow_only("after before after_offset before_offset options"))
      return sun(has_key(condition, "options") ? condition["options"] : condition);
    throw Unsupported{fmt::format("it has a {} condition", kind)};
  }

  Value for_each_entity(const Value& condition, Term (ConditionReader::*test)(const Value&, const Term&)) {
    const auto entities = draft_.entities(condition["entity_id"]);
    if (!entities) throw Unsupported{"a condition names an entity in a way that only the hub can follow"};
    expr::Items tests;
    for (const std::string& each : *entities) tests.push_back(code((this->*test)(condition, {each})));
    return combined(same_data(condition["match"], "any") ? "any" : "all", tests);
  }

  Term followed(const Value& condition, const Term& entity) {
    const Value& attribute = condition["attribute"];
    if (attribute.is_null()) return plain_member(entity, "hub_state", Type::text);
    return item_of(plain_member(entity, "hub_attributes", Type::map), draft_.term(attribute, nullptr));
  }

  Term state(const Value& condition, const Term& entity) {
    const Term value = followed(condition, entity);
    std::vector<Term> choices;
    for (const Value& each : condition["state"].is_null() ? expr::Items{Value{}} : one_or_many(condition["state"])) {
      if (is_template(each) || (condition["attribute"].is_null() && !each.is_string() && !is_tagged(each)))
        throw Unsupported{"a condition's state is no plain text"};
      const std::string text = expr::to_text(each);
      const bool is_helper = is_entity_id(text) && config::lists_word(kHelperDomains, text.substr(0, text.find('.')));
      choices.push_back(is_helper ? plain_member({*draft_.entity(each)}, "hub_state", Type::text)
                                  : draft_.term(each, nullptr));
    }
    Term is_it = choices.size() == 1 ? equality(value, choices[0], false) : membership(value, list_of(choices));
    if (condition["for"].is_null()) return is_it;
    const std::optional<double> length = constant_duration(condition["for"]);
    const Term needed = length
                            ? call("duration", {constant_term(draft_.duration(condition["for"], nullptr))}, Type::span)
                            : call("ha_duration", {draft_.term(condition["for"], questions_)}, Type::span);
    return infix(
        is_it, "and",
        infix(infix({"time()"}, "-", plain_member(entity, "hub_changed_at"), Type::span), ">=", needed, Type::truth),
        Type::truth);
  }

  /// `float` gives NaN for a state such as `unavailable`, which is neither above nor below anything.
  Term numeric_state(const Value& condition, const Term& entity) {
    Term value = followed(condition, entity);
    if (const Value& given = condition["value_template"]; !given.is_null()) {
      const Variables::Bindings outer = draft_.variables.save();
      draft_.variables.bind(
          "state", state_of({.code = entity.code + ".id", .type = Type::text, .entity = entity.code}, draft_.setting));
      std::optional<Term> result;
      try {
        result = draft_.term(given, nullptr);
      } catch (const Unsupported&) {
        draft_.variables.restore(outer);
        throw;
      }
      draft_.variables.restore(outer);
      value = *result;
    }
    const Term number =
        value.is_numeric() ? value
        : value.is_text()
            ? call("float", {value}, Type::decimal)
            : call("ha_float_or", {value.lenient_code.empty() ? value : Term{value.lenient_code}, undefined_term()},
                   Type::decimal);
    std::vector<Term> parts;
    for (const auto& [key, sign] : {std::pair{"above", ">"}, {"below", "<"}}) {
      if (condition[key].is_null()) continue;
      const std::optional<std::string> other = draft_.entity(condition[key]);
      const Term limit = other ? plain_member({*other}, "hub_state", Type::text) : draft_.term(condition[key], nullptr);
      parts.push_back(
          infix(number, sign, limit.is_numeric() ? limit : call("float", {limit}, Type::decimal), Type::truth));
    }
    if (parts.empty()) throw Unsupported{"a condition has no threshold"};
    return joined(parts, "and");
  }

  Value time(const Value& condition) {
    expr::Items tests;
    expr::Items ends;
    std::vector<Term> clocks;
    for (const char* key : {"after", "before"}) {
      const Value& given = condition[key];
      const std::optional<std::string> entity = draft_.entity(given);
      const std::optional<expr::Millis> fixed = given.is_null()     ? 0
                                                : given.is_string() ? expr::parse_time_of_day(given.as_text())
                                                                    : std::nullopt;
      if (!fixed && !entity && !is_tagged(given)) throw Unsupported{"a condition has no time of day"};
      if (fixed) ends.push_back(given.is_null() ? Value{"00:00"} : given);
      clocks.push_back(fixed ? constant_term(*fixed)
                             : call("ha_clock",
                                    {entity ? plain_member({*entity}, "hub_state") : draft_.term(given, nullptr)},
                                    Type::clock));
    }
    if (ends.size() < 2) tests.push_back(code(call("ha_is_between", clocks, Type::truth)));
    if (ends.size() == 2 && clocks[0].code != clocks[1].code)
      tests.push_back(Value::object({{"between", Value::array(ends)}}));
    // The hub goes by today, where `days` beside `between` would go by the day on which the window began.
    if (!condition["weekday"].is_null())
      tests.push_back(Value::object({{"days", draft_.field(condition["weekday"], nullptr)}}));
    return tests.empty() ? Value{true} : combined("all", tests);
  }

  static Value sun(const Value& options) {
    expr::Items ends;
    for (const std::string key : {"after", "before"}) {
      const std::string event = expr::to_text(options[key]);
      const std::optional<double> offset =
          options[key + "_offset"].is_null() ? 0 : constant_duration(options[key + "_offset"]);
      if (!offset || (!options[key].is_null() && event != "sunrise" && event != "sunset"))
        throw Unsupported{"a condition's sun event is worked out"};
      ends.emplace_back(options[key].is_null() ? "00:00"
                        : *offset == 0         ? event
                                               : fmt::format("{} {} {}", event, *offset < 0 ? '-' : '+',
                                                             expr::format_duration(expr::to_integer(std::abs(*offset)))));
    }
    const auto between = [](const Value& start, const Value& end) {
      return Value::object({{"between", Value::array({start, end})}});
    };
    const bool is_night = same_data(options["after"], "sunset") && same_data(options["before"], "sunrise");
    if (is_night || options["after"].is_null() || options["before"].is_null()) return between(ends[0], ends[1]);
    return combined("all", {between(ends[0], "00:00"), between("00:00", ends[1])});
  }

  Draft& draft_;
  Draft::Questions questions_;
};

}  // namespace

Value translate_conditions(const Value& given, Draft& draft, Draft::Questions questions) {
  const expr::Items tests = ConditionReader{draft, questions}.all(given);
  return tests.empty() ? Value{} : tests.size() == 1 ? tests[0] : Value::array(tests);
}

Value false_if_unknown(const Value& test) {
  const bool may_fail = has_part(test, [](const Value& each) {
    const std::string text = is_tagged(each, kCodeTag) ? expr::to_text(each[kCodeTag]) : "";
    return std::ranges::any_of(std::array{"ha_", "err(", "JSON(", "unknown"},
                               [&](const char* mark) { return text.find(mark) != std::string::npos; });
  });
  return may_fail ? Value::object({{"test", test}, {"unknown", false}}) : test;
}

}  // namespace lamplighter::importer
