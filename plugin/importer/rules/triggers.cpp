#include "importer/rules/triggers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "importer/rules/devices.hpp"
#include "model/keys.hpp"
#include "model/readings.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

constexpr std::string_view kCommonKeys = "trigger platform id alias enabled variables note";

std::string platform_of(const Value& trigger) {
  return expr::to_text(trigger[trigger["trigger"].is_null() ? "platform" : "trigger"]);
}

/// A key that we do not know may change what the trigger means.
void allow_only(const Value& trigger, std::string_view keys) {
  for (const auto& [key, value] : trigger.members()) {
    if (!config::lists_word(kCommonKeys, key.as_text()) && !config::lists_word(keys, key.as_text()))
      throw Unsupported{fmt::format("a trigger has `{}`", key.as_text())};
  }
}

Value one_or_list(const expr::Items& items) { return items.size() == 1 ? items[0] : Value::array(items); }

class TriggerReader {
 public:
  TriggerReader(const Value& trigger, Draft& draft) : trigger_{trigger}, draft_{draft} {}

  /// Throws Unsupported if we have no such events.
  expr::Items events(const std::string& platform) {
    if (platform == "state") return {state()};
    if (platform == "numeric_state") return {numeric_state()};
    if (platform == "time") return times();
    if (platform == "time_pattern") return {time_pattern()};
    if (platform == "sun") return {sun()};
    if (platform == "event") return bus_events();
    if (platform == "tag") return {tag()};
    if (platform == "template")
      return {with_for(Value::object({{"becomes", code(followed_template(trigger_["value_template"], draft_))}}),
                       "value_template")};
    if (platform == "homeassistant" && expr::to_text(trigger_["event"]) == "start")
      return {Value::object({{"start", draft_.setting.hub}})};
    throw Unsupported{fmt::format("it has a {} trigger", platform == "homeassistant" ? "shutdown" : platform)};
  }

 private:
  Value with_for(const Value& event, std::string_view keys) {
    allow_only(trigger_, std::string{keys} + " for");
    const Value& given = trigger_["for"];
    if (given.is_null() || constant_duration(given) == 0) return event;
    // The hub works it out once, where we would follow it while it counts.
    if (has_part(given, is_template)) throw Unsupported{"a template gives a trigger's `for`"};
    event.as_object().set("for", draft_.duration(given, nullptr));
    return event;
  }

  Value changed() {
    const auto entities = draft_.entities(trigger_["entity_id"]);
    const Value& attribute = trigger_["attribute"];
    if (!entities) throw Unsupported{"a trigger names an entity in a way that only the hub can follow"};
    if (!attribute.is_null() && (!attribute.is_string() || !expr::is_name(attribute.as_text()) ||
                                 attribute.as_text().starts_with("entity_picture")))
      throw Unsupported{"a trigger follows an attribute that we cannot name"};
    expr::Items subjects;
    for (const std::string& each : *entities)
      subjects.emplace_back(each +
                            (attribute.is_null() ? ".hub_state" : ".hub_attributes." + expr::to_text(attribute)));
    return Value::object({{"changed", one_or_list(subjects)}});
  }

