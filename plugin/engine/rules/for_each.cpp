#include "engine/rules/for_each.hpp"

#include <algorithm>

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

ForEach::Review ForEach::review_all(RuleId id, const Value& list) const {
  const Value members = members_of_value(list);
  if (members.items().size() > kMostInstances) throw expr::Error{"a for_each has at most 100,000 members"};
  Review review{instances_.of(id)};
  for (const Value& item : members.items()) review.wanted.try_emplace(key_of(entities_, item), item);
  return review;
}

ForEach::Review ForEach::review_edits(RuleId id, const std::vector<MemberList::Edit>& edits) const {
  Review review;
  for (const MemberList::Edit& each : edits) {
    const std::string& key = entities_[each.member].id;
    review.wanted.erase(key);
    if (each.joins) review.wanted.emplace(key, Value::entity(each.member));
    const InstanceId known = instances_.find(id, key);
    if (known != kNone && std::ranges::count(review.instances, known) == 0) review.instances.push_back(known);
  }
  std::ranges::sort(review.instances, {},
                    [&](InstanceId each) -> const std::string& { return instances_[each].order; });
  return review;
}

void ForEach::update(RuleId id) {
  using Life = Instance::Life;
  const config::Rule& rule = house_.rules[id];
  const Value& list = variables_[rule.for_each].facts.value;
  if (list.is_unknown()) return;
  Review review;
  try {
    const Value former = std::exchange(lists_.edit()[id], {});
    const auto* edits = list.items().size() > kMostInstances ? nullptr : derived_.edits_between(former, list);
    review = edits != nullptr ? review_edits(id, *edits) : review_all(id, list);
    lists_.edit()[id] = list;
  } catch (const expr::Error& error) {
    alerts_.fault(rule.place, rule.name, error);
    return;
  }
  auto& [concerned, wanted] = review;
  for (const InstanceId each : concerned) {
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
