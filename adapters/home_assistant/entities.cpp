#include "adapters/home_assistant/entities.hpp"

#include <cmath>
#include <set>

#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::adapters::hass {
namespace {

using engine::Reading;

/// A button's state is the time of its last press. One that comes back after a restart is an old
/// time, so a press is one that is the time of the change itself.
bool is_fresh_time(const std::string& state, const Value& changed_at) {
  constexpr double kSlack = 2 * expr::kSecond;
  const std::optional<expr::Millis> pressed = expr::parse_date_time(state, expr::Zone{});
  return pressed && changed_at.is_number() &&
         std::abs(static_cast<double>(*pressed) - (changed_at.as_number() * expr::kSecond)) < kSlack;
}

/// A camera's attributes hold a token that shows its picture to anybody. `raw` is not frozen yet.
Value without_keys(const Value& raw) {
  for (const char* key : {"access_token", "entity_picture", "entity_picture_local"}) {
    if (raw.is_object()) raw.as_object().erase(key);
  }
  return expr::freeze(raw);
}

double updated_at(const Value& state) { return expr::to_number(number_of(state[state["lu"].is_null() ? "lc" : "lu"])); }

std::map<std::string, Value> by_id(const Value& list, const char* key) {
  std::map<std::string, Value> rows;
  for (const Value& row : list.items()) rows[text_of(row[key])] = row;
  return rows;
}

const Value& row_of(const std::map<std::string, Value>& rows, const Value& id) {
  static const Value none;
  const auto found = id.is_string() ? rows.find(text_of(id)) : rows.end();
  return found == rows.end() ? none : found->second;
}

}  // namespace

std::vector<Reading> Entities::apply(const Value& event) {
  std::vector<Reading> readings;
  for (const auto& [key, whole] : event["a"].members()) {
    const std::string id{key.as_text()};
    if (id.find('.') == std::string::npos || !whole["s"].is_string()) continue;
    Entry& entry = entries_[id];
    entry.state = text_of(whole["s"]);
    entry.raw = without_keys(whole["a"]);
    entry.is_present = true;
    if (is_pressed_domain(domain_of(id)) && entry.state != "unavailable") entry.pressed_at = entry.state;
    entry.context = {};
    entry.context.update(whole["c"]);
    entry.reported_at = updated_at(whole);
    entry.changed_at = expr::to_number(number_of(whole["lc"]));
    note_members(id, entry.raw);
    readings.push_back(show(id, entry, Reading::Kind::sync));
    readings.back().changed_at = expr::to_integer(expr::to_number(number_of(whole["lc"])) * expr::kSecond);
  }
  for (const auto& [key, diff] : event["c"].members()) {
    if (const auto found = entries_.find(key.as_text()); found != entries_.end())
      readings.push_back(change(found->first, found->second, diff));
  }
  for (const Value& id : event["r"].items()) {
    if (entries_.erase(text_of(id)) > 0) readings.push_back({text_of(id), Reading::Kind::removed});
  }
  return readings;
}

Reading Entities::change(const std::string& id, Entry& entry, const Value& diff) {
  const Value& added = diff["+"];
  const bool was_known = entry.state != "unavailable" && entry.state != "unknown";
  if (added["s"].is_string()) entry.state = text_of(added["s"]);
  if (!added["a"].is_null() || !diff["-"]["a"].is_null()) {
    Value raw = entry.raw.is_object() ? expr::working_copy(entry.raw) : Value::object();
    for (const auto& [name, value] : added["a"].members()) raw.as_object().set(name, value);
    for (const Value& name : diff["-"]["a"].items()) raw.as_object().erase(text_of(name));
    entry.raw = without_keys(raw);
    note_members(id, added["a"]);
  }
  entry.context.update(added["c"]);
  entry.reported_at = updated_at(added);
  if (added["lc"].is_number()) entry.changed_at = added["lc"].as_number();
  // A value that follows none is the entity coming back, and no report; unless it is a sensor's very first.
  const bool is_first = !was_known && domain_of(id) == "binary_sensor" && !reporter_.has_had_state(id);
  const bool is_live = is_pressed_domain(domain_of(id))
                           ? added["s"].is_string() && is_fresh_time(entry.state, added["lc"]) &&
                                 std::exchange(entry.pressed_at, entry.state) != entry.state
                           : was_known || is_first;
  Reading reading = show(id, entry, is_live ? Reading::Kind::live : Reading::Kind::sync);
  const Contexts::Author author = contexts_.author_of(id, entry.context);
  reading.by = author.by;
  reading.who = name_of(author);
  reading.is_result = author.is_command && is_moment_domain(domain_of(id));
  return reading;
}

std::string Entities::name_of(const Contexts::Author& author) const {
  const auto title = [](const auto& entry) {
    return entry.second.raw["friendly_name"].is_string() ? text_of(entry.second.raw["friendly_name"]) : entry.first;
  };
  if (const auto found = entries_.find(author.automation); found != entries_.end())
    return "its automation " + expr::in_quotes(title(*found));
  if (author.user_id.empty()) return {};
  for (auto each = entries_.lower_bound("person."); each != entries_.end() && each->first.starts_with("person.");
       ++each) {
    if (text_of(each->second.raw["user_id"]) == author.user_id) return title(*each);
  }
  return {};
}

void Entities::note_members(const std::string& id, const Value& raw) {
  if (domain_of(id) == "scene") return;
  for (const Value& member : members_of(raw)) groups_[text_of(member)].insert(id);
}

const std::set<std::string>& Entities::groups_of(const std::string& id) const {
  static const std::set<std::string> none;
  const auto found = groups_.find(id);
  return found == groups_.end() ? none : found->second;
}

