#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/commands.hpp"
#include "engine/devices/delivery.hpp"
#include "expr/json.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {

Value Commands::intended(EntityId entity, std::string_view attribute) const {
  const Facts& facts = entities_.facts(entity);
  for (const std::vector<Pending>* writes : {&rows_[entity].deferred, &rows_[entity].unconfirmed}) {
    for (std::size_t at = writes->size(); at > 0 && facts.is_reachable(); --at) {
      if (const Value& asked = (*writes)[at - 1].setting[attribute]; !asked.is_null()) return asked;
    }
  }
  return attribute == "state" ? facts.current() : facts.attributes[attribute];
}

bool Commands::is_surely_so(EntityId entity, const Value& setting) const {
  const CommandState& own = rows_[entity];
  const Facts& facts = entities_.facts(entity);
  const auto says = [&](const char* trait) { return expr::to_truth(entities_.detail(entity, trait)); };
  const auto is_there = [&](const expr::Member& wanted) {
    const std::string_view name = wanted.key.as_text();
    return same_data(name == "state" ? facts.value : facts.attributes[name], wanted.value);
  };
  const auto is_the_same = [&](const Pending& sent) { return same_data(sent.setting, setting); };
  if (!std::ranges::all_of(setting.members(), is_there) || !facts.available || !facts.has(setting) || own.in_doubt ||
      !std::ranges::all_of(own.unconfirmed, is_the_same) || entities_.is_button(entity) || says("inexact") ||
      says("guessed") || std::ranges::any_of(own.aftermath, &Aftermath::is_astray))
    return false;
  // A colour or a speed may switch on a device that is off, and a cover that is open may open further.
  if (setting["state"].is_null()) return facts.is_on() || !setting["position"].is_null();
  const Value& position = facts.attributes["position"];
  return !(position.is_number() && position.as_number() < 100 && facts.is_on() && setting["position"].is_null() &&
           entities_.is_of_class(entity, "cover") && house_.adapters[entities_[entity].adapter].shows_health);
}

bool Commands::is_heading_for(EntityId entity, const Value& setting) const {
  if (rows_[entity].unconfirmed.empty() && expr::to_truth(entities_.facts(entity).attributes["guessed"])) return false;
  if (!rows_[entity].is_moving() && !entities_.spec(entity).is_virtual() && !entities_.facts(entity).has(setting))
    return false;
  return std::ranges::all_of(setting.members(), [&](const expr::Member& wanted) {
    return same_data(intended(entity, wanted.key.as_text()), wanted.value);
  });
}

bool Commands::may_be_on(EntityId entity) const {
  const auto asks_on = [](const Pending& pending) { return expr::to_truth(pending.setting["state"]); };
  return entities_.facts(entity).is_on() || std::ranges::any_of(rows_[entity].unconfirmed, asks_on);
}

Value Commands::toggled(EntityId entity) const {
  if (entities_.spec(entity).domain->kind == config::EntityKind::button || entities_.is_of_class(entity, "scene"))
    return true;
  const Value state = intended(entity);
  if (!state.is_bool() && !state.is_unknown())
    throw expr::Error{
        fmt::format("{} is {}, which cannot be toggled", entities_.name_of(entity), expr::describe(state))};
  if (state.is_unknown() && entities_.facts(entity).is_stateless && has_guarded_commands(entities_, entity))
    throw expr::Error{fmt::format("the state of {} is unknown, so it cannot be toggled", entities_.name_of(entity))};
  // A write to an unavailable device fails for that reason, whatever it asks.
  return !expr::to_truth(state);
}

void Commands::take_snapshot(EntityId entity, const std::string& name) {
  Value setting = Value::object({{"state", intended(entity)}});
  const bool is_off = setting["state"].is_bool() && !setting["state"].as_bool();
  // A lamp reports both a colour and a temperature, and shows only one.
  Value mode = entities_.facts(entity).attributes["color_mode"];
  for (const Pending& sent : rows_[entity].unconfirmed) {
    for (const char* name : {"color", "color_temp"})
      mode = sent.setting[name].is_null() ? mode : Value{config::attribute_named(name).color_mode};
  }
  for (const config::Attribute& each : config::kAttributes) {
    if (Value value = intended(entity, each.name);
        each.is_settable && each.is_shown_in(mode) && !value.is_absent() && !is_off)
      setting.as_object().set(each.name, std::move(value));
  }
  rows_.edit(entity).snapshots.push_back({name, expr::freeze(std::move(setting)), counters_.next()});
}

void Commands::drop_snapshot(EntityId entity, const std::string& name) {
  std::erase_if(rows_.edit(entity).snapshots, [&](const Snapshot& each) { return each.name == name; });
}

}  // namespace lamplighter::engine
