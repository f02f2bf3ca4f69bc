#include "engine/rules/for_each.hpp"

#include <map>

#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostInstances = 100'000;

std::string key_of(const Entities& entities, const Value& item) {
  const Value plain = expr::replace_entities(item, [&](EntityId entity) { return Value{entities[entity].id}; });
  return item.is_entity() ? std::string{plain.as_text()} : expr::to_json(plain);
}

}  // namespace

InstanceId ForEach::add_instance(RuleId id, std::string key, Value item) {
  const InstanceId added = instances_.add(id, std::move(key), std::move(item));
  changes_.grow();
  runs_.grow();
  return added;
}

void ForEach::update(RuleId id) {
  using Life = Instance::Life;
  const config::Rule& rule = house_.rules[id];
  const Value& list = variables_[rule.for_each].facts.value;
  if (list.is_unknown()) return;
  std::map<std::string, Value> wanted;
  try {
    const Value members = members_of_value(list);
    if (members.items().size() > kMostInstances) throw expr::Error{"a for_each has at most 100,000 members"};
    for (const Value& item : members.items()) wanted.try_emplace(key_of(entities_, item), item);
  } catch (const expr::Error& error) {
    alerts_.fault(rule.place, rule.name, error);
    return;
  }
  for (const InstanceId each : std::vector{instances_.of(id)}) {
    const bool stays = wanted.erase(instances_[each].key) > 0;
    if (stays != (instances_[each].life == Life::active)) {
      instances_.set_life(each, stays ? Life::active : Life::leaving);
      if (!stays && instances_.set_flag(each, false)) derived_.refresh();
      runs_.forget_verdicts(each);
      if (!stays) runs_.stop_all(each);
      if (!stays && step_.origin() == Origin::load) changes_.mark(each, Change::Fate::abandoned);
    }
    if (stays || !runs_[each].runs.empty()) continue;
    for (const Change& change : changes_.take_all(each)) upkeep_.put_back(change, rule.name);
    instances_.remove(each);
  }
  for (auto& [key, item] : wanted) add_instance(id, key, std::move(item));
  step_.outcome().rules.push_back(id);
}

}  // namespace lamplighter::engine
