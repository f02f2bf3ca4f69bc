#include <fmt/core.h>

#include <algorithm>

#include "config/read/condition_reader.hpp"
#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/hash.hpp"
#include "model/topics.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;
using EventKind = Event::Kind;

constexpr Millis kShortestPeriod = 10;

bool is_topic_filter(std::string_view filter) {
  for (std::size_t at = filter.find_first_of("+#"); at != std::string_view::npos;
       at = filter.find_first_of("+#", at + 1)) {
    const bool ends_level = at + 1 == filter.size() || (filter[at] == '+' && filter[at + 1] == '/');
    if (!ends_level || (at > 0 && filter[at - 1] != '/')) return false;
  }
  return !filter.empty() && !is_broken_share(filter);
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  const auto at = std::ranges::lower_bound(list, item);
  if (at == list.end() || *at != item) list.insert(at, item);
}

}  // namespace

std::string_view ConditionReader::event_key(const Fields& fields) { return fields.one_of(kEventKeys); }

Event ConditionReader::event(const Node& node) {
  if (node.is_scalar() && node.text == "start") return {.kind = EventKind::start, .place = node.place};
  if (node.is_scalar()) {
    reader_.loader.error(node.place, in_quotes(node.text) + " is not an event",
                         fmt::format("write {{changed: {}}}, or use `when` for a state", node.text));
    return {};
  }
  const Fields fields = reader_.fields(node, "event");
  const std::string_view key = event_key(fields);
  if (!key.empty()) return event_from(fields, key);
  if (!fields.is_faulty()) reader_.loader.error(node.place, "this names no event, such as changed, at or event");
  return {};
}

Event ConditionReader::event_from(const Fields& fields, std::string_view key) {
  Event event{.kind = static_cast<EventKind>(std::ranges::find(kEventKeys, key) - kEventKeys.begin()),
              .place = fields.place_of(key)};
  const Node& node = *fields.given(key);
  for (const Key& option : fields.shape().keys) {
    if (option.beside.empty() || option.beside == "*" || fields.given(option.name) == nullptr) continue;
    const bool is_day = option.name == "days" || option.name == "dates";
    if (option.name != "within" && !lists_word(option.beside, key))
      fields.forbid({option.name}, fmt::format("does not go with {}{}", in_quotes(key),
                                               is_day ? "; put it under the rule's `if`" : ""));
  }

  if (node.is_null() && event.kind != EventKind::start) {
    report_wrong_type(node, "a value", reader_.loader.diagnostics);
    return event;
  }
  switch (event.kind) {
    case EventKind::changed:
    case EventKind::reported:
    case EventKind::written: read_subjects(fields, node, event); break;
    case EventKind::at:
    case EventKind::every:
    case EventKind::cron:
      event.timing = timing(fields, key);
      event.memory = (*memories_)++;
      break;
    case EventKind::named:
      std::tie(event.adapter, event.name) = reader_.event_name(node, fields["adapter"]);
      if (event.adapter != kNone) add_once(reader_.loader.house.adapters[event.adapter].events, event.name);
      break;
    case EventKind::mqtt: read_topic(fields, event); break;
    case EventKind::request: read_route(fields, event); break;
    case EventKind::hub_trigger: read_hub_trigger(fields, event); break;
    case EventKind::start: read_start(node, event); break;
    case EventKind::becomes: break;
  }
  read_options(fields, event);
  return event;
}