  Value state() {
    Value event = changed();
    std::optional<Term> filter;
    bool has_any = false;
    for (const std::string side : {"from", "to"}) {
      has_any |= has_key(trigger_, side) || has_key(trigger_, "not_" + side);
      for (const Value* given : {&trigger_[side], &trigger_["not_" + side]}) {
        const auto is_word = [](const Value& each) {
          return (each.is_string() && !is_template(each) && each.as_text() != "*") || is_tagged(each);
        };
        if (trigger_["attribute"].is_null() && !std::ranges::all_of(one_or_many(*given), is_word))
          throw Unsupported{"a trigger's state is no plain text"};
      }
      if (!trigger_[side].is_null()) event.as_object().set(side, draft_.field(trigger_[side], nullptr));
      if (trigger_["not_" + side].is_null()) continue;
      const Term differs =
          negation(membership({"trigger." + side, trigger_["attribute"].is_null() ? Type::text : Type::any},
                              draft_.term(Value::array(one_or_many(trigger_["not_" + side])), nullptr)));
      filter = filter ? infix(*filter, "and", differs, Type::truth) : differs;
    }
    if (!has_any && trigger_["attribute"].is_null()) event.as_object().set("with_attributes", true);
    if (filter) event.as_object().set("if", code(*filter));
    // Whether a change lasts goes by which keys there are, even empty ones.
    if (!trigger_["for"].is_null() &&
        (has_key(trigger_, "from") && !has_key(trigger_, "to")) != (has_key(event, "from") && !has_key(event, "to")))
      throw Unsupported{"a trigger has `for` with an empty `from` or `to`"};
    return with_for(event, "entity_id attribute from to not_from not_to");
  }

  Value numeric_state() {
    Value event = changed();
    for (const char* key : {"above", "below"}) {
      if (trigger_[key].is_null()) continue;
      const Term limit = draft_.term(trigger_[key], nullptr);
      const std::optional<double> number =
          limit.is_constant_text() ? expr::parse_decimal(limit.constant->as_text()) : std::nullopt;
      if (!number && !limit.is_numeric()) throw Unsupported{"a trigger's threshold is an entity"};
      event.as_object().set(key, number ? Value{*number} : draft_.field(trigger_[key], nullptr));
    }
    if (event.members().size() == 1) throw Unsupported{"a trigger has no threshold"};
    if (!trigger_["attribute"].is_null())
      draft_.setting.differences.insert(
          "If the attribute that it follows is a word for a while, the rule counts that as outside the range. Home "
          "Assistant logs an error, and skips it.");
    return with_for(event, "entity_id attribute above below");
  }

  expr::Items times() {
    allow_only(trigger_, "at weekday");
    expr::Items events;
    for (const Value& given : one_or_many(trigger_["at"])) {
      const std::optional<std::string> entity =
          draft_.entity(given["entity_id"].is_null() ? given : given["entity_id"]);
      if (!entity && !is_tagged(given, kInputTag) && !(given.is_string() && expr::parse_time_of_day(given.as_text())))
        throw Unsupported{"a trigger's time is worked out"};
      const Value& event =
          events.emplace_back(Value::object({{"at", entity ? Value{*entity} : draft_.field(given, nullptr)}}));
      if (!given["offset"].is_null()) event.as_object().set("offset", offset(given["offset"]));
      if (!trigger_["weekday"].is_null()) event.as_object().set("days", draft_.field(trigger_["weekday"], nullptr));
    }
    return events;
  }

  static std::string offset(const Value& given) {
    const std::optional<double> length = constant_duration(given);
    if (!length) throw Unsupported{"a trigger's offset is worked out"};
    return (*length < 0 ? "-" : "") + expr::format_duration(expr::to_integer(std::abs(*length)));
  }

  Value time_pattern() {
    allow_only(trigger_, "hours minutes seconds");
    const auto part = [&](const char* key, const char* otherwise) {
      std::string text = trigger_[key].is_null() ? otherwise : expr::to_text(trigger_[key]);
      if (text.empty() || text.find_first_not_of("*/0123456789") != std::string::npos)
        throw Unsupported{"a trigger has a rare time pattern"};
      return text == "/1" ? "*" : text.starts_with('/') ? '*' + text : text;
    };
    const std::string hours = part("hours", "*");
    const std::string minutes = part("minutes", trigger_["hours"].is_null() ? "*" : "0");
    const std::string seconds = part("seconds", "0");
    if (expr::parse_decimal(seconds) == 0) return Value::object({{"cron", fmt::format("{} {} * * *", minutes, hours)}});
    const double period = seconds == "*"              ? 1
                          : seconds.starts_with("*/") ? expr::parse_decimal(seconds.substr(2)).value_or(0)
                                                      : 0;
    if (hours != "*" || minutes != "*" || period < 1 || std::fmod(60, period) != 0)
      throw Unsupported{"a trigger has a time pattern with seconds"};
    return Value::object({{"every", expr::to_text(period) + 's'}});
  }

