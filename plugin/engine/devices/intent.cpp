#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/commands.hpp"
#include "expr/json.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {

Value Commands::intended(EntityId entity, std::string_view attribute) const {
  const Facts& facts = entities_.facts(entity);
  for (const std::vector<Pending>* writes : {&rows_[entity].deferred, &rows_[entity].unconfirmed}) {
    for (std::size_t at = writes->size(); at > 0 && facts.available; --at) {
      if (const Value& asked = (*writes)[at - 1].setting[attribute]; !asked.is_null()) return asked;
    }
  }
  return attribute == "state" ? facts.current() : facts.attributes[attribute];
}

bool Commands::needs_command_anyway(EntityId entity, const Value& setting) const {
  const Value& attributes = entities_.facts(entity).attributes;
  if (attributes.is_null() || !rows_[entity].unconfirmed.empty()) return false;
  const Value& position = attributes["position"];
  return expr::to_truth(attributes["guessed"]) ||
         (position.is_number() && position.as_number() < 100 && expr::to_truth(setting["state"]) &&
          setting["position"].is_null() && entities_.is_of_class(entity, "cover") &&
          house_.adapters[entities_[entity].adapter].shows_health);
}

bool Commands::is_heading_for(EntityId entity, const Value& setting) const {
  if (expr::to_truth(entities_.facts(entity).attributes["guessed"]) && needs_command_anyway(entity, setting))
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
  // A write to an unavailable device fails for that reason, whatever it asks.
  return !expr::to_truth(state);
}

void Commands::take_snapshot(EntityId entity, const std::string& name) {
  Value setting = Value::object({{"state", intended(entity)}});
  const bool is_off = setting["state"].is_bool() && !setting["state"].as_bool();
  for (const std::string_view attribute : config::kSettableAttributes) {
    if (Value value = intended(entity, attribute); !value.is_absent() && !is_off)
      setting.as_object().set(attribute, std::move(value));
  }
  rows_.edit(entity).snapshots.push_back({name, expr::freeze(std::move(setting)), counters_.next()});
}

void Commands::drop_snapshot(EntityId entity, const std::string& name) {
  std::erase_if(rows_.edit(entity).snapshots, [&](const Snapshot& each) { return each.name == name; });
}

}  // namespace lamplighter::engine