void ConditionReader::read_options(const Fields& fields, Event& event) {
  // In a test, `for` is the timed option.
  const bool is_held = fields.shape().name == "event" && fields["for"] != nullptr;
  const auto is_given = [&](const char* key) { return fields.given(key) != nullptr; };
  if (!is_held &&
      std::ranges::none_of(std::array{"id", "above", "below", "data", "payload", "if", "becomes", "with_attributes"},
                           is_given))
    return;
  EventOptions options{.id = reader_.text(fields["id"]),
                       .above = reader_.typed(fields, "above"),
                       .below = reader_.typed(fields, "below")};
  options.with_attributes = reader_.flag(fields, "with_attributes", false);
  if (!std::ranges::all_of(event.subjects, [](const Subject& each) { return each.attribute == "hub_state"; }))
    fields.forbid({"with_attributes"}, "is for a `hub_state`");
  if (is_held) options.duration = reader_.typed(fields, "for");
  if (const Node* data = fields[event.kind == EventKind::mqtt ? "payload" : "data"]) {
    options.data = reader_.literal(*data);
  }
  if (options.has_range()) fields.forbid({"from", "to"}, "does not go with a threshold");
  if (event.kind == EventKind::becomes) options.test = reader_.expression(*fields.given("becomes"));
  if (const Node* filter = fields.given("if")) {
    Reader reader = reader_;
    reader.purity = Purity::read_only;
    reader.names.has_trigger = true;
    options.filter = reader.expression(*filter);
  }
  if (is_held || event.kind == EventKind::becomes) event.memory = (*memories_)++;
  event.given_options = std::make_shared<const EventOptions>(std::move(options));
}

void ConditionReader::read_hub_trigger(const Fields& fields, Event& event) {
  const Node& node = *fields.given("hub_trigger");
  const Value definition = reader_.hub_definition(node);
  if (definition.is_null()) return;
  const Value& kind = definition[definition["trigger"].is_null() ? "platform" : "trigger"];
  if (!kind.is_string())
    return reader_.loader.error(node.place, "this names no kind of trigger", "write it like {trigger: zone, ...}");
  event.adapter = reader_.assistant(fields["adapter"], event.place);
  if (event.adapter == kNone) return;
  event.name = fmt::format("{} trigger {:08x}", kind.as_text(),
                           static_cast<std::uint32_t>(fingerprint(expr::to_json(definition))));
  std::vector<HubTrigger>& triggers = reader_.loader.house.adapters[event.adapter].triggers;
  auto known = std::ranges::find(triggers, event.name, &HubTrigger::name);
  if (known == triggers.end()) known = triggers.insert(known, {event.name, definition, node.place});
  known->rules.insert(reader_.rule);
  if (fields["id"] != nullptr) known->ids.insert(reader_.text(fields["id"]));
}

void ConditionReader::read_start(const Node& node, Event& event) {
  if (!node.is_scalar() || parse_switch_word(node.text) == true) return;
  event.adapter = reader_.assistant(&node, node.place);
  event.name = kHubStart;
  if (event.adapter == kNone) return;
  Adapter& hub = reader_.loader.house.adapters[event.adapter];
  hub.hears_start = true;
  // The adapter keeps what it knows of the last start there, and a device that is named is always saved.
  device_with_id(reader_.loader, fmt::format("{}>{}", hub.name, kHealth), node.place);
}

Subject ConditionReader::subject(const Node& node) {
  const House& house = reader_.loader.house;
  const AdapterId hub = house.adapter_named(split_id(node.text).adapter);
  const bool is_dotted_id = hub != kNone && house.adapters[hub].has_dotted_ids;
  const bool may_have_member = hub == kNone ? node.text.find('>') == std::string::npos
                                            : is_dotted_id && length_of_id(house, node.text) < node.text.size();
  const Symbol* symbol = reader_.symbol_named(node);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::variable) return {.variable = symbol->index};
  const std::size_t dot = node.text.rfind('.');
  if (symbol == nullptr && dot != std::string::npos && may_have_member && expr::is_name(node.text.substr(dot + 1))) {
    Node base = node;
    base.text.resize(dot);
    const Symbol* owner = reader_.symbol_named(base);
    if (owner == nullptr || owner->kind != Symbol::Kind::pack) {
      Subject result = subject(base);
      if (result.variable != kNone && !reader_.loader.house.variables[result.variable].is_entity_list()) {
        reader_.loader.error(node.place, "only an entity has attributes",
                             "give this value a name, as a derived variable");
      }
      (result.attribute.empty() ? result.attribute : result.path.emplace_back()) = node.text.substr(dot + 1);
      reader_.loader.house.followed_attributes.insert(result.attribute);
      return result;
    }
  }
  return {.entities = reader_.entities(node)};
}