  Value sun() {
    allow_only(trigger_, "event offset");
    if (!config::lists_word("sunrise sunset", expr::to_text(trigger_["event"])))
      throw Unsupported{"a trigger's sun event is worked out"};
    Value event = Value::object({{"at", trigger_["event"]}});
    if (!trigger_["offset"].is_null() && constant_duration(trigger_["offset"]) != 0)
      event.as_object().set("offset", offset(trigger_["offset"]));
    return event;
  }

  /// Our `data` takes `5` for `"5"`, and a list for any of its items. What it could mistake goes under `if`.
  void add_filters(const Value& wanted, const Term& base, const Value& data, std::optional<Term>& filter) {
    for (const auto& [key, given] : wanted.members()) {
      const Term member{base.code == "trigger.data" ? plain_member(base, key.as_text()).code
                                                    : fmt::format("{}?[{}]", base.code, constant_term(key).code)};
      if (given.is_object() && !is_tagged(given) && !given.members().empty()) {
        add_filters(given, member, {}, filter);
        continue;
      }
      const Term value = draft_.term(given, nullptr);
      const std::string text = value.is_constant_text() ? expr::to_text(*value.constant) : "";
      if (data.is_object() && !text.empty() && !expr::parse_decimal(text) && !config::parse_state_word(text) &&
          value.code.starts_with('"')) {
        data.as_object().set(key, draft_.field(*value.constant, nullptr));
        continue;
      }
      if (is_template(given) && !value.constant && !value.is_settled)
        throw Unsupported{"a template gives an event's data"};
      const Term is_it = equality(member, value, false);
      filter = filter ? infix(*filter, "and", is_it, Type::truth) : is_it;
    }
  }

  expr::Items bus_events() {
    allow_only(trigger_, "event_type event_data");
    if (is_tagged(trigger_["event_data"])) throw Unsupported{"all of an event's data is given from outside"};
    const Value data = Value::object();
    std::optional<Term> filter;
    add_filters(trigger_["event_data"], {"trigger.data"}, data, filter);
    expr::Items events;
    for (const Value& type : one_or_many(trigger_["event_type"])) {
      // The data of some has states in it, which only the hub's own trigger gives whole.
      if (!type.is_string() || is_template(type) ||
          config::lists_word("state_changed * homeassistant_start homeassistant_started homeassistant_stop",
                             type.as_text()))
        throw Unsupported{"it listens for the event " + expr::describe(type)};
      const Value& event =
          events.emplace_back(Value::object({{"event", draft_.setting.hub + '>' + expr::to_text(type)}}));
      if (!data.members().empty()) event.as_object().set("data", data);
      if (filter) event.as_object().set("if", code(*filter));
    }
    return events;
  }

  Value tag() {
    allow_only(trigger_, "tag_id device_id");
    const Value data = Value::object({{"tag_id", draft_.field(trigger_["tag_id"], nullptr)}});
    if (!trigger_["device_id"].is_null())
      data.as_object().set("device_id", draft_.field(trigger_["device_id"], nullptr));
    return Value::object({{"event", draft_.setting.hub + ">tag_scanned"}, {"data", data}});
  }

  const Value& trigger_;
  Draft& draft_;
};

/// The hub follows it with none of the automation's variables.
Value assisted_trigger(const Value& trigger, Draft& draft) {
  Value definition = Value::object();
  for (const auto& [key, value] : trigger.members()) {
    if (key.as_text() == "trigger" || key.as_text() == "platform" || !config::lists_word(kCommonKeys, key.as_text()))
      definition.as_object().set(key, value);
  }
  definition = with_parts_replaced(definition, [&](const Value& part) -> std::optional<Value> {
    if (!is_template(part) || draft.variables_for(part).is_null()) return std::nullopt;
    const Term value = draft.term(part, nullptr);
    if (!value.constant) throw Unsupported{"a trigger that the hub has to follow reads a variable"};
    return value.constant;
  });
  return Value::object({{"hub_trigger", draft.definition(definition)}});
}

