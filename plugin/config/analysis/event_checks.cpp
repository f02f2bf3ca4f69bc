#include "config/analysis/event_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/analysis/comparisons.hpp"
#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/footprint.hpp"
#include "model/keys.hpp"
#include "model/time/schedule.hpp"

namespace lamplighter::config {
namespace {

/// Events that only Home Assistant has, and that people bring from its automations.
constexpr std::string_view kHubEvents =
    "zha_event deconz_event hue_event zwave_js_value_notification zwave_js_notification shelly.click "
    "lutron_caseta_button_event "
    "mobile_app_notification_action mobile_app_notification_cleared ios.notification_action_fired tag_scanned "
    "timer.finished "
    "call_service state_changed telegram_command telegram_callback";

expr::Items constants_of(const std::optional<Field>& filter) {
  if (!filter || !filter->is_constant()) return {};
  return filter->value.is_array() ? filter->value.items() : expr::Items{filter->value};
}

/// What keeps the event from happening for one entity, or for a variable.
std::optional<Objection> check_one(const Known& known, const Event& event, const Subject& subject, EntityId entity) {
  const Type type = known.type_of(subject, entity, event.place);
  if (entity != kNone && known.sees_entity(entity, event.place) && !subject.attribute.empty()) {
    if (auto objection = known.devices.check_member(entity, subject.attribute)) return objection;
    if (auto objection = subject.attribute == "raw" && !subject.path.empty()
                             ? known.devices.check_raw_member(entity, subject.path.front())
                             : std::nullopt)
      return objection;
  }
  if (event.kind == Event::Kind::changed && subject.attribute.empty() && type.device_class == "button" && event.to &&
      !is_absence_word(expr::to_text(event.to->value)))
    return Objection{"the same press twice is no change", "write `reported`", true};
  if (type.may_be(Type::list | Type::object) && !type.may_be(Type::text)) return std::nullopt;
  for (const auto* filter : {&event.from, &event.to}) {
    for (const Value& each : constants_of(*filter)) {
      if (auto objection = check_equality(type, each, Meeting::event)) return objection;
    }
  }
  if (event.options().has_range() && type.is_only(Type::truth))
    return Objection{type.name + " is true or false, and no number",
                     "for a level, name the attribute, as in .brightness"};
  if (auto objection = check_order(type, expr::Op::greater, event.options().above.value)) return objection;
  return check_order(type, expr::Op::less, event.options().below.value);
}

/// It is enough that one member of a group can set it off.
void check_subjects(const Known& known, const Event& event, Findings& findings) {
  std::optional<Objection> first;
  bool can_happen = false;
  for (const Subject& subject : event.subjects) {
    std::vector<EntityId> entities = fixed_subjects(known.house, subject);
    if (entities.empty()) entities.push_back(kNone);
    for (std::size_t at = 0; at < entities.size() && !can_happen; ++at) {
      std::optional<Objection> objection = check_one(known, event, subject, entities[at]);
      can_happen = !objection;
      if (!first) first = std::move(objection);
    }
    const Type type = entities.size() == 1 ? known.type_of(subject, entities.front(), event.place) : Type{};
    for (const auto* filter : {&event.from, &event.to}) {
      for (const Value& each : constants_of(*filter)) {
        if (each.is_string() && !type.has_all_words) findings.note_word(type.name, each.as_text(), event.place);
      }
    }
  }
  if (!can_happen) findings.add(event.place, first);
}

/// For a time, or a period, that a variable or an entity holds.
std::optional<Objection> check_time(const House& house, const Type& type) {
  if (type.is_only(Type::truth))
    return Objection{fmt::format("{} is true or false, and no time", type.name.empty() ? "this" : type.name)};
  const auto parses = [](const auto& parse) {
    try {
      parse();
      return true;
    } catch (const expr::Error&) {
      return false;
    }
  };
  const auto is_time = [&](const std::string& word) {
    return expr::parse_date_time(word, house.zone) || parses([&] { parse_time(word); }) ||
           parses([&] { expr::parse_duration(word); });
  };
  const bool has_none = type.has_all_words && type.is_only(Type::text) && std::ranges::none_of(type.words, is_time);
  for (const std::string& word : type.words) {
    if (!word.empty() && (has_none || (expr::is_digit(word.front()) && !is_time(word))))
      return Objection{fmt::format("{} may be {}, which is not a time", type.name.empty() ? "this" : type.name,
                                   expr::in_quotes(word)),
                       "write it like 07:30"};
  }
  return std::nullopt;
}

void check_name(const Known& known, const Event& event, Findings& findings) {
  const std::vector<Adapter>& adapters = known.house.adapters;
  findings.note_word(fmt::format("events of {}", event.adapter), event.name, event.place);
  const std::vector<std::string_view> usual = words_of(kHubEvents);
  if (const std::string meant = slip_among(event.name, {usual.begin(), usual.end()});
      !meant.empty() && event.adapter != kNone)
    findings.add(event.place, Objection{expr::in_quotes(event.name) + " is not one of the hub's usual events",
                                        hint_among(event.name, {meant}), true});
  if (event.adapter != kNone && event.name.starts_with("homeassistant_start"))
    findings.add(event.place, Objection{"the hub fires this before anybody can listen",
                                        fmt::format("write {{start: {}}}", adapters[event.adapter].name)});
  const std::size_t dot = event.name.find('.');
  if (event.adapter == kNone && dot != npos && known.house.adapter_named(event.name.substr(0, dot)) != kNone &&
      !known.house.pack_files.contains(event.place.file))
    findings.add(event.place,
                 Objection{"an adapter's name ends with >",
                           fmt::format("write {}>{}", event.name.substr(0, dot), event.name.substr(dot + 1)), true});
  const auto hub = std::ranges::find_if(adapters, &Adapter::assists);
  if (event.adapter == kNone && hub != adapters.end() && std::ranges::count(usual, event.name) > 0)
    findings.add(event.place, Objection{"this waits for an event of the house's own, not of its hub",
                                        fmt::format("write {}>{}", hub->name, event.name)});
}

}  // namespace

void check_event(const Known& known, const Event& event, Findings& findings) {
  for (const auto* filter : {&event.from, &event.to}) {
    if (*filter && (*filter)->value.is_array() && (*filter)->is_constant() && (*filter)->value.items().empty() &&
        !event.subjects.empty() && event.subjects.front().variable == kNone)
      findings.add(event.place, Objection{"no value is in an empty list"});
    for (const Value& each : constants_of(*filter)) {
      if (each.is_string() && (each.as_text().starts_with('>') || each.as_text().starts_with('<')))
        findings.add(event.place,
                     Objection{"this is taken for a word", "for a threshold, write `above` or `below`", true});
    }
  }
  if (event.kind == Event::Kind::mqtt && (event.name.ends_with("/*") || event.name.find("/*/") != npos))
    findings.add(event.place,
                 Objection{"* is no wildcard in a topic", "+ stands for one level, and # for all the rest", true});
  const EventOptions& options = event.options();
  check_subjects(known, event, findings);
  if (event.kind == Event::Kind::named) check_name(known, event, findings);
  if (event.timing) check_timing(known, *event.timing, event.place, findings);
  if (event.kind == Event::Kind::changed && event.from && event.to && event.from->is_constant() &&
      event.to->is_constant() && !event.to->value.is_array() && same_data(event.from->value, event.to->value))
    findings.add(event.place, Objection{"nothing changes from a value to the same one"});
  if (options.above.value.is_number() && options.below.value.is_number() &&
      options.above.value.as_number() >= options.below.value.as_number())
    findings.add(event.place,
                 Objection{"no number is above the one and below the other", "for leaving a range, write two events"});
  const Value filter = options.data.is_constant() ? options.data.value : Value{};
  for (const auto& [key, value] : filter.members()) {
    if (value.is_string())
      findings.note_word(fmt::format("{} of {}", key.as_text(), event.name), value.as_text(), event.place);
  }
}

void check_timing(const Known& known, const Timing& timing, Place place, Findings& findings) {
  for (const Field& time : timing.times) {
    if (time.kind == Field::Kind::expression)
      findings.add(place, check_time(known.house, TypedExpression{known, time.program}.result()));
  }
  // A date with a year may lie anywhere, and there is no clock while loading.
  const auto has_year = [](const Value& date) { return date.as_text().find('-') == 4; };
  if (!timing.filter || std::ranges::any_of(timing.dates.value.items(), has_year) ||
      (!timing.cron && !timing.dates.is_given()))
    return;
  // The days of the week and of the year come round together in 28 years.
  constexpr std::int64_t kFirstDay = 20'000;
  constexpr std::int64_t kYears = 28;
  for (std::int64_t day = kFirstDay; day < kFirstDay + (kYears * 366); ++day) {
    if (timing.filter->passes(day) && (!timing.cron || timing.cron->runs_on(day))) return;
  }
  findings.add(place, Objection{"there is no such day, so this never comes", {}, true});
}

}  // namespace lamplighter::config