void ConditionReader::read_subjects(const Fields& fields, const Node& node, Event& event) {
  const House& house = reader_.loader.house;
  bool as_text = true;
  for (const Node* item : node.one_or_many()) {
    const Subject& added = event.subjects.emplace_back(subject(*item));
    if (event.kind != EventKind::changed && !added.attribute.empty()) {
      reader_.loader.error(item->place, "only `changed` follows an attribute");
    }
    if (added.variable != kNone && house.variables[added.variable].is_value()) {
      const Variable& variable = house.variables[added.variable];
      if (event.kind == EventKind::reported || (event.kind == EventKind::written && variable.is_computed())) {
        reader_.loader.error(item->place,
                             fmt::format("{} is never {}", in_quotes(item->text),
                                         event.kind == EventKind::reported ? "reported" : "written"),
                             "use `changed`");
      }
      as_text = as_text && variable.type == VariableType::text;
    } else {
      as_text = as_text && added.entities.value.is_entity() && added.attribute.empty() &&
                house.entities[added.entities.value.as_entity()].domain->wants_text();
    }
  }
  as_text |= std::ranges::all_of(event.subjects, [](const Subject& each) { return each.attribute == "hub_state"; });
  if (const Node* from = fields.given("from")) event.from = reader_.literal(*from, as_text);
  if (const Node* to = fields.given("to")) event.to = reader_.literal(*to, as_text);
  const bool is_one_state =
      event.subjects.size() == 1 && event.subjects[0].attribute.empty() && event.subjects[0].entities.value.is_entity();
  const Entity* entity = is_one_state ? &house.entities[event.subjects[0].entities.value.as_entity()] : nullptr;
  for (const auto& [key, filter] : {std::pair{"from", &event.from}, {"to", &event.to}}) {
    if (entity == nullptr || !*filter || !(*filter)->is_constant() || entity->domain->kind == EntityKind::button)
      continue;
    const Value& states = (*filter)->value;
    for (const Value& state : states.is_array() ? states.items() : expr::Items{states}) {
      const bool is_hub_word = state.is_string() && !entity->is_virtual() &&
                               (entity->domain->is_binary() || is_absence_word(state.as_text()));
      if (!is_hub_word)
        reader_.loader.attempt(fields.given(key)->place, [&] { to_setting(*entity->domain, false, state); });
    }
  }
  if (fields["by"] != nullptr) event.by = reader_.choice(fields, "by", Actor::person);
}

void ConditionReader::read_route(const Fields& fields, Event& event) {
  event.name = reader_.text(fields["request"]);
  if (!event.name.starts_with('/') || event.name.find_first_of("?# ") != std::string::npos) {
    reader_.loader.error(fields["request"]->place, "a path starts with / and has no query or spaces");
  }
  for (const std::string_view taken : {"/api", "/iss", "/ui", "/metrics"}) {
    if (event.name == "/" || (event.name + '/').starts_with(std::string{taken} + '/')) {
      reader_.loader.error(fields["request"]->place, "this path is the server's own",
                           "/, /api, /iss, /ui and /metrics are taken");
    }
  }
  const Value methods = reader_.constant(fields, "method");
  for (const Value& method : methods.items()) {
    event.methods.push_back(expr::to_upper(method.as_text()));
    reader_.loader.attempt(fields["method"]->place,
                           [&] { to_key_type(Is::choice, "GET POST PUT PATCH DELETE", event.methods.back()); });
  }
}