void flatten(const Value& given, expr::Items& triggers) {
  for (const Value& each : one_or_many(given)) {
    if (each.is_array() || has_key(each, "triggers")) {
      flatten(each.is_array() ? each : each["triggers"], triggers);
    } else {
      triggers.push_back(each);
    }
  }
}

/// One change or event fires an automation once for each trigger that it matches, and a rule once for each `id`.
bool may_overlap(const expr::Items& events) {
  std::set<std::string> seen;
  for (const Value& event : events) {
    std::set<std::string> own;
    for (const Value& each : one_or_many(event["changed"]))
      own.insert(expr::to_text(each).substr(0, expr::to_text(each).find(".hub_")));
    for (const char* key : {"event", "hub_trigger"}) {
      if (!event[key].is_null()) own.insert(expr::to_json(event[key]));
    }
    if (!std::ranges::all_of(own, [&](const std::string& each) { return seen.insert(each).second; })) return true;
  }
  return false;
}

}  // namespace

Term followed_template(const Value& given, Draft& draft) {
  draft.setting.reads_clock = false;
  if (!is_template(given)) throw Unsupported{"it waits for a template that never changes"};
  const Term test = draft.term(given, nullptr, Use::trigger);
  return draft.setting.reads_clock
             ? Term{"alarm(60 - time() % 60000 / 1000); " + test.code, Type::truth, Term::Grip::statement}
             : test;
}

Triggers translate_triggers(const Value& given, Draft& draft) {
  expr::Items triggers;
  flatten(given, triggers);
  Triggers result;
  std::vector<std::string> ids;
  for (std::size_t index = 0; index < triggers.size(); ++index) {
    const Value& trigger = triggers[index];
    if (is_tagged(trigger))
      throw Unsupported{is_tagged(trigger, kMissingTag)
                            ? "a part of it could not be read: " + expr::to_text(trigger[kMissingTag])
                            : "a trigger is given from outside"};
    if (!is_enabled(trigger)) continue;
    const std::string platform = platform_of(trigger);
    if (!trigger.is_object() || platform == "null") throw Unsupported{"a trigger does not say of what kind it is"};
    const Value plain = platform == "device" ? plain_trigger(trigger, draft.home) : Value{};
    const Value& read = plain.is_null() ? trigger : plain;
    expr::Items events;
    try {
      if (draft.findings.assisted_platforms.contains(platform))
        throw Unsupported{fmt::format("a template reads more of a {} trigger than we have", platform)};
      events = TriggerReader{read, draft}.events(platform_of(read));
    } catch (const Unsupported& reason) {
      draft.assistance.insert(reason.what());
      events = {assisted_trigger(trigger, draft)};
      if (platform == "homeassistant")
        draft.setting.differences.insert("It runs as Home Assistant stops, which does not wait for the rule's calls.");
    }
    if (events.empty()) continue;
    const std::string id = trigger["id"].is_null() ? std::to_string(index) : expr::to_text(trigger["id"]);
    ids.resize(ids.size() + events.size(), id);
    result.facts.push_back(
        {expr::to_text(events[0].members()[0].key), platform, id, index, read["attribute"].is_null()});
    std::ranges::move(events, std::back_inserter(result.events));
    result.is_exclusive |= platform == "webhook" || platform == "conversation";
    if (!trigger["variables"].is_null()) result.variables.emplace_back(id, trigger["variables"]);
  }
  const bool has_ids = draft.findings.needs_ids || !result.variables.empty() || may_overlap(result.events);
  for (std::size_t at = 0; at < ids.size() && has_ids; ++at) result.events[at].as_object().set("id", ids[at]);
  return result;
}

}  // namespace lamplighter::importer
