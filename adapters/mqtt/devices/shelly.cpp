#include "adapters/mqtt/devices/shelly.hpp"

#include <algorithm>

#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

const Shelly::Component& component_of(const config::Entity& entity, std::span<const Shelly::Component> components) {
  using config::EntityKind;
  const EntityKind kind = entity.domain->kind;
  const std::string name = entity.settings["component"].is_string()     ? text_of(entity.settings["component"])
                           : kind == EntityKind::button                 ? "button"
                           : kind == EntityKind::dimmer                 ? "light"
                           : is_text(entity.settings["class"], "cover") ? "cover"
                                                                        : "relay";
  const auto found = std::ranges::find(components, name, &Shelly::Component::name);
  if (found != components.end()) return *found;
  std::string names;
  for (const Shelly::Component& each : components) (names += names.empty() ? "" : ", ") += each.name;
  throw expr::Error{"a Shelly of this generation has no component " + expr::in_quotes(name), 0, "it may have " + names};
}

}  // namespace

Shelly::Shelly(const config::Entity& entity, std::span<const Component> components)
    : prefix_{text_of(entity.settings["shelly"])},
      channel_{entity.settings["channel"].is_null() ? Value{0} : entity.settings["channel"]},
      component_{component_of(entity, components)},
      sleeps_{component_.role == Role::sensor} {
  traits.is_button = component_.role == Role::button;
  traits.takes_commands = component_.role <= Role::cover;
  traits.topics = {prefix_ + "/online"};
  traits.expire_after = expr::to_integer(expr::to_number(entity.settings["expire_after"]));
  if (sleeps_) traits.longest_silence = kSleepersSilence;
  if (traits.is_button) traits.initial = "";
  const Value& stated = entity.settings["class"];
  Attributes description{
      describe_as(stated.is_null() ? component_.device_class : stated.as_text(), traits.takes_commands)};
  if (component_.role == Role::meter) description.add("unit", "W");
  if (component_.device_class == "humidity") description.add("unit", "%");
  traits.description = description.add("travel", travel_of(component_.device_class)).take();
}

void Shelly::check_takes(const Value& setting) const {
  const std::vector<std::string_view> taken = config::words_of(component_.takes);
  for (const auto& [key, value] : setting.members()) {
    if (key.as_text() != "state" && std::ranges::count(taken, key.as_text()) == 0)
      throw expr::Error{"this Shelly takes no " + expr::describe(key)};
  }
}

News Shelly::presence(Delivery& delivery) const {
  return sleeps_ ? News{} : News{.online = config::parse_state_word(delivery.text()).value_or(false)};
}

News Shelly::at_position(const Value& position) {
  // One that is not calibrated says -1 or 101.
  if (!position.is_number() || position.as_number() < 0 || position.as_number() > 100) return {};
  News news{.state = position.as_number() > 0, .is_report = true};
  news.attributes.add("position", position);
  return news;
}

std::optional<engine::Actor> Shelly::actor_of(const Value& source) {
  const std::string word = text_of(source);
  if (word == "timer" || word == "loopback" || word == "schedule") return engine::Actor::automation;
  if (word == "button" || word == "switch" || word == "input") return engine::Actor::person;
  return std::nullopt;
}

std::unique_ptr<Device> make_shelly(const config::Entity& entity) {
  return text_of(entity.settings["shelly"]).starts_with("shellies/") ? make_first_shelly(entity)
                                                                     : make_rpc_shelly(entity);
}

}  // namespace lamplighter::adapters::mqtt
