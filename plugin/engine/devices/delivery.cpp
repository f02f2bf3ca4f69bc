#include "engine/devices/delivery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "expr/text/unicode.hpp"

namespace lamplighter::engine {
namespace {

enum class Role : std::uint8_t {
  plain,
  lock,    ///< On is locked.
  door,    ///< It moves either way.
  opener,  ///< A relay or a button that makes a door move.
  latch,   ///< A lock or an opener, so that either way may open the door.
  blind,   ///< Neither end is rest.
};

std::string_view text_or_nothing(const Value& value) { return value.is_string() ? value.as_text() : ""; }
bool is_door_word(std::string_view word) { return word == "door" || word == "garage" || word == "gate"; }

/// `door` for `garage_door`, `doors.2` or `hub>switch.side_door_1`.
std::string_view last_word(std::string_view name) {
  name = name.substr(0, name.find_last_not_of("0123456789_.") + 1);
  name.remove_prefix(name.find_last_of("_.>") + 1);
  return name.ends_with('s') ? name.substr(0, name.size() - 1) : name;
}

Role role_of(const Entities& entities, EntityId entity) {
  std::string_view device_class = text_or_nothing(entities.detail(entity, "class"));
  // Until its hub has described it, and in a scenario, an id like `lock.front` tells.
  for (const std::string_view kind : {"lock.", "cover."}) {
    if (device_class.empty() && config::split_id(entities[entity].id).native.starts_with(kind))
      device_class = kind.substr(0, kind.size() - 1);
  }
  if (device_class == "lock") return Role::lock;
  if (is_door_word(device_class)) return Role::door;
  const std::string_view subclass = text_or_nothing(entities.facts(entity).attributes["subclass"]);
  if (is_door_word(subclass)) return Role::door;
  if (device_class == "cover" && !subclass.empty()) return subclass == "valve" ? Role::plain : Role::blind;
  // To its hub, the relay of a garage door is a switch like any other. Only its name tells.
  const bool is_vague = device_class.empty() || device_class == "switch" || device_class == "button";
  if (!entities.spec(entity).details["class"].is_null() && device_class == "switch") return Role::plain;
  const std::string_view word = last_word(entities.name_of(entity));
  if (device_class == "cover") return is_door_word(word) ? Role::door : Role::blind;
  if (is_vague && word == "lock") return Role::lock;
  if (is_vague && word == "door" && entities.name_of(entity).find("garage") == std::string::npos) return Role::latch;
  return is_vague && (is_door_word(word) || word == "opener") ? Role::opener : Role::plain;
}

bool is_off(const Value& state) {
  return state.is_bool() ? !state.as_bool() : text_or_nothing(state) == "off" || text_or_nothing(state) == "closed";
}

bool is_rest(Role role, const Value& setting) {
  const Value& state = setting.is_object() ? setting["state"] : setting;
  if (role == Role::lock) return state.is_bool() ? state.as_bool() : text_or_nothing(state) == "locked";
  if (role == Role::door || role == Role::blind) return false;
  return is_off(state) || (state.is_null() && setting["position"].is_number() && setting["position"].as_number() == 0);
}

bool is_guarded(Role role, const Value& setting, bool undoes) {
  if (role == Role::latch) return !undoes || !is_rest(role, setting);
  if (role == Role::door || ((role == Role::lock || role == Role::opener) && !is_rest(role, setting))) return true;
  return text_or_nothing(setting["state"]).starts_with("disarm") || is_off(setting["armed"]);
}

}  // namespace

Millis seconds_in(const Value& value) {
  constexpr double kLongest = 24 * 60 * 60;
  return value.is_number() ? expr::to_integer(std::clamp(value.as_number(), 0.0, kLongest) * expr::kSecond) : 0;
}

/// Only the hub knows what is in an area or the like, so there it is all that the service could act on.
std::vector<EntityId> targets_of_call(const Entities& entities, AdapterId adapter, const Value& fields) {
  const Value& data = fields["data"];
  bool is_sweeping = std::ranges::any_of(std::array{"area_id", "device_id", "floor_id", "label_id"},
                                         [&](const char* key) { return !data[key].is_null(); });
  const auto is_given = [&](std::string_view key) { return !fields[key].is_null(); };
  is_sweeping |= std::ranges::any_of(config::kHubTargets, is_given);
  // An area that the hub has named is one of which we know the members.
  const auto is_known_area = [&](const Value& name) {
    return std::ranges::any_of(std::views::iota(EntityId{0}, entities.size()),
                               [&](EntityId id) { return same_data(entities.facts(id).attributes["area"], name); });
  };
  const expr::Items& areas = fields["area"].items();
  const bool is_by_area = !areas.empty() && data.is_null() &&
                          std::ranges::count_if(config::kHubTargets, is_given) == 1 &&
                          std::ranges::all_of(areas, is_known_area);
  std::vector<EntityId> targets;
  // As text, a list is separated by commas too.
  const std::string named = expr::to_text(Value::array({fields["entity"], data["entity_id"]}));
  for (const auto part : std::views::split(named, ',')) {
    const std::string_view native = expr::trim({part.begin(), part.end()});
    is_sweeping |= native == "all";
    const EntityId entity = entities.find(fmt::format("{}>{}", entities.house().adapters[adapter].name, native));
    if (entity != kNone) targets.push_back(entity);
  }
  const std::string_view service = text_or_nothing(fields["service"]);
  const std::string_view domain = service.substr(0, service.find('.') + 1);
  for (EntityId id = 0; is_sweeping && id < entities.size(); ++id) {
    const EntityState& own = entities[id];
    const auto is_its_area = [&](const Value& name) { return same_data(own.facts.attributes["area"], name); };
    if (is_by_area && std::ranges::none_of(areas, is_its_area)) continue;
    if (own.adapter == adapter && (domain == "homeassistant." || config::split_id(own.id).native.starts_with(domain)))
      targets.push_back(id);
  }
  return targets;
}

bool is_rest(const Entities& entities, EntityId entity, const Value& setting) {
  entity = entities.device_behind(entity);
  return is_rest(entities.spec(entity).is_virtual() ? Role::plain : role_of(entities, entity), setting);
}

Delivery delivery_of(const Entities& entities, EntityId entity, const Value& setting, Delivery stated, bool undoes) {
  entity = entities.device_behind(entity);
  const config::Entity& spec = entities.spec(entity);
  if (stated != Delivery::unstated) return stated;
  if (is_stop(setting)) return Delivery::perishable;
  if (spec.delivery != Delivery::unstated) return spec.delivery;
  const Role role = spec.is_virtual() ? Role::plain : role_of(entities, entity);
  if (!spec.is_virtual() && is_guarded(role, setting, undoes)) return Delivery::guarded;
  return undoes || is_rest(role, setting) ? Delivery::owed : Delivery::perishable;
}

bool has_guarded_commands(const Entities& entities, EntityId entity) {
  if (entities.is_of_class(entity, "alarm")) return true;
  const auto is_guarded_to = [&](bool state) {
    return delivery_of(entities, entity, Value::object({{"state", state}})) == Delivery::guarded;
  };
  return is_guarded_to(true) || is_guarded_to(false);
}

bool is_guarded_call(const Entities& entities, AdapterId adapter, const Value& fields) {
  const std::string_view service = text_or_nothing(fields["service"]);
  if (service == "lock.unlock" || service == "lock.open" || service.ends_with("disarm")) return true;
  if (service == "lock.lock" || service.starts_with("alarm_control_panel.") || service.ends_with("stop_cover") ||
      service.ends_with("update_entity"))
    return false;
  return std::ranges::any_of(targets_of_call(entities, adapter, fields), [&](EntityId entity) {
    if (!service.ends_with("turn_off")) return has_guarded_commands(entities, entity);
    return delivery_of(entities, entity, Value::object({{"state", false}})) == Delivery::guarded;
  });
}

}  // namespace lamplighter::engine