std::optional<Reading> Entities::repeat(const std::string& id, double last_reported, double since) {
  constexpr double kRounding = 0.001;
  if (!is_measurement(id)) return std::nullopt;
  Entry& entry = entries_[id];
  if (last_reported <= entry.reported_at + kRounding) return std::nullopt;
  entry.reported_at = last_reported;
  if (last_reported < since) return std::nullopt;
  return Reading{id, Reading::Kind::live, entry.shown_state, Attributes{}.add("hub_text", entry.state).take()};
}

Reading Entities::show(const std::string& id, Entry& entry, Reading::Kind kind) const {
  auto [state, attributes] = describe(id, entry.state, entry.raw, is_fahrenheit_);
  if (const auto place = places_.find(id); place != places_.end()) {
    attributes.add_all(place->second);
  }
  if (state.is_null()) {
    state = entry.shown_state;
  } else if (!state.is_unknown()) {
    entry.shown_state = state;
  }
  const Value changed_at = std::round(entry.changed_at * expr::kSecond);
  const bool is_stateless = state.is_unknown() && entry.state != "unavailable" && attributes["read_only"].is_null();
  if (state.is_unknown() && !is_stateless) {
    // Its attributes vanish with it, and the groups that select by them must keep it.
    Attributes lasting{entry.shown};
    for (const char* name : {"name", "class", "unit", "battery_low"}) {
      if (lasting[name].is_null()) lasting.add(name, attributes[name]);
    }
    entry.shown = lasting.put("area", attributes["area"]).put("labels", attributes["labels"]).take();
    return {id, kind, state,
            Attributes{entry.shown}
                .put("no_reading", entry.state == "unavailable" ? Value{} : Value{true})
                .put("hub_bare", entry.raw)
                .add("hub_text", entry.state)
                .add("hub_changed_at", changed_at)
                .take()};
  }
  // `from` goes by the last word that was known.
  if (is_stateless) attributes.add("hub_state", entry.shown["hub_state"]);
  // A light that is off keeps the look that it will come back with.
  if (is_text(attributes["class"], "light") && !expr::to_truth(state)) {
    for (const char* name : {"brightness", "color_temp", "color", "color_mode"})
      attributes.add(name, entry.shown[name]);
  }
  entry.shown = attributes.remove_rest_of(entry.shown).take();
  Attributes shown{entry.shown};
  // These may be left in the engine from an earlier run.
  for (const char* name :
       {"guessed", "inexact", "moving", "unstoppable", "area", "labels", "read_only", "hub_state", "no_reading"})
    shown.put(name, entry.shown[name]);
  shown.put("hub_bare", {}).add("hub_text", entry.state).add("hub_changed_at", changed_at);
  return {.id = id, .kind = kind, .state = state, .attributes = shown.take(), .is_reachable = is_stateless};
}

std::vector<Reading> Entities::place(const Registries& registries) {
  const std::map<std::string, Value> areas = by_id(registries.areas, "area_id");
  const std::map<std::string, Value> labels = by_id(registries.labels, "label_id");
  const std::map<std::string, Value> devices = by_id(registries.devices, "id");
  std::map<std::string, Value, std::less<>> places;
  for (const Value& row : registries.entities["entities"].items()) {
    const Value& device = row_of(devices, row["di"]);
    const Value& parent = row_of(devices, device["parent_device_id"]);
    const Value& area = row["ai"].is_string()           ? row["ai"]
                        : device["area_id"].is_string() ? device["area_id"]
                                                        : parent["area_id"];
    std::set<std::string> names;
    for (const Value* ids : {&row["lb"], &device["labels"]}) {
      for (const Value& id : ids->items())
        names.insert(text_of(row_of(labels, id).is_null() ? id : row_of(labels, id)["name"]));
    }
    Attributes place;
    place.add("area", row_of(areas, area)["name"]);
    if (!names.empty()) place.add("labels", Value::array(expr::Items{names.begin(), names.end()}));
    if (!place.empty()) places[text_of(row["ei"])] = place.take();
  }
  std::swap(places, places_);
  std::vector<Reading> readings;
  for (auto& [id, entry] : entries_) {
    const auto in = [&, &id = id](const auto& all) { return all.contains(id) ? all.at(id) : Value{}; };
    if (entry.is_present && !same_data(in(places), in(places_)))
      readings.push_back(show(id, entry, Reading::Kind::sync));
  }
  return readings;
}

std::pair<double, double> Entities::span_of_updates() const {
  std::pair<double, double> span{HUGE_VAL, 0};
  for (const auto& [id, entry] : entries_) {
    if (entry.is_present && entry.changed_at > 0)
      span = {std::min(span.first, entry.changed_at), std::max(span.second, entry.changed_at)};
  }
  return span;
}

std::vector<std::string> Entities::ids_in(std::string_view domain) const {
  std::vector<std::string> ids;
  for (const auto& [id, entry] : entries_) {
    if (entry.is_present && domain_of(id) == domain) ids.push_back(id);
  }
  return ids;
}

void Entities::begin_again() {
  groups_.clear();
  std::erase_if(entries_, [](auto& each) { return !each.second.is_present; });
  for (auto& [id, entry] : entries_) entry.is_present = false;
}

bool Entities::has(std::string_view id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.is_present;
}

bool Entities::has_state(std::string_view id, std::string_view state) const {
  return has(id) && entries_.find(id)->second.state == state;
}

bool Entities::is_measurement(std::string_view id) const {
  return domain_of(id) == "sensor" && has(id) && number_of(entries_.find(id)->second.state).is_number() &&
         entries_.find(id)->second.shown_state.is_number();
}

Value Entities::raw(std::string_view id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? Value{} : found->second.raw;
}

}  // namespace lamplighter::adapters::hass
