#include "config/analysis/device_knowledge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "model/attributes.hpp"
#include "model/keys.hpp"
#include "model/readings.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

/// What any entity may have, whatever it is.
constexpr std::string_view kCommonMembers =
    "state hub_state hub_attributes hub_changed_at name area unit class subclass kind labels options description "
    "available reachable changed_at "
    "reported_at "
    "changed_by last_actor raw id canonical_id controller_id capabilities attributes primary_attribute primary_value "
    "battery "
    "read_only moving inexact guessed travel unstoppable no_reading moved_from";
/// Attributes that several adapters have, besides those of the table.
constexpr std::string_view kUsualAttributes =
    "fan_modes transition effect playback muted title artist source activity battery_low jammed linkquality";
/// The classes whose state is on or off even where a device sends a number.
constexpr std::string_view kSensorClasses = "motion presence door window leak smoke co binary_sensor lock";

std::vector<std::string> plus(std::vector<std::string> names, std::string_view words) {
  for (const std::string_view word : words_of(words)) {
    if (word != "*") names.emplace_back(word);
  }
  return names;
}

const std::vector<std::string>& usual_attributes() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> names = plus(plus({}, kCommonMembers), kUsualAttributes);
    for (const Attribute& each : kAttributes) names.emplace_back(each.name);
    return names;
  }();
  return all;
}

/// With `colour` and the like, which are no slip of a finger.
std::string usual_attribute_meant(std::string_view name) {
  for (const auto& [habit, own] : {std::pair{"colour", "color"},
                                   {"colour_temp", "color_temp"},
                                   {"colortemp", "color_temp"},
                                   {"last_changed", "changed_at"},
                                   {"last_updated", "reported_at"},
                                   {"friendly_name", "name"},
                                   {"entity_id", "id"}}) {
    if (name == habit) return own;
  }
  return slip_among(name, usual_attributes());
}

bool is_measure(std::string_view name) {
  const Attribute& row = attribute_named(name);
  return row.tolerance > 0 || row.has_history || !row.capability.empty();
}

/// Its attributes are whatever its firmware sends, in its own spelling and scale.
bool is_on_topic(const Entity& entity) { return !entity.settings["topic"].is_null(); }

std::string did_you_mean(std::string_view name) { return fmt::format("did you mean {}?", in_quotes(name)); }

std::string_view text_or_empty(const Value& value) { return value.is_string() ? value.as_text() : ""; }

}  // namespace

bool is_usual_attribute(std::string_view name) { return std::ranges::count(usual_attributes(), name) > 0; }

std::optional<Objection> check_any_member(std::string_view name, const std::vector<std::string>& own) {
  if (std::ranges::count(own, name) > 0) return std::nullopt;
  std::string meant = usual_attribute_meant(name);
  if (meant.empty()) meant = slip_among(name, own);
  if (meant.empty()) return std::nullopt;
  return Objection{in_quotes(name) + " is not an attribute that devices usually have", did_you_mean(meant), true};
}