void ConditionReader::read_topic(const Fields& fields, Event& event) {
  event.name = reader_.text(fields["mqtt"]);
  if (!is_topic_filter(event.name)) {
    reader_.loader.error(fields["mqtt"]->place, in_quotes(event.name) + " is not a topic filter",
                         "+ stands for one whole level, and # for all the rest");
  }
  event.adapter = reader_.adapter(fields["adapter"], event.place, true);
  if (event.adapter != kNone) add_once(reader_.loader.house.adapters[event.adapter].topics, event.name);
}

void ConditionReader::read_days(const Fields& fields, Timing& timing) {
  timing.days = reader_.typed(fields, "days");
  timing.dates = reader_.typed(fields, "dates");
  DayFilter filter;
  const Value days = timing.days.is_constant() ? timing.days.value : Value{};
  const Value dates = timing.dates.is_constant() ? timing.dates.value : Value{};
  for (const Value& day : days.items()) {
    reader_.loader.attempt(fields["days"]->place, [&] { filter.add_days(day.as_text()); });
  }
  for (const Value& date : dates.items()) {
    reader_.loader.attempt(fields["dates"]->place, [&] { filter.add_dates(date.as_text()); });
  }
  if (timing.days.is_constant() && timing.dates.is_constant()) timing.filter = std::move(filter);
}

void ConditionReader::read_period(const Fields& fields, Timing& timing) {
  const Field& period = timing.times.emplace_back(reader_.typed(fields, "every"));
  if (period.value.is_number() && period.value.as_number() < kShortestPeriod) {
    reader_.loader.error(fields["every"]->place, "a period is at least 10ms");
  }
  const std::string from = reader_.text(fields["from"]);
  std::optional<Millis> anchor = from.empty() ? 0 : expr::parse_time_of_day(from);
  if (!anchor) anchor = expr::parse_date_time(from, expr::Zone{});
  if (!anchor) reader_.loader.error(fields["from"]->place, in_quotes(from) + " is not a time, or a date and time");
  timing.anchor = anchor.value_or(0);
}

Field ConditionReader::time_of(const Node& node) {
  const std::string_view first = std::string_view{node.text}.substr(0, node.text.find_first_of(".>"));
  const bool is_sun = first == "sunrise" || first == "sunset" || first == "dawn" || first == "dusk" || first == "noon";
  const bool is_named =
      node.is_scalar() && expr::is_name(first) && !is_sun &&
      (reader_.names.find(first).kind != expr::Binding::Kind::none || reader_.names.id_length(node.text) > 0);
  return is_named ? Field{.kind = Field::Kind::expression, .program = reader_.expression(node)}
                  : reader_.typed(&node, Is::time);
}

std::shared_ptr<const Timing> ConditionReader::timing(const Fields& fields, std::string_view key) {
  Loader& loader = reader_.loader;
  Timing timing;
  const Node* node = fields.given(key);
  read_days(fields, timing);
  if (key != "between") timing.late = reader_.typed(fields, "late");
  if (key == "every") {
    read_period(fields, timing);
  } else if (key == "cron") {
    loader.attempt(node->place, [&] { timing.cron.emplace(reader_.text(node)); });
  } else if (node != nullptr) {
    for (const Node* item : node->one_or_many()) {
      const Field& time = timing.times.emplace_back(time_of(*item));
      if (item->is_null()) report_wrong_type(*item, "a time", loader.diagnostics);
      if (time.value.is_string() && !loader.house.may_have_location() && parse_time(time.value.as_text()).sun) {
        loader.error(item->place, "sun times need the house's place", "give home: a latitude and a longitude");
      }
    }
    if (key == "between" && timing.times.size() != 2)
      loader.error(node->place, "`between` takes two times, like [22:00, 07:00]");
  }
  if (const Node* offset = key == "at" ? fields["offset"] : nullptr) {
    timing.offset = reader_.typed(offset, Is::text);
    if (timing.offset.value.is_string())
      loader.attempt(offset->place, [&] { parse_offset(timing.offset.value.as_text()); });
  }
  return std::make_shared<const Timing>(std::move(timing));
}

}  // namespace lamplighter::config