std::optional<Objection> check_id(const Adapter& hub, std::string_view id) {
  if (!hub.has_dotted_ids || id == kHealth) return std::nullopt;
  const std::size_t dot = id.find('.');
  if (std::ranges::count(id, '.') != 1 || id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") != npos)
    return Objection{fmt::format("{} can have nothing that is called {}", hub.name, in_quotes(id)),
                     "its ids are like light.hall_lamp, in small letters; several go in a list"};
  const std::string meant = slip_among(id.substr(0, dot), plus({}, hub.domains));
  return meant.empty()
             ? std::nullopt
             : std::optional{Objection{in_quotes(id.substr(0, dot)) + " is not one of the hub's usual domains",
                                       did_you_mean(meant), true}};
}

std::optional<Objection> check_switch_word(const Value& state) {
  const std::string_view word = text_or_empty(state);
  if (word.empty() || word.size() > 4 || word.find_first_not_of("onf") != npos || word == "on" || word == "off" ||
      word == "no")
    return std::nullopt;
  return Objection{in_quotes(word) + " is neither on nor off", did_you_mean(word.find('f') == npos ? "on" : "off"),
                   true};
}

std::vector<std::string> names_of(const Value& value) {
  std::vector<std::string> names;
  for (const Value& item : value.items()) names.push_back(expr::to_text(item));
  for (const expr::Member& member : value.members()) names.emplace_back(member.key.as_text());
  return names;
}

const Value& DeviceKnowledge::described(EntityId id) const {
  const IdParts parts = split_id(house_.entities[id].id);
  return hubs_[parts.adapter]["devices"][parts.native];
}

const Value& DeviceKnowledge::detail(EntityId id, std::string_view name) const {
  const Value& stated = house_.entities[id].details[name];
  return stated.is_null() ? attributes(id)[name] : stated;
}

Type DeviceKnowledge::unstated_state(EntityId id) const {
  const Entity& entity = house_.entities[id];
  const DeviceProfile none;
  const DeviceProfile& profile = entity.profile != nullptr ? *entity.profile : none;
  const std::string_view device_class = text_or_empty(detail(id, "class"));
  const Value& seen = described(id)["state"];
  if (!profile.states.empty()) return Type::one_of(words_of(profile.states));
  // Only Home Assistant holds its devices to their options.
  if (const Value& options = detail(id, "options"); options.is_array() && !seen.is_bool()) {
    Type type{.words = names_of(options), .has_all_words = entity.profile != nullptr};
    if (type.has_all_words) type.kinds = Type::text;
    return type;
  }
  if (profile.type == ReadingType::truth ||
      (seen.is_bool() && entity.profile != nullptr && profile.device_class.empty()))
    return {Type::truth};
  if (profile.type == ReadingType::text) return {Type::text};
  const bool has_unit = detail(id, "unit").is_string() && (seen.is_number() || seen.is_null());
  if (profile.type == ReadingType::number || type_of_class(device_class) == ReadingType::number ||
      (has_unit && type_of_class(device_class) == ReadingType::any))
    return {Type::number};
  // A device on a topic of its own may have a word for a third state.
  if (lists_word(kSensorClasses, device_class) || (seen.is_bool() && type_of_class(device_class) == ReadingType::truth))
    return {Type::truth | Type::text};
  return entity.settings["initial"].is_number() ? Type{Type::number} : Type{Type::truth | Type::number | Type::text};
}

Type DeviceKnowledge::state(EntityId id) const {
  const Entity& entity = house_.entities[id];
  const Domain& domain = *entity.domain;
  Type type = domain.kind == EntityKind::other || (domain.kind == EntityKind::button && !entity.is_virtual())
                  ? unstated_state(id)
              : domain.is_binary()  ? Type{Type::truth}
              : domain.wants_text() ? Type{Type::text,
                                           domain.options.empty() && entity.is_virtual()
                                               ? std::vector{expr::to_text(entity.settings["state"])}
                                               : domain.options,
                                           !domain.options.empty()}
                                    : Type{.kinds = Type::number, .low = domain.min, .high = domain.max};
  if (domain.kind == EntityKind::button && !entity.is_virtual() && !type.has_all_words) type.kinds = Type::any;
  type.entity = id;
  type.name = entity.name;
  type.device_class = detail(id, "class").is_string() || entity.profile == nullptr ? text_or_empty(detail(id, "class"))
                                                                                   : entity.profile->device_class;
  return type;
}

Type DeviceKnowledge::member(EntityId id, std::string_view name) const {
  const Entity& entity = house_.entities[id];
  Type type;
  if (name == "state" || name == "primary_value") {
    // Unlike the entity itself, this knows none of the hub's words.
    type = state(id);
    type.entity = kNone;
  } else if (name == "raw") {
    type = {.role = Type::Role::raw, .entity = id};
  } else if (name == "available" || name == "reachable") {
    type = {Type::truth};
  } else if (name == "changed_at" || name == "reported_at" || name == "hub_changed_at") {
    type = {.kinds = Type::number, .role = Type::Role::time};
  } else if (name == "changed_by" || name == "last_actor") {
    type = Type::one_of(words_of(name == "changed_by" ? "rule outside" : "person rule automation call"));
  } else if (name == "hub_state") {
    type = {Type::text, plus(plus(state(id).words, hub_words_of(state(id).device_class)), "unavailable unknown")};
  } else if (name == "playback" && entity.profile != nullptr) {
    type = Type::one_of(words_of("playing paused idle"));
  } else if (name == "fan_mode" || name == "area") {
    type.words = names_of(name == "area" ? hubs_[split_id(entity.id).adapter]["catalogue"]["area"]
                                         : attributes(id)["fan_modes"]);
  } else if (is_measure(name) && entity.details[name].is_null() && !is_on_topic(entity) &&
             !attributes(id)[name].is_string()) {
    type = {.kinds = Type::number | Type::null, .is_presumed = entity.profile == nullptr && !entity.is_virtual()};
    if (attribute_named(name).is_percentage || name == "battery") std::tie(type.low, type.high) = std::pair{0, 100};
  }
  type.name = fmt::format("{}.{}", entity.name, name);
  return type;
}

std::vector<std::string> DeviceKnowledge::own_attributes(EntityId id) const {
  const Entity& entity = house_.entities[id];
  std::vector<std::string> names;
  for (const Value* given : {&entity.details, &entity.settings["initial"], &attributes(id)})
    std::ranges::move(names_of(*given), std::back_inserter(names));
  return names;
}

std::optional<Objection> DeviceKnowledge::check_listed(AdapterId adapter, std::string_view native) const {
  const Value& hub = hubs_[house_.adapters[adapter].name];
  if (!expr::to_truth(hub["lists_all"]) || native == kHealth || !hub["devices"][native].is_null()) return std::nullopt;
  expr::Suggestion suggestion{native};
  for (const expr::Member& each : hub["devices"].members()) suggestion.consider(each.key.as_text());
  return Objection{fmt::format("{} has no device {}", house_.adapters[adapter].name, in_quotes(native)),
                   suggestion.hint("`lamplighter entities` lists what it has")};
}

std::optional<Objection> DeviceKnowledge::check_member(EntityId id, std::string_view name) const {
  const Entity& entity = house_.entities[id];
  const std::vector<std::string> own = own_attributes(id);
  if (lists_word(kCommonMembers, name) || std::ranges::count(own, name) > 0) return std::nullopt;
  const std::string problem = fmt::format("{} has no {}", entity.name, in_quotes(name));
  if (name == "last_changed" || name == "last_updated")
    return Objection{problem, did_you_mean(name == "last_changed" ? "changed_at" : "reported_at")};
  if (entity.profile != nullptr || entity.is_virtual()) {
    const std::string_view listed = entity.is_virtual() ? "brightness" : entity.profile->attributes;
    if (lists_word(listed, name)) return std::nullopt;
    expr::Suggestion suggestion{name};
    for (const std::string& each : plus(plus(own, listed), kCommonMembers)) suggestion.consider(each);
    return Objection{
        problem,
        suggestion.hint(entity.is_virtual() ? ""
                                            : fmt::format("the hub's own attributes are under raw, as in {}.raw.{}",
                                                          entity.name, name))};
  }
  if (const std::string meant = slip_among(name, own); !meant.empty()) return Objection{problem, did_you_mean(meant)};
  // Any device may have attributes of its own, and may not have told of them yet.
  if (auto objection = check_any_member(name, {});
      objection && !(is_on_topic(entity) && is_usual_attribute(expr::to_lower(name))))
    return objection;
  if (attributes(id).is_null()) return std::nullopt;
  return Objection{problem + " at present", "until it has, this is unknown", true};
}

std::optional<Objection> DeviceKnowledge::check_declaration(EntityId id) const {
  const Entity& entity = house_.entities[id];
  const std::string_view stated = text_or_empty(entity.details["class"]);
  const std::string meant =
      stated.empty() || type_of_class(stated) != ReadingType::any ? "" : slip_among(stated, plus({}, known_classes()));
  if (!meant.empty())
    return Objection{in_quotes(stated) + " is not a class that means anything here", did_you_mean(meant), true};
  const Value& initial = entity.settings["initial"];
  const Value& state = initial.is_object() ? initial["state"] : initial;
  if (entity.domain->kind != EntityKind::other) return std::nullopt;
  const std::string lower = expr::to_lower(text_or_empty(state));
  if ((lower == "on" || lower == "off") && lower != state.as_text())
    return Objection{expr::describe(state) + " is text here, and no truth", did_you_mean(lower), true};
  return check_switch_word(state);
}

std::optional<Objection> DeviceKnowledge::check_raw_member(EntityId id, std::string_view name) const {
  if (!raw(id).is_object() || raw(id).as_object().find(name) != nullptr) return std::nullopt;
  const std::string problem = fmt::format("{}.raw has no {}", house_.entities[id].name, in_quotes(name));
  // A hub's attributes come and go with the state.
  const std::string meant = slip_among(name, names_of(raw(id)));
  return meant.empty() ? Objection{problem + " at present", hint_among(name, names_of(raw(id))), true}
                       : Objection{problem, did_you_mean(meant)};
}

std::optional<Objection> DeviceKnowledge::check_settable(EntityId id, std::string_view name) const {
  const Entity& entity = house_.entities[id];
  // A button's or sensor's state is its own, but its sensitivity or the like may be set.
  const bool is_read_only = entity.profile != nullptr ? entity.profile->settable.empty()
                                                      : name == "state" && expr::to_truth(attributes(id)["read_only"]);
  if (is_read_only) return Objection{entity.name + " can only be read"};
  const std::string problem = fmt::format("{} has no {} to set", entity.name, in_quotes(name));
  if (entity.profile != nullptr) {
    const std::vector<std::string> settable = plus({}, entity.profile->settable);
    if (lists_word(entity.profile->settable, name)) return std::nullopt;
    if (!lists_word(entity.profile->settable, "*")) return Objection{problem, hint_among(name, settable)};
    // The rest goes to the hub's own service under the same name.
    const Value& service =
        catalogue(entity.adapter)["services"][fmt::format("{}.turn_on", entity.profile->device_class)];
    if (service.is_object() && std::ranges::count(names_of(service["fields"]), name) == 0)
      return Objection{problem, hint_among(name, plus(names_of(service["fields"]), entity.profile->settable))};
  }
  const std::vector<std::string> own = own_attributes(id);
  if (std::ranges::count(own, name) > 0 || (is_on_topic(entity) && is_usual_attribute(expr::to_lower(name))))
    return std::nullopt;
  std::string meant = slip_among(name, own);
  if (meant.empty()) meant = usual_attribute_meant(name);
  return meant.empty() ? std::nullopt : std::optional{Objection{problem, did_you_mean(meant)}};
}

std::optional<Objection> DeviceKnowledge::check_value(EntityId id, std::string_view name, const Value& value) const {
  const Entity& entity = house_.entities[id];
  const bool is_state = name == "state";
  const std::string refusal =
      fmt::format("{} cannot be set to {}", is_state ? entity.name : fmt::format("the {} of {}", name, entity.name),
                  expr::describe(value));
  const std::string word = value.is_bool() ? (value.as_bool() ? "on" : "off") : expr::to_text(value);
  if (value.is_null()) return Objection{refusal, "give it a value"};

  if (auto slip = is_state && !entity.domain->wants_text() ? check_switch_word(value) : std::nullopt) return slip;
  if (is_on_topic(entity) || (entity.profile == nullptr && (name == "volume" || name == "speed") && value.is_string()))
    return std::nullopt;
  if (attribute_named(name).is_percentage && value.is_number() && value.as_number() > 0 && value.as_number() < 1)
    return Objection{fmt::format("the {} is in percent, from 0 to 100", name), "a half is 50", true};
  if (attribute_named(name).is_percentage && value.is_number() && value.as_number() > 100)
    return Objection{refusal, "it is in percent"};
  if (name == "playback" && entity.profile != nullptr && !lists_word("playing paused idle", word))
    return Objection{refusal, hint_among(word, plus({}, "playing paused idle"))};
  const bool is_number = is_state ? entity.profile != nullptr && entity.profile->type == ReadingType::number
                                  : is_measure(name) && attribute_named(name).is_settable;
  if (is_number && !value.is_number() && !expr::parse_decimal(word))
    return Objection{refusal, "it takes a plain number; to work one out, write ${{ ... }}"};
  const Attribute& row = attribute_named(name);
  const Value& low = attributes(id)[row.min_from];
  const Value& high = attributes(id)[row.max_from];
  if (is_number && value.is_number() && !row.is_clamped && low.is_number() && high.is_number() &&
      (value.as_number() < low.as_number() || value.as_number() > high.as_number()))
    return Objection{refusal, fmt::format("it takes {} to {}", expr::describe(low), expr::describe(high))};
  constexpr double kLeastKelvin = 1'000;
  if (name == "color_temp" && value.is_number() && value.as_number() < kLeastKelvin)
    return Objection{refusal, "it is in kelvin, such as 2700"};

  std::vector<std::string> options = names_of(is_state             ? detail(id, "options")
                                              : name == "fan_mode" ? attributes(id)["fan_modes"]
                                              : name == "preset"   ? raw(id)["preset_modes"]
                                                                   : Value{});
  if (is_state && options.empty() && entity.profile != nullptr) options = plus({}, entity.profile->states);
  const auto is_meant = [&](const std::string& option) {
    return entity.profile != nullptr ? option == word : expr::to_lower(option) == expr::to_lower(word);
  };
  if (!options.empty() && !(value.is_bool() && value.as_bool()) && std::ranges::none_of(options, is_meant))
    return Objection{refusal, hint_among(word, options)};
  if (is_state && entity.profile != nullptr && entity.profile->type == ReadingType::truth && !value.is_bool() &&
      !parse_order_word(entity.profile->device_class, word)) {
    return Objection{refusal, fmt::format("write on or off, or a map of what it has to set: {}",
                                          entity.profile->settable.substr(0, entity.profile->settable.find(" *")))};
  }
  return std::nullopt;
}

std::optional<Objection> DeviceKnowledge::check_write(EntityId id, std::string_view name, const Value& value) const {
  if (house_.entities[id].is_virtual()) return std::nullopt;
  // The loader has told of the decimal comma.
  if (value.is_null() && expr::parse_decimal(name)) return std::nullopt;
  std::optional<Objection> objection = check_settable(id, name);
  return objection || value.is_unknown() ? objection : check_value(id, name, value);
}

}  // namespace lamplighter::config
